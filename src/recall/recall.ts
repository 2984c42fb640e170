import type { Settings } from "../config/settings.js";
import { dayOf } from "../domain/dates.js";
import { MemError } from "../domain/errors.js";
import type { Notify } from "../domain/events.js";
import { fold } from "../domain/fold.js";
import type { Filter, Memory } from "../domain/memory.js";
import { isAlsoASubject, isSmallTalk } from "../domain/small-talk.js";
import type { MemoryIndex } from "../search/memory-index.js";
import type { Layout } from "../store/layout.js";
import { recordRecalls } from "../store/recall-log.js";
import { type Explanation, type Ranked, rank } from "./ranking.js";
import { CUT_OFF } from "./relevance.js";

export interface RecallContext {
  index: MemoryIndex;
  layout: Layout;
  settings: Settings;
  now: () => Date;
  notify: Notify;
}

export interface RecallOptions extends Filter {
  limit?: number;
  /** From 0, which turns the cut-off off, to 1. */
  minRelevance?: number;
  keywordOnly?: boolean;
  /** Adds the parts of each score. */
  explain?: boolean;
  signal?: AbortSignal;
  /** Ids to leave out, such as those that the model has been given already. */
  exclude?: string[];
  /** False leaves the recall counts alone. */
  count?: boolean;
  /** After this many milliseconds, stop waiting for the model and use keywords. */
  deadlineMs?: number;
}

export type { Explanation };

export type Recalled = Memory & { score: number; explain?: Explanation };

export interface RecallResult {
  /** Whether embeddings were used. */
  semantic: boolean;
  /** Best first. */
  memories: Recalled[];
  /** How many more were relevant, past the limit. A search looks at the best few dozen, so there may be others. */
  more: number;
  /** How many matched, but under the cut-off. */
  weaker: number;
}

const DEPTH = 30;
/** Beside a memory that plainly answers, one that is less than half as relevant is noise. */
const SHARE_OF_BEST = 0.5;

/** Relevance decides whether a memory appears; pins, layer and age only order those that do. */
export async function recall(
  context: RecallContext,
  query: string,
  options: RecallOptions = {},
): Promise<RecallResult> {
  const { index, layout, settings, now } = context;
  const { limit = settings.recall.limit, exclude = [], keywordOnly, signal, deadlineMs } = options;
  const given = options.minRelevance ?? settings.recall.min_relevance ?? undefined;
  const cutOff = given ?? CUT_OFF;
  check(limit, cutOff);
  if (!query.trim()) return { semantic: false, memories: [], more: 0, weaker: 0 };

  const depth = Math.max(DEPTH, 2 * limit) + exclude.length;
  const { matches, semantic } = await index.search(query, options, {
    depth,
    keywordOnly,
    signal,
    deadlineMs,
  });
  const staleAfterDays = settings.recall.stale_after_days;
  const ranked = rank(matches, query, { today: dayOf(now()), staleAfterDays, cutOff });
  const passes = gateFor(query, cutOff, given === undefined ? SHARE_OF_BEST * bestRelevance(ranked) : 0);
  const distinct = withoutRepeats(
    [...ranked.filter(passes), ...ranked.filter((entry) => !passes(entry))],
    exclude,
  );
  const relevant = distinct.filter(passes);
  const memories = relevant.slice(0, limit).map((entry) => present(entry, options.explain));
  const ids = memories.map(({ id }) => id);
  if (options.count !== false) await recordRecalls(layout, ids, now());
  return {
    semantic,
    memories,
    more: relevant.length - memories.length,
    weaker: distinct.length - relevant.length,
  };
}

function bestRelevance(ranked: Ranked[]): number {
  return ranked.reduce((best, { explain }) => Math.max(best, explain.relevance), 0);
}

function gateFor(query: string, cutOff: number, unlessPinned: number): (entry: Ranked) => boolean {
  if (cutOff === 0) return () => true;
  if (!isSmallTalk(query)) {
    return ({ memory, explain }) => explain.relevance >= Math.max(cutOff, memory.pinned ? 0 : unlessPinned);
  }
  // Small talk is near to anything, so only a memory that is filed under that very word, or about it, will do.
  const word = fold(query).trim();
  const subject = isAlsoASubject(query);
  return ({ memory, explain }) =>
    (subject && explain.exact > 0 && explain.relevance >= cutOff) ||
    [memory.topic, ...memory.tags, ...memory.cues].some((name) => fold(name) === word);
}

/** Keeps the first of each text under one heading, and none of a text that is excluded. */
function withoutRepeats(ranked: Ranked[], exclude: string[]): Ranked[] {
  const textOf = ({ memory }: Ranked) =>
    fold(`${memory.heading ?? ""}>${memory.text}`)
      .replace(/\s+/g, " ")
      .replace(/[.。!]$/, "");
  const excluded = new Set(exclude);
  const seen = new Set(ranked.filter(({ memory }) => excluded.has(memory.id)).map(textOf));
  return ranked.filter((entry) => seen.size < seen.add(textOf(entry)).size);
}

function present({ memory, score, explain }: Ranked, explained = false): Recalled {
  const round = (value: number) => Math.round(value * 1000) / 1000 || 0;
  if (!explained) return { ...memory, score: round(score) };
  const parts = Object.entries(explain).map(([name, value]) => [name, round(value)]);
  return { ...memory, score: round(score), explain: Object.fromEntries(parts) };
}

function check(limit: number, cutOff: number): void {
  if (!(limit >= 1 && (Number.isInteger(limit) || limit === Infinity))) {
    throw new MemError("usage", `The limit is ${limit}.`, "Give a whole number, 1 or more.");
  }
  if (!(cutOff >= 0 && cutOff <= 1)) {
    throw new MemError(
      "usage",
      `The least relevance is ${cutOff}.`,
      "Give a number from 0 to 1; 0 shows every match.",
    );
  }
}
