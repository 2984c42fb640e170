import { LocalIndex } from "vectra/lib/LocalIndex.js";
import type { Packed } from "../store/index-files.js";

export interface VectorHeader {
  format: number;
  model: string;
  dimensions: number;
}

const FORMAT = 1;

/**
 * A vectra index whose items are views into one matrix, in place of a JSON file that is slow to load and
 * fails at about 66,000 vectors. Cosine ignores length, so each vector is scaled to fill a byte per dimension.
 * A key names an embedded text; a long text has several rows, side by side. An index is never changed.
 */
export class PackedIndex extends LocalIndex {
  readonly model: string;
  readonly dimensions: number;
  readonly #keys: Float64Array;
  readonly #norms: Float32Array;
  readonly #matrix: Int8Array;
  /** The rows that vectra ranks; all of them unless this is a subset. */
  #ranked: number[] | undefined;
  #firstRows: Map<number, number> | undefined;

  static blank(model: string, dimensions = 0, size = 0): PackedIndex {
    const matrix = new Int8Array(size * dimensions);
    return new PackedIndex(model, dimensions, new Float64Array(size), new Float32Array(size), matrix);
  }

  static unpack(packed: Packed<VectorHeader> | undefined): PackedIndex | undefined {
    if (packed?.header.format !== FORMAT) return undefined;
    const [keys, norms, matrix] = packed.blocks as [Uint8Array, Uint8Array, Uint8Array];
    return new PackedIndex(
      packed.header.model,
      packed.header.dimensions,
      new Float64Array(keys.buffer, keys.byteOffset, keys.length / 8),
      new Float32Array(norms.buffer, norms.byteOffset, norms.length / 4),
      new Int8Array(matrix.buffer, matrix.byteOffset, matrix.length),
    );
  }

  private constructor(
    model: string,
    dimensions: number,
    keys: Float64Array,
    norms: Float32Array,
    matrix: Int8Array,
  ) {
    super("");
    [this.model, this.dimensions, this.#keys, this.#norms, this.#matrix] = [
      model,
      dimensions,
      keys,
      norms,
      matrix,
    ];
  }

  pack(): Packed<VectorHeader> {
    return {
      header: { format: FORMAT, model: this.model, dimensions: this.dimensions },
      blocks: [this.#keys, this.#norms, this.#matrix].map(
        (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
      ),
    };
  }

  get size(): number {
    return this.#keys.length;
  }

  has(key: number): boolean {
    return this.#rowsByKey().has(key);
  }

  /** The index with vectors for new keys. */
  with(added: ReadonlyMap<number, Float32Array[]>): PackedIndex {
    const fresh = [...added].flatMap(([key, vectors]) => vectors.map((vector) => ({ key, vector })));
    const dimensions = fresh[0]?.vector.length ?? this.dimensions;
    const grown = PackedIndex.blank(this.model, dimensions, this.size + fresh.length);
    grown.#copy(this, 0, this.size, 0);
    fresh.forEach(({ key, vector }, at) => {
      grown.#keys[this.size + at] = key;
      grown.#norms[this.size + at] = quantize(vector, grown.#vectorAt(this.size + at));
    });
    return grown;
  }

  /** The index without any other keys; itself, if it has none. */
  only(keys: ReadonlySet<number>): PackedIndex {
    const dropped: number[] = [];
    for (let row = 0; row < this.size; row++) if (!keys.has(this.#keys[row] as number)) dropped.push(row);
    if (dropped.length === 0) return this;
    const pruned = PackedIndex.blank(this.model, this.dimensions, this.size - dropped.length);
    [...dropped, this.size].forEach((end, gaps) => {
      const start = (dropped[gaps - 1] ?? -1) + 1;
      pruned.#copy(this, start, end, start - gaps);
    });
    return pruned;
  }

  /** An index that ranks only these keys. It shares the matrix. */
  subset(keys: number[]): PackedIndex {
    const subset = new PackedIndex(this.model, this.dimensions, this.#keys, this.#norms, this.#matrix);
    subset.#firstRows = this.#rowsByKey();
    subset.#ranked = [];
    for (const key of new Set(keys)) {
      for (let row = subset.#firstRows.get(key) ?? -1; this.#keys[row] === key; row++)
        subset.#ranked.push(row);
    }
    return subset;
  }

  /** The keys nearest to a vector, best first. */
  async nearest(vector: Float32Array, limit: number): Promise<number[]> {
    const results = await this.queryItems(vector as unknown as number[], "", limit);
    return [...new Set(results.map(({ item }) => this.#keys[Number(item.id)] as number))];
  }

  /** A key's vectors, at unit length. */
  vectorsOf(key: number): Float32Array[] {
    const vectors = [];
    for (let row = this.#rowsByKey().get(key) ?? -1; this.#keys[row] === key; row++) {
      const vector = new Float32Array(this.#vectorAt(row));
      const norm = this.#norms[row] as number;
      for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] as number) / norm;
      vectors.push(vector);
    }
    return vectors;
  }

  /** `_data` is private to vectra, which is why its version is pinned and this class is tested against it. */
  protected override async loadIndexData(): Promise<void> {
    const metadata = {};
    (this as unknown as { _data?: unknown })._data ??= {
      version: FORMAT,
      metadata_config: {},
      items: (this.#ranked ?? [...this.#keys.keys()]).map((row) => ({
        id: String(row),
        metadata,
        vector: this.#vectorAt(row),
        norm: this.#norms[row],
      })),
    };
  }

  #copy(source: PackedIndex, start: number, end: number, to: number): void {
    this.#keys.set(source.#keys.subarray(start, end), to);
    this.#norms.set(source.#norms.subarray(start, end), to);
    this.#matrix.set(
      source.#matrix.subarray(start * this.dimensions, end * this.dimensions),
      to * this.dimensions,
    );
  }

  #vectorAt(row: number): Int8Array {
    return new Int8Array(
      this.#matrix.buffer,
      this.#matrix.byteOffset + row * this.dimensions,
      this.dimensions,
    );
  }

  #rowsByKey(): Map<number, number> {
    if (!this.#firstRows) {
      this.#firstRows = new Map();
      for (let row = this.size - 1; row >= 0; row--) this.#firstRows.set(this.#keys[row] as number, row);
    }
    return this.#firstRows;
  }
}

/** Writes the vector as bytes, and gives their length. */
function quantize(vector: Float32Array, bytes: Int8Array): number {
  let largest = 0;
  for (const value of vector) largest = Math.max(largest, Math.abs(value));
  let squares = 0;
  for (let at = 0; at < vector.length; at++) {
    bytes[at] = Math.round(((vector[at] as number) * 127) / largest);
    squares += (bytes[at] as number) ** 2;
  }
  return Math.sqrt(squares) || 1;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
