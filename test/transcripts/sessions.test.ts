import { symlinkSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { findSessions } from "../../src/transcripts/sessions.js";
import { folder, write } from "../support/folders.js";
import { jsonl } from "./support.js";

afterEach(() => vi.unstubAllEnvs());
const names = async (options) => (await findSessions(options)).map(({ path }) => basename(path));

test("finds nothing where Claude Code has never run", async () => {
  expect(await findSessions({})).toEqual([]);
});

test("matches the recorded folder, newest first, without subagents", async () => {
  const [config, work] = [folder(), folder({ "花园/a": "", "笔记/a": "" })];
  const [garden, notes] = [join(work, "花园"), join(work, "笔记")];
  const at = (cwd, more = {}) => ({ type: "user", cwd, ...more });
  const files = {
    "old.jsonl": jsonl({ type: "summary", summary: "x".repeat(100_000) }, at(garden)),
    "notes.jsonl": jsonl(at(notes, { toolUseResult: { cwd: garden } })),
    "moved.jsonl": jsonl(at(notes), at(notes, { text: "x".repeat(100_000) }), at(garden)),
    "new.jsonl": `${jsonl(at(garden))}{"type":"us`,
    "agent-1.jsonl": jsonl(at(garden)),
    "side.jsonl": jsonl(at(garden, { isSidechain: true })),
    "new/subagents/a.jsonl": jsonl(at(garden)),
    "empty.jsonl": "",
  };
  Object.entries(files).forEach(([name, text], age) => {
    utimesSync(write(config, `projects/-shared---/${name}`, text), 1000 + age, 1000 + age);
  });
  vi.stubEnv("CLAUDE_CONFIG_DIR", config);
  symlinkSync(garden, join(work, "link"), "junction");

  expect(await names({ cwd: garden })).toEqual(["new.jsonl", "moved.jsonl", "old.jsonl"]);
  expect(await names({ cwd: join(work, "link") })).toEqual(await names({ cwd: garden }));
  expect(await names({})).toEqual(["new.jsonl", "moved.jsonl", "notes.jsonl", "old.jsonl"]);
});
