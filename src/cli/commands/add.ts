import { text as readAll } from "node:stream/consumers";
import { compareInPlace } from "../../domain/compare/in-place.js";
import { withoutDoubles } from "../../domain/memory.js";
import type { AddOptions, Memory, Vault } from "../../index.js";
import type { Command } from "../command.js";
import { describeMemory } from "../describe.js";
import {
  currentProject,
  kindOption,
  layerOption,
  listOption,
  type ProjectFlags,
  projectOptions,
} from "../options.js";
import { oneLine, plain } from "../output.js";

type Flags = Omit<AddOptions, "project" | "pinned"> & ProjectFlags & { pin?: boolean };

export default {
  args: "<text...>",
  options: [
    ["--topic <name>", "the topic to file it under"],
    ...projectOptions("the project; by default the one tied to this folder", "file it under global/"),
    listOption("-t, --tags <a,b>", "tags"),
    listOption("--cues <a,b>", "words by which it may be asked for"),
    layerOption("how long it lasts (long by default)"),
    kindOption("what it is"),
    ["--pin", "pin it"],
    ["--replaces <id>", "the memory that it supersedes"],
  ],
  examples: [
    'mem add "用户养了一只英短" --topic 宠物 --cues 猫',
    'mem add "Deploys go out on Tuesdays" --replaces m7k2',
  ],
  async run({ args, flags, open }) {
    const vault = await open();
    const text = args.join(" ") === "-" ? await readAll(process.stdin) : args.join(" ");
    const { topic, tags, cues, layer, kind, replaces, pin: pinned } = flags;
    // A replacement goes where the old memory is, not where the working directory points.
    const project = replaces && !flags.global ? flags.project : await currentProject(vault, flags);
    const memory = await vault.add(text, { topic, project, tags, cues, layer, kind, replaces, pinned });
    const next = `Stored in ${plain(memory.file)}${memory.replaces ? `, replacing ${memory.replaces}` : ""}.`;
    const outdated = replaces || flags.json ? [] : await contradictedBy(vault, memory);
    const hints = outdated.map(
      (old) => `It seems to correct "${oneLine(old.text)}". If so, run: mem retire ${old.id}`,
    );
    return { json: memory, text: describeMemory(memory), next: [next, ...hints].join("\n") };
  },
} satisfies Command<Flags>;

/** Looks in its topic and among its keyword matches, so that adding never waits for the model. */
async function contradictedBy(vault: Vault, memory: Memory): Promise<Memory[]> {
  const { text, project, topic } = memory;
  const near = await vault.recall(text, {
    project,
    keywordOnly: true,
    minRelevance: 0,
    limit: 8,
    count: false,
  });
  const others = [...near.memories, ...(await vault.list({ project, topic })).slice(-30)];
  return withoutDoubles(others).filter(
    (other) => other.project === project && compareInPlace(other, memory) === "replaces",
  );
}
