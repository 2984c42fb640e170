import { readdirSync, readFileSync } from "node:fs";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MemError } from "../../src/domain/errors.js";
import { documentSplitter } from "../../src/transcripts/input/json-split.js";
import { parseNotes } from "../../src/transcripts/text/note-blocks.js";
import { fixture, jsonl, readContent, readFrom, webChat, zipOf } from "./support.js";

const RUNS = { seed: 20_260_402, numRuns: 400 };
const FIXTURES = readdirSync(fixture("")).map((name) => readFileSync(fixture(name)));

/** Any input gives sound conversations or a MemError. */
async function isHandled(content) {
  const result = await readContent(content).catch((error) => error);
  if (result instanceof Error) return void expect(result).toBeInstanceOf(MemError);
  expect(result.conversations.length).toBeGreaterThan(0);
  for (const { id, messages } of result.conversations) {
    expect(id).not.toBe("");
    expect(messages.some(({ role }) => role === "user")).toBe(true);
    for (const { text, at } of messages) {
      expect(text).toMatch(/^(?:[^\p{Cc}]|[\n\t])+$/u);
      if (at) expect(new Date(at).toISOString()).toBe(at);
    }
  }
}

const SHAPES = [
  [
    {
      type: "user",
      uuid: "a",
      parentUuid: "b",
      sessionId: "s",
      timestamp: 1,
      message: { content: [{ type: "tool_result", content: "x" }] },
      toolUseResult: { answers: { q: "a" }, questions: [{}] },
    },
    {
      type: "assistant",
      uuid: "b",
      parentUuid: "a",
      message: { id: "m", content: [{ type: "text", text: "x" }] },
    },
    { type: "queue-operation", operation: "enqueue", content: "x" },
    { type: "attachment", attachment: { type: "queued_command", prompt: "x" } },
  ],
  [
    { type: "session_meta", payload: { id: "t", source: {} } },
    { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } },
    { type: "event_msg", payload: { type: "user_message", message: "x" } },
  ],
  [
    { sessionId: "g", projectHash: "h", messages: [{ id: "1", type: "user", content: "x" }] },
    { $rewindTo: "2" },
    { $set: { messages: [{ id: "2", type: "user", content: [{ text: "x" }] }] } },
  ],
  [
    {
      current_node: "a",
      mapping: {
        a: { parent: "a", message: { author: { role: "user" }, create_time: 1, content: { parts: ["x"] } } },
      },
    },
  ],
  [
    {
      current_message_id: 1,
      messages: [{ id: 1, parent_id: 1, inserted_at: 1, fragments: [{ type: "REQUEST", content: "x" }] }],
    },
  ],
  [
    {
      uuid: "c",
      chat_messages: [
        {
          uuid: "a",
          parent_message_uuid: "a",
          sender: "human",
          text: "x",
          content: [{ type: "text", text: "x" }],
        },
      ],
    },
  ],
  [{ id: "p", cwd: "/", messages: [{ role: "user", content: "x", at: "2026-04-02" }] }],
];

/** The same shape, with any of its parts swapped for arbitrary JSON. */
function mutated(value) {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant({ toString: 1, valueOf: 1 }));
  let kept = fc.constant(value);
  if (Array.isArray(value)) kept = fc.tuple(...value.map(mutated));
  else if (typeof value === "object")
    kept = fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, mutated(part)])));
  return fc.oneof({ arbitrary: kept, weight: 8 }, { arbitrary: odd, weight: 1 });
}

test("records of every format with fields of the wrong type", async () => {
  const logs = fc.oneof(...SHAPES.map((records) => fc.tuple(...records.map(mutated))));
  await fc.assert(
    fc.asyncProperty(logs, (records) => isHandled(jsonl(...records))),
    { ...RUNS, numRuns: 1500 },
  );
});

test("files and zips with bytes changed or cut", async () => {
  const files = fc.constantFrom(
    ...FIXTURES,
    await zipOf({ "conversations.json": JSON.stringify([webChat("a")]) }, { mtime: new Date(2026, 0) }),
  );
  const property = fc.asyncProperty(
    files,
    fc.nat(),
    fc.uint8Array({ maxLength: 4 }),
    fc.boolean(),
    (file, place, bytes, cut) => {
      const at = place % file.length;
      return isHandled(
        Buffer.concat([file.subarray(0, at), bytes, file.subarray(cut ? file.length : at + bytes.length)]),
      );
    },
  );
  await fc.assert(property, { ...RUNS, numRuns: 1000 });
});

const MARKS = [
  "User:",
  "助手：",
  "## ",
  "**",
  "_",
  "\n",
  "\n\n",
  " ",
  "```",
  "---",
  "❯ ",
  "⏺ ",
  "> ",
  "⎿",
  "## chat-1",
  "<details>",
  "<mem-context>",
  "<!--",
  "[",
  "{",
  '"',
  "\\",
  "(",
  "1",
  "a",
  "A:",
  "- ",
  "|",
  "\u001b[",
  "\u001b]",
  "🤖",
  "【1†",
  "\ue200",
];

test("text made of markup", async () => {
  const texts = fc
    .array(fc.constantFrom(...MARKS), { maxLength: 40, size: "max" })
    .map((marks) => marks.join(""));
  await fc.assert(fc.asyncProperty(texts, isHandled), RUNS);
  fc.assert(
    fc.property(texts, (text) => parseNotes(text).notes.every((note) => note.text.trim() !== "")),
    RUNS,
  );
});

// A quadratic step would take minutes on these, and so overrun the test's time limit.
test.each(MARKS)("a long run of %j ends", async (mark) => {
  const run = mark.repeat(150_000);
  const reply = { author: { role: "assistant" }, content: { parts: [run] } };
  for (const content of [
    run,
    `User: a\nAI: ${run}x`,
    `❯ a\n⏺ ${run}x`,
    [webChat("a", run), { mapping: { a: { message: reply } } }],
  ]) {
    await isHandled(content);
  }
});

test("an array splits into its elements wherever the chunks end", () => {
  const text = fc.string({ unit: fc.constantFrom('"', "\\", "{", "]", "花", "a") });
  const lists = fc.array(fc.dictionary(text, fc.oneof(text, fc.array(text))));
  const property = fc.property(lists, fc.integer({ min: 1, max: 9 }), fc.boolean(), (list, size, wrap) => {
    const json = JSON.stringify(
      wrap ? { before: [{}], conversations: list, after: "]" } : list,
      null,
      size % 3,
    );
    const splitter = documentSplitter("file");
    const pieces = (json.match(new RegExp(`[^]{1,${size}}`, "g")) ?? []).flatMap((chunk) =>
      splitter.push(chunk),
    );
    // Compared as text: Node 24's JSON.parse can confuse keys that are made of escapes alone.
    const items = pieces.filter(({ kind }) => kind === "item").map((piece) => piece.text.replace(/\s/g, ""));
    expect([items, splitter.end()]).toEqual([list.map((item) => JSON.stringify(item)), []]);
  });
  fc.assert(property, RUNS);
});

test("a file reads the same when it arrives a byte at a time", async () => {
  for (const file of FIXTURES) {
    expect(await readFrom(Readable.from(Array.from(file, (byte) => Buffer.of(byte))))).toEqual(
      await readContent(file),
    );
  }
});
