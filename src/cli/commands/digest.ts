import type { Command } from "../command.js";
import { namedProject, type ProjectFlags, projectOptions } from "../options.js";
import { plain } from "../output.js";

export default {
  details: "It has decisions, changes, open todos, what awaits review and what is going stale.",
  options: [
    ["--since <age>", "such as 30d or 2026-03-01 (7d by default)"],
    ...projectOptions("only this project and global/", "only global/"),
  ],
  examples: ["mem digest", "mem digest --since 30d > month.md"],
  async run({ flags, open }) {
    const digest = await (await open()).digest({ since: flags.since, project: namedProject(flags) });
    return { json: digest, text: plain(digest.markdown) };
  },
} satisfies Command<ProjectFlags & { since?: string }>;
