// The two plain methods that the product is measured against. Each gives the ids of a scope, best first.
import type { Embedder } from "../src/models/embedding/embedder.js";
import { dot } from "../src/search/vector-math.js";
import type { Row } from "./sets.js";

export type Ranker = (query: string) => Promise<string[]>;

/** BM25 with k1 1.2 and b 0.75, over lower-cased words and Han characters and pairs, with no stemming. */
export function bm25Alone(rows: Row[]): Ranker {
  const documents = rows.map(({ text }) => tokensOf(text));
  const meanLength = documents.flat().length / documents.length;
  return async (query) => {
    const scores = rows.map(() => 0);
    for (const token of new Set(tokensOf(query))) {
      const counts = documents.map((tokens) => tokens.filter((other) => other === token).length);
      const holders = counts.filter(Boolean).length;
      const rarity = Math.log(1 + (rows.length - holders + 0.5) / (holders + 0.5));
      counts.forEach((count, at) => {
        scores[at] +=
          (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * documents[at].length) / meanLength));
      });
    }
    return ordered(rows, scores, 0);
  };
}

export async function embeddingsAlone(rows: Row[], model: Embedder): Promise<Ranker> {
  const passages = await model.embedPassages(rows.map(({ text }) => text));
  return async (query) => {
    const vector = await model.embedQuery(query);
    const cosines = passages.map((parts) => Math.max(...parts.map((part) => dot(vector, part))));
    return ordered(rows, cosines, -1);
  };
}

function tokensOf(text: string): string[] {
  const lower = text.toLowerCase();
  const pairs = Array.from(lower.matchAll(/(?=(\p{sc=Han}{2}))/gu), ([, pair]) => pair);
  return [...(lower.match(/[a-z\d]+|\p{sc=Han}/gu) ?? []), ...pairs];
}

function ordered(rows: Row[], scores: number[], above: number): string[] {
  const places = [...rows.keys()].filter((at) => scores[at] > above);
  return places.sort((a, b) => scores[b] - scores[a]).map((at) => rows[at].id);
}
