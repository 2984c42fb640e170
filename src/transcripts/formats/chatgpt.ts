import { joinBlocks } from "../content.js";
import { type Draft, type Fields, fieldsOf, isFields, listOf, type Turn, textOf } from "../draft.js";
import { timeOrder } from "../instant.js";
import { currentBranch } from "./branch.js";

export function readChatGpt(chat: Fields): Draft | undefined {
  const withoutMapping = "create_time" in chat && "title" in chat && !("messages" in chat);
  if (!isFields(chat.mapping) && !withoutMapping) return undefined;
  const draft: Draft = { id: chat.conversation_id ?? chat.id, title: chat.title, turns: [] };
  if (chat.is_do_not_remember === true)
    return { ...draft, excluded: "marked in ChatGPT as not to be remembered" };
  const nodes = Object.entries(fieldsOf(chat.mapping)).map(([id, node]) => {
    const message = fieldsOf(fieldsOf(node).message);
    return {
      id,
      parent: textOf(fieldsOf(node).parent),
      time: timeOrder(message.create_time),
      value: message,
    };
  });
  for (const message of currentBranch(nodes, textOf(chat.current_node))) {
    const turn = turnOf(message);
    const last = draft.turns.at(-1);
    if (turn?.role === "assistant" && last?.role === "assistant") last.text += `\n\n${turn.text}`;
    else if (turn) draft.turns.push(turn);
  }
  return draft;
}

function turnOf(message: Fields): Turn | undefined {
  const { role } = fieldsOf(message.author);
  const { content_type: type = "text", parts } = fieldsOf(message.content);
  const metadata = fieldsOf(message.metadata);
  if (role !== "user" && role !== "assistant") return undefined;
  if (type !== "text" && type !== "multimodal_text") return undefined;
  if ((message.recipient ?? "all") !== "all") return undefined;
  if (metadata.is_visually_hidden_from_conversation || metadata.is_user_system_message) return undefined;
  const text = joinBlocks(listOf(parts).map(wordsOf));
  return text
    ? { role, text: role === "user" ? text : withoutMarkers(text), at: message.create_time }
    : undefined;
}

function wordsOf(part: unknown): string {
  return textOf(isFields(part) && part.content_type === "audio_transcription" ? part.text : part);
}

/** Old citations need their †, since 【】 alone is ordinary Chinese punctuation. */
const MARKER = /【\d[\d:]*†[^【】\n]*】|\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]/g;

/** Drops citations, and keeps the name or label that an entity or a link shows in the sentence. */
function withoutMarkers(text: string): string {
  return text.replace(MARKER, (_, span: string | undefined) => {
    const [kind, first = ""] = span?.split("\ue202", 2) ?? [];
    if (kind === "url") return first;
    if (!kind?.endsWith("entity")) return "";
    try {
      return textOf(listOf(JSON.parse(first))[1]);
    } catch {
      return "";
    }
  });
}
