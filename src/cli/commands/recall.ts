import { text as readAll } from "node:stream/consumers";
import { findProject } from "../../domain/filter.js";
import type { Recalled, RecallResult, Vault } from "../../index.js";
import type { Command } from "../command.js";
import { describeMemory } from "../describe.js";
import { type FilterFlags, filterFrom, filterOptions, numberOption } from "../options.js";
import { oneLine, paint } from "../output.js";

interface Flags extends FilterFlags {
  limit?: number;
  minRelevance?: number;
  keywordOnly?: boolean;
  explain?: boolean;
}

export default {
  args: "<query...>",
  details: "Searches by meaning and by keywords, in the project tied to this folder or else in all of them.",
  options: [
    ...filterOptions(),
    numberOption("-n, --limit <n>", "how many at most (3 by default)"),
    numberOption("--min-relevance <0-1>", "the cut-off; 0 shows the weaker matches too"),
    ["--keyword-only", "do not use the embedding model"],
    ["--explain", "show each part of the score"],
  ],
  examples: ['mem recall "写作规范" --tags project-x', "mem recall which package manager --explain"],
  async run({ args, flags, open }) {
    const vault = await open();
    const query = args.join(" ") === "-" ? await readAll(process.stdin) : args.join(" ");
    const { limit, minRelevance, keywordOnly, explain } = flags;
    const result = await vault.recall(query, {
      ...(await filterFrom(vault, flags)),
      limit,
      minRelevance,
      keywordOnly,
      explain,
    });
    const text = result.memories
      .map((memory, at) => describeMemory(memory, `${at + 1}. `) + explanationOf(memory))
      .join("\n");
    const unknown = flags.json ? undefined : await unknownProject(vault, flags.project, result);
    return { json: result, text, next: unknown ?? whatElse(result) };
  },
} satisfies Command<Flags>;

function explanationOf({ score, explain }: Recalled): string {
  const shown = (value: unknown) => (typeof value === "number" ? Number(value.toFixed(3)) : value);
  const parts = Object.entries({ score, ...explain }).filter(([, value]) => value !== undefined);
  return explain
    ? `\n   ${paint.dim(parts.map(([name, value]) => `${name} ${shown(value)}`).join(", "))}`
    : "";
}

async function unknownProject(
  vault: Vault,
  name: string | undefined,
  { memories }: RecallResult,
): Promise<string | undefined> {
  if (!name || memories.some(({ project }) => project !== null)) return undefined;
  // Not `projects()`, which reads every memory to count them.
  const known = await vault.projectFor(process.cwd(), [name]);
  if (known && findProject(name, [known])) return undefined;
  return `There is no project "${oneLine(name)}", so only global/ was searched. \`mem project list\` shows them.`;
}

function whatElse({ memories, more, weaker }: RecallResult): string | undefined {
  if (more > 0) return `At least ${more} more matched: add --limit ${memories.length + more} to see them.`;
  if (memories.length > 0) return undefined;
  return weaker > 0
    ? "Nothing is close enough. Add --min-relevance 0 to see the weaker matches."
    : "No memory matches. `mem list` shows what there is.";
}
