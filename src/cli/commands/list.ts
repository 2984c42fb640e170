import type { Command } from "../command.js";
import { listMemories } from "../lists.js";
import { type FilterFlags, filterOptions, namedProject } from "../options.js";

export default {
  options: [
    ...filterOptions(),
    ["--all", "every status, not only the active ones"],
    ["--archived", "what is in archive/"],
  ],
  examples: ["mem list --project project-x --kind todo", "mem list --all --json"],
  async run({ flags, open }) {
    const { tags, topic, layer, kind, all, archived } = flags;
    const memories = await (await open()).list({
      project: namedProject(flags),
      tags,
      topic,
      layer,
      kind,
      all,
      archived,
    });
    return {
      json: { memories },
      text: listMemories(memories),
      next: memories.length === 0 ? "No memories." : undefined,
    };
  },
} satisfies Command<FilterFlags & { all?: boolean; archived?: boolean }>;
