import fc from "fast-check";
import { expect, test } from "vitest";
import { splitPassage } from "../../../src/models/embedding/long-texts.js";

const length = (text) => text.length;

test("cuts between sentences, in English and Chinese", () => {
  expect(splitPassage("Pi is 3.14. So it is. 第一句话。第二句话！第三句话也在这里。", 26, length)).toEqual([
    "Pi is 3.14. ",
    "So it is. ",
    "第一句话。第二句话！",
    "第三句话也在这里。",
  ]);
});

test("loses nothing, keeps characters whole, and keeps each run within half a window", () => {
  const texts = fc.string({
    unit: fc.constantFrom("a", "字", "😀", " ", "。", ". ", "\n", ","),
    maxLength: 300,
    size: "max",
  });
  const property = fc.property(texts, fc.integer({ min: 4, max: 60 }), (text, window) => {
    const runs = splitPassage(text, window, length);
    expect(runs.join("")).toBe(text);
    expect(runs.filter((run) => run.length > window / 2 || !run.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
