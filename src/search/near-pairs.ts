import type { Memory } from "../domain/memory.js";
import type { Scale } from "../models/embedding/embedder.js";
import type { Placement } from "./placement.js";
import { queryTerms } from "./query-terms.js";
import { dot } from "./vector-math.js";

export interface NearPair {
  a: Memory;
  b: Memory;
  cosine?: number;
}

interface Item {
  place: number;
  memory: Memory;
  terms: Set<string>;
  vector?: Float32Array;
}

const RARE_TERMS = 6;
const SORTINGS = 32;
const SIGN_BITS = 20;
const WINDOW = 4;
const PAIRS_EACH = 3;
const MIN_OVERLAP = 0.6;
/** How far a pair's cosine must be along the way from that of unrelated texts to 1. */
const MIN_NEARNESS = 0.65;

/**
 * Likely repeats and contradictions, most alike first. Memories are put in lists where alike ones fall
 * close together, and each is compared with its few neighbours, so the work grows with their number.
 */
export function findNearPairs(
  memories: Memory[],
  model?: { placement: Placement; scale: Scale },
): NearPair[] {
  const items = memories.map((memory, place): Item => {
    const terms = new Set(queryTerms(memory.text).map(({ text }) => text));
    const vector = model?.placement.index.vectorsAt(model.placement.passages[place] as number)[0];
    return { place, memory, terms, vector };
  });
  const unrelated = model?.scale.unrelated ?? 0;
  const minCosine = unrelated + MIN_NEARNESS * (1 - unrelated);

  const found = new Map<number, { a: Item; b: Item; cosine?: number; likeness: number }>();
  for (const list of [...byRareTerms(items), ...(model ? bySigns(items) : [])]) {
    list.forEach((one, at) => {
      for (const other of list.slice(at + 1, at + 1 + WINDOW)) {
        const [a, b] = one.place < other.place ? [one, other] : [other, one];
        if (!recalledTogether(a.memory, b.memory)) continue;
        const cosine = a.vector && b.vector && dot(a.vector, b.vector);
        if (cosine !== undefined && cosine < (unrelated + minCosine) / 2) continue;
        const overlap = overlapOf(a.terms, b.terms);
        if (overlap < MIN_OVERLAP && (cosine === undefined || cosine < minCosine)) continue;
        found.set(a.place * items.length + b.place, { a, b, cosine, likeness: overlap + (cosine ?? 0) });
      }
    });
  }

  const paired = new Uint32Array(items.length);
  const pairs: NearPair[] = [];
  for (const { a, b, cosine } of [...found.values()].sort((x, y) => y.likeness - x.likeness)) {
    if ([a, b].every(({ place }) => (paired[place] as number) >= PAIRS_EACH)) continue;
    for (const { place } of [a, b]) paired[place] = (paired[place] as number) + 1;
    pairs.push({ a: a.memory, b: b.memory, cosine });
  }
  return pairs;
}

function recalledTogether(a: Memory, b: Memory): boolean {
  return a.project === null || b.project === null || a.project === b.project;
}

function overlapOf(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}

/** A list for each term, of the memories in which it is among the rarest that another memory has too. */
function byRareTerms(items: Item[]): Item[][] {
  const holders = new Map<string, number>();
  for (const { terms } of items) for (const term of terms) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (term: string) => holders.get(term) as number;
  const lists = new Map<string, Item[]>();
  for (const item of items) {
    const shared = [...item.terms].filter((term) => rarity(term) > 1).sort((a, b) => rarity(a) - rarity(b));
    const rarest = shared.slice(0, RARE_TERMS);
    // All its terms together make one more list, so that a word-for-word repeat is never missed.
    for (const key of new Set([...rarest, shared.toSorted().join(" ")])) {
      if (lists.has(key)) lists.get(key)?.push(item);
      else lists.set(key, [item]);
    }
  }
  return [...lists.values()];
}

/** Near vectors mostly lie on the same side of the mean in any dimension. Each sorting looks at other dimensions. */
function bySigns(items: Item[]): Item[][] {
  const vectors = items.map(({ vector }) => vector as Float32Array);
  const mean = (vectors[0] ?? new Float32Array()).map(
    (_, at) => vectors.reduce((sum, vector) => sum + (vector[at] as number), 0) / vectors.length,
  );
  const projects = new Map(items.map(({ memory, place }) => [memory.project, place]));
  return Array.from({ length: SORTINGS }, (_, sorting) => {
    const keys = items.map(({ memory, vector }) => {
      // Every other sorting keeps projects apart; the rest let a project's memories meet global ones.
      let key = sorting % 2 ? (projects.get(memory.project) as number) : 0;
      for (let bit = 0; bit < SIGN_BITS; bit++) {
        const at = (sorting * 11 + bit * 37) % mean.length;
        key = key * 2 + Number((vector?.[at] as number) > (mean[at] as number));
      }
      return key;
    });
    return items.toSorted((a, b) => (keys[a.place] as number) - (keys[b.place] as number));
  });
}
