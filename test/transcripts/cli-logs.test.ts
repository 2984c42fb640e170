import { describe, expect, test } from "vitest";
import { folder } from "../support/folders.js";
import { jsonl, readContent, readFrom, said, typed } from "./support.js";

describe("Codex", () => {
  const meta = (more = {}) => ({ type: "session_meta", payload: { id: "thread", cwd: "/garden", ...more } });
  const event = (payload) => ({ type: "event_msg", payload });
  const item = (role, ...texts) => ({
    type: "response_item",
    payload: { type: "message", role, content: texts.map((text) => ({ type: "input_text", text })) },
  });
  const exchange = (prompt) => [
    item("user", prompt),
    event({ type: "user_message", message: prompt }),
    event({ type: "agent_message", message: `re ${prompt}` }),
    item("assistant", `re ${prompt}`),
  ];
  const rollBack = (num_turns) => event({ type: "thread_rolled_back", num_turns });

  test("reads each message once, and undoes rolled-back turns", async () => {
    const log = jsonl(
      meta(),
      item("developer", "rules"),
      ...["a", "b", "c"].flatMap(exchange),
      rollBack(2),
      ...exchange("d"),
    );
    expect(await said(log)).toEqual(["user: a", "assistant: re a", "user: d", "assistant: re d"]);
    await expect(said(jsonl(meta(), ...exchange("a"), rollBack(1)))).rejects.toThrow(
      /nothing that a person typed/,
    );
  });

  test("reads paginated files, and cuts the editor's preamble", async () => {
    const text = "# Context from my IDE setup:\n\n## Open tabs: a\n\n## My request for Codex:\nprune it";
    const done = (type, block) => event({ type: "item_completed", item: { type, content: [block] } });
    const log = jsonl(
      meta(),
      done("UserMessage", { type: "text", text }),
      done("AgentMessage", { type: "Text", text: "ok" }),
    );
    expect(await said(log)).toEqual(["user: prune it", "assistant: ok"]);
  });

  test("without events, or an envelope, tests each block", async () => {
    const prompt = item(
      "user",
      "# AGENTS.md instructions",
      "<environment_context>x</environment_context>",
      "typed",
    );
    expect(await typed(jsonl(meta(), prompt))).toEqual(["typed"]);
    expect(await typed(jsonl({ id: "t", timestamp: "", instructions: null }, prompt.payload))).toEqual([
      "typed",
    ]);
  });

  test("a fork keeps its own id, and a subagent is left out", async () => {
    const helper = [meta({ id: "helper", source: { subagent: "review" } }), ...exchange("task")];
    const { conversations, skips } = await readContent(
      jsonl(...helper, meta({ id: "fork", forked_from_id: "thread" }), meta(), ...exchange("a")),
    );
    expect(conversations).toMatchObject([{ id: "fork", cwd: "/garden" }]);
    expect(skips).toMatchObject([{ reason: "excluded" }]);
  });
});

describe("Gemini CLI", () => {
  const header = { sessionId: "g", projectHash: "h" };
  const user = (id, content, more = {}) => ({ id, type: "user", content, ...more });

  test("replays edits, rewinds and compression", async () => {
    const compressed = { $set: { messages: [user("s", "<state_snapshot>so far</state_snapshot>")] } };
    const log = jsonl(
      header,
      user("1", "draft"),
      user("2", "gone"),
      user("3", "gone too"),
      user("1", "final"),
      { $rewindTo: "2" },
      compressed,
      user("4", "last"),
    );
    expect(await typed(log)).toEqual(["final", "last"]);
    expect(await typed(jsonl(header, user("1", "gone"), { $rewindTo: "?" }, user("2", "new")))).toEqual([
      "new",
    ]);
  });

  test("keeps only what was typed", async () => {
    const messages = [
      user("1", [{ text: "<session_context>x</session_context>" }]),
      user("2", [{ text: "expanded" }], { displayContent: [{ text: "see @a" }] }),
      user("3", [{ text: "see @b" }, { text: "\n--- Content from referenced files ---" }, { text: "file" }]),
      user("4", [{ functionResponse: {} }]),
      user("5", "Please continue."),
      user("6", "/stats"),
      user("7", "/etc/hosts is wrong"),
      { id: "8", type: "info", content: "notice" },
    ];
    expect(await typed(JSON.stringify({ ...header, messages }, null, 2))).toEqual([
      "see @a",
      "see @b",
      "/etc/hosts is wrong",
    ]);
  });

  test("in its own folder, finds the project and reads a resumed conversation once", async () => {
    const root = folder({
      ".project_root": "/home/mei/花园\n",
      "logs.json": JSON.stringify([{ sessionId: "g", type: "user", message: "one" }]),
      "chats/session-1.json": JSON.stringify({ ...header, messages: [user("1", "one")] }),
      "chats/session-1.jsonl": jsonl(header, user("1", "one"), user("2", "two")),
    });
    expect((await readFrom(root)).conversations).toMatchObject([
      { cwd: "/home/mei/花园", messages: [{}, {}] },
    ]);
  });
});
