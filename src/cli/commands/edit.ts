import { type Kind, MemError } from "../../index.js";
import { askText, atTerminal } from "../ask.js";
import type { Command } from "../command.js";
import { describeMemory } from "../describe.js";
import { kindOption, listOption } from "../options.js";
import { oneLine } from "../output.js";

interface Flags {
  text?: string;
  kind?: Kind;
  tags?: string[];
  cues?: string[];
}

export default {
  args: "<id> [text...]",
  details: "It rewrites the memory in place; `mem add --replaces` keeps the old one as history.",
  options: [
    ["--text <text>", "its new text"],
    kindOption("its kind"),
    listOption("-t, --tags <a,b>", "its own tags, in place of the old ones"),
    listOption("--cues <a,b>", "its cues, in place of the old ones"),
  ],
  examples: ['mem edit m7k2 "每章三千到四千字"', "mem edit m7k2 --cues 猫,宠物"],
  async run({ args: [id = "", ...words], flags, open }) {
    const vault = await open();
    const { kind, tags, cues } = flags;
    let text = words.length > 0 ? words.join(" ") : flags.text;
    if (text === undefined && !kind && !tags && !cues) {
      if (!atTerminal(flags))
        throw new MemError(
          "usage",
          "Nothing to change was given.",
          "Give the new text, or --kind, --tags or --cues.",
        );
      const old = oneLine((await vault.show(id)).memory.text);
      const typed = await askText("Text", old);
      text = typed === old ? undefined : typed;
    }
    const memory = await vault.edit(id, { text, kind, tags, cues });
    return { json: memory, text: describeMemory(memory) };
  },
} satisfies Command<Flags>;
