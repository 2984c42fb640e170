import { matches } from "../domain/filter.js";
import { type Filter, isExpired, type Memory } from "../domain/memory.js";
import { projectOf } from "../store/topics.js";
import type { Catalog } from "./catalog.js";
import { memoryAt, type Segment, STANDING } from "./segment.js";

/** One memory's place in the catalog. */
export interface Member {
  segment: Segment;
  row: number;
}

/** `recalled` is what may be recalled; `standing` adds tentative memories and scratch; `all` is every status. */
export type Reach = "recalled" | "standing" | "all";

/** The memories that one search is about. Rows are parsed only if the filter needs more than the columns. */
export function scopeOf(catalog: Catalog, reach: Reach, filter: Filter = {}, today = ""): Member[] {
  const { project, layer, kind, topic, tags = [] } = filter;
  const detailed = layer !== undefined || kind !== undefined || topic !== undefined || tags.length > 0;
  const recalled = layer === "scratch" ? STANDING.scratch : STANDING.lasting;
  const members: Member[] = [];
  for (const segment of catalog.segments) {
    if (project !== undefined && (projectOf(segment.file.path) ?? project) !== project) continue;
    const doubles = new Set(catalog.doubles[segment.file.path]);
    for (let row = 0; row < segment.file.count; row++) {
      const standing = segment.standings[row];
      if (reach === "recalled" ? standing !== recalled : reach === "standing" && standing === STANDING.other)
        continue;
      if (doubles.has(row)) continue;
      if (detailed || (standing === STANDING.scratch && reach !== "all")) {
        const memory = memoryAt(segment, row);
        if (!matches(memory, filter) || isExpired(memory, today)) continue;
      }
      members.push({ segment, row });
    }
  }
  return members;
}

export function memoryOf({ segment, row }: Member): Memory {
  return memoryAt(segment, row);
}

export function passageKeyOf({ segment, row }: Member): number {
  return segment.passageKeys[row] as number;
}

export function labelKeyOf({ segment, row }: Member): number {
  return segment.labelKeys[row] as number;
}
