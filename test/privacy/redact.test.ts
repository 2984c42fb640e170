import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULTS } from "../../src/config/settings.js";
import { cleanTag } from "../../src/domain/tags.js";
import { classesFor } from "../../src/privacy/classes.js";
import { isOnlyMask, redact } from "../../src/privacy/redact.js";
import { ALL, KEYS, masked } from "./samples.js";

const ONE_OF_EACH = {
  secrets: KEYS.linear,
  passwords: "密码是abc123",
  phones: "13812345678",
  id_numbers: "11010519491231002X",
  bank_cards: "4111111111111111",
  emails: "ann@example.com",
  addresses: "12 Elm Street",
};
const TEXTS = Object.values(ONE_OF_EACH);

test.each(Object.keys(ONE_OF_EACH))("%s can be switched off alone", async (name) => {
  const result = await redact(TEXTS, { ...ALL, [name]: false });
  expect(result.texts.filter((text) => TEXTS.includes(text))).toEqual([ONE_OF_EACH[name]]);
  const others = Object.keys(ONE_OF_EACH).filter((other) => other !== name);
  expect(result.masked).toEqual(Object.fromEntries(others.map((other) => [other, 1])));
});

test("addresses are masked for an app's users, and for the owner on request", () => {
  const { redact: settings } = DEFAULTS.privacy;
  expect(classesFor(settings, false)).toMatchObject({ emails: false, addresses: false, phones: true });
  expect(classesFor({ ...settings, emails: true }, false).emails).toBe(true);
  expect(classesFor({ ...settings, emails: false }, true)).toMatchObject({ emails: false, addresses: true });
});

test("a key that several rules find counts once", async () => {
  expect((await redact([`API_KEY=${KEYS.github}`], ALL)).masked).toEqual({ secrets: 1 });
});

test("masks make readable tags", async () => {
  expect(cleanTag(await masked("客户13812345678"))).toBe("客户-phone-5678");
});

test("redacting twice changes nothing, and a batch gives what single calls give", async () => {
  const words = [
    "password",
    " is ",
    "key=",
    "order ",
    "phone ",
    "+",
    "-",
    " ",
    '"',
    "，",
    "1234",
    "://a:",
    "@",
    "\n",
  ];
  const text = fc
    .array(fc.constantFrom(...TEXTS, ...words, KEYS.jwt), { maxLength: 10 })
    .map((a) => a.join(""));
  const property = fc.asyncProperty(fc.array(text, { maxLength: 5 }), async (texts) => {
    const once = await redact(texts, ALL);
    expect(await redact(once.texts, ALL)).toEqual({ texts: once.texts, masked: {} });
    expect(await Promise.all(texts.map((one) => masked(one)))).toEqual(once.texts);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test("leaves no profiling marks in the host process", async () => {
  await redact([KEYS.linear], ALL);
  expect(performance.getEntriesByType("mark")).toEqual([]);
});

test.each([
  ["[redacted]", true],
  ["My password is [redacted]", true],
  ["Remember, the API key for staging is [redacted]. Please don't share it.", true],
  ["记住，我的数据库密码是[redacted]，别告诉别人", true],
  ["Staging runs on port 5433 and its password is [redacted]", false],
  ["测试库在 5433 端口，密码是[redacted]", false],
  ["The database is at postgres://app:[redacted]@db/shop", false],
  ["My phone is [phone …5678]", false],
  ["I like tea", false],
])("isOnlyMask(%j) is %s", (text, expected) => expect(isOnlyMask(text)).toBe(expected));

test("a pasted blob of many megabytes does not hide what follows it", async () => {
  const blob = "aB".repeat(5_000_000);
  expect((await masked(`${blob} ${KEYS.linear}`)).slice(blob.length)).toBe(" [redacted]");
});
