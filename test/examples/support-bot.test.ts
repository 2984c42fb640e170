import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { SupportBot } from "../../examples/support-bot/bot.js";
import { chatServer, keywordVault } from "../support/connect.js";
import { allFiles } from "../support/folders.js";

const GIVEN = "My order number is A-20931 and it has not arrived";
const ASKED = "What was the order number again?";

test("an order number is known tomorrow, to that customer alone, until they are forgotten", async () => {
  const { client } = await chatServer();
  const folder = keywordVault();
  let now = new Date("2026-03-01T10:00:00Z");
  const bot = new SupportBot({ client, folder, now: () => now, maxOpen: 1 });
  onTestFinished(() => bot.close());
  await bot.reply("ann", GIVEN);
  now = new Date("2026-03-02T10:00:00Z");
  // With room for one, this ends Ann's conversation.
  expect((await bot.reply("bob", ASKED)).injected).toEqual([]);
  expect((await bot.reply("ann", ASKED)).injected).toMatchObject([{ text: GIVEN, date: "2026-03-01" }]);

  await bot.reply("ann", "My other order is B-7755, a blue kettle");
  await bot.forget("ann");
  await bot.close();
  expect(readdirSync(join(folder, "users"))).toEqual(["bob"]);
  expect(Object.values(allFiles(folder)).join("")).not.toMatch(/A-20931|B-7755/);
});

test("it runs from the command line", async () => {
  const echo = ({ body }) => ({ text: /A-\d+/.exec(JSON.stringify(body))?.[0] ?? "No idea." });
  const { env } = await chatServer({ chat: echo });
  const folder = keywordVault();
  const run = async (input) => {
    const args = ["--import", "tsx", "examples/support-bot/main.ts", "ann", folder];
    const running = promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env } });
    running.child.stdin.end(input);
    return (await running).stdout;
  };
  await run(`${GIVEN}\n`);
  expect(await run(`${ASKED}\n/forget-me\n${ASKED}\n`)).toBe(
    "A-20931\nEverything about you has been erased.\nNo idea.\n",
  );
});
