import { dayOf, laterDay } from "../domain/dates.js";
import type { Memory } from "../domain/memory.js";
import { readRecalls } from "../store/recall-log.js";
import type { Workspace } from "../workspace/workspace.js";

/** Gives the last day on which a memory was updated or recalled. */
export function lastUse({ layout }: Workspace): (memory: Memory) => string {
  const recalls = readRecalls(layout);
  return ({ id, updated }) => {
    const last = recalls.get(id)?.last;
    return laterDay(updated, last && dayOf(new Date(last)));
  };
}
