import { expect, test } from "vitest";
import { fixture, jsonl, readContent, readFrom, said } from "./support.js";

const pair = [
  { role: "user", content: "hi" },
  { role: "assistant", content: "hello" },
];
const shareGpt = [
  { from: "system", value: "rules" },
  { from: "human", value: "hi" },
  { from: "gpt", value: "hello" },
];
const pretty = (value) => JSON.stringify(value, null, 2);

test.each([
  ["an array", pair],
  ["an object", pretty({ system: "rules", messages: pair })],
  ["a message to a line", jsonl(...pair)],
  ["lines under a header", jsonl({ type: "start", sessionId: "s" }, ...pair)],
  ["lines under a title", `My chat\n\n${jsonl(...pair)}`],
  ["values one after another", pair.map(pretty).join("\n")],
  ["lines that end in commas", `${jsonl(pair[0])}${JSON.stringify(pair[1])},\n`],
  ["a code block", `\`\`\`json\n${pretty(pair)}\n\`\`\`\n`],
  ["a list of lists", [pair]],
  ["a logged request", { request: { messages: pair } }],
  ["a wrapper", pretty({ version: 1, conversations: [{ messages: pair }] })],
  ["a wrapper on one line", { conversations: [{ messages: pair }] }],
  ["ShareGPT", { conversations: shareGpt }],
  [
    "other letter case",
    [
      { Role: "User", Content: "hi" },
      { ROLE: " ASSISTANT", CONTENT: "hello" },
    ],
  ],
  [
    "Gemini's API",
    [
      { role: "user", parts: [{ text: "hi" }] },
      { role: "model", parts: [{ text: "hm", thought: true }, { text: "hello" }] },
    ],
  ],
  [
    "Cursor",
    jsonl(
      { role: "user", message: { content: [{ type: "text", text: "<user_query>\nhi\n</user_query>" }] } },
      pair[1],
    ),
  ],
  [
    "OpenAI Responses",
    [
      { type: "message", role: "user", content: [{ type: "input_text", text: "hi" }] },
      { type: "function_call_output", output: "x" },
      pair[1],
    ],
  ],
  [
    "tools and reasoning",
    [
      { role: "developer", content: "rules" },
      pair[0],
      { role: "assistant", content: null, tool_calls: [] },
      { role: "tool", content: "output" },
      { role: "user", content: [{ type: "tool_result", content: "output" }] },
      { role: "assistant", content: "<think>hm</think>hello", reasoning_content: "hm" },
    ],
  ],
])("reads %s", async (_, content) => {
  expect(await said(content)).toEqual(["user: hi", "assistant: hello"]);
});

test("an id made from content survives a longer copy, and an own id is kept", async () => {
  const first = async (content) => (await readContent(content)).conversations[0];
  expect(await first([...pair, ...pair])).toMatchObject({ id: (await first(pair)).id, idFromContent: true });
  const named = await first(pretty({ conversations: shareGpt, id: "own" }));
  expect([named.id, named.idFromContent]).toEqual(["own", undefined]);
});

test("messages that name their conversation are grouped by it", async () => {
  const { conversations } = await readContent(
    jsonl(...["a", "b", "a"].map((conversation_id) => ({ ...pair[0], conversation_id }))),
  );
  expect(conversations.map(({ id, messages }) => [id, messages.length])).toEqual([
    ["a", 2],
    ["b", 1],
  ]);
});

test.each(["claude-code.jsonl", "messages.json"])(
  "what mem exports from %s reads back the same",
  async (name) => {
    const { conversations } = await readFrom(fixture(name));
    expect((await readContent(jsonl(...conversations))).conversations).toEqual(conversations);
  },
);

test.each([
  ["timestamp", 1776846600],
  ["createdAt", 1776846600000],
  ["created_at", "1776846600"],
  ["time", "2026-04-22T16:30:00+0800"],
  ["date", "2026/4/22 8:30"],
  ["at", "2026年4月22日 上午8:30"],
  ["at", "4/22/2026, 8:30:00 AM"],
  ["at", "Wed, 22 Apr 2026 08:30:00 GMT"],
])("reads the time in %s: %j", async (key, value) => {
  const { conversations } = await readContent([{ ...pair[0], [key]: value }]);
  expect(conversations[0].messages[0].at).toBe("2026-04-22T08:30:00.000Z");
});

test("a date that could be either of two is left out, with a warning", async () => {
  const { conversations, events } = await readContent([{ ...pair[0], date: "03/04/2026" }]);
  expect(conversations[0].messages).toEqual([{ role: "user", text: "hi" }]);
  expect(events).toMatchObject([{ message: expect.stringContaining("03/04/2026") }]);
});

test("a role that is not known is named, not guessed", async () => {
  const { conversations, events } = await readContent([...pair, { role: "guest", content: "mine" }]);
  expect(conversations[0].messages).toHaveLength(2);
  expect(events).toMatchObject([{ message: expect.stringContaining('"guest"') }]);
});
