import type { Memory } from "../index.js";
import type { Command } from "./command.js";
import { describeMemory } from "./describe.js";

/** A command that makes one change to each memory named. `next` is said afterwards. */
export function byId(name: "pin" | "unpin" | "confirm" | "retire" | "restore", next: string): Command {
  return {
    args: "<ids...>",
    details: "The start of an id is enough.",
    examples: [`mem ${name} m7k2`, `mem ${name} m7k2 m9d4 --json`],
    async run({ args, open }) {
      const vault = await open();
      const memories: Memory[] = [];
      for (const id of args) memories.push(await vault[name](id));
      return { json: { memories }, text: memories.map((memory) => describeMemory(memory)).join("\n"), next };
    },
  };
}
