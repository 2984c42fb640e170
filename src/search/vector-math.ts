export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** The product of a vector of bytes with the one at `offset` in a matrix. Reading four at a time is much quicker. */
export function dotBytes(vector: Int32Array, matrix: Int32Array, offset: number): number {
  let sum = 0;
  for (let at = 0; at < vector.length; at++) {
    const a = vector[at] as number;
    const b = matrix[offset + at] as number;
    const high = Math.imul(a >> 24, b >> 24) + Math.imul((a << 8) >> 24, (b << 8) >> 24);
    const low = Math.imul((a << 16) >> 24, (b << 16) >> 24) + Math.imul((a << 24) >> 24, (b << 24) >> 24);
    sum = (sum + high + low) | 0;
  }
  return sum;
}

export function inFours(bytes: Int8Array): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

/** How many bytes a vector takes: its dimensions, padded with zeros to a multiple of four. */
export function strideOf(dimensions: number): number {
  return Math.ceil(dimensions / 4) * 4;
}

/** Cosine ignores length, so a vector is stretched until its largest value fills a byte. */
export function toBytes(vector: Float32Array): Int8Array {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at] as number));
  const bytes = new Int8Array(strideOf(vector.length));
  for (let at = 0; at < vector.length; at++) bytes[at] = Math.round(((vector[at] as number) * 127) / largest);
  return bytes;
}

export function toUnit(bytes: Int8Array, norm: number): Float32Array {
  const vector = new Float32Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) vector[at] = (bytes[at] as number) / norm;
  return vector;
}
