import type { Readable } from "node:stream";
import { type Conversation, type Message, withoutContextBlocks } from "../domain/conversation.js";
import { dayAgo, dayOf } from "../domain/dates.js";
import { MemError } from "../domain/errors.js";
import type { Notify } from "../domain/events.js";
import { fold } from "../domain/fold.js";
import { shortId } from "../domain/ids.js";
import { readConversations } from "../transcripts/read.js";

/** A conversation that a program holds. Give the same `id` again as it grows. */
export interface ConversationInput {
  id?: string;
  title?: string;
  cwd?: string;
  messages: Message[];
}

/** The path of a transcript, zip or folder, a stream of a transcript, or a conversation itself. */
export type Transcript = string | Readable | ConversationInput;

export interface ReadOptions {
  /** For a file that is not UTF-8, such as `gbk`. */
  encoding?: string;
  /** Only conversations with a message since this age or date, such as `7d`. Those with no times pass. */
  since?: string;
  /** Only conversations whose title or typed text holds these words. */
  match?: string;
  /** Only the conversations with these ids of the chat tool's. */
  ids?: string[];
  signal?: AbortSignal;
}

/** The chosen conversations, one at a time. Of several inputs, one that holds none is reported and skipped. */
export async function* readAll(
  inputs: Transcript[],
  options: ReadOptions,
  notify: Notify,
  now: Date,
): AsyncGenerator<Conversation> {
  const isChosen = chooser(options, now);
  const refusals: MemError[] = [];
  let skipped = 0;
  const onSkip = ({ reason, where, detail }: { reason: string; where: string; detail?: string }) => {
    if (reason !== "empty") skipped++;
    if (reason === "unreadable" && skipped <= 5)
      notify({ type: "warning", message: `Skipped ${where}: ${detail}` });
  };
  for (const input of inputs) {
    try {
      const isHeld = typeof input === "object" && "messages" in input;
      for await (const conversation of isHeld
        ? held(input)
        : readConversations(input, { ...options, notify, onSkip })) {
        if (isChosen(conversation)) yield conversation;
      }
    } catch (error) {
      if (!(error instanceof MemError) || error.code === "usage") throw error;
      refusals.push(error);
    }
  }
  const [first] = refusals;
  if (first && refusals.length === inputs.length) throw first;
  for (const { message, hint } of refusals) notify({ type: "warning", message, hint });
  if (skipped > 0)
    notify({
      type: "notice",
      message: `Skipped ${skipped} that could not be read or that are not your own conversations.`,
    });
}

function held({ id, title = "", cwd, messages: given }: ConversationInput): Conversation[] {
  if (
    !Array.isArray(given) ||
    given.some(
      (message) => typeof message?.text !== "string" || Number.isNaN(Date.parse(message.at ?? "2000")),
    )
  ) {
    throw new MemError(
      "usage",
      "The conversation's messages are not in the expected form.",
      "Give each as {role, text, at?}, with `at` an ISO time.",
    );
  }
  const messages = given
    .filter(({ role }) => role === "user" || role === "assistant")
    .map(({ role, text, at }) => ({ role, text: withoutContextBlocks(text).trim(), at }))
    .filter(({ text }) => text);
  const first = messages.find(({ role }) => role === "user");
  if (!first) return [];
  return [
    id
      ? { id, title, cwd, messages }
      : { id: shortId("c", first.text), idFromContent: true, title, cwd, messages },
  ];
}

function chooser({ since, match, ids }: ReadOptions, now: Date): (conversation: Conversation) => boolean {
  const day = since === undefined ? undefined : dayAgo(since, now);
  const words = fold(match ?? "")
    .split(/\s+/)
    .filter(Boolean);
  const wanted = ids && new Set(ids);
  return ({ id, title, messages }) => {
    const last = messages.findLast(({ at }) => at)?.at;
    if ((wanted && !wanted.has(id)) || (day && last && dayOf(new Date(last)) < day)) return false;
    const typed =
      words.length > 0
        ? fold([title, ...messages.filter(({ role }) => role === "user").map(({ text }) => text)].join("\n"))
        : "";
    return words.every((word) => typed.includes(word));
  };
}
