import fc from "fast-check";
import { LocalIndex } from "vectra/lib/LocalIndex.js";
import { expect, test } from "vitest";
import { contrastWith } from "../../src/search/contrast.js";
import { PackedIndex } from "../../src/search/packed-index.js";
import { dot } from "../../src/search/vector-math.js";
import { folder } from "../support/folders.js";

const unit = (values) => Float32Array.from(values, (value) => value / Math.hypot(...values));
const vectors = fc
  .sample(fc.noBias(fc.array(fc.integer({ min: -999, max: 999 }), { minLength: 50, maxLength: 50 })), {
    seed: 7,
    numRuns: 301,
  })
  .map(unit);
const [query, ...stored] = vectors;
const packed = PackedIndex.blank("test").with(new Map(stored.map((vector, key) => [key, [vector]])));

test("ranks as the stock vectra index does, also after packing", async () => {
  const stock = new LocalIndex(folder());
  await stock.createIndex();
  await stock.batchInsertItems(stored.map((vector, key) => ({ id: String(key), vector: [...vector] })));
  const expected = await stock.queryItems([...query], "", 5);
  const all = Int32Array.from(stored.keys());
  expect(await packed.nearest(query, all, 5)).toEqual(expected.map(({ item }) => Number(item.id)));
  const found = await PackedIndex.unpack(packed.pack()).queryItems(query, "", 5);
  expect(found.map(({ item, score }) => [item.id, score])).toEqual(
    expected.map(({ item, score }) => [item.id, expect.closeTo(score, 2)]),
  );
});

test("keeps each key's vectors through pruning, and ranks a subset alone", async () => {
  const pruned = packed.with(new Map([[999, [stored[0], query]]])).only(Float64Array.of(3, 4, 20, 999));
  const rows = pruned.rowsOf(Float64Array.of(3, 4, 20, 999, 7));
  expect([...rows]).toEqual([0, 1, 2, 3, -1]);
  for (const [row, key] of [3, 4, 20].entries())
    expect(dot(pruned.vectorsAt(row)[0], stored[key])).toBeCloseTo(1, 3);
  expect(await pruned.nearest(query, rows.subarray(0, 4), 1)).toEqual([3]);
  expect((await pruned.nearest(query, Int32Array.of(2, 1, 2), 5)).sort()).toEqual([1, 2]);
});

test("what all neighbours share counts for less than what sets one apart", () => {
  const background = { unrelated: 0, blank: unit([0, 0, 0, 1]) };
  const [common, particular] = [unit([1, 0, 0, 0]), unit([0, 1, 0, 0])];
  const asked = unit([1.2, 1, 0, 0]);
  expect(contrastWith(asked, [], background)(common)).toBeCloseTo(dot(asked, common));
  const contrast = contrastWith(asked, Array(30).fill(common), background);
  expect(contrast(particular)).toBeGreaterThan(contrast(common));
  expect(contrast(asked)).toBeCloseTo(1);
});
