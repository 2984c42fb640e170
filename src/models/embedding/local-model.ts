import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Embedder } from "./embedder.js";
import { openEncoder } from "./encoder.js";
import { bothEnds, splitPassage } from "./long-texts.js";
import { openPieceTable } from "./piece-table.js";
import { FILES, type Runnable } from "./prepared-model.js";
import { createTokenizer } from "./tokenizer.js";

/** More than any ordinary text spends on a token, so cutting a query by it first loses nothing. */
const CHARACTERS_PER_TOKEN = 12;

/** Loads a prepared model into this process. */
export async function loadLocalModel(
  folder: string,
  model: Runnable,
): Promise<Omit<Embedder, "id" | "scale">> {
  const split = createTokenizer(model.tokenizer, openPieceTable(readFileSync(join(folder, FILES.pieces))));
  const tokenize = (text: string) => split(model.lowerCase ? text.toLowerCase() : text);
  const encoder = await openEncoder(folder, model.width);
  const { before, after } = model.tokenizer;
  const { prefixes } = model;
  const room = model.window - before.length - after.length;
  const passageRoom = room - tokenize(prefixes.passage).length;
  const frame = (text: string) => [...before, ...bothEnds(tokenize(text.trim()), room).flat(), ...after];

  return {
    async embedQuery(text) {
      const ends = bothEnds(text, room * CHARACTERS_PER_TOKEN).join(" ");
      const [vector] = await encoder.encode([frame(prefixes.query + ends)]);
      return vector as Float32Array;
    },
    async embedPassages(texts, signal) {
      const parts = texts.map((text) => splitPassage(text, passageRoom, (part) => tokenize(part).length));
      const ids = parts.flat().map((part) => frame(prefixes.passage + part));
      const vectors = await encoder.encode(ids, signal);
      return parts.map(({ length }) => vectors.splice(0, length));
    },
    close: encoder.close,
  };
}
