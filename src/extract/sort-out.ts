import { bySaid, type Candidate, type Filtered } from "../domain/candidate.js";
import { topicsMayTellApart } from "../domain/compare/in-place.js";
import { sameKey } from "../domain/compare.js";
import { isExpired, isRetired, type Memory, messageOf } from "../domain/memory.js";
import { Inbox } from "../store/inbox.js";
import { readReviews, rejectionKey } from "../store/reviews.js";
import { today, type Workspace } from "../workspace/workspace.js";
import type { Comparison } from "./judge.js";
import { type Known, Pool } from "./neighbours.js";
import { placeInHistory } from "./place-in-history.js";
import { isOverLong } from "./screen.js";

/** Candidates that go into one inbox file. */
export interface Batch {
  name: string;
  title: string;
  /** The project in which they were said. */
  scope: string | null;
  candidates: Candidate[];
  /** Set when they come from a conversation's backlog, to which the cap applies. */
  conversation?: string;
  /** Their topics are the person's own headings, not guesses. */
  isNotes?: true;
}

export interface Sorted {
  fresh: Map<string, Candidate>;
  repeats: { candidate: Candidate; of: string }[];
  filtered: Filtered[];
  overflow: Set<string>;
  order(a: Candidate, b: Candidate): number;
}

const NEAREST = 8;
const order = (a: Candidate, b: Candidate): number =>
  bySaid(a, b) || messageOf(a.sources[0]) - messageOf(b.sources[0]);

/** Compares candidates with the vault and with each other. It takes no lock, since `rejudge` may ask a model. */
export async function sortOut(
  workspace: Workspace,
  batches: Batch[],
  rejudge?: (comparisons: Comparison[]) => Promise<void>,
): Promise<Sorted> {
  const sorted: Sorted = { fresh: new Map(), repeats: [], filtered: [], overflow: new Set(), order };
  const { pool, isDelivered, refusal } = await survey(workspace);
  const comparisons: Comparison[] = [];
  for (const { scope, candidates, conversation, isNotes } of batches) {
    const open = candidates.filter((candidate) => {
      const reason = isDelivered(candidate) ? "it was proposed before" : refusal(candidate);
      if (reason) sorted.filtered.push({ text: candidate.text, reason });
      return !reason;
    });
    const cap = conversation ? workspace.settings.extraction.max_items_per_session : Infinity;
    const chosen = withinCap(open, cap, (candidate) => pool.has(candidate.text, scope), sorted.overflow).sort(
      order,
    );
    const nearest = await workspace.index.nearest(
      chosen.map(({ text }) => text),
      { project: scope, limit: NEAREST },
    );
    for (const [at, candidate] of chosen.entries()) {
      const neighbours = pool.neighbours(candidate, scope, nearest[at] ?? []);
      for (const neighbour of isNotes ? neighbours : [])
        if (neighbour.relation !== "unrelated" && topicsMayTellApart(neighbour.other, candidate))
          neighbour.relation = "similar";
      comparisons.push({ candidate, neighbours });
      pool.add(candidate);
    }
  }
  await rejudge?.(comparisons);

  // A candidate that proved to be a repeat is not delivered, so whatever refers to it means the original.
  const originals = new Map<string, Known>();
  for (const { candidate, neighbours } of comparisons) {
    const resolved = neighbours.map((neighbour) => ({
      ...neighbour,
      other: originals.get(neighbour.other.id) ?? neighbour.other,
    }));
    const placement = placeInHistory(
      candidate,
      resolved.filter(({ other }, at) => resolved.findIndex((n) => n.other.id === other.id) === at),
    );
    if ("repeats" in placement) {
      originals.set(candidate.id, placement.repeats);
      sorted.repeats.push({ candidate, of: placement.repeats.id });
      sorted.filtered.push({ text: candidate.text, reason: `a duplicate of ${placement.repeats.id}` });
    } else {
      const long = isOverLong(workspace, candidate.text)
        ? "Longer than summary.max_summary_length."
        : undefined;
      const note = [placement.note, long].filter(Boolean).join(" ") || undefined;
      sorted.fresh.set(candidate.id, { ...candidate, ...placement.links, note });
    }
  }
  return sorted;
}

async function survey(workspace: Workspace) {
  const { layout, index } = workspace;
  const memories = await index.memories();
  const waiting = new Inbox(layout.root, today(workspace)).candidates.filter(({ retires }) => !retires);
  const reviews = readReviews(layout);
  const pool = new Pool();
  for (const memory of memories)
    if (!isRetired(memory) && !isExpired(memory, today(workspace))) pool.add(memory);
  for (const candidate of waiting) if (candidate.verdict !== "rejected") pool.add(candidate);

  const ids = new Set([...memories, ...waiting].map(({ id }) => id));
  const rejected = new Set([
    ...[...reviews.values()].filter(({ outcome }) => outcome === "rejected").map(({ hash }) => hash),
    ...waiting.filter(({ verdict }) => verdict === "rejected").map(rejectionKey),
  ]);
  const retiredKey = ({ project, text }: Pick<Memory, "project" | "text">) =>
    JSON.stringify([project, sameKey(text)]);
  const retired = new Map(memories.filter(isRetired).map((memory) => [retiredKey(memory), memory]));
  return {
    pool,
    isDelivered: ({ id }: Candidate) => ids.has(id) || reviews.has(id),
    refusal(candidate: Candidate): string | undefined {
      if (rejected.has(rejectionKey(candidate))) return "you rejected it before";
      const old = retired.get(retiredKey(candidate));
      return old && candidate.date < old.updated ? `it was said before ${old.id} was retired` : undefined;
    },
  };
}

/** The most confident, then the latest. Word-for-word repeats add nothing to review, so they do not count. */
function withinCap(
  candidates: Candidate[],
  cap: number,
  isKnown: (candidate: Candidate) => boolean,
  overflow: Set<string>,
): Candidate[] {
  const counted = new Set<string>();
  return candidates
    .toSorted((a, b) => b.confidence - a.confidence || order(b, a))
    .filter((candidate) => {
      const key = sameKey(candidate.text);
      if (!isKnown(candidate) && counted.size < cap) counted.add(key);
      if (!isKnown(candidate) && !counted.has(key)) overflow.add(candidate.id);
      return !overflow.has(candidate.id);
    });
}
