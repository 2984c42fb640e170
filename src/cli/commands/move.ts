import { type Layer, MemError } from "../../index.js";
import type { Command } from "../command.js";
import { describeMemory } from "../describe.js";
import { layerOption, namedProject, type ProjectFlags, projectOptions } from "../options.js";
import { plain } from "../output.js";

export default {
  args: "<id>",
  options: [
    ["--topic <name>", "to this topic"],
    ...projectOptions("to this project", "to global/"),
    layerOption("to this layer"),
  ],
  examples: ["mem move m7k2 --topic 人物设定", "mem move m7k2 --global --layer long"],
  async run({ args: [id = ""], flags, open }) {
    const destination = { topic: flags.topic, project: namedProject(flags), layer: flags.layer };
    if (Object.values(destination).every((value) => value === undefined)) {
      throw new MemError(
        "usage",
        "No destination was given.",
        "Add --topic, --project, --global or --layer.",
      );
    }
    const memory = await (await open()).move(id, destination);
    return { json: memory, text: describeMemory(memory), next: `It is in ${plain(memory.file)}.` };
  },
} satisfies Command<ProjectFlags & { topic?: string; layer?: Layer }>;
