import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadCatalog } from "../src/search/catalog.js";
import { PackedIndex } from "../src/search/packed-index.js";
import { BLANK } from "../src/search/searched-text.js";
import { writeIndexFile } from "../src/store/index-files.js";
import type { Layout } from "../src/store/layout.js";

export function layoutOf(root: string): Layout {
  return { vault: root, root, raw: root, state: root, local: root, index: join(root, "index") };
}

/** Gives every memory of an indexed vault a vector without running the model: a real one, with noise added. */
export async function fillVectors(root: string, model: string, real: Float32Array[]): Promise<void> {
  const segments = loadCatalog(layoutOf(root))?.segments ?? [];
  const keys = [
    BLANK.key,
    ...segments.flatMap(({ passageKeys, labelKeys }) => [...passageKeys, ...labelKeys]),
  ];
  const noisy = (at: number) => real[at % real.length].map((value) => value + (Math.random() - 0.5) / 20);
  const index = PackedIndex.blank(model).with(new Map(keys.map((key, at) => [key, [noisy(at)]])));
  await writeIndexFile(layoutOf(root), "vectors.idx", index.pack());
}

/** Writes the vectors as stock vectra would, and gives the arguments of a process that loads and queries them. */
export function stockVectra(folder: string, vectors: Float32Array[]): string[] {
  const items = vectors.map((vector, at) => ({ id: String(at), metadata: {}, vector: [...vector], norm: 1 }));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "index.json"), JSON.stringify({ version: 1, metadata_config: {}, items }));
  const index = `new (require("vectra/lib/LocalIndex.js").LocalIndex)(${JSON.stringify(folder)})`;
  return ["-e", `${index}.queryItems(Array(${vectors[0].length}).fill(0.05), "", 10)`];
}
