import { queryTerms } from "./query-terms.js";
import type { Member } from "./scope.js";
import { hashTerm } from "./terms.js";

const K1 = 1.2;
const B = 0.5;
/** Among three memories no term looks rare, so rarity is judged as if there were at least this many. */
const FEWEST = 20;

/** By place among the members. */
export interface KeywordScores {
  bm25: Float32Array;
  /** The share of the query that the memory holds, rare terms counting for more. */
  coverage: Float32Array;
  /** The members that hold one of the query's identifiers. */
  identified: Set<number>;
}

/** BM25 by one pass over the members' terms, so that a term's rarity is judged within the scope searched. */
export function scoreKeywords(members: Member[], query: string): KeywordScores {
  const terms = queryTerms(query);
  const { hits, holders, meanLength } = findTerms(
    members,
    new Map(terms.map(({ text }, at) => [hashTerm(text), at])),
  );
  const size = Math.max(members.length, FEWEST);
  const weights = terms.map(({ weight, optional }, at) => {
    const held = holders[at] ?? 0;
    return optional && held === 0 ? 0 : weight * Math.log(1 + (size - held + 0.5) / (held + 0.5));
  });
  const total = weights.reduce((sum, weight) => sum + weight, 0);

  const scores = {
    bm25: new Float32Array(members.length),
    coverage: new Float32Array(members.length),
    identified: new Set<number>(),
  };
  for (const { member, term, count, length } of hits) {
    const weight = weights[term] as number;
    const saturation = (count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / meanLength));
    scores.bm25[member] = (scores.bm25[member] as number) + weight * saturation;
    scores.coverage[member] = (scores.coverage[member] as number) + weight / total;
    if (terms[term]?.identifier) scores.identified.add(member);
  }
  return scores;
}

interface Hit {
  member: number;
  term: number;
  count: number;
  length: number;
}

function findTerms(members: Member[], wanted: Map<number, number>) {
  // Most terms are ruled out by their low bits, which is far quicker than asking the map.
  const possible = new Uint8Array(0x10000);
  for (const hash of wanted.keys()) possible[hash & 0xffff] = 1;
  const hits: Hit[] = [];
  const latest: Hit[] = [];
  const holders: number[] = [];
  let allTerms = 0;
  for (let member = 0; member < members.length; member++) {
    const { segment, row } = members[member] as Member;
    const { terms, termStarts } = segment;
    const start = termStarts[row] as number;
    const end = termStarts[row + 1] as number;
    allTerms += end - start;
    for (let at = start; at < end; at++) {
      const hash = terms[at] as number;
      const term = possible[hash & 0xffff] ? wanted.get(hash) : undefined;
      if (term === undefined) continue;
      const hit = latest[term];
      if (hit?.member === member) hit.count++;
      else {
        latest[term] = { member, term, count: 1, length: end - start };
        hits.push(latest[term]);
        holders[term] = (holders[term] ?? 0) + 1;
      }
    }
  }
  return { hits, holders, meanLength: allTerms / members.length };
}

/** The places of the highest positive scores, best first. */
export function bestOf(scores: Float32Array, limit: number): number[] {
  const floor = scores.length > limit ? (scores.toSorted()[scores.length - limit] as number) : 0;
  const places: number[] = [];
  for (let at = 0; at < scores.length; at++)
    if ((scores[at] as number) >= floor && scores[at]) places.push(at);
  return places.sort((a, b) => (scores[b] as number) - (scores[a] as number) || b - a).slice(0, limit);
}
