import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { DEFAULTS } from "../../../src/config/settings.js";
import { inspectModel } from "../../../src/models/embedding/open.js";
import { openPieceTable } from "../../../src/models/embedding/piece-table.js";
import { createTokenizer } from "../../../src/models/embedding/tokenizer.js";
import { realModelEnv } from "../../support/model.js";
import { dot } from "../../support/tiny-bert.js";
import { open, settings } from "./support.js";

/** The ids are those of the Rust tokenizer, and `start` is how the query's vector begins in float arithmetic. */
const MODELS = [
  {
    model: DEFAULTS.embedding.model,
    text: "用户养了一只英短",
    ids: [0, 6, 10501, 27670, 274, 79608, 10732, 10119, 2],
    start: [-0.0569, 0.1103, 0.0006, -0.0516],
  },
  {
    model: "sentence-transformers/all-MiniLM-L6-v2",
    text: "Naïve tokenizers mishandle cafés.",
    ids: [101, 15743, 19204, 17629, 2015, 28616, 11774, 2571, 23812, 1012, 102],
    start: [0.0658, -0.0096, 0.0534, 0.0536],
  },
  {
    model: "intfloat/e5-small-v2",
    text: "Naïve tokenizers mishandle cafés.",
    ids: [101, 15743, 19204, 17629, 2015, 28616, 11774, 2571, 23812, 1012, 102],
    start: [-0.0326, 0.0218, 0.0117, 0.0331],
  },
];

afterEach(() => vi.unstubAllEnvs());

for (const { model, text, ids, start } of MODELS) {
  const env = await realModelEnv(model);

  describe.skipIf(!env)(model, () => {
    const openReal = () => {
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      return open(model, { download: "never" });
    };

    test("gives the reference ids and vector", async () => {
      const vector = await (await openReal()).embedQuery(text);
      // Integer layers keep a cosine of about .99 or more, which moves a dimension by up to .007 on average.
      for (const [at, value] of start.entries()) expect(Math.abs(vector[at] - value)).toBeLessThan(0.02);
      const read = (file) => readFileSync(join(inspectModel(settings(model)).location, file));
      const { tokenizer } = JSON.parse(read("model.json"));
      const tokenize = createTokenizer(tokenizer, openPieceTable(read("pieces.bin")));
      expect([...tokenizer.before, ...tokenize(text), ...tokenizer.after]).toEqual(ids);
    });

    test("has a scale that parts an answer from an unrelated text", async () => {
      const embedder = await openReal();
      const query = await embedder.embedQuery("Which text editor do I use?");
      const [[answer], [other]] = await embedder.embedPassages([
        "The user writes all code in Vim.",
        "The user's aunt keeps bees.",
      ]);
      const middle = (embedder.scale.related + embedder.scale.unrelated) / 2;
      expect(dot(query, answer)).toBeGreaterThan(middle);
      expect(dot(query, other)).toBeLessThan(middle);
    });

    test("finds a passage far past its window by the last sentence", async () => {
      const embedder = await openReal();
      const minutes = "The committee went through the quarterly budget line by line. ".repeat(70);
      const query = await embedder.embedQuery("Where is the spare house key hidden?");
      const passages = await embedder.embedPassages([
        `${minutes}The spare key is under the blue flowerpot.`,
        minutes,
      ]);
      const [withKey, without] = passages.map((vectors) =>
        Math.max(...vectors.map((vector) => dot(query, vector))),
      );
      expect(withKey - without).toBeGreaterThan((embedder.scale.related - embedder.scale.unrelated) / 2);
    });
  });
}
