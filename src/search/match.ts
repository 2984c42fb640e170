import type { Memory } from "../domain/memory.js";
import { bestOf, scoreKeywords } from "./keywords.js";
import type { Meaning, Nearness } from "./meaning.js";
import { type Member, memoryOf } from "./scope.js";
import { termsAt } from "./segment.js";

/** What each kind of search found for one memory. */
export interface Match {
  memory: Memory;
  /** The hashes of its terms. */
  terms: Int32Array;
  bm25: number;
  coverage: number;
  identifier: boolean;
  /** Missing when the search was by keywords alone. */
  nearness?: Nearness;
}

/** The best `depth` members by keywords and as many by meaning, each measured both ways, in no order. */
export async function findMatches(
  members: Member[],
  query: string,
  depth: number,
  semantic?: { meaning: Meaning; vector: Float32Array },
): Promise<Match[]> {
  const { bm25, coverage, identified } = scoreKeywords(members, query);
  const byKeywords = bestOf(bm25, depth);
  const measured = await semantic?.meaning.measure(semantic.vector, depth, byKeywords);
  return Array.from(measured?.keys() ?? byKeywords, (place) => {
    const member = members[place] as Member;
    return {
      memory: memoryOf(member),
      terms: termsAt(member.segment, member.row),
      bm25: bm25[place] as number,
      coverage: coverage[place] as number,
      identifier: identified.has(place),
      nearness: measured?.get(place),
    };
  });
}

export interface Near {
  memory: Memory;
  cosine?: number;
}

/** For comparing one statement with others, where the plain cosine is what counts. */
export function mostAlike(matches: Match[], limit: number): Near[] {
  const likeness = ({ nearness, coverage }: Match) => (nearness?.cosine ?? 0) + coverage / 2;
  return matches
    .toSorted((a, b) => likeness(b) - likeness(a) || b.bm25 - a.bm25)
    .slice(0, limit)
    .map(({ memory, nearness }) => ({ memory, cosine: nearness?.cosine }));
}
