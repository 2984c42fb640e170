import { text as readAll } from "node:stream/consumers";
import type { Command } from "../command.js";
import { type FilterFlags, filterFrom, filterOptions, numberOption } from "../options.js";
import { memories } from "../output.js";

interface Flags extends FilterFlags {
  limit?: number;
  maxTokens?: number;
  window?: number;
  brief?: boolean;
  keywordOnly?: boolean;
}

export default {
  args: "[query...]",
  details:
    "With no query it gives the opening brief: pins, standing preferences and open todos. With only --topic, that whole topic.",
  options: [
    ...filterOptions(),
    numberOption("-n, --limit <n>", "how many a query may find (3 by default)"),
    numberOption("--max-tokens <n>", "the budget for the whole block (8,000 by default)"),
    numberOption("--window <tokens>", "the model's window, of which the block may take 4%"),
    ["--brief", "add the opening brief to what the query finds"],
    ["--keyword-only", "do not use the embedding model"],
  ],
  examples: ["mem context --topic 写作规范", "mem context which package manager --max-tokens 500"],
  async run({ args, flags, open }) {
    const vault = await open();
    const query = args.join(" ") === "-" ? await readAll(process.stdin) : args.join(" ");
    const { limit, maxTokens, window, brief, keywordOnly } = flags;
    const filter = await filterFrom(vault, flags);
    const block = await vault.context(query, { ...filter, limit, maxTokens, window, brief, keywordOnly });
    const left =
      block.omitted > 0 ? `${memories(block.omitted)} did not fit: raise --max-tokens.` : undefined;
    const none = block.text ? undefined : "No memory belongs in this block. `mem list` shows what there is.";
    return { json: block, text: block.text, next: left ?? none };
  },
} satisfies Command<Flags>;
