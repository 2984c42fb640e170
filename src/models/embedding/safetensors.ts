import type { FileHandle } from "node:fs/promises";

export interface Weights {
  has(name: string): boolean;
  shape(name: string): number[];
  /** A tensor as floats: all of it, or some of its rows. */
  read(name: string, firstRow?: number, rowCount?: number): Promise<Float32Array>;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const FORMATS: Record<string, { bytes: number; decode: (data: ArrayBuffer) => Float32Array }> = {
  F32: { bytes: 4, decode: (data) => new Float32Array(data) },
  F16: { bytes: 2, decode: (data) => Float32Array.from(new Uint16Array(data), fromHalf) },
  BF16: {
    bytes: 2,
    decode: (data) => new Float32Array(Uint32Array.from(new Uint16Array(data), (bits) => bits << 16).buffer),
  },
};

/** The format's own limit. */
const LARGEST_HEADER = 100_000_000;

/** Reads tensors on demand from a safetensors file: a length, a JSON header, then the data. */
export async function readSafetensors(file: FileHandle): Promise<Weights> {
  const headerLength = Number(new DataView(await readExactly(file, 0, 8)).getBigUint64(0, true));
  if (headerLength > LARGEST_HEADER) {
    throw new Error("its weights are not in the safetensors format (a Git LFS pointer, perhaps)");
  }
  const header: Record<string, Entry> = JSON.parse(
    new TextDecoder().decode(await readExactly(file, 8, headerLength)),
  );
  const entries = new Map(Object.entries(header).map(([name, entry]) => [plainName(name), entry]));
  const entry = (name: string): Entry => {
    const found = entries.get(name);
    if (!found) throw new Error(`its weights lack ${name}`);
    return found;
  };
  return {
    has: (name) => entries.has(name),
    shape: (name) => entry(name).shape,
    async read(name, firstRow = 0, rowCount = Number.POSITIVE_INFINITY) {
      const { dtype, shape, data_offsets } = entry(name);
      const format = FORMATS[dtype];
      if (!format) throw new Error(`its weights are of type ${dtype}`);
      const [rows = 1, columns = 1] = shape;
      const rowBytes = columns * format.bytes;
      const start = 8 + headerLength + data_offsets[0] + firstRow * rowBytes;
      return format.decode(await readExactly(file, start, Math.min(rowCount, rows - firstRow) * rowBytes));
    },
  };
}

/** A checkpoint saved with a task head, or converted from TensorFlow, spells its names differently. */
function plainName(name: string): string {
  return name
    .replace(/^bert\./, "")
    .replace(/\.gamma$/, ".weight")
    .replace(/\.beta$/, ".bias");
}

async function readExactly(file: FileHandle, position: number, length: number): Promise<ArrayBuffer> {
  const data = new Uint8Array(length);
  const { bytesRead } = await file.read(data, 0, length, position);
  if (bytesRead < length) throw new Error("its weights file is cut short");
  return data.buffer;
}

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size = exponent === 0 ? fraction / 16_384 : ((1 + fraction) * (1 << exponent)) / 32_768;
  return bits >> 15 ? -size : size;
}
