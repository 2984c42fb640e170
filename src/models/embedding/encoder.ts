import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { FILES } from "./prepared-model.js";
import { readWordRows } from "./word-table.js";

/** The token ids of some texts of equal length. */
export type Batch = number[][];

export interface Encoder {
  /** A unit vector for each text. Blocks the thread. */
  run(batch: Batch): Float32Array[];
  close(): void;
}

interface Tensor {
  type: "float32";
  data: Float32Array;
  dims: number[];
}

interface NativeSession {
  loadModel(path: string, options: object): void;
  run(inputs: { words: Tensor }, outputs: { vectors: null }, options: object): { vectors: Tensor };
  dispose(): void;
}

// onnxruntime-node's JavaScript layer takes longer to load than a query takes to run, and adds nothing needed
// here. Calling its native binding is one reason why package.json pins the exact version.
const BINDING = `onnxruntime-node/bin/napi-v3/${process.platform}/${process.arch}/onnxruntime_binding.node`;

/** Runs a prepared model on one thread. */
export function openEncoder(folder: string, width: number): Encoder {
  const session: NativeSession = new (createRequire(import.meta.url)(BINDING).InferenceSession)();
  session.loadModel(join(folder, FILES.encoder), {
    graphOptimizationLevel: "disabled",
    intraOpNumThreads: 1,
    enableMemPattern: false,
    logSeverityLevel: 4,
  });
  const words = openSync(join(folder, FILES.words), "r");
  return {
    run(batch) {
      const data = readWordRows(words, width, batch.flat());
      const dims = [batch.length, data.length / width / batch.length, width];
      const { vectors } = session.run({ words: { type: "float32", data, dims } }, { vectors: null }, {});
      const size = vectors.data.length / batch.length;
      return batch.map((_, at) => vectors.data.slice(at * size, (at + 1) * size));
    },
    close() {
      closeSync(words);
      session.dispose();
    },
  };
}
