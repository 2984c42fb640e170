import { initVault } from "../../library/set-up.js";
import type { Command } from "../command.js";

export default {
  args: "[folder]",
  details:
    "With no folder, the config goes here and the vault in ./mem_store. It is optional: the first write makes the default vault.",
  examples: ["mem init", "mem init ~/Obsidian/Memory"],
  async run({ args: [named], flags }) {
    const folder = named ?? flags.vault ?? (process.env.MEM_VAULT || undefined);
    const result = await initVault(folder, flags.config);
    const text =
      result.created.length > 0
        ? `Made a vault at ${result.vault}\nIts settings are in ${result.config}`
        : `There is a vault at ${result.vault} already.`;
    const reach = named ? "To use it from any folder, set MEM_VAULT to that path. " : "";
    return { json: result, text, next: `${reach}Next: mem extract FILE` };
  },
} satisfies Command;
