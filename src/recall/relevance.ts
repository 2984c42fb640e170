import type { Found, Match } from "../search/memory-index.js";

export const CUT_OFF = 0.3;

export function judge({ matches, scale }: Found): (Match & { relevance: number })[] {
  if (!scale) return matches.map((match) => ({ ...match, relevance: match.coverage + 0.015 * match.bm25 }));
  const cosines = matches.map(({ nearness }) => nearness?.cosine ?? 0).sort((a, b) => b - a);
  const crowd = cosines.slice(3, 10).reduce((sum, cosine) => sum + cosine, 0) / 7;
  return matches.map((match) => ({
    ...match,
    relevance: (match.nearness?.cosine ?? 0) + 0.015 * match.bm25 + 0.35 * match.coverage - crowd / 2,
  }));
}
