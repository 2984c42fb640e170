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
import { scrubCandidate, type Traces } from "./forget-traces.js";

/** Blanks or removes what the snapshots and the ledger hold. Gives the conversations that have lost a message. */
export async function forgetSources(
  workspace: Workspace,
  traces: Traces,
): Promise<{ blanked: string[]; unreached: string[] }> {
  const { layout } = workspace;
  const result = { blanked: [] as string[], unreached: [] as string[] };
  const ids = [...new Set([...recordIds(layout), ...snapshotIds(layout)])];
  if (ids.length === 0) return result;
  const records = ids.map((id) => readRecord(layout, id) ?? emptyRecord(id));
  const keyring = new Keyring(workspace);
  const key = await keyring.require().catch(unlessMemError);
  // Without the key a plain hash still keeps the message out.
  const sign = (hash: string) => key?.sign(hash)[0] ?? hash;
  const erased = readErased(layout);
  const isErased = (hash: string) => erased.has(sign(hash.split("/")[0] ?? ""));
  const markErased = async (hashes: string[]) => {
    const fresh = hashes.filter((hash) => hash && !isErased(hash)).map(sign);
    await addErased(layout, fresh);
    for (const hash of fresh) erased.add(hash);
  };

  // The hashes go first. By them a fork's copy of a message is known, and a run cut short is taken up again.
  await markErased(
    records.flatMap(({ id, messages }) =>
      messages.filter((_, at) => traces.conversations.has(id) || traces.sources.has(`${id}:${at + 1}`)),
    ),
  );
  for (const record of records) {
    const { id } = record;
    if (traces.conversations.has(id)) await removeSnapshot(layout, id);
    const snapshot = await keyring.read(id).catch((error) => {
      unlessMemError(error);
      const advice = `Snapshot ${id} could not be opened; \`mem forget --conversation ${id}\` removes it.`;
      result.unreached.push(`${advice} ${error.message}`);
    });
    const isGone = (at: number) =>
      record.messages[at] === "" ||
      isErased(record.messages[at] ?? "") ||
      traces.sources.has(`${id}:${at + 1}`);
    const blank = snapshot ? messagesToBlank(snapshot, isGone, traces) : new Set<number>();
    await markErased(record.messages.filter((_, at) => blank.has(at)));
    const losesTitle = blank.size > 0 || traces.mentions(snapshot?.title);
    if (snapshot && losesTitle) {
      const messages = snapshot.messages.map((message, at) =>
        blank.has(at) ? { ...message, text: "" } : message,
      );
      const next = { ...snapshot, title: "", messages };
      if (differ(next, snapshot)) await keyring.write(next);
    }
    const next = without(record, isErased, traces);
    if (losesTitle || next.messages.includes("")) result.blanked.push(id);
    if (differ(next, record)) await writeRecord(layout, next);
  }
  return result;
}

/** The messages that said it, and the replies to them, which tend to repeat it in other words. */
function messagesToBlank(
  { messages }: Snapshot,
  isGone: (at: number) => boolean,
  traces: Traces,
): Set<number> {
  const blank = new Set<number>();
  for (const [at, { role, text }] of messages.entries()) {
    if ((role === "assistant" && blank.has(at - 1)) || isGone(at) || traces.mentions(text)) blank.add(at);
  }
  return blank;
}

function without(record: LedgerRecord, isErased: (hash: string) => boolean, traces: Traces): LedgerRecord {
  return {
    ...record,
    messages: record.messages.map((hash) => (isErased(hash) ? "" : hash)),
    unread: record.unread.filter((hash) => !isErased(hash)),
    extracted: record.extracted.filter((hash) => !isErased(hash)),
    backlog: record.backlog.flatMap((candidate) => scrubCandidate(candidate, traces) ?? []),
    project: traces.conversations.has(record.id) ? undefined : record.project,
  };
}

function differ(a: object, b: object): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

function unlessMemError(error: unknown): undefined {
  if (!(error instanceof MemError)) throw error;
}
