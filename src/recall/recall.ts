import type { Settings } from "../config/settings.js";
import { dayOf, daysBetween } from "../domain/dates.js";
import { MemError } from "../domain/errors.js";
import type { Notify } from "../domain/events.js";
import { fold } from "../domain/fold.js";
import type { Filter, Memory } from "../domain/memory.js";
import { isSmallTalk } from "../domain/small-talk.js";
import type { MemoryIndex } from "../search/memory-index.js";
import type { Layout } from "../store/layout.js";
import { recordRecalls } from "../store/recall-log.js";
import { CUT_OFF, judge } from "./relevance.js";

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

/** The parts of a score, by name. docs/ranking.md explains each. */
export type Explanation = Record<string, number>;

export type Recalled = Memory & { score: number; explain?: Explanation };

export interface RecallResult {
  /** Whether embeddings were used. */
  semantic: boolean;
  /** Best first. */
  memories: Recalled[];
  /** How many more were relevant, past the limit. */
  more: number;
  /** How many matched, but under the cut-off. */
  weaker: number;
}

const DEPTH = 100;
const SHORT_WEIGHT = 0.9;
const STALE_WEIGHT = 0.9;

/** Relevance decides whether a memory appears; pins, layer and age only order those that do. */
export async function recall(
  context: RecallContext,
  query: string,
  options: RecallOptions = {},
): Promise<RecallResult> {
  const { index, layout, settings, now } = context;
  const { limit = settings.recall.limit, exclude = [], keywordOnly, signal, deadlineMs } = options;
  const cutOff = options.minRelevance ?? settings.recall.min_relevance ?? CUT_OFF;
  check(limit, cutOff);
  if (!query.trim()) return { semantic: false, memories: [], more: 0, weaker: 0 };

  const depth = DEPTH + limit + exclude.length;
  const found = await index.search(query, options, { depth, keywordOnly, signal, deadlineMs });
  const today = dayOf(now());
  const quiet = cutOff > 0 && isSmallTalk(query);
  const scored = judge(found).map(({ memory, relevance }) => {
    const layer = memory.layer === "long" ? 1 : SHORT_WEIGHT;
    const age = daysBetween(memory.updated, today) >= settings.recall.stale_after_days ? STALE_WEIGHT : 1;
    return { memory, relevance, layer, age, score: relevance * layer * age };
  });
  scored.sort((a, b) => b.score - a.score);
  const seen = new Set<string>();
  const distinct = scored.filter(({ memory }) => !seen.has(fold(memory.text)) && seen.add(fold(memory.text)));
  const wanted = distinct.filter(({ memory }) => !exclude.includes(memory.id));
  const relevant = wanted.filter(({ relevance }) => cutOff === 0 || (!quiet && relevance >= cutOff));
  const memories = relevant
    .slice(0, limit)
    .map(({ memory, score, ...explain }) => ({ ...memory, score, ...(options.explain && { explain }) }));
  if (options.count !== false)
    await recordRecalls(
      layout,
      memories.map(({ id }) => id),
      now(),
    );
  return {
    semantic: found.scale !== undefined,
    memories,
    more: relevant.length - memories.length,
    weaker: wanted.length - relevant.length,
  };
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
