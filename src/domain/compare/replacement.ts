import { anyOf, pattern } from "../patterns.js";
import type { Claim } from "./claim.js";
import { hasAll, sameTerms, termsOf, without } from "./terms.js";

/** Whether the wording alone shows that the older claim cannot hold beside the newer one. */
export function replaces(older: Claim, newer: Claim): boolean {
  if (newer.isQualified || older.isPast || newer.isPast) return false;
  return EVIDENCE.some((isShown) => isShown(older, newer));
}

const EVIDENCE = [newValue, negated, givenUp, reversed, newAmount, newChoice];

/** Words that tie a statement together without saying what it is about. */
const LINKS = termsOf("use like for to in on at with as over and we project team 在 做 来 作为 项目");
const isNumber = (term: string) => /^-?\d/.test(term);

function newValue({ attribute: before, remark }: Claim, { attribute: after }: Claim): boolean {
  if (!before || before.name !== after?.name || remark.length > 0) return false;
  // "Shanghai" and "Pudong, Shanghai" are one value, told in more or less detail.
  return !hasAll(before.value, after.value) && !hasAll(after.value, before.value);
}

function negated(older: Claim, newer: Claim): boolean {
  const affirmed = (terms: string[]) => without(terms, ["not"]);
  const denials = (terms: string[]) => terms.length - affirmed(terms).length;
  return (
    denials(older.terms) + denials(newer.main) === 1 &&
    affirmed(older.terms).length > 0 &&
    sameTerms(affirmed(older.terms), affirmed(newer.main))
  );
}

/** "pnpm instead of npm" retires a memory of using npm, unless each of the two is about a different use. */
function givenUp(older: Claim, newer: Claim): boolean {
  if (!newer.givenUp || older.main.includes("not")) return false;
  const value = without(newer.givenUp.value, LINKS);
  const held = older.givenUp?.rest ?? older.main;
  if (value.length === 0 || !hasAll(held, value)) return false;
  const scope = without(held, [...value, ...LINKS]);
  const rest = without(newer.givenUp.rest, LINKS);
  const added = without(rest, scope);
  if (scope.length > 0) return hasAll(rest, scope) && added.length > 0;
  return !HAS_SCOPE.test(newer.text);
}

const HAS_SCOPE = /\b(?:for|in|on|at|when)\b|时|[里中上]|^(?![改换不用从由把放弃使现已])\p{Script=Han}/u;

/** "Tea over coffee" and "coffee over tea". */
function reversed(older: Claim, newer: Claim): boolean {
  const sides = ({ terms }: Claim) => {
    const pivot = terms.findIndex(
      (term) => ["over", "than", "not"].includes(term) || (term === "to" && terms[0] === "like"),
    );
    return pivot > 0 ? [without(terms.slice(0, pivot), LINKS), without(terms.slice(pivot + 1), LINKS)] : [];
  };
  const [first, second] = sides(older);
  const [newFirst, newSecond] = sides(newer);
  if (!first || !second || !newFirst || !newSecond) return false;
  const sameWords = hasAll(older.terms, newer.terms) && hasAll(newer.terms, older.terms);
  return sameWords && without(newFirst, first).length > 0 && without(newSecond, second).length > 0;
}

/** What two claims share at each end, and what each has in between. */
function difference(older: Claim, newer: Claim) {
  const [a, b] = [older.terms, newer.main].map((terms) => without(terms, ROUGHLY)) as [string[], string[]];
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return {
    before: a.slice(0, start),
    after: a.slice(a.length - end),
    was: a.slice(start, a.length - end),
    is: b.slice(start, b.length - end),
  };
}

const ROUGHLY = termsOf("about around roughly approximately 左右 大约");

/** A number after one of these names a thing (chapter 3, 第三章) and does not measure it. */
const NUMBERED = termsOf(
  "chapter part book volume episode season step phase sprint room order ticket issue v version 第 周 期 号",
);
const MEASURED = pattern`\b${anyOf`
  each | every | per | max(?:imum)? | min(?:imum)? | at (?:most|least) | under | within | limit\w* | indent\w* | timeout | port
  expires? | times out | lasts? | costs? | kept | keeps? | retain\w*`}\b
  |${anyOf`每 | 最[多少] | 至[多少] | 不超过 | 以内 | 控制在 | 缩进 | 超时 | 端口 | 保留 | 限`}`;
const CLOCK = /\d ?(?:am|pm)\b|\d:\d\d|\bat \d|点/;

function newAmount(older: Claim, newer: Claim): boolean {
  const { before, was, is } = difference(older, newer);
  if (was.length !== 1 || is.length !== 1 || ![...was, ...is].every(isNumber)) return false;
  if (before.length === 0 || NUMBERED.includes(before.at(-1) ?? "")) return false;
  // A thing done every day at 8 may be done at 20 as well.
  return newer.isChange || (MEASURED.test(older.text) && !CLOCK.test(older.text));
}

/** Choices of which one rules out the others, when all else in the sentence is the same. */
const RIVALS = [
  "tabs, spaces",
  "dark, light",
  "single, double",
  "first, third",
  "past, present",
  "british, american",
  "metric, imperial",
  "npm, pnpm, yarn",
  "深, 浅",
  "单, 双",
  "简, 繁",
].map((list) => list.split(", ").map((choice) => termsOf(choice).join(" ")));

const OPEN_ENDED = pattern`\b${anyOf`allerg\w+ | likes? | loves? | enjoys? | has | have | owns? | knows? | speaks? | learn\w* | supports? | can`}\b
  |${anyOf`过敏 | 喜欢 | 有 | 养 | 会 | 学 | 支持 | 能`}`;
const SWITCH =
  /\b(?:now us(?:es?|ing)|(?:switched|changed|moved|migrated|rescheduled) to|instead)\b|[改换][用成为到]/;

function newChoice(older: Claim, newer: Claim): boolean {
  const { before, after, was, is } = difference(older, newer);
  const [old, fresh] = [without(was, LINKS), without(is, [...LINKS, "instead"])];
  if (old.length === 0 || fresh.length === 0 || [...was, ...is].includes("not")) return false;
  if (older.terms.includes("not") || OPEN_ENDED.test(older.text)) return false;
  if (before.length > 0 && RIVALS.some((set) => set.includes(old.join(" ")) && set.includes(fresh.join(" "))))
    return true;
  // The change must fall on the value: all that stands before the verb of change is shared.
  const subject = termsOf(newer.text.split(SWITCH)[0] ?? "");
  const isAboutSameThing = without([...before, ...after], LINKS).length > 0 && hasAll(before, subject);
  const isOneValue = old.length <= 4 && fresh.length <= 4 && !was.slice(1).includes("use");
  return SWITCH.test(newer.text) && isAboutSameThing && isOneValue;
}
