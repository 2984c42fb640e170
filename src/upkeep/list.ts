import { matches, resolveFilter } from "../domain/filter.js";
import { type Filter, isExpired, type Memory } from "../domain/memory.js";
import { today, type Workspace } from "../workspace/workspace.js";

export interface ListOptions extends Filter {
  /** Every status, not only the active ones. */
  all?: boolean;
  /** What is in `archive/`, instead. */
  archived?: boolean;
}

export async function list(workspace: Workspace, options: ListOptions): Promise<Memory[]> {
  const memories = options.archived
    ? (await import("./shelves.js")).everyLine(workspace, "archive")
    : await workspace.index.memories();
  const filter = resolveFilter(options, [...new Set(memories.flatMap(({ project }) => project ?? []))]);
  const day = today(workspace);
  const shown = (memory: Memory) =>
    options.all || options.archived || (memory.status === "active" && !isExpired(memory, day));
  return memories.filter((memory) => shown(memory) && matches(memory, filter));
}
