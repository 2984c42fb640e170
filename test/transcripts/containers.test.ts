import { getEventListeners } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { afterEach, describe, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/transcripts/limits.js";
import { readConversations } from "../../src/transcripts/read.js";
import { folder, write } from "../support/folders.js";
import { jsonl, readContent, readFrom, said, typed, webChat, zipOf } from "./support.js";

const chats = (...ids) => JSON.stringify(ids.map((id) => webChat(id)));
const idsOf = ({ conversations }) => conversations.map(({ id }) => id);
afterEach(() => vi.unstubAllEnvs());

describe("zips and folders", () => {
  const account = {
    "导出 1/conversations-10.json": chats("c"),
    "导出 1/conversations-2.json": chats("a", "b"),
    "导出 1/user.json": chats("private"),
    "导出 1/file-upload.md": "User: an upload\nAssistant: that looks like a chat",
    "__MACOSX/导出 1/._conversations-2.json": "\0\0",
  };

  test("an export gives its shards in order and nothing else, zipped or not", async () => {
    const zip = write(folder(), "my export", await zipOf(account, { forceZip64Format: true }));
    for (const path of [zip, folder(account)]) {
      const result = await readFrom(path);
      expect([idsOf(result), result.skips]).toEqual([["a", "b", "c"], []]);
    }
  });

  test("a zip in a zip is read from a stream, and no copy is left", async () => {
    const scratch = folder();
    for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, scratch);
    expect(idsOf(await readContent(await zipOf({ "inner.zip": await zipOf(account) })))).toEqual([
      "a",
      "b",
      "c",
    ]);
    expect(readdirSync(scratch)).toEqual([]);
  });

  test("DeepSeek's export has a file for each conversation", async () => {
    const chat = JSON.stringify({
      id: "d",
      messages: [{ id: 1, parent_id: null, fragments: [{ type: "REQUEST", content: "问" }] }],
    });
    const files = {
      "manifest.json": "{}",
      "chat_sessions/d.json": chat,
      "chat_sessions/d_files/a.json": chats("x"),
    };
    expect(idsOf(await readContent(await zipOf(files)))).toEqual(["d"]);
  });

  test("a mixed folder is read past bad files, without subagents", async () => {
    const { signal } = new AbortController();
    const root = folder({
      "a.json": "[{",
      "b.md": "- a note",
      "conversations.json": chats("a"),
      "s/subagents/x.jsonl": chats("x"),
      "agent-1f.jsonl": chats("y"),
      "z.txt": chats("z"),
    });
    const result = await readFrom(root, { signal });
    expect(idsOf(result)).toEqual(["a", "z"]);
    expect(result.skips).toMatchObject([
      { reason: "unreadable", where: join(root, "a.json") },
      { reason: "excluded" },
    ]);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});

describe("damage", () => {
  test("a cut-off array gives what was whole, and warns", async () => {
    for (const text of [chats("a", "b"), `{"conversations":${chats("a", "b")}}`]) {
      const result = await readContent(text.slice(0, -12));
      expect(idsOf(result)).toEqual(["a"]);
      expect(result.events).toMatchObject([{ type: "warning", message: expect.stringContaining("cut off") }]);
    }
  });

  test("one bad conversation is counted, with its line", async () => {
    const result = await readContent(`[\n{"uuid":\n1,,},\n{"what":1},\n${JSON.stringify(webChat("a"))}\n]`);
    expect(idsOf(result)).toEqual(["a"]);
    expect(result.skips.map(({ where }) => where)).toEqual(["standard input:3", "standard input:4"]);
  });

  test("a log survives a sliced first line, a bad line, and a last line cut inside a character", async () => {
    const line = (content) => jsonl({ role: "user", content });
    const log = Buffer.from(
      `nt":"half"}\n${line("一")}${line("二")}${line("三")}${line("四")}{"role":\n${line("五")}${line("六")}`,
    );
    expect(await typed(log.subarray(0, -4))).toEqual(["一", "二", "三", "四", "五"]);
    expect(await typed(`${line("一")}{"role":\n${line("二")}`)).toEqual(["一", "二"]);
  });

  test("other encodings are read only when named", async () => {
    const gbk = Buffer.concat([Buffer.from("User: "), Buffer.from([0xbb, 0xa8]), Buffer.from("\nAI: ok")]);
    for (const bytes of [gbk, Buffer.from("\ufeffUser: hi", "utf16le"), Buffer.from("User: hi", "utf16le")]) {
      await expect(said(bytes)).rejects.toMatchObject({
        code: "bad_transcript",
        hint: expect.stringContaining("--encoding"),
      });
    }
    expect((await readContent(gbk, { encoding: "GBK" })).conversations[0].messages[0].text).toBe("花");
    await expect(readContent(gbk, { encoding: "klingon" })).rejects.toMatchObject({ code: "usage" });
  });
});

describe("a file with no conversation", () => {
  test.each([
    [" \n", /is empty/],
    ["[]", /no messages/],
    ['{"name":"app"}', /keys name/],
    ['{\n"messages": [],\n"a" 1\n}', /not valid JSON at line 3/],
    ['{\n"messages": [', /cut off at line 2/],
    ["%PDF-1.7", /PDF/],
    ["<!DOCTYPE html><p>User: hi", /HTML/],
    [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0]), /zstd -d/],
    ["PK\x03\x04 and no more", /damaged/],
    ["---\ntopic: 花园\n---\n- 种月季", /topic file.*--notes/],
    ["# Rules\n- Water at dawn", /notes.*--notes/],
    ["How do I prune?\n8:30\nIn winter.", /no speaker labels.*User:/],
  ])("%j is explained", async (content, pattern) => {
    const error = await said(content).catch((thrown) => thrown);
    expect(error.code).toBe("bad_transcript");
    expect(`${error.message} ${error.hint}`).toMatch(pattern);
  });

  test("Claude.ai's manifest names the zip to fetch, never its link", async () => {
    const error = await said({
      data_files: [{ filename: "conversations-001.zip", export_url: "https://example.com/secret" }],
    }).catch((thrown) => thrown);
    expect(error.hint).toContain("conversations-001.zip");
    expect(error.message + error.hint).not.toContain("example.com");
  });

  test("a missing path and an empty folder", async () => {
    await expect(readFrom(join(folder(), "gone"))).rejects.toMatchObject({ code: "not_found" });
    await expect(readFrom(folder())).rejects.toMatchObject({ code: "bad_transcript" });
  });
});

