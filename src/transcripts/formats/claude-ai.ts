import { joinBlocks, withoutTags } from "../content.js";
import { type Draft, type Fields, fieldsOf, recordsOf, type Turn, textOf } from "../draft.js";
import { timeOrder } from "../instant.js";
import { currentBranch } from "./branch.js";

export function readClaudeAi(chat: Fields): Draft | undefined {
  if (!Array.isArray(chat.chat_messages)) return undefined;
  const all = recordsOf(chat.chat_messages);
  const nodes = all.map((message, index) => ({
    id: textOf(message.uuid),
    // Older exports name no parents: there, each message follows the one before.
    parent: textOf(message.parent_message_uuid) || textOf(all[index - 1]?.uuid),
    time: timeOrder(message.created_at),
    value: message,
  }));
  const linked = all.some((message) => message.parent_message_uuid);
  const branch = linked ? currentBranch(nodes, textOf(chat.current_leaf_message_uuid)) : all;
  return {
    id: chat.uuid,
    title: chat.name,
    account: fieldsOf(chat.account).uuid,
    turns: branch.flatMap(turnOf),
  };
}

/** The top-level `text` is a lossy copy of the blocks, with this in place of each that is not text. */
const PLACEHOLDER = /```\s*This block is not supported on your current device yet\.\s*```/g;

function turnOf(message: Fields): Turn[] {
  const role = message.sender === "human" ? "user" : message.sender === "assistant" ? "assistant" : undefined;
  if (!role) return [];
  const blocks = recordsOf(message.content);
  const written = blocks.filter((block) => block.type === "text" || block.type === "voice_note");
  let text = joinBlocks(written.map((block) => textOf(block.text)));
  if (!text) {
    // The copy can also spell out the blocks that nobody said.
    const unsaid = blocks.slice(0, 20).map((block) => textOf(block.prompt ?? block.thinking));
    text = unsaid
      .reduce((rest, block) => rest.replace(block, ""), textOf(message.text))
      .replace(PLACEHOLDER, "");
  }
  return [{ role, text: role === "user" ? text : withoutTags(text, "antThinking"), at: message.created_at }];
}
