import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { MemError, systemCode } from "../../domain/errors.js";
import { buildBertGraph } from "./bert-graph.js";
import { loadLocalModel } from "./local-model.js";
import { type ModelSpec, unsupported } from "./model-spec.js";
import { packPieceTable } from "./piece-table.js";
import { FILES, MANIFEST, type Manifest, type Runnable } from "./prepared-model.js";
import { readTokenizer } from "./read-tokenizer.js";
import { readSafetensors, type Weights } from "./safetensors.js";
import { measureScale } from "./scale.js";
import { packWordRows } from "./word-table.js";

interface Job {
  model: string;
  spec: ModelSpec;
  /** The folder with the publisher's files. */
  source: string;
  target: string;
  origin: string;
  signal?: AbortSignal;
}

const WORDS = "embeddings.word_embeddings.weight";
const ROWS_AT_ONCE = 4096;

/** Turns a publisher's files into the form that starts fast. The target appears in one step, once it has run. */
export async function prepareModel(job: Job): Promise<Manifest> {
  const staging = `${job.target}.preparing`;
  await rm(staging, { recursive: true, force: true });
  await mkdir(staging, { recursive: true });
  try {
    const { runnable, id, sizes } = await convert(job, staging);
    const loaded = await loadLocalModel(staging, runnable);
    const scale = await measureScale(async (queries, passages) => [
      ...(await Promise.all(queries.map(loaded.embedQuery))),
      ...(await loaded.embedPassages(passages)).map(([first]) => first as Float32Array),
    ]).finally(loaded.close);
    const manifest: Manifest = { id, scale, origin: job.origin, sizes, ...runnable };
    await writeFile(join(staging, MANIFEST), JSON.stringify(manifest), { flush: true });
    await rm(job.target, { recursive: true, force: true });
    await rename(staging, job.target);
    return manifest;
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (job.signal?.aborted || error instanceof MemError || systemCode(error)) throw error;
    throw unsupported(job.model, (error as Error).message.split("\n", 1).join());
  }
}

async function convert(
  { spec, source, signal }: Job,
  staging: string,
): Promise<{ runnable: Runnable } & Pick<Manifest, "id" | "sizes">> {
  const hash = createHash("sha256");
  const sizes: Manifest["sizes"] = {};
  async function save(file: string, chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<void> {
    const output = await open(join(staging, file), "w");
    try {
      for await (const chunk of chunks) {
        signal?.throwIfAborted();
        hash.update(chunk);
        await output.appendFile(chunk);
      }
      await output.sync();
      sizes[file] = (await output.stat()).size;
    } finally {
      await output.close();
    }
  }

  const handles: FileHandle[] = [];
  async function openWeights(file: string): Promise<Weights> {
    if (!existsSync(join(source, file))) throw new Error(`it has no ${file}`);
    const handle = await open(join(source, file));
    handles.push(handle);
    return readSafetensors(handle);
  }

  try {
    const weights = await openWeights("model.safetensors");
    const dense: Weights[] = [];
    for (const { file } of spec.dense) dense.push(await openWeights(file));
    const { tokenizer, pieces } = readTokenizer(source, spec);
    await save(FILES.pieces, [packPieceTable(pieces)]);
    const graph = await buildBertGraph(spec, weights, dense);
    await save(FILES.encoder, [graph.encoder]);
    await save(FILES.layers, graph.weights);
    await save(FILES.words, wordRows(weights));
    const { width, window, lowerCase, prefixes } = spec;
    const runnable = { width, window, lowerCase, prefixes, tokenizer };
    return {
      runnable,
      sizes,
      id: `bert-${hash.update(JSON.stringify(runnable)).digest("hex").slice(0, 16)}`,
    };
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
  }
}

async function* wordRows(weights: Weights): AsyncIterable<Uint8Array> {
  const [rows = 0, width = 0] = weights.shape(WORDS);
  for (let row = 0; row < rows; row += ROWS_AT_ONCE) {
    yield packWordRows(await weights.read(WORDS, row, ROWS_AT_ONCE), width);
  }
}
