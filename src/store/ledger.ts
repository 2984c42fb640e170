import { join } from "node:path";
import type { Candidate } from "../domain/candidate.js";
import { hashOf } from "../domain/ids.js";
import { type Memory, messageOf } from "../domain/memory.js";
import { listFolder } from "./disk.js";
import { readJsonLines, writeJson, writeJsonLines } from "./json-files.js";
import type { Layout } from "./layout.js";

/** What is known of a conversation without opening its snapshot. Messages appear as hashes. */
export interface LedgerRecord {
  id: string;
  /** In the snapshot's order, which only ever grows. A forgotten message leaves an empty string. */
  messages: string[];
  /** The person's messages that have not been through extraction, and those that have. */
  unread: string[];
  extracted: string[];
  /** Candidates that are paid for but not in the inbox yet: over the cap, or from a run that was cut short. */
  backlog: Candidate[];
  /** Where its memories went. */
  project?: string | null;
  /** How many messages one request may hold, once a reply has been cut off. */
  mostUnits?: number;
  ignored?: true;
}

const folder = (layout: Layout): string => join(layout.state, "conversations");
const erasedFile = (layout: Layout): string => join(layout.state, "erased.jsonl");

export function emptyRecord(id: string): LedgerRecord {
  return { id, messages: [], unread: [], extracted: [], backlog: [] };
}

export function readRecord(layout: Layout, id: string): LedgerRecord | undefined {
  // The id may come from a `source` field that someone typed.
  const sides = /^\w+$/.test(id) ? readJsonLines<LedgerRecord>(join(folder(layout), `${id}.json`)) : [];
  return sides.length === 0 ? undefined : sides.reduce(merged);
}

/** Two machines changed one record, and git kept both lines. What either forgot, ignored or extracted stays so. */
function merged(a: LedgerRecord, b: LedgerRecord): LedgerRecord {
  const [short, long] = a.messages.length < b.messages.length ? [a, b] : [b, a];
  const messages = long.messages.map((key, at) => (short.messages[at] === "" ? "" : key));
  if (a.ignored || b.ignored) return { ...emptyRecord(a.id), messages, ignored: true };
  const known = new Set(messages);
  const stillKnown = (keys: string[]) =>
    [...new Set(keys)].filter((key) => known.has(key.split("/")[0] ?? ""));
  const extracted = new Set(stillKnown([...a.extracted, ...b.extracted]));
  const backlog = new Map([...a.backlog, ...b.backlog].map((candidate) => [candidate.id, candidate]));
  return {
    ...short,
    ...long,
    messages,
    unread: stillKnown([...a.unread, ...b.unread]).filter((key) => !extracted.has(key)),
    extracted: [...extracted],
    backlog: [...backlog.values()].filter(({ sources }) => messages[messageOf(sources[0]) - 1] !== ""),
  };
}

export function recordIds(layout: Layout): string[] {
  return listFolder(folder(layout)).flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
}

export function* readRecords(layout: Layout): Generator<LedgerRecord> {
  for (const id of recordIds(layout)) yield readRecord(layout, id) ?? emptyRecord(id);
}

export async function writeRecord(layout: Layout, record: LedgerRecord): Promise<void> {
  await writeJson(join(folder(layout), `${record.id}.json`), record);
}

/** Hashes of the messages that must never be stored again. */
export function readErased(layout: Layout): Set<string> {
  return new Set(readJsonLines<string>(erasedFile(layout)));
}

/** Kept among those hashes, to know a forgotten line if a merge brings it back. A line typed by hand has none. */
export function tombstoneOf({ id, date, time }: Memory): string | undefined {
  return time && hashOf("memory", id, date, time);
}

export async function addErased(layout: Layout, hashes: string[]): Promise<void> {
  if (hashes.length > 0)
    await writeJsonLines(erasedFile(layout), [...new Set([...readErased(layout), ...hashes])]);
}
