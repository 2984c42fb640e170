import type { Embedder } from "../models/embedding/embedder.js";

const LONGEST_SENTENCE = 400;

/** A long paragraph's parts each blend several sentences, so its last, often its point, gets a vector of its own too. */
export async function embedTexts(
  embedder: Embedder,
  texts: string[],
  signal?: AbortSignal,
): Promise<Float32Array[][]> {
  const vectors = await embedder.embedPassages(texts, signal);
  const long = [...texts.keys()].filter(
    (at) => (vectors[at]?.length ?? 0) > 2 && lastSentenceOf(texts[at] as string),
  );
  if (long.length === 0) return vectors;
  const endings = await embedder.embedPassages(
    long.map((at) => lastSentenceOf(texts[at] as string)),
    signal,
  );
  for (const [place, at] of long.entries()) vectors[at]?.push(...(endings[place] ?? []));
  return vectors;
}

/** Empty if the text is one sentence, or ends on a very long one. */
function lastSentenceOf(text: string): string {
  const sentences = text
    .slice(-LONGEST_SENTENCE)
    .trim()
    .split(/(?<=[。\n]|[.!?]\s|[!?](?=[^ -~]))/);
  return sentences.length > 1 ? (sentences.at(-1) as string) : "";
}
