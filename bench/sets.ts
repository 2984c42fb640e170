// Reads evaluation sets: a folder for each, with memories.jsonl, queries.jsonl and offtopic.jsonl.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Row {
  id: string;
  scope: string;
  text: string;
  date?: string;
}

export interface Query {
  scope: string;
  query: string;
  relevant: string[];
  category: string;
}

export interface EvalSet {
  name: string;
  memories: Row[];
  /** Off-topic ones have nothing relevant. */
  queries: Query[];
}

export function readSets(folder: string): EvalSet[] {
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, "memories.jsonl")));
  return names.map((name) => {
    const read = (file: string) =>
      readFileSync(join(folder, name, file), "utf8")
        .split("\n")
        .filter((line) => line.trim())
        .map((line) => JSON.parse(line));
    return {
      name,
      memories: read("memories.jsonl"),
      queries: [...read("queries.jsonl"), ...read("offtopic.jsonl")],
    };
  });
}

export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  }
  return groups;
}
