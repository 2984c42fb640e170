import type { Candidate } from "../domain/candidate.js";
import { compareInPlace } from "../domain/compare/in-place.js";
import { dayAgo } from "../domain/dates.js";
import { shortId } from "../domain/ids.js";
import { type Memory, placeOf } from "../domain/memory.js";
import { tagList } from "../domain/tags.js";
import type { Claude, Usage } from "../models/claude.js";
import { Inbox } from "../store/inbox.js";
import { readReviews, writeReviews } from "../store/reviews.js";
import { isEarlier } from "../workspace/versions.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { lastUse } from "./last-use.js";
import { list } from "./list.js";

export interface Consolidation {
  /** The merges and retirements now waiting in the inbox. */
  candidates: Candidate[];
  /** Pairs that look alike, about which the rules could not decide. */
  similar: [Memory, Memory][];
  usage?: Usage;
}

export interface Pair {
  older: Memory;
  newer: Memory;
  action: "repeat" | "replace" | "merge" | "keep" | "unsure";
  /** The wording of a merge. */
  text?: string;
}

const MOST_UNUSED = 20;

/** Proposes clean-ups through the inbox. It changes no memory, and never asks twice about the same thing. */
export async function consolidate(
  workspace: Workspace,
  claude: Claude | undefined,
  dryRun = false,
): Promise<Consolidation> {
  const { layout, index } = workspace;
  const reviews = readReviews(layout);
  let pairs = (await index.nearPairs())
    .flatMap(({ a, b, cosine }) => pairOf(a, b, cosine))
    .filter((pair) => !reviews.has(idOf(pair)));
  if (claude) pairs = await (await import("./word-merges.js")).wordMerges(workspace, claude, pairs);

  // A memory is given up by one proposal at most, and is not the survivor of another.
  const waiting = new Inbox(layout.root, today(workspace)).candidates;
  const claimed = new Set(
    waiting.flatMap(({ retires, replaces, merges = [] }) => [retires, replaces, ...merges]),
  );
  const candidates: Candidate[] = [];
  for (const pair of pairs.filter(({ action }) => action !== "keep" && action !== "unsure")) {
    if (claimed.has(pair.older.id) || (pair.text && claimed.has(pair.newer.id))) continue;
    candidates.push(pair.text ? merging(pair, pair.text) : givingWay(pair));
    claimed.add(pair.older.id);
    if (pair.text) claimed.add(pair.newer.id);
  }
  const unused = (await longUnused(workspace)).filter(
    ({ id, retires }) => !claimed.has(retires) && !reviews.has(id),
  );
  const proposed = [...candidates, ...unused.slice(0, MOST_UNUSED)];
  if (!dryRun && proposed.length > 0) await putInInbox(workspace, proposed);
  const similar = pairs
    .filter(({ action }) => action === "unsure")
    .map(({ older, newer }): [Memory, Memory] => [older, newer]);
  return { candidates: proposed, similar, usage: claude?.usage };
}

function pairOf(a: Memory, b: Memory, cosine: number | undefined): Pair[] {
  const [older, newer] = isEarlier(b, a) ? [b, a] : [a, b];
  const relation = compareInPlace(older, newer, cosine);
  // A project may differ from what holds everywhere else.
  if (relation === "unrelated" || (older.project === null && newer.project !== null && relation !== "repeat"))
    return [];
  if (relation === "repeat" && older.project === null && newer.project !== null)
    return [{ older: newer, newer: older, action: "repeat" }];
  const action = relation === "replaces" ? "replace" : relation === "repeat" ? "repeat" : "unsure";
  return [{ older, newer, action }];
}

function idOf({ older, newer }: Pair): string {
  return shortId("m", "pair", older.id, older.text, newer.id, newer.text);
}

function proposalFor(memory: Memory, id: string, note: string): Candidate {
  const { text, kind, layer, topic, project, tags, cues, date, time, sources } = memory;
  return {
    id,
    text,
    kind,
    layer,
    topic,
    project,
    heading: memory.heading,
    tags,
    confidence: memory.confidence ?? 1,
    quote: "",
    cues,
    date,
    time,
    sources,
    verdict: "pending",
    note,
  };
}

function givingWay(pair: Pair): Candidate {
  const { older, newer, action } = pair;
  const note = `Accepting retires this: it is ${action === "repeat" ? "repeated" : "corrected"} by "${newer.text}" in ${placeOf(newer)}`;
  return { ...proposalFor(older, idOf(pair), note), retires: older.id, replacedBy: newer.id };
}

function merging(pair: Pair, text: string): Candidate {
  const { older, newer } = pair;
  return {
    ...proposalFor(newer, idOf(pair), `Merges "${older.text}" and "${newer.text}"`),
    text,
    layer: older.layer === "long" ? "long" : newer.layer,
    tags: tagList([...newer.tags, ...older.tags]),
    cues: [...new Set([...newer.cues, ...older.cues])],
    sources: [...new Set([...older.sources, ...newer.sources])],
    replaces: newer.id,
    merges: [older.id],
  };
}

/** Unused for twice the time after which a memory counts as stale; the longest first. */
async function longUnused(workspace: Workspace): Promise<Candidate[]> {
  const cutOff = dayAgo(String(workspace.settings.recall.stale_after_days * 2), workspace.now());
  const used = lastUse(workspace);
  return (await list(workspace, {}))
    .filter((memory) => !memory.pinned && used(memory) <= cutOff)
    .sort((a, b) => used(a).localeCompare(used(b)))
    .map((memory) => ({
      ...proposalFor(
        memory,
        shortId("m", "unused", memory.id, used(memory)),
        `Accepting retires this: it was last used on ${used(memory)}.`,
      ),
      retires: memory.id,
    }));
}

function putInInbox(workspace: Workspace, candidates: Candidate[]): Promise<void> {
  const { layout } = workspace;
  return write(workspace, async () => {
    const inbox = new Inbox(layout.root, today(workspace));
    inbox.add(`${today(workspace)}-clean-up`, "Clean-up: merges and retirements", candidates);
    await inbox.save();
    const reviews = readReviews(layout);
    for (const { id } of candidates) reviews.set(id, { id, outcome: "pending", cleanUp: true });
    await writeReviews(layout, reviews);
  });
}
