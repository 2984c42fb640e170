import type { Committed } from "../../index.js";
import type { Command, Result } from "../command.js";
import { listMemories } from "../lists.js";
import { count, memories, plain } from "../output.js";

export default {
  details: "It is safe to run twice.",
  examples: ["mem commit", "mem review --accept-all && mem commit"],
  async run({ open }) {
    const vault = await open();
    return commitResult(await vault.commit(), vault.path);
  },
} satisfies Command;

export function commitResult(result: Committed, vault: string): Result {
  const { committed, retired, rejected, pending, failures } = result;
  const done = [
    committed.length > 0 && `Filed ${memories(committed.length)} in ${vault}.`,
    retired.length > 0 && `Retired ${retired.length}.`,
    rejected > 0 && `Dropped ${rejected} rejected.`,
  ].filter(Boolean);
  const next = [
    ...failures.map(({ id, message, hint }) => plain(`error: ${id} stays in the inbox. ${message} ${hint}`)),
    done.join(" ") || (failures.length === 0 && "Nothing to commit."),
    pending > 0 && `${count(pending, "candidate waits", "candidates wait")} for review. Next: mem review`,
  ];
  return {
    json: result,
    text: listMemories([...committed, ...retired]),
    next: next.filter(Boolean).join("\n"),
    failed: failures.length > 0,
  };
}
