import type { Conversation } from "../domain/conversation.js";
import { conversationOf } from "../domain/memory.js";
import { Inbox } from "../store/inbox.js";
import { addErased, emptyRecord, type LedgerRecord, readRecord, writeRecord } from "../store/ledger.js";
import { readReviews, writeReviews } from "../store/reviews.js";
import { removeSnapshot } from "../store/snapshots.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { messageKeys, recordFor } from "./identity.js";

export interface Ignored {
  /** The conversation's id in the vault. */
  id: string;
  /** How many candidates were taken out of the inbox. */
  removed: number;
  /** The memories already committed from it, which stay until they are forgotten. */
  memories: string[];
}

/** Marks a conversation, given whole or by its id in the vault, as never to be snapshotted or extracted. */
export async function ignore(workspace: Workspace, conversation: Conversation | string): Promise<Ignored> {
  const { layout, index } = workspace;
  return write(workspace, async () => {
    const keys = typeof conversation === "string" ? [] : messageKeys(conversation);
    const record =
      typeof conversation === "string"
        ? (readRecord(layout, conversation) ?? emptyRecord(conversation))
        : recordFor(layout, conversation, keys);
    const removed = await markIgnored(workspace, {
      ...record,
      messages: [...new Set([...record.messages, ...keys])],
    });
    const memories = (await index.memories()).filter(({ sources }) =>
      sources.map(conversationOf).includes(record.id),
    );
    return { id: record.id, removed, memories: memories.map(({ id }) => id) };
  });
}

/** Must be called during a write. Gives the number of candidates removed. */
export async function markIgnored(workspace: Workspace, record: LedgerRecord): Promise<number> {
  const { layout } = workspace;
  await writeRecord(layout, { ...emptyRecord(record.id), messages: record.messages, ignored: true });
  // A fork of the conversation carries the same messages under another id.
  await addErased(layout, record.messages.filter(Boolean));
  await removeSnapshot(layout, record.id);

  const isFromIt = ({ sources = [] }: { sources?: string[] }) =>
    conversationOf(sources[0] ?? "") === record.id;
  const reviews = readReviews(layout);
  for (const review of reviews.values()) if (isFromIt(review)) reviews.delete(review.id);
  await writeReviews(layout, reviews);
  const inbox = new Inbox(layout.root, today(workspace));
  const pending = inbox.candidates.filter(isFromIt);
  for (const { id } of pending) inbox.remove(id);
  inbox.untitle(record.id);
  await inbox.save();
  return pending.length;
}
