// How long a big export takes to import and how much memory it needs, beside only parsing the same file.
//   npm run build && npx tsx bench/import.ts [SCALE]
// SCALE 1 is a 1 GB conversations.json and a 200 MB Claude Code log. Each is also run at a quarter of that.
import { spawnSync } from "node:child_process";
import { createWriteStream, mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { ZipFile } from "yazl";

const MB = 2 ** 20;
const BIN = fileURLToPath(new URL("../bin/mem.js", import.meta.url));
const REPORT_PEAK = `data:text/javascript,import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

// The floor. It is told that each value has a line to itself, which the product has to work out.
const ONLY_PARSE = `
  const path = process.argv[1];
  let input;
  if (path.endsWith(".zip")) {
    const zip = await (await import("yauzl")).openPromise(path, { autoClose: false });
    for await (const entry of zip.eachEntry()) input = await zip.openReadStreamPromise(entry);
  } else input = (await import("node:fs")).createReadStream(path);
  let rest = "";
  for await (const chunk of input.setEncoding("utf8")) {
    const lines = (rest + chunk).split("\\n");
    rest = lines.pop();
    for (const line of lines) if (line.length > 1) JSON.parse(line[0] === "," ? line.slice(1) : line);
  }`;

const WORDS =
  'the build 测试 cache 章节 "draft" index 用户 returns {a: [1]} 修改 because\n review path\\to'.split(" ");
let seed = 1;

function prose(words: number): string {
  return Array.from({ length: words }, () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return WORDS[seed % WORDS.length];
  }).join(" ");
}

const PASSAGES = Array.from({ length: 997 }, () => prose(400));
const passage = (index: number): string => PASSAGES[index % PASSAGES.length] ?? "";
const timeAt = (index: number): string => new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString();

/** A Claude.ai conversation of ten exchanges. As in real exports, each text is there twice. */
function chat(index: number): string {
  const messages = Array.from({ length: 20 }, (_, turn) => {
    const text = turn % 2 ? passage(index * 20 + turn) : `${index}.${turn} ${prose(30)}`;
    return {
      uuid: `${index}-${turn}`,
      parent_message_uuid: `${index}-${turn - 1}`,
      sender: turn % 2 ? "assistant" : "human",
      created_at: timeAt(index * 20 + turn),
      text,
      content: [{ type: "text", text }],
    };
  });
  return `${index ? "," : ""}${JSON.stringify({ uuid: `chat-${index}`, name: prose(4), chat_messages: messages })}\n`;
}

/** A Claude Code record: a prompt, a reply, then `calls` tool calls with their results. */
function record(index: number, calls: number): string {
  const step = index % (2 + 2 * calls);
  const call = { type: "tool_use", id: `t${index}`, name: "Bash", input: { command: prose(10) } };
  const result = { type: "tool_result", tool_use_id: `t${index - 1}`, content: passage(index) };
  const content = step < 2 ? [{ type: "text", text: prose(step ? 150 : 30) }] : [step % 2 ? result : call];
  const role = step === 0 || (step > 1 && step % 2) ? "user" : "assistant";
  const place = { uuid: `u${index}`, parentUuid: `u${index - 1}`, sessionId: "log", cwd: "/home/dev/app" };
  return `${JSON.stringify({ type: role, ...place, timestamp: timeAt(index), message: { id: `m${index}`, role, content } })}\n`;
}

function* filled(bytes: number, line: (index: number) => string, open = "", close = ""): Generator<string> {
  yield open;
  for (let index = 0, written = 0; written < bytes; index++) {
    const text = line(index);
    written += Buffer.byteLength(text);
    yield text;
  }
  yield close;
}

async function zipped(path: string): Promise<string> {
  const zip = new ZipFile();
  zip.addFile(path, "conversations.json", { compressionLevel: 1 });
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(`${path}.zip`));
  return `${path}.zip`;
}

function run(args: string[]): { seconds: number; peak: number } {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", REPORT_PEAK, ...args], {
    cwd: fileURLToPath(new URL("..", import.meta.url)),
    env: { ...process.env, HOME: scratch, XDG_CONFIG_HOME: scratch, APPDATA: scratch },
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${output[2]}`);
  return { seconds: (performance.now() - started) / 1000, peak: Number(String(output[3])) / 1024 };
}

function measure(label: string, path: string, bytes: number): void {
  const floor = run(["--input-type=module", "--eval", ONLY_PARSE, path]);
  const vault = join(scratch, "vault");
  const runs = [["--stdout"], ["--vault", vault]].map((flags) => run([BIN, "export", path, ...flags]));
  rmSync(vault, { recursive: true, force: true });
  const cells = runs.map(({ seconds, peak }) => {
    const ratios = [seconds / floor.seconds, peak / floor.peak].map((ratio) => `${ratio.toFixed(1)}×`);
    return `${seconds.toFixed(1)} s (${ratios[0]}), ${peak.toFixed(0)} MB (${ratios[1]})`;
  });
  const parsed = `${floor.seconds.toFixed(1)} s, ${floor.peak.toFixed(0)} MB`;
  console.log(`| ${label}, ${(bytes / MB).toFixed(0)} MB | ${parsed} | ${cells.join(" | ")} |`);
}

const scale = Number(process.argv[2] ?? 1);
const scratch = mkdtempSync(join(tmpdir(), "mem-bench-"));
try {
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log("| File | Only parsing | `export --stdout` | `export` into a vault |\n|---|---|---|---|");
  for (const share of [scale / 4, scale]) {
    const [chats, log] = [join(scratch, "conversations.json"), join(scratch, "log.jsonl")];
    await pipeline(filled(1024 * MB * share, chat, "[\n", "]\n"), createWriteStream(chats));
    measure("conversations.json", chats, statSync(chats).size);
    measure("the same, zipped", await zipped(chats), statSync(chats).size);
    for (const calls of [4, 0]) {
      await pipeline(
        filled(200 * MB * share, (index) => record(index, calls)),
        createWriteStream(log),
      );
      measure(calls ? "Claude Code log" : "the same, with no tool calls", log, statSync(log).size);
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
