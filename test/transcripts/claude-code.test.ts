import { expect, test } from "vitest";
import { fixture, jsonl, readContent, readFrom, said, typed } from "./support.js";

const user = (uuid, parentUuid, content, more = {}) => ({
  type: "user",
  uuid,
  parentUuid,
  sessionId: "s",
  message: { role: "user", content },
  ...more,
});
const reply = (uuid, parentUuid, text, id = uuid) => ({
  type: "assistant",
  uuid,
  parentUuid,
  sessionId: "s",
  message: { id, content: [{ type: "text", text }] },
});
const result = (content, more = {}) => [{ type: "tool_result", content, ...more }];
const queue = (operation, content?) => ({ type: "queue-operation", operation, sessionId: "s", content });
const queued = (prompt, more = {}) => ({
  type: "attachment",
  attachment: { type: "queued_command", commandMode: "prompt", prompt, ...more },
});
const opening = user("start", null, "first");

test("gives the id, title, folder and each message's own time", async () => {
  expect((await readFrom(fixture("claude-code.jsonl"))).conversations).toEqual([
    {
      id: "garden",
      title: "Watering log",
      cwd: "/home/mei/花园",
      messages: [
        { role: "user", text: "浇水记录都存成 CSV。", at: "2026-04-02T08:00:00.000Z" },
        { role: "assistant", text: "好，改用 CSV。", at: "2026-04-02T08:00:03.000Z" },
        { role: "user", text: "Use litres, never gallons.", at: "2026-04-02T08:01:00.000Z" },
      ],
    },
  ]);
});

test.each([
  ["words", { isMeta: true }],
  ["words", { isSidechain: true }],
  ["words", { teamName: "crew" }],
  ["words", { isCompactSummary: true }],
  ["words", { origin: { kind: "peer" } }],
  ["words", { promptSource: "system" }],
  ["words", { planContent: "words" }],
  [[...result("output"), { type: "text", text: "rides along" }], {}],
  ["<local-command-stdout>done</local-command-stdout>", {}],
  ["<bash-input>ls</bash-input>", {}],
  ["<task-notification>finished</task-notification>", {}],
  ["[Request interrupted by user for tool use]", {}],
  ["Stop hook feedback:\nrun the linter", {}],
  ["Implement the following plan:\n1. Dig", {}],
  ["<command-name>/clear</command-name>\n  <command-args></command-args>", {}],
  ["<system-reminder>a note</system-reminder>", {}],
  ["<mem-context>\n- Likes ferns\n</mem-context>", {}],
])("nobody typed %j with %j", async (content, flags) => {
  expect(await typed(jsonl(opening, user("b", "start", content, flags)))).toEqual(["first"]);
});

test.each([
  [
    "<command-message>fix</command-message>\n<command-name>/fix</command-name><command-args>the pump</command-args>",
    "the pump",
  ],
  ["<ide_selection>x = 1</ide_selection>rename it<system-reminder>note</system-reminder>", "rename it"],
  ["<plant>fern</plant> is valid", "<plant>fern</plant> is valid"],
  ["\u001b[31mred\u001b[0m\r\nline\u0007", "red\nline"],
])("keeps the typed part of %j", async (content, text) => {
  expect(await typed(jsonl(user("a", null, content)))).toEqual([text]);
});

test("keeps the reason for refusing a tool, but not a file that quotes one", async () => {
  const refusal =
    "The user doesn't want to proceed with this tool use. To go on, the user said:\nkeep the roses";
  const log = jsonl(
    opening,
    user("b", "start", result(refusal, { is_error: true })),
    user("c", "b", result(`1 ${refusal}`)),
    user("d", "c", result(refusal), { toolUseResult: { stdout: refusal } }),
    user("e", "d", result("The user doesn't want to proceed with this tool use.", { is_error: true })),
  );
  expect(await typed(log)).toEqual(["first", "keep the roses"]);
});

