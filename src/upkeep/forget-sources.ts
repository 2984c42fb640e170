import type { Candidate } from "../domain/candidate.js";
import { MemError } from "../domain/errors.js";
import {
  addErased,
  emptyRecord,
  type LedgerRecord,
  readErased,
  readRecord,
  recordIds,
  writeRecord,
} from "../store/ledger.js";
import { removeSnapshot, type Snapshot, snapshotIds } from "../store/snapshots.js";
import { Keyring } from "../workspace/keyring.js";
import type { Workspace } from "../workspace/workspace.js";

/** What is being forgotten, as the conversations hold it. */
export interface Traces {
  /** Whole conversations, and single messages as `conversation:message`. */
  conversations: Set<string>;
  sources: Set<string>;
  mentions(text: string | undefined): boolean;
  /** What is left of a candidate, if anything is. */
  scrub(candidate: Candidate): Candidate | undefined;
}

/** Blanks or removes what the snapshots and the ledger hold. Gives the conversations changed, and what was out of reach. */
export async function forgetSources(
  workspace: Workspace,
  traces: Traces,
): Promise<{ changed: string[]; unreached: string[] }> {
  const { layout } = workspace;
  const keyring = new Keyring(workspace);
  const changed: string[] = [];
  const unreached: string[] = [];
  const outOfReach = (id: string) => (error: unknown) => {
    if (!(error instanceof MemError)) throw error;
    unreached.push(
      `Snapshot ${id} could not be opened; \`mem forget --conversation ${id}\` removes it. ${error.message}`,
    );
    return undefined;
  };
  const ids = new Set([...recordIds(layout), ...snapshotIds(layout)]);
  const key =
    ids.size === 0
      ? undefined
      : await keyring
          .require()
          .catch((error) => (error instanceof MemError ? undefined : Promise.reject(error)));
  // Without the key a plain hash still keeps the message out.
  const sign = (hash: string) => key?.sign(hash)[0] ?? hash;
  const erased = readErased(layout);

  for (const id of ids) {
    const record = readRecord(layout, id) ?? emptyRecord(id);
    const whole = traces.conversations.has(id);
    const snapshot = whole ? undefined : await keyring.read(id).catch(outOfReach(id));
    const blanked = whole ? new Set(record.messages.keys()) : messagesToBlank(id, record, snapshot, traces);
    const hashes = [...blanked].flatMap((at) => record.messages[at] || []).map(sign);
    // First, so that a run cut short can tell which of the record's hashes still have to go.
    await addErased(layout, hashes);
    for (const hash of hashes) erased.add(hash);

    if (whole) await removeSnapshot(layout, id);
    else if (snapshot && (blanked.size > 0 || traces.mentions(snapshot.title))) {
      const messages = snapshot.messages.map((message, at) =>
        blanked.has(at) ? { ...message, text: "" } : message,
      );
      await keyring.write({ ...snapshot, title: "", messages });
    }
    const next = without(record, (hash) => erased.has(sign(hash.split("/")[0] ?? "")), traces);
    if (whole || blanked.size > 0) changed.push(id);
    if (JSON.stringify(next) !== JSON.stringify(record)) await writeRecord(layout, next);
  }
  return { changed, unreached };
}

/** The messages that said it, and the replies to them, which tend to repeat it in other words. */
function messagesToBlank(
  id: string,
  record: LedgerRecord,
  snapshot: Snapshot | undefined,
  traces: Traces,
): Set<number> {
  const blanked = new Set<number>();
  const length = Math.max(record.messages.length, snapshot?.messages.length ?? 0);
  for (let at = 0; at < length; at++) {
    const message = snapshot?.messages[at];
    const isReply = message?.role === "assistant" && blanked.has(at - 1);
    if (isReply || traces.sources.has(`${id}:${at + 1}`) || traces.mentions(message?.text)) blanked.add(at);
  }
  return blanked;
}

function without(record: LedgerRecord, isErased: (hash: string) => boolean, traces: Traces): LedgerRecord {
  const whole = traces.conversations.has(record.id);
  return {
    ...record,
    messages: record.messages.map((hash) => (isErased(hash) ? "" : hash)),
    unread: record.unread.filter((hash) => !isErased(hash)),
    extracted: record.extracted.filter((hash) => !isErased(hash)),
    backlog: whole ? [] : record.backlog.flatMap((candidate) => traces.scrub(candidate) ?? []),
    project: whole ? undefined : record.project,
  };
}
