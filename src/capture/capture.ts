import type { Conversation, Message } from "../domain/conversation.js";
import { MemError } from "../domain/errors.js";
import { asksOffRecord } from "../privacy/off-record.js";
import { type LedgerRecord, readErased, writeRecord } from "../store/ledger.js";
import { type Snapshot, snapshotPath } from "../store/snapshots.js";
import type { Captured, Extractable } from "../workspace/captured.js";
import { Keyring } from "../workspace/keyring.js";
import { Masker } from "../workspace/mask.js";
import type { Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { messageKeys, recordFor } from "./identity.js";
import { markIgnored } from "./ignore.js";

export interface CaptureOptions {
  /** False keeps no snapshot. */
  archive: boolean;
  /** Whether to go on without a snapshot when its key is missing. */
  keyOptional: boolean;
  signal?: AbortSignal;
}

/** A conversation after redaction, with keys taken from its original text. */
interface Incoming {
  conversation: Conversation;
  keys: string[];
  offRecord: boolean;
}

const BATCH_CONVERSATIONS = 50;
const BATCH_CHARACTERS = 2_000_000;

/** Takes conversations into the vault, a batch to each lock. What it has seen before costs nothing. */
export async function* capture(
  workspace: Workspace,
  conversations: AsyncIterable<Conversation>,
  options: CaptureOptions,
): AsyncGenerator<Captured & { source?: Extractable }> {
  const masker = new Masker(workspace);
  const intake = new Intake(workspace, options);
  let batch: Incoming[] = [];
  let characters = 0;
  for await (const conversation of conversations) {
    options.signal?.throwIfAborted();
    batch.push(await prepare(conversation, masker));
    characters += conversation.messages.reduce((sum, { text }) => sum + text.length, 0);
    if (batch.length < BATCH_CONVERSATIONS && characters < BATCH_CHARACTERS) continue;
    yield* await intake.take(batch);
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield* await intake.take(batch);
  masker.report();
}

async function prepare(original: Conversation, masker: Masker): Promise<Incoming> {
  const { messages } = original;
  const [title = ""] = await masker.texts([original.title]);
  const texts = await masker.texts(messages.map(({ text }) => text));
  return {
    conversation: {
      ...original,
      title,
      messages: messages.map((message, at) =>
        texts[at] === message.text ? message : { ...message, text: texts[at] ?? "" },
      ),
    },
    keys: messageKeys(original),
    offRecord: messages.some(({ role, text }) => role === "user" && asksOffRecord(text)),
  };
}

class Intake {
  private readonly keyring: Keyring;
  private warned = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly options: CaptureOptions,
  ) {
    this.keyring = new Keyring(workspace);
  }

  take(batch: Incoming[]): Promise<(Captured & { source?: Extractable })[]> {
    return write(this.workspace, async () => {
      const erased = readErased(this.workspace.layout);
      const key = erased.size > 0 ? await this.keyring.existing() : undefined;
      const isErased = (hash: string) => [hash, ...(key?.sign(hash) ?? [])].some((form) => erased.has(form));
      const keyless = erased.size > 0 && !key;
      const results = [];
      for (const incoming of batch) results.push(await this.takeOne(incoming, isErased, keyless));
      return results;
    });
  }

  private async takeOne(
    { conversation, keys, offRecord }: Incoming,
    isErased: (key: string) => boolean,
    keyless: boolean,
  ) {
    const record = recordFor(this.workspace.layout, conversation, keys);
    const byKey = new Map<string, Message>();
    let [isGone, anyGone] = [false, false];
    for (const [at, key] of keys.entries()) {
      const message = conversation.messages[at] as Message;
      // Without the key a keyed hash cannot be checked, but the message's place in the record still tells.
      const wasBlanked = keyless && record.messages[at] === "";
      // A reply tends to repeat what it answers, and may have come after that was forgotten.
      isGone = isErased(key) || wasBlanked || (isGone && message.role === "assistant");
      anyGone ||= isGone;
      if (!isGone) byKey.set(key, message);
    }
    const known = new Set(record.messages);
    const added = [...byKey.keys()].filter((key) => !known.has(key));
    const unread = added.filter((key) => byKey.get(key)?.role === "user");
    // A title is often the first message in short, so it goes when any message has been forgotten.
    const title = anyGone ? "" : conversation.title;
    const typed = conversation.messages.filter(({ role }) => role === "user").length;
    const summary = { id: record.id, title, messages: typed, newMessages: unread.length };
    const next = {
      ...record,
      messages: [...record.messages, ...added],
      unread: [...record.unread, ...unread],
    };

    if (offRecord || record.ignored) {
      await markIgnored(this.workspace, next);
      return { ...summary, newMessages: 0, snapshot: "ignored" as const };
    }
    if (byKey.size === 0) return { ...summary, snapshot: "none" as const };
    const messages = next.messages.map((key) => byKey.get(key) ?? { role: "user" as const, text: "" });
    const snapshot: Snapshot = { id: record.id, title, cwd: conversation.cwd, messages };
    const state = await this.save(snapshot, next, added.length > 0);
    // After the snapshot, so that a crash between the two makes the next run write both.
    if (added.length > 0) await writeRecord(this.workspace.layout, next);
    return {
      ...summary,
      snapshot: state,
      source: state === "saved" ? record.id : next.unread.length > 0 ? snapshot : record.id,
    };
  }

  private async save(snapshot: Snapshot, record: LedgerRecord, grew: boolean): Promise<Captured["snapshot"]> {
    if (!this.options.archive) return "none";
    if (!grew && snapshotPath(this.workspace.layout, record.id)) return "unchanged";
    try {
      // An export that was compacted or cut no longer has what the old snapshot does.
      const hasGaps = snapshot.messages.some(({ text }, at) => !text && record.messages[at]);
      const old = hasGaps ? await this.keyring.read(record.id) : undefined;
      const messages = snapshot.messages.map((message, at) =>
        message.text ? message : (old?.messages[at] ?? message),
      );
      await this.keyring.write({ ...snapshot, messages });
      return "saved";
    } catch (error) {
      if (!(this.options.keyOptional && error instanceof MemError && error.code === "key_missing"))
        throw error;
      if (!this.warned)
        this.workspace.notify({
          type: "warning",
          message: `No snapshot was kept. ${error.message}`,
          hint: error.hint,
        });
      this.warned = true;
      return "none";
    }
  }
}
