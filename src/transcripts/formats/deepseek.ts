import { joinBlocks } from "../content.js";
import { type Draft, type Fields, fieldsOf, isFields, recordsOf, type Turn, textOf } from "../draft.js";
import { timeOrder } from "../instant.js";
import { currentBranch, type TreeNode } from "./branch.js";

/** Reads all three layouts: a `mapping` like ChatGPT's, version 3's `messages`, and the web API's reply. */
export function readDeepSeek(value: Fields): Draft | undefined {
  const reply = fieldsOf(fieldsOf(value.data).biz_data);
  const chat = isFields(reply.chat_session) ? reply.chat_session : value;
  const nodes = isFields(chat.mapping)
    ? mappedNodes(chat.mapping)
    : listedNodes(reply.chat_messages ?? chat.messages);
  if (!reply.chat_messages && !nodes.some((node) => Array.isArray(node.value.fragments))) return undefined;
  const branch = currentBranch(nodes, textOf(chat.current_message_id ?? chat.current_node));
  return { id: chat.id, title: chat.title, turns: branch.flatMap(turnsOf) };
}

function mappedNodes(mapping: Fields): TreeNode<Fields>[] {
  return Object.entries(mapping).map(([id, node]) => {
    const { parent, message } = fieldsOf(node);
    return nodeOf(id, parent, fieldsOf(message));
  });
}

function listedNodes(messages: unknown): TreeNode<Fields>[] {
  const all = recordsOf(messages);
  // Some scripts save the current branch alone, without its links.
  if (!all.some((message) => "parent_id" in message))
    return all.map((message, at) => nodeOf(`#${at}`, `#${at - 1}`, message));
  return all.map((message) => nodeOf(message.message_id ?? message.id, message.parent_id, message));
}

function nodeOf(id: unknown, parent: unknown, message: Fields): TreeNode<Fields> {
  return { id: textOf(id), parent: textOf(parent), time: timeOrder(message.inserted_at), value: message };
}

function turnsOf(message: Fields): Turn[] {
  const fragments = recordsOf(message.fragments);
  const said = (type: string, role: string): string =>
    fragments.length > 0
      ? joinBlocks(fragments.filter((part) => part.type === type).map((part) => textOf(part.content)))
      : textOf(message.role === role && message.content);
  const at = message.inserted_at;
  return [
    { role: "user", text: said("REQUEST", "USER"), at },
    {
      role: "assistant",
      text: said("RESPONSE", "ASSISTANT").replace(/\[(?:citation|reference):\d+\]/g, ""),
      at,
    },
  ];
}
