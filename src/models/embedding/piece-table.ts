// A tokenizer's vocabulary, sorted, in a form that is searched as it lies: building a trie of 250,000 pieces
// would be most of a cold start. The layout is a count, then the arrays that `openPieceTable` names.

export interface Piece {
  text: string;
  id: number;
  score: number;
}

/** Reports every piece that `text` holds at `start`, shortest first, with the offset where it ends. */
export type FindPieces = (
  text: string,
  start: number,
  found: (end: number, id: number, score: number) => void,
) => void;

export function openPieceTable({ buffer, byteOffset }: Uint8Array): FindPieces {
  const count = new DataView(buffer).getUint32(byteOffset, true);
  const starts = new Uint32Array(buffer, byteOffset + 4, count + 1);
  const ids = new Uint32Array(buffer, starts.byteOffset + starts.byteLength, count);
  const scores = new Float32Array(buffer, ids.byteOffset + ids.byteLength, count);
  const units = new Uint16Array(buffer, scores.byteOffset + scores.byteLength, starts[count]);

  /** A piece's code unit at `depth`, or -1 past its end. */
  function unitAt(piece: number, depth: number): number {
    const at = (starts[piece] ?? 0) + depth;
    return at < (starts[piece + 1] ?? 0) ? (units[at] ?? 0) : -1;
  }

  function firstAtLeast(unit: number, depth: number, from: number, to: number): number {
    let low = from;
    let high = to;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (unitAt(middle, depth) < unit) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return (text, start, found) => {
    // The pieces from `low` to `high` agree with the text so far.
    let low = 0;
    let high = count;
    for (let depth = 0; start + depth < text.length; depth++) {
      const unit = text.charCodeAt(start + depth);
      low = firstAtLeast(unit, depth, low, high);
      high = firstAtLeast(unit + 1, depth, low, high);
      if (low === high) return;
      if (unitAt(low, depth + 1) < 0) found(start + depth + 1, ids[low] ?? 0, scores[low] ?? 0);
    }
  };
}

export function packPieceTable(pieces: Piece[]): Uint8Array {
  const sorted = pieces.toSorted((a, b) => (a.text < b.text ? -1 : 1));
  let end = 0;
  const ends = sorted.map(({ text }) => {
    end += text.length;
    return end;
  });
  const numbers = [
    Uint32Array.from([sorted.length, 0].concat(ends)),
    Uint32Array.from(sorted, ({ id }) => id),
    Float32Array.from(sorted, ({ score }) => score),
  ];
  const units = Buffer.from(sorted.map(({ text }) => text).join(""), "utf16le");
  return Buffer.concat([...numbers.map(({ buffer }) => new Uint8Array(buffer)), units]);
}
