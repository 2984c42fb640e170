import { createHash } from "node:crypto";
import { keywordTextOf, labelOf, passageOf } from "./searched-text.js";
import { type FileRecord, type Row, type Segment, STANDING, viewSegment } from "./segment.js";
import { hashTerm, termsOf } from "./terms.js";

/** Lays out the columns in the order in which `viewSegment` reads them. */
export function packSegment(file: Omit<FileRecord, "count">, rows: Row[]): Segment {
  const terms = rows.map((row) => Int32Array.from(termsOf(keywordTextOf(row)).map(hashTerm)));
  const [shared, ...json] = jsonOf(rows).map((text) => Buffer.from(text)) as [Buffer, ...Buffer[]];
  const columns = [
    Float64Array.from(rows, (row) => keyOf(row.id)),
    Float64Array.from(rows, (row) => keyOf(passageOf(row))),
    Float64Array.from(rows, (row) => keyOf(labelOf(row))),
    Int32Array.from(rows, standingOf),
    startsOf(terms, 0),
    startsOf(json, shared.length),
    ...terms,
    shared,
    ...json,
  ];
  const bytes = Buffer.concat(
    columns.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
  );
  return viewSegment({ ...file, count: rows.length }, new Uint8Array(bytes));
}

/** The start of an object with the fields that all rows share, then the rest of it for each row. */
function jsonOf(rows: Row[]): string[] {
  const fields = rows.map((row) =>
    Object.entries(row).flatMap(([name, value]) =>
      value === undefined ? [] : `"${name}":${JSON.stringify(value)}`,
    ),
  );
  const shared = (fields[0] ?? []).filter((field) => fields.every((own) => own.includes(field)));
  const rests = fields.map((own) =>
    own.flatMap((field) => (shared.includes(field) ? [] : `,${field}`)).join(""),
  );
  // The later of two equal names wins, so these two only fix the order.
  return [['{"id":"","text":""', ...shared].join(","), ...rests.map((rest) => `${rest}}`)];
}

/** 53 bits of a hash, which is all that a number holds. */
function keyOf(text: string): number {
  return Number(createHash("sha256").update(text).digest().readBigUInt64LE() >> 11n);
}

function standingOf({ status, layer }: Row): number {
  if (status === "active") return layer === "scratch" ? STANDING.scratch : STANDING.lasting;
  return status === "tentative" ? STANDING.tentative : STANDING.other;
}

function startsOf(parts: { length: number }[], first: number): Int32Array {
  const starts = new Int32Array(parts.length + 1).fill(first);
  for (const [at, part] of parts.entries()) starts[at + 1] = (starts[at] ?? 0) + part.length;
  return starts;
}
