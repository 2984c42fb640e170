import type { Message } from "../domain/conversation.js";
import { estimateTokens } from "../domain/tokens.js";

/** One of the person's messages, or a part of a very long one, that has not been through extraction. */
export interface Unit {
  /** The message's key, and the key of this part of it. */
  key: string;
  partKey: string;
  message: number;
  text: string;
  /** What led up to it, so that "yes, do that" can be understood. */
  context: { message: number; role: Message["role"]; text: string }[];
}

export interface Chunk {
  units: Unit[];
  tokens: number;
}

const CHUNK_TOKENS = 16_000;
const PART_CHARACTERS = 6000;
const CONTEXT_MESSAGES = 2;

/** `keys` are the messages' keys in order. Only messages whose key is in `unread` become units. */
export function unitsOf(messages: Message[], keys: string[], unread: Set<string>, whole: boolean): Unit[] {
  return messages.flatMap(({ role, text }, message) => {
    const key = keys[message] ?? "";
    if (role !== "user" || !text || !unread.has(key)) return [];
    const from = Math.max(0, message - CONTEXT_MESSAGES);
    const context = messages
      .slice(from, message)
      .map((earlier, at) => ({ message: from + at, role: earlier.role, text: shorten(earlier.text) }))
      .filter((earlier) => earlier.text);
    const parts = whole ? [text] : split(text);
    return parts.map((part, at) => ({
      key,
      partKey: parts.length > 1 ? `${key}/${at}` : key,
      message,
      text: part,
      context: at === 0 ? context : [],
    }));
  });
}

/** Groups units into requests. */
export function chunksOf(units: Unit[], mostUnits = Infinity): Chunk[] {
  const chunks: Chunk[] = [];
  for (const unit of units) {
    const replies = unit.context.filter(({ role }) => role === "assistant");
    const tokens = [unit, ...replies].reduce((sum, { text }) => sum + estimateTokens(text) + 20, 0);
    const last = chunks.at(-1);
    if (last && last.units.length < mostUnits && last.tokens + tokens <= CHUNK_TOKENS) {
      last.units.push(unit);
      last.tokens += tokens;
    } else chunks.push({ units: [unit], tokens });
  }
  return chunks;
}

/** Breaks at a line or sentence end where there is one. */
function split(text: string): string[] {
  const parts: string[] = [];
  let from = 0;
  while (text.length - from > PART_CHARACTERS) {
    const window = text.slice(from, from + PART_CHARACTERS);
    const end = Math.max(...["\n", "。", ". "].map((mark) => window.lastIndexOf(mark))) + 1;
    parts.push(end > PART_CHARACTERS / 2 ? window.slice(0, end) : window.replace(/[\ud800-\udbff]$/, ""));
    from += parts.at(-1)?.length ?? 0;
  }
  return [...parts, text.slice(from)];
}

/** Advice is usually stated first or summed up last. */
function shorten(text: string): string {
  return text.length <= 2400 ? text : `${text.slice(0, 1400)} … ${text.slice(-1000)}`.replace(/\p{Cs}/gu, "");
}
