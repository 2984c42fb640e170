// The program of a worker process: it answers each batch with its vectors, and ends with its parent.
import { type Batch, openEncoder } from "./encoder.js";

const [folder = "", width] = process.argv.slice(2);
const encoder = openEncoder(folder, Number(width));

process.on("message", (batch: Batch) => process.send?.(encoder.run(batch)));