test("an answer is the person's, and its question is Claude's", async () => {
  const answer = user("b", "start", result("User has answered your questions: …"), {
    toolUseResult: { answers: { "Which unit?": "Litres" } },
  });
  expect(await said(jsonl(opening, answer))).toEqual([
    "user: first",
    "assistant: Which unit?",
    "user: Litres",
  ]);
});

test.each([
  ["as an attachment", [queue("enqueue", "wait"), queue("remove"), queued("wait")], ["wait"]],
  [
    "as a later prompt",
    [queue("enqueue", "see [Pasted text]"), queue("dequeue"), user("b", "start", "see this")],
    ["see this"],
  ],
  [
    "only in the queue",
    [queue("enqueue", "wait"), queue("remove"), user("b", "start", "next")],
    ["wait", "next"],
  ],
  ["and taken back", [queue("enqueue", "wait"), queue("popAll", "wait")], []],
  [
    "by a program",
    [
      queue("enqueue", "ping"),
      queued("ping", { origin: { kind: "peer" } }),
      queued("x", { commandMode: "bash" }),
    ],
    [],
  ],
])("text queued %s", async (_, records, texts) => {
  expect(await typed(jsonl(opening, ...records))).toEqual(["first", ...texts]);
});

test("joins a split reply, without repeated blocks or made-up replies", async () => {
  const failure = { type: "assistant", uuid: "z", message: { model: "<synthetic>", content: "API Error" } };
  const log = jsonl(
    opening,
    reply("a", "start", "One.", "m"),
    queued([{ type: "text", text: "hurry" }]),
    reply("b", "a", "One.", "m"),
    reply("c", "b", "Two.", "m"),
    failure,
  );
  expect(await said(log)).toEqual(["user: first", "assistant: One.\n\nTwo.", "user: hurry"]);
});

test("drops a rewound prompt and all that followed from it", async () => {
  const log = jsonl(
    opening,
    reply("a", "start", "ok"),
    { type: "progress", uuid: "p", parentUuid: "a" },
    user("old", "p", "abandoned"),
    reply("b", "old", "abandoned reply"),
    user("older", "b", "abandoned too"),
    user("new", "a", "kept"),
  );
  expect(await said(log)).toEqual(["user: first", "assistant: ok", "user: kept"]);
});

test("keeps what lies before a compaction or a missing parent, and each record once", async () => {
  const boundary = {
    type: "system",
    subtype: "compact_boundary",
    uuid: "c",
    parentUuid: null,
    logicalParentUuid: "start",
  };
  const summary = user("d", "c", "summary", { isCompactSummary: true });
  const log = jsonl(
    opening,
    boundary,
    summary,
    user("e", "d", "second"),
    opening,
    user("f", "lost", "third"),
  );
  expect(await typed(log)).toEqual(["first", "second", "third"]);
});

test("a title that the person chose wins, and another conversation's summary is ignored", async () => {
  const titleOf = async (...records) =>
    (await readContent(jsonl(...records, opening))).conversations[0].title;
  expect(await titleOf({ type: "summary", summary: "Other", leafUuid: "elsewhere" })).toBe("");
  expect(await titleOf({ type: "summary", summary: "Own", leafUuid: "start" })).toBe("Own");
  const titles = [
    { type: "custom-title", customTitle: "Mine" },
    { type: "ai-title", aiTitle: "Made" },
  ];
  expect(await titleOf(...titles.map((title) => ({ ...title, sessionId: "s" })))).toBe("Mine");
});

test("logs of two projects that were joined stay two conversations", async () => {
  const log = jsonl(
    user("a", null, "one", { cwd: "/a" }),
    user("b", null, "two", { sessionId: "t", cwd: "/b" }),
  );
  expect((await readContent(log)).conversations).toMatchObject([
    { id: "s", cwd: "/a" },
    { id: "t", cwd: "/b" },
  ]);
});

test("a subagent's file is named as one", async () => {
  await expect(said(jsonl(user("a", null, "task", { isSidechain: true })))).rejects.toThrow(/subagent/);
});
