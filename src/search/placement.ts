import type { PackedIndex } from "./packed-index.js";
import { keysIn, locate, type Scope } from "./scope.js";
import { BLANK, labelOf, passageOf } from "./searched-text.js";
import { memoryAt } from "./segment.js";

/** Where in an index the vectors of a scope are: the row for each place, or -1 if it has none yet. */
export interface Placement {
  index: PackedIndex;
  passages: Int32Array;
  labels: Int32Array;
  blank: number;
}

export function placementOf(scope: Scope, index: PackedIndex): Placement {
  return {
    index,
    passages: index.rowsOf(keysIn(scope, "passageKeys")),
    labels: index.rowsOf(keysIn(scope, "labelKeys")),
    blank: index.rowsOf(Float64Array.of(BLANK.key))[0] as number,
  };
}

export function isComplete({ passages, labels, blank }: Placement): boolean {
  return blank !== -1 && !passages.includes(-1) && !labels.includes(-1);
}

/** The texts that have no vector yet, by key. */
export function missingTexts(scope: Scope, { passages, labels, blank }: Placement): Map<number, string> {
  const texts = new Map<number, string>(blank === -1 ? [[BLANK.key, BLANK.text]] : []);
  const columns = [
    [labels, "labelKeys", labelOf],
    [passages, "passageKeys", passageOf],
  ] as const;
  for (const [rows, column, textOf] of columns) {
    for (const place of placesOf(rows, -1)) {
      const [segment, row] = locate(scope, place);
      const key = segment[column][row] as number;
      if (!texts.has(key)) texts.set(key, textOf(memoryAt(segment, row)));
    }
  }
  return texts;
}

export function placesOf(rows: Int32Array, row: number): number[] {
  const places: number[] = [];
  for (let place = rows.indexOf(row); place >= 0; place = rows.indexOf(row, place + 1)) places.push(place);
  return places;
}
