import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { ZipFile } from "yazl";
import { readConversations } from "../../src/transcripts/read.js";

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/transcripts/${name}`, import.meta.url));
export const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Everything that reading a path or a stream gives. */
export async function readFrom(input, options = {}) {
  const result = { conversations: [], skips: [], events: [] };
  const listeners = {
    onSkip: (skip) => result.skips.push(skip),
    notify: (event) => result.events.push(event),
  };
  for await (const conversation of readConversations(input, { ...listeners, ...options })) {
    result.conversations.push(conversation);
  }
  return result;
}

/** Reads text, bytes, or a value as JSON. */
export function readContent(content, options?) {
  const raw = typeof content === "string" || content instanceof Uint8Array;
  return readFrom(Readable.from([Buffer.from(raw ? content : JSON.stringify(content))]), options);
}

export const linesOf = ({ messages }) => messages.map(({ role, text }) => `${role}: ${text}`);

export async function said(content) {
  return (await readContent(content)).conversations.flatMap(linesOf);
}

export async function typed(content) {
  return (await said(content)).filter((line) => line.startsWith("user: ")).map((line) => line.slice(6));
}

export function zipOf(files, options = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name, options);
  zip.end({ forceZip64Format: Boolean(options.forceZip64Format) });
  return buffer(zip.outputStream);
}

/** A conversation of one prompt, as Claude.ai exports it. */
export const webChat = (id, text = `said in ${id}`) => ({
  uuid: id,
  name: "",
  chat_messages: [{ sender: "human", text }],
});
