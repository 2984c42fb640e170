// Loaded only when a file has changed: the Markdown parser and the secret rules are slow to start.
import type { Settings } from "../config/settings.js";
import { dayOf, readDay } from "../domain/dates.js";
import { toMemError } from "../domain/errors.js";
import { type StoredMemory, withoutDoubles } from "../domain/memory.js";
import { findSecrets } from "../privacy/secrets.js";
import { readTopic } from "../store/topic-file.js";
import { type Catalog, type FileStats, fingerprint } from "./catalog.js";
import { packSegment } from "./pack-segment.js";
import { type Row, rowAt, rowsOf, type Segment } from "./segment.js";

interface Changes {
  root: string;
  settings: Settings;
  today: string;
  files: FileStats[];
  /** The segments of files that changed or went away; nothing in a fresh index. */
  outdated: Segment[] | undefined;
}

/** Parses the files, and carries over the dates that only the index knew. */
export async function readChanges({ root, settings, today, files, outdated }: Changes): Promise<Segment[]> {
  const earlier = outdated?.flatMap(rowsOf) ?? [];
  const byId = new Map(earlier.map((row) => [row.id, row]));
  // A bare line's id changes with its file, so a moved one is known by its text.
  const byText = new Map(earlier.map((row) => [row.text, row]));
  const wasBroken = new Set(outdated?.filter(({ file }) => file.broken).map(({ file }) => file.path));

  const segments: Segment[] = [];
  for (const stats of files) {
    const record = { ...stats, ...fingerprint(root, stats) };
    let topic: ReturnType<typeof readTopic>;
    try {
      topic = readTopic(root, stats.path);
    } catch (error) {
      const { message, hint } = toMemError(error);
      segments.push(packSegment({ ...record, broken: true, problems: [{ message, hint }] }, []));
      continue;
    }
    const secret = await findSecrets(topic.memories.map(allWordsOf), settings.privacy.redact);
    const problems = [
      ...topic.warnings.map(({ message, hint }) => ({ message, hint })),
      ...topic.memories.filter((_, at) => secret[at]).map(secretProblem),
    ];
    const fileDay = readDay(topic.created ?? topic.updated ?? "") ?? dayOf(new Date(stats.mtimeMs));
    const firstSeen = outdated && !wasBroken.has(stats.path) ? today : fileDay;
    // A second line with the same id is no edit of the first.
    const doubled = new Set(
      topic.memories
        .map(({ id }) => id)
        .sort()
        .filter((id, at, ids) => id === ids[at + 1]),
    );
    const before = ({ id, text }: StoredMemory) =>
      (doubled.has(id) ? undefined : byId.get(id)) ?? byText.get(text);
    const rows = topic.memories
      .filter((_, at) => !secret[at])
      .map((memory) => withDates(memory, before(memory), firstSeen, today));
    segments.push(packSegment({ ...record, broken: false, problems }, rows));
  }
  return segments;
}

function withDates(memory: StoredMemory, earlier: Row | undefined, firstSeen: string, today: string): Row {
  const date = memory.date ?? earlier?.date ?? firstSeen;
  const edited = earlier && earlier.text !== memory.text ? today : earlier?.edited;
  const written = memory.updated ?? date;
  return { ...memory, date, updated: edited && edited > written ? edited : written, edited };
}

function allWordsOf({ text, cues, heading, quote, tags }: StoredMemory): string {
  return [text, ...cues, ...tags, heading ?? "", quote ?? ""].join("\n");
}

function secretProblem({ file, line }: StoredMemory): { message: string; hint: string } {
  return {
    message: `${file}:${line} holds a key, token or password, so that memory is left out of the index and of recall.`,
    hint: "Take the secret out of that line.",
  };
}

/** The rows that lose to another with the same id. Only rows whose id keys collide are parsed. */
export function findDoubles(segments: Segment[]): Catalog["doubles"] {
  const keys = new Float64Array(segments.reduce((sum, { file }) => sum + file.count, 0));
  let filled = 0;
  for (const { idKeys } of segments) {
    keys.set(idKeys, filled);
    filled += idKeys.length;
  }
  const repeated = new Set(keys.sort().filter((key, at) => key === keys[at + 1]));
  if (repeated.size === 0) return {};

  const rivals = segments.flatMap((segment) =>
    [...segment.idKeys].flatMap((key, row) => (repeated.has(key) ? [{ ...rowAt(segment, row), row }] : [])),
  );
  const winners = new Set(withoutDoubles(rivals));
  const doubles: Catalog["doubles"] = {};
  for (const { file, row } of rivals.filter((rival) => !winners.has(rival))) {
    doubles[file] ??= [];
    doubles[file].push(row);
  }
  return doubles;
}
