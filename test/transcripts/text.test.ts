import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, readContent, said, typed } from "./support.js";

const twice = (user, assistant) => `${user}one\n\n${assistant}two\n\n${user}three\n\n${assistant}four\n`;
const FOUR = ["user: one", "assistant: two", "user: three", "assistant: four"];

test.each([
  ["User: ", "Claude: "],
  ["HUMAN:", "assistant : "],
  ["用户：", "助手："],
  ["我: ", "豆包："],
  ["问：", "答："],
  ["Q: ", "A: "],
  ["Me: ", "GPT-4o: "],
  ["You said:\n", "ChatGPT said:\n"],
  ["##### 你说：\n", "###### ChatGPT 说：\n"],
  ["---\n\n**User**\n\n", "---\n\n**Cursor**\n\n"],
  [
    "_**User (2026-04-02 08:00:00Z)**_\n\n",
    "---\n\n_**Agent (model-4-5-20250929 2026-04-02 08:00:05Z)**_\n\n",
  ],
  ["_**User: Mei (2026-04-02 08:00Z)**_\n\n", "_**Agent (model x)**_\n\n"],
  ["## 🧑‍💻 User\n", "## 🤖 Assistant\n"],
  ["## USER 🧑‍💻\n", "## MODEL ✨\n"],
  ["#### You:\n", "#### ChatGPT:\n"],
  ["## Prompt:\n", "## Response:\n"],
  ["## M:\n", "## Response:\n"],
  ["## 用户:\n", "## ChatGPT:\n"],
  ["**☺️ User:** ", "**🤖 Claude:** "],
  ["**User**: ", "**Assistant**: "],
  ["- User: ", "- AI: "],
  ["【用户】", "【助手】"],
  ["[08:00] User: ", "[08:01] Assistant: "],
  ["User\n", "Assistant\n"],
  ["User: ", "小满："],
  ["小满：", "Claude: "],
])("reads %j and %j", async (user, assistant) => {
  expect(await said(twice(user, assistant))).toEqual(FOUR);
  expect(await said(`\ufeffMy chat\n\n${twice(user, assistant)}`.replaceAll("\n", "\r\n"))).toEqual(FOUR);
});

test.each(["labelled.md", "screen.txt"])("reads %s", async (name) => {
  expect(await said(readFileSync(fixture(name)))).toEqual([
    "user: 浇水记录都存成 CSV。",
    "assistant: 好，改用 CSV。",
    "user: Use litres, never gallons.",
  ]);
});

test.each([
  ["a fence", "```\nUser: quoted\nAssistant: quoted\n```"],
  ["nested fences", "```md\n```js\n1\n```\nUser: quoted\n```"],
  ["a fence that never closes", "```js\nlet cut"],
  ["another style", "**User:** a\n**Assistant:** b\n**User:** c\n**Assistant:** d\n**User:** e"],
  ["everyday words", "我：台词\nQ: why\nA: because"],
  ["indented settings", "db:\n  user: admin"],
])("%s in a reply starts no message", async (_, reply) => {
  expect(await typed(`User: one\nAssistant: see\n${reply}\nUser: two\nAssistant: ok`)).toEqual([
    "one",
    "two",
  ]);
});

test("choices and JSON in a prompt stay in it", async () => {
  expect(await typed("User: pick\nA: fern\nAssistant: fern")).toEqual(["pick\nA: fern"]);
  expect(await typed('User: fix\n{"a":1}\n{"b":2}\nAssistant: ok')).toEqual(['fix\n{"a":1}\n{"b":2}']);
});

test("a reply under a stray label is not credited to the person", async () => {
  expect(await said("User: one\n**Claude:** two\nUser: three\nClaude: four")).toEqual(FOUR);
});

test("prompts alone are read only when nothing else could be speaking", async () => {
  expect(await typed("用户：我住在苏州\n用户：我种月季")).toEqual(["我住在苏州", "我种月季"]);
  await expect(said("User: hi\nRobo: I like ferns")).rejects.toThrow(/no speaker labels/);
  await expect(said("User: hi\n\nI am a model and I like ferns.")).rejects.toThrow(/no speaker labels/);
});

test("an exporter's header, times and footer are not messages", async () => {
  const header = "# Ferns\n\n**User:** Mei (mei@example.com)  \n**Created:** 4/22/2026 8:00  \n\n";
  const body =
    "## Prompt:\n2026/4/22 8:30:00\n\none\n\n## Response:\ntwo\n\n---\nPowered by [ChatGPT Exporter](x)";
  expect((await readContent(header + body)).conversations).toMatchObject([
    { title: "Ferns", messages: [{ text: "one", at: "2026-04-22T08:30:00.000Z" }, { text: "two" }] },
  ]);
  const script =
    '---\ntitle: Ferns: a guide\n---\n\n#### You:\n<time datetime="2026-04-22T08:30:00Z">08:30</time>\n\none\n\n#### ChatGPT:\ntwo';
  expect((await readContent(script)).conversations).toMatchObject([
    { title: "Ferns: a guide", messages: [{ text: "one", at: "2026-04-22T08:30:00.000Z" }, { text: "two" }] },
  ]);
});

test.each([
  "<details><summary>Thinking</summary>\nhm\n</details>\n\ntwo",
  "**Thought for 3 seconds**\n\n### Thought Process\n\n> hm\n>\n> hm\n\ntwo",
  "[Thinking] hm\n[Tool call] Read\n  path: a\ntwo\n\n## System\nrules",
])("drops reasoning, tools and system text from %j", async (reply) => {
  expect(await said(`## User\n<user_query>\none\n</user_query>\n## Assistant\n${reply}`)).toEqual(
    FOUR.slice(0, 2),
  );
});

test("under numbered headings only the first quote is the prompt", async () => {
  const text =
    "## chat-1\n\n> one\n> more\n\ntwo\n\n> a saying\n\n___\n###### [top](#toc)\n## chat-2\n\n> three\n\nfour";
  expect(await said(text)).toEqual(["user: one\nmore", "assistant: two\n\n> a saying", ...FOUR.slice(2)]);
});

test("a picture of Claude Code's screen is unwrapped", async () => {
  const [english, chinese] = ["word ".repeat(15).trim(), "字".repeat(37)];
  const screen = [
    `> ${english}  `,
    "  wraps",
    "  - item",
    "",
    "● Fine.",
    "  ⎿  Interrupted",
    "",
    "> Tool loaded.",
    "",
    `> ${chinese}`,
    "  续行",
    "",
    "> /plan the beds",
  ];
  expect(await said(screen.join("\n"))).toEqual([
    `user: ${english} wraps\n- item`,
    "assistant: Fine.",
    `user: ${chinese}续行`,
    "user: the beds",
  ]);
});

test("a screen pasted into a labelled chat is just text", async () => {
  expect(await typed("User: why?\n❯ npm test\n● failed\nAssistant: a typo")).toEqual([
    "why?\n❯ npm test\n● failed",
  ]);
});
