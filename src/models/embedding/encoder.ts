import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { InferenceSession } from "onnxruntime-common";
import { FILES } from "./prepared-model.js";
import { readWordRows } from "./word-table.js";

/** Runs a prepared model on token ids. */
export interface Encoder {
  encode(texts: number[][], signal?: AbortSignal): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/** onnxruntime-node ships no types; it re-exports this package. */
type Runtime = typeof import("onnxruntime-common");

/** Below this many tokens, loading the model again for more threads costs more than it saves. */
const BULK_TOKENS = 2000;
const BATCH_TOKENS = 256;

export async function openEncoder(folder: string, width: number): Promise<Encoder> {
  // Importing a CommonJS package would first parse it for its exports.
  const runtime: Runtime = createRequire(import.meta.url)("onnxruntime-node");
  // The runtime's own threads do the parallel work: its binding is not safe in several worker threads.
  const load = (threads: number) =>
    runtime.InferenceSession.create(join(folder, FILES.encoder), {
      graphOptimizationLevel: "disabled",
      intraOpNumThreads: threads,
      enableMemPattern: false,
      logSeverityLevel: 4,
    });
  // Idle threads spin for a while after each run, so queries get a session without any.
  const single = await load(1);
  const words = openSync(join(folder, FILES.words), "r");
  let parallel: Promise<InferenceSession> | undefined;

  async function run(session: InferenceSession, texts: number[][]): Promise<Float32Array[]> {
    const rows = readWordRows(words, width, texts.flat());
    const input = new runtime.Tensor(rows, [texts.length, rows.length / width / texts.length, width]);
    const vectors = Object.values(await session.run({ words: input }))[0]?.data as Float32Array;
    const size = vectors.length / texts.length;
    return texts.map((_, at) => vectors.slice(at * size, (at + 1) * size));
  }

  return {
    async encode(texts, signal) {
      const bulk = texts.reduce((sum, ids) => sum + ids.length, 0) >= BULK_TOKENS;
      if (bulk) parallel ??= load(availableParallelism());
      const session = (bulk && (await parallel)) || single;
      const vectors = new Map<number[], Float32Array>();
      for (const batch of equalLengthBatches(texts)) {
        // A run blocks the thread; between runs, queries and signals get their turn.
        if (vectors.size > 0) await nextTurn();
        signal?.throwIfAborted();
        for (const [at, vector] of (await run(session, batch)).entries())
          vectors.set(batch[at] ?? [], vector);
      }
      return texts.map((ids) => vectors.get(ids) as Float32Array);
    },
    async close() {
      closeSync(words);
      await single.release();
      await (await parallel)?.release();
    },
  };
}

function equalLengthBatches(texts: number[][]): number[][][] {
  const batches: number[][][] = [];
  for (const ids of texts.toSorted((a, b) => b.length - a.length)) {
    const last = batches.at(-1);
    if (last?.[0]?.length === ids.length && last.length * ids.length < BATCH_TOKENS) last.push(ids);
    else batches.push([ids]);
  }
  return batches;
}
