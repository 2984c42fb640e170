import { expect, test } from "vitest";
import { fold } from "../../src/domain/fold.js";

test.each([
  ["寫作規範", "写作规范"],
  ["頭髮與發票", "头发与发票"],
  ["ＡＰＩ　Ｖ２", "api v2"],
  ["Café", "café"],
  ["已经是简体", "已经是简体"],
])("%s folds to %s", (text, folded) => {
  expect(fold(text)).toBe(folded);
});
