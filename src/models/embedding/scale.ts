import type { Scale } from "./embedder.js";
import { PROBES } from "./probes.js";

/** Gives one vector a text: those of the queries, then those of the passages. */
type EmbedProbes = (queries: string[], passages: string[]) => Promise<Float32Array[]>;

/** A language counts if the model tells its answers from the rest at least this well, next to its best one. */
const KNOWN_LANGUAGE = 0.6;

/** Measures a model's typical cosines on the probe sentences, in the languages that it understands. */
export async function measureScale(embed: EmbedProbes): Promise<Scale> {
  const languages: (Scale & { separation: number })[] = [];
  for (const pairs of Object.values(PROBES)) {
    const vectors = await embed(
      pairs.map(([query]) => query),
      pairs.map(([, answer]) => answer),
    );
    const answers = vectors.slice(pairs.length);
    const cosines = vectors
      .slice(0, pairs.length)
      .map((query) => answers.map((answer) => dot(query, answer)));
    const others = cosines.flatMap((row, at) => row.toSpliced(at, 1));
    const related = mean(cosines.map((row, at) => row[at] ?? 0));
    const unrelated = mean(others);
    const spread = Math.sqrt(mean(others.map((cosine) => (cosine - unrelated) ** 2)));
    languages.push({ related, unrelated, separation: (related - unrelated) / spread || 0 });
  }
  const best = Math.max(...languages.map(({ separation }) => separation));
  const known = languages.filter(({ separation }) => separation >= Math.min(best, best * KNOWN_LANGUAGE));
  const typical = (key: keyof Scale) => Number(mean(known.map((language) => language[key])).toFixed(3));
  return { unrelated: typical("unrelated"), related: typical("related") };
}

function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
