import { createHash } from "node:crypto";
import { keywordTextOf, labelOf, passageOf } from "./searched-text.js";
import { type FileRecord, type Row, type Segment, STANDING, viewSegment } from "./segment.js";
import { hashTerm, termsOf } from "./terms.js";

/** Lays out the columns in the order in which `viewSegment` reads them. */
export function packSegment(file: Omit<FileRecord, "count">, rows: Row[]): Segment {
  const terms = rows.map((row) => Int32Array.from(termsOf(keywordTextOf(row)).map(hashTerm)));
  const json = rows.map((row) => Buffer.from(JSON.stringify(row)));
  const columns = [
    Float64Array.from(rows, (row) => keyOf(row.id)),
    Float64Array.from(rows, (row) => keyOf(passageOf(row))),
    Float64Array.from(rows, (row) => keyOf(labelOf(row))),
    Int32Array.from(rows, standingOf),
    startsOf(terms),
    startsOf(json),
    ...terms,
    ...json,
  ];
  const bytes = Buffer.concat(
    columns.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
  );
  return viewSegment({ ...file, count: rows.length }, new Uint8Array(bytes));
}

/** 53 bits of a hash, which is all that a number holds. */
function keyOf(text: string): number {
  return Number(createHash("sha256").update(text).digest().readBigUInt64LE() >> 11n);
}

function standingOf({ status, layer }: Row): number {
  if (status === "active") return layer === "scratch" ? STANDING.scratch : STANDING.lasting;
  return status === "tentative" ? STANDING.tentative : STANDING.other;
}

function startsOf(parts: { length: number }[]): Int32Array {
  const starts = new Int32Array(parts.length + 1);
  for (const [at, part] of parts.entries()) starts[at + 1] = (starts[at] ?? 0) + part.length;
  return starts;
}
