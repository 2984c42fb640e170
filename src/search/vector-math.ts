export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** The product of a vector with the one that starts at `offset` in a matrix. */
export function dotBytes(vector: Int8Array, matrix: Int8Array, offset: number): number {
  let sum = 0;
  for (let at = 0; at < vector.length; at++) sum += (vector[at] as number) * (matrix[offset + at] as number);
  return sum;
}

/** Cosine ignores length, so a vector is stretched until its largest value fills a byte. */
export function toBytes(vector: Float32Array): Int8Array {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at] as number));
  const bytes = new Int8Array(vector.length);
  for (let at = 0; at < vector.length; at++) bytes[at] = Math.round(((vector[at] as number) * 127) / largest);
  return bytes;
}

export function toUnit(bytes: Int8Array, norm: number): Float32Array {
  const vector = new Float32Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) vector[at] = (bytes[at] as number) / norm;
  return vector;
}
