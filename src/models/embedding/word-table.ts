// The word table is most of a multilingual model, and a text needs a few rows of it. So it stays on disk,
// each row a float scale followed by one byte a dimension.
import { readSync } from "node:fs";
import { quantizeRows } from "./quantize.js";

const SCALE_BYTES = 4;

/** The rows for these token ids, one after another, from an open table. */
export function readWordRows(file: number, width: number, ids: number[]): Float32Array {
  const rows = new Float32Array(ids.length * width);
  const record = new Int8Array(SCALE_BYTES + width);
  const view = new DataView(record.buffer);
  ids.forEach((id, row) => {
    readSync(file, record, 0, record.length, id * record.length);
    const scale = view.getFloat32(0, true);
    for (let at = 0; at < width; at++) rows[row * width + at] = (record[SCALE_BYTES + at] ?? 0) * scale;
  });
  return rows;
}

export function packWordRows(rows: Float32Array, width: number): Uint8Array {
  const { values, scales } = quantizeRows(rows, width, 127);
  const packed = Buffer.alloc(scales.length * (SCALE_BYTES + width));
  scales.forEach((scale, row) => {
    const afterScale = packed.writeFloatLE(scale, row * (SCALE_BYTES + width));
    packed.set(values.subarray(row * width, (row + 1) * width), afterScale);
  });
  return packed;
}
