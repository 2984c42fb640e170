/** Rounds each row of a matrix to whole numbers within ±`limit`. Times its scale, a row is nearly as it was. */
export function quantizeRows(
  matrix: Float32Array,
  width: number,
  limit: number,
): { values: Int8Array; scales: Float32Array } {
  const values = new Int8Array(matrix.length);
  const scales = new Float32Array(matrix.length / width);
  for (let row = 0; row < scales.length; row++) {
    const start = row * width;
    let largest = 0;
    for (let at = start; at < start + width; at++) largest = Math.max(largest, Math.abs(matrix[at] ?? 0));
    const scale = largest / limit || 1;
    for (let at = start; at < start + width; at++) values[at] = Math.floor((matrix[at] ?? 0) / scale + 0.5);
    scales[row] = scale;
  }
  return { values, scales };
}

export function transpose(matrix: Int8Array, width: number): Int8Array {
  const height = matrix.length / width;
  const turned = new Int8Array(matrix.length);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      turned[column * height + row] = matrix[row * width + column] ?? 0;
    }
  }
  return turned;
}