describe("size", () => {
  function endless(start, chunk) {
    const bytes = Buffer.from(chunk);
    return Readable.from(
      (function* () {
        yield Buffer.from(start);
        for (;;) yield bytes;
      })(),
    );
  }

  test("conversations come before the input ends, and stopping closes it", async () => {
    const input = endless('{"conversations":[', `${JSON.stringify(webChat("a"))},`.repeat(100));
    const conversations = readConversations(input);
    expect((await conversations.next()).value.id).toBe("a");
    await conversations.return();
    expect(input.destroyed).toBe(true);
  });

  test("a signal ends a wait for input", async () => {
    await expect(readFrom(new PassThrough(), { signal: AbortSignal.timeout(10) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });

  test.each([
    ["nesting", '[{"a":', "[".repeat(9999), "too_large"],
    ["objects", '[{"a":[', "{},".repeat(9999), "too_large"],
    ["a line", '{"a":"', "x".repeat(2 ** 20), "too_large"],
    ["a value", '[{"a":"', "x".repeat(2 ** 20), "too_large"],
    ["text", "User: ", "x".repeat(2 ** 20), "too_large"],
    ["JSON of another kind", "[", '{"a":1},'.repeat(999), "bad_transcript"],
  ])("%s without end is refused", async (_, start, chunk, code) => {
    await expect(readFrom(endless(start, chunk))).rejects.toMatchObject({ code });
  });

  test("an oversize message costs only its own conversation", async () => {
    const big = webChat("big", "x".repeat(LIMITS.message + 1));
    expect(idsOf(await readContent([big, webChat("a")]))).toEqual(["a"]);
    await expect(said([big])).rejects.toMatchObject({ code: "too_large" });
  });

  test("a zip that would expand too far, or is nested too deep, is refused", async () => {
    const zip = await zipOf({ "conversations.json": chats("a") });
    const nested = await zipOf({ "a.zip": await zipOf({ "b.zip": zip }) });
    await expect(said(nested)).rejects.toMatchObject({ code: "too_large" });
    // The size that the zip's directory declares for its one entry.
    zip.writeUInt32LE(2 ** 31, zip.indexOf("PK\x01\x02") + 24);
    await expect(said(zip)).rejects.toMatchObject({ code: "too_large" });
  });
});
