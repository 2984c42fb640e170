import { expect, test } from "vitest";
import { hasPrivateKeyword } from "../../src/privacy/keywords.js";

test.each([
  ["My SALARY rose", "salary"],
  ["ｓａｌａｒｙ", "Salary"],
  ["我的病歷在這", "病历"],
  ["我的病历", "病歷"],
  ["project-falcon", "Project Falcon"],
  ["关于 X 计划", "x计划"],
  ["I write c++", "C++"],
])("%j holds %j", (text, keyword) => {
  expect(hasPrivateKeyword(["other", text], ["unused", keyword])).toBe(true);
});

test("blank keywords, patterns and halves in two texts match nothing", () => {
  expect(hasPrivateKeyword(["any sal", "ary"], ["", " ", ".*", "salary"])).toBe(false);
});
