import { checkHookLog } from "../../hooks/log.js";
import { type Finding, MemError, type Vault } from "../../index.js";
import { checkInstalled } from "../../setup/check.js";
import type { Command } from "../command.js";
import { count, paint, plain } from "../output.js";

export default {
  details:
    "It looks at the config, files, ids, links, index, model, key and hooks, and exits with 1 if a problem remains.",
  options: [["--fix", "apply the fixes that lose nothing"]],
  examples: ["mem doctor", "mem doctor --fix"],
  async run({ flags, open }) {
    const findings: Finding[] = [];
    const onConfig = (level: Finding["level"], { message, hint = "" }: { message: string; hint?: string }) =>
      findings.push({ area: "config", level, message, hint, fixable: false, fixed: false });
    let vault: Vault | undefined;
    try {
      // Warnings while opening are about the config; later ones repeat the findings.
      vault = await open({
        onEvent: (event) => !vault && event.type === "warning" && onConfig("note", event),
      });
    } catch (error) {
      if (!(error instanceof MemError) || error.code === "usage") throw error;
      onConfig("problem", error);
    }
    findings.push(...((await vault?.doctor({ fix: flags.fix })) ?? []));
    findings.push(...checkHookLog(flags.fix), ...checkInstalled(process.cwd()));

    const left = findings.filter(({ fixed }) => !fixed);
    const fixable = left.filter((finding) => finding.fixable).length;
    return {
      json: { findings },
      text: findings.map(describe).join("\n") || "No problems found.",
      next: fixable > 0 ? `\`mem doctor --fix\` puts ${count(fixable, "finding")} right.` : undefined,
      failed: left.some(({ level }) => level === "problem"),
    };
  },
} satisfies Command<{ fix?: boolean }>;

function describe({ level, message, hint, fixed }: Finding): string {
  if (fixed) return `${paint.green("fixed:")} ${plain(message)}`;
  return `${(level === "problem" ? paint.red : paint.yellow)(`${level}:`)} ${plain(message)}\n  ${plain(hint)}`;
}
