// npx tsx bench/many-users.ts, after a build and `mem model`. One process serves every user of the support bot,
// with the real embedding model. Claude is a function that answers at once and proposes nothing.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { openVault } from "mem-vault";
import { SupportBot } from "../examples/support-bot/bot.js";
import { sentenceAt } from "./synthetic-vault.js";
import { printTable } from "./table.js";

const USERS = 200;
const MEMORIES = 20;
const TURNS = 10;
const AT_ONCE = 20;

const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
// The key for snapshots goes with the scratch vault.
writeFileSync(join(folder, "mem.config.yaml"), "privacy:\n  key_file: ./key.txt\n");
const users = Array.from({ length: USERS }, (_, at) => `user-${at}`);
for (const [at, user] of users.entries()) {
  const lines = Array.from({ length: MEMORIES }, (_, number) => `- ${sentenceAt(at * MEMORIES + number)}\n`);
  mkdirSync(join(folder, "users", user, "global"), { recursive: true });
  writeFileSync(join(folder, "users", user, "global", "notes.md"), lines.join(""));
}

const client = new Anthropic({
  apiKey: "none",
  baseURL: "http://127.0.0.1",
  async fetch(_, init) {
    const text = String(init?.body).includes("output_config") ? '{"memories": []}' : "Noted. ".repeat(60);
    return Response.json({ content: [{ type: "text", text }], stop_reason: "end_turn" });
  },
});
const bot = new SupportBot({
  client,
  folder,
  maxOpen: USERS,
  onEvent: (event) => event.type === "warning" && console.error(event.message),
});
const rows: string[][] = [];
const note = (stage: string) => rows.push([stage, String(Math.round(process.resourceUsage().maxRSS / 1024))]);

const first = await openVault(folder, { user: users[0] });
if (!(await first.recall(sentenceAt(0))).semantic) throw new Error("Run `mem model` first.");
note("One user, after one recall");
let injected = 0;
async function ask(user: string, turn: number): Promise<void> {
  const reply = await bot.reply(user, sentenceAt(users.indexOf(user) * MEMORIES + turn));
  injected += reply.injected.length;
}
for (let turn = 1; turn <= TURNS; turn++) {
  for (let at = 0; at < USERS; at += AT_ONCE)
    await Promise.all(users.slice(at, at + AT_ONCE).map((user) => ask(user, turn)));
  if (turn === 1 || turn % 5 === 0) note(`${USERS} open conversations, after turn ${turn}`);
}
await bot.close();
await first.close();
note("All ended and extracted");
printTable(["Stage", "Peak RSS (MB)"], rows);
console.log(`${USERS * TURNS} replies were given ${injected} memories.`);
rmSync(folder, { recursive: true });
