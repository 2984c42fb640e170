import { conversationId } from "../domain/ids.js";
import { findId } from "../domain/lookup.js";
import type { Layout } from "../store/layout.js";
import { recordIds } from "../store/ledger.js";
import { snapshotIds } from "../store/snapshots.js";

/** A conversation's id in the vault, from the chat tool's own id, or from the vault's or a prefix of it. */
export function findConversation(layout: Layout, typed: string, alsoKnown: string[] = []): string {
  const ids = [...recordIds(layout), ...snapshotIds(layout), ...alsoKnown];
  return ids.includes(conversationId(typed)) ? conversationId(typed) : findId("conversation", typed, ids);
}
