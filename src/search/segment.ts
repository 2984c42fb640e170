import type { Memory } from "../domain/memory.js";

/** What the index knows of a topic file apart from its memories. */
export interface FileRecord {
  path: string;
  mtimeMs: number;
  ctimeMs: number;
  size: number;
  checksum: number;
  /** False if it was read so soon after a write that another write could leave the same times. */
  settled: boolean;
  /** True if it could not be read at all. */
  broken: boolean;
  problems: { message: string; hint: string }[];
  count: number;
}

/** A memory, with the day on which the index last saw its text change. */
export type Row = Memory & { edited?: string };

/** One bit each. `lasting` is active and not scratch; `other` is retired. */
export const STANDING = { lasting: 1, scratch: 2, tentative: 4, other: 8 } as const;

/**
 * One topic file as the index holds it: columns with an entry for each memory, viewed in place.
 * A search reads the columns, and parses only the rows that it returns.
 */
export interface Segment {
  file: FileRecord;
  bytes: Uint8Array;
  idKeys: Float64Array;
  /** Names the vector of the memory's own words. */
  passageKeys: Float64Array;
  /** Names the vector of the topic and heading that it is filed under. */
  labelKeys: Float64Array;
  standings: Int32Array;
  /** Row `n` has the terms from `termStarts[n]` up to `termStarts[n + 1]`; likewise its JSON. The JSON
   * before the first row opens every row's object, with the fields that they all share. */
  termStarts: Int32Array;
  rowStarts: Int32Array;
  terms: Int32Array;
  json: Buffer;
}

export function viewSegment(file: FileRecord, bytes: Uint8Array): Segment {
  const { count } = file;
  let offset = bytes.byteOffset;
  const advance = (size: number): number => {
    offset += size;
    return offset - size;
  };
  const keys = () => new Float64Array(bytes.buffer, advance(8 * count), count);
  const integers = (length: number) => new Int32Array(bytes.buffer, advance(4 * length), length);
  const [idKeys, passageKeys, labelKeys] = [keys(), keys(), keys()];
  const [standings, termStarts, rowStarts] = [integers(count), integers(count + 1), integers(count + 1)];
  const terms = integers(termStarts[count] ?? 0);
  const json = Buffer.from(bytes.buffer, offset, rowStarts[count]);
  return { file, bytes, idKeys, passageKeys, labelKeys, standings, termStarts, rowStarts, terms, json };
}

export function rowAt({ json, rowStarts }: Segment, row: number): Row {
  return JSON.parse(
    json.toString("utf8", 0, rowStarts[0]) + json.toString("utf8", rowStarts[row], rowStarts[row + 1]),
  );
}

export function rowsOf(segment: Segment): Row[] {
  return Array.from({ length: segment.file.count }, (_, row) => rowAt(segment, row));
}

export function memoryAt(segment: Segment, row: number): Memory {
  const memory = rowAt(segment, row);
  delete memory.edited;
  return memory;
}

export function termsAt({ terms, termStarts }: Segment, row: number): Int32Array {
  return terms.subarray(termStarts[row], termStarts[row + 1]);
}
