import { MemError, type Memory } from "../../index.js";
import { atTerminal, confirmed } from "../ask.js";
import { table } from "../columns.js";
import type { Call, Command, Result } from "../command.js";
import { listMemories } from "../lists.js";
import { type ChangeFlags, changeOptions } from "../options.js";
import { memories, oneLine } from "../output.js";

const MOST_LISTED = 10;

export default {
  details:
    "By itself it lists them with counts, and flags near-twins and memories that lack a project or type tag.",
  examples: ["mem tags", "mem tags merge 写作风格 文风 写作规范"],
  subcommands: {
    rename: {
      summary: "Rename a tag everywhere",
      args: "<old> <new>",
      options: changeOptions(),
      examples: ["mem tags rename db database", "mem tags rename db database --dry-run"],
      run: rename,
    },
    merge: {
      summary: "Merge tags into the last one named",
      args: "<tags...>",
      options: changeOptions(),
      examples: ["mem tags merge db sql database", "mem tags merge 文风 写作规范"],
      run: rename,
    },
  },
  async run({ open }) {
    const report = await (await open()).tags();
    const lacking = (what: string, list: Memory[]) =>
      list.length > 0 &&
      `${memories(list.length)} without a ${what} tag:\n${listMemories(list.slice(0, MOST_LISTED))}`;
    const sections = [
      table(report.tags.map(({ name, count }) => [oneLine(name), String(count)])),
      report.twins.length > 0 &&
        `Near-twins:\n${report.twins.map(([common, rare]) => `  ${common} and ${rare}: mem tags merge ${rare} ${common}`).join("\n")}`,
      lacking("project", report.withoutProjectTag),
      lacking("type", report.withoutTypeTag),
    ];
    const text = sections.filter(Boolean).join("\n\n");
    return { json: report, text, next: text ? undefined : "No tags." };
  },
} satisfies Command;

async function rename({ args, flags, open }: Call<ChangeFlags>): Promise<Result> {
  const [from, to = ""] = [args.slice(0, -1), args.at(-1)];
  if (from.length === 0)
    throw new MemError("usage", "A merge needs two tags or more.", "Name the one to keep last.");
  const vault = await open();
  const affected = await vault.renameTags(from, to, { dryRun: true });
  const asks = affected.length > 0 && !flags.dryRun && atTerminal(flags);
  if (
    flags.dryRun ||
    (asks && !(await confirmed(flags, `Change the tags of ${memories(affected.length)}?`)))
  ) {
    return { json: { memories: affected }, text: listMemories(affected), next: "Nothing was changed." };
  }
  const changed = await vault.renameTags(from, to);
  return { json: { memories: changed }, text: `Changed the tags of ${memories(changed.length)}.` };
}
