import { matches } from "../domain/filter.js";
import { type Filter, isExpired, type Memory } from "../domain/memory.js";
import { projectOf } from "../store/topics.js";
import type { Catalog } from "./catalog.js";
import { memoryAt, type Segment, STANDING } from "./segment.js";

/**
 * The memories that one search is about, numbered by place. It is all typed arrays, because making an
 * object for each memory would take most of a cold recall's time.
 */
export interface Scope {
  size: number;
  /** `first` is the place of the first of `rows`. */
  parts: { segment: Segment; rows: Int32Array; first: number }[];
}

/** `recalled` is what may be recalled; `standing` adds tentative memories and scratch; `all` is every status. */
export type Reach = "recalled" | "standing" | "all";

export function scopeOf(catalog: Catalog, reach: Reach, filter: Filter = {}, today = ""): Scope {
  const { project, layer, kind, topic, tags = [] } = filter;
  const { lasting, scratch, tentative, other } = STANDING;
  const wanted = {
    recalled: layer === "scratch" ? scratch : lasting,
    standing: lasting | scratch | tentative,
    all: lasting | scratch | tentative | other,
  }[reach];
  const detailed = layer !== undefined || kind !== undefined || topic !== undefined || tags.length > 0;

  const scope: Scope = { size: 0, parts: [] };
  for (const segment of catalog.segments) {
    if (project !== undefined && (projectOf(segment.file.path) ?? project) !== project) continue;
    let rows = rowsWith(segment.standings, wanted);
    const doubles = new Set(catalog.doubles[segment.file.path]);
    if (doubles.size > 0) rows = rows.filter((row) => !doubles.has(row));
    // Rows are parsed only when the columns cannot decide.
    if (detailed || (reach !== "all" && wanted & scratch && segment.standings.includes(scratch))) {
      rows = rows.filter((row) => {
        const memory = memoryAt(segment, row);
        return matches(memory, filter) && !isExpired(memory, today);
      });
    }
    if (rows.length > 0) scope.parts.push({ segment, rows, first: scope.size });
    scope.size += rows.length;
  }
  return scope;
}

function rowsWith(standings: Int32Array, wanted: number): Int32Array {
  const rows = new Int32Array(standings.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++) if ((standings[row] as number) & wanted) rows[count++] = row;
  return rows.subarray(0, count);
}

export function locate({ parts }: Scope, place: number): [Segment, number] {
  let low = 0;
  for (let high = parts.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if ((parts[middle]?.first as number) <= place) low = middle;
    else high = middle;
  }
  const { segment, rows, first } = parts[low] as Scope["parts"][number];
  return [segment, rows[place - first] as number];
}

export function memoriesIn({ parts }: Scope): Memory[] {
  return parts.flatMap(({ segment, rows }) => Array.from(rows, (row) => memoryAt(segment, row)));
}

/** One column of keys, by place. */
export function keysIn({ parts, size }: Scope, column: "passageKeys" | "labelKeys"): Float64Array {
  const keys = new Float64Array(size);
  for (const { segment, rows, first } of parts) {
    const all = segment[column];
    keys.set(rows.length === all.length ? all : Array.from(rows, (row) => all[row] as number), first);
  }
  return keys;
}
