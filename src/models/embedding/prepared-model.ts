import { statSync } from "node:fs";
import { join } from "node:path";
import { readCacheFile } from "./cache.js";
import type { Scale } from "./embedder.js";
import type { ModelSpec } from "./model-spec.js";
import type { TokenizerSpec } from "./tokenizer.js";

export const FILES = {
  encoder: "encoder.onnx",
  layers: "layers.bin",
  words: "words.bin",
  pieces: "pieces.bin",
};
export const MANIFEST = "model.json";

/** What running a prepared model takes, besides its files. */
export interface Runnable extends Pick<ModelSpec, "width" | "window" | "lowerCase" | "prefixes"> {
  tokenizer: TokenizerSpec;
}

export interface Manifest extends Runnable {
  /** A hash of all that decides the vectors, so a model has the same id from a folder as from the hub. */
  id: string;
  scale: Scale;
  /** The state of the user's folder that it was made from; empty for a download. */
  origin: string;
  sizes: Record<string, number>;
}

/** The manifest, if the folder holds a whole model that was made from `origin`. */
export function readManifest(folder: string, origin: string): Manifest | undefined {
  const manifest = readCacheFile<Manifest>(join(folder, MANIFEST));
  if (manifest?.origin !== origin) return undefined;
  const whole = (file: string) =>
    statSync(join(folder, file), { throwIfNoEntry: false })?.size === manifest.sizes[file];
  return Object.values(FILES).every(whole) ? manifest : undefined;
}
