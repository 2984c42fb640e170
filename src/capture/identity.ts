import type { Conversation } from "../domain/conversation.js";
import { conversationId, hashOf, shortId } from "../domain/ids.js";
import type { Layout } from "../store/layout.js";
import { emptyRecord, type LedgerRecord, readRecord } from "../store/ledger.js";

/**
 * A key for each message that is the same in every export of it. A message with a time is known by that and its
 * text, also in a fork; one without is known by all that came before it.
 */
export function messageKeys({ id, messages }: Conversation): string[] {
  let chain = conversationId(id);
  return messages.map(({ role, text, at }) => {
    chain = hashOf(role, text, at ?? chain).slice(0, 16);
    return chain;
  });
}

/**
 * The conversation's record, new or old. Conversations with no id of their own can open alike,
 * so one that parts ways with a record is named after the message at which it does.
 */
export function recordFor(layout: Layout, conversation: Conversation, keys: string[]): LedgerRecord {
  for (let id = conversationId(conversation.id); ; ) {
    const record = readRecord(layout, id);
    if (!record) return emptyRecord(id);
    const known = new Set(record.messages);
    const parting = keys.findIndex((key, at) => record.messages[at] && !known.has(key));
    if (!conversation.idFromContent || parting < 0) return record;
    id = shortId("c", id, keys[parting] ?? "");
  }
}
