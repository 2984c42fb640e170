// Talk to the bot as one customer: npx tsx examples/support-bot/main.ts CUSTOMER [VAULT]
import { createInterface } from "node:readline";
import Anthropic from "@anthropic-ai/sdk";
import { SupportBot } from "./bot.js";

const [customer, folder = "support-vault"] = process.argv.slice(2);
if (!customer || !process.env.ANTHROPIC_API_KEY) {
  console.error("Set ANTHROPIC_API_KEY, then run: npx tsx examples/support-bot/main.ts CUSTOMER [VAULT]");
  process.exit(2);
}

const bot = new SupportBot({
  client: new Anthropic(),
  folder,
  onEvent: (event) => event.type !== "progress" && console.error(event.message),
});

console.error("Type a message, /forget-me to be forgotten, or Ctrl-D to leave.");
for await (const line of createInterface({ input: process.stdin })) {
  try {
    if (line.trim() === "/forget-me") {
      await bot.forget(customer);
      console.log("Everything about you has been erased.");
    } else if (line.trim()) {
      await bot.reply(customer, line, (text) => process.stdout.write(text));
      console.log();
    }
  } catch (error) {
    console.error((error as Error).message);
  }
}
await bot.close();
