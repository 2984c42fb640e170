import { anyOf, pattern } from "../patterns.js";
import type { Claim } from "./claim.js";
import { EXCLUSIVE, isNumber, type Sort, sortOf, VALUES } from "./sorts.js";
import { hasAll, LINKS, sameTerms, without } from "./terms.js";

/** Whether the wording alone shows that the older claim cannot hold beside the newer one. */
export function replaces(older: Claim, newer: Claim): boolean {
  if (newer.isQualified || older.isPast || newer.isPast) return false;
  // Retiring a memory that says two things would lose the one that is still true.
  if (older.remark.length > 0 && !older.givenUp && !hasAll(newer.terms, older.remark)) return false;
  return [newAttribute, negated, givenUp, reversed, newValue].some((isShown) => isShown(older, newer));
}

const FILLING = [...LINKS, "to", "instead", "team", "like"];

const OPEN_ENDED = pattern`\b${anyOf`
  allerg\w+ | likes? | loves? | enjoys? | ha(?:s|ve)(?! been| moved| changed| switched) | owns? | knows? | speaks? | learn\w* | stud\w+
  supports? | can | visit\w* | teach\w* | includes? | works with`}\b
  |${anyOf`过敏 | (?<!更)喜欢 | 有(?!效) | 养 | 会[说写用] | 学 | 支持 | 能 | 包[含括]`}`;
const SWITCH = /\b(?:(?:switch|chang|mov|migrat)(?:ed|ing)|instead)\b|[改换][用成为到]|迁移?到/;
const MEASURED = pattern`\b${anyOf`
  each | every | per | max(?:imum)? | min(?:imum)? | at (?:most|least) | under | within | limit\w* | indent\w* | timeout | port
  expires? | times out | lasts? | costs? | kept | retain\w*`}\b
  |${anyOf`每 | 最[多少] | 至[多少] | 不超过 | 以内 | 控制在 | 缩进 | 超时 | 端口 | 保留 | 限`}`;
const FIXED = /\b(?:scheduled|set) for\b|定[在于为]/;
/** "Is hard to find" describes a favourite dish and does not name another. */
const DESCRIPTION =
  /\bis (?:\w+ (?:to|by|in|from|with|after)|too|very|from|in|on|spelt|spelled|pronounced)\b|是.*的$/m;
/** The 3 of "Model 3 costs…" says which thing is meant. */
const NUMBERED_SUBJECT = /(\d[\d.]*) ?(?:(?:is|are|has|costs|lasts|expires|uses|runs)\b|[的每是])/;
const CLOCK = /\d ?(?:[ap]m|st|nd|rd|th)\b|\d:\d\d|\bat \d|[点号]/;
const SURNAME = /^[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹小老]$/;

/** "Lives in Beijing", then "moved to Shanghai". */
function newAttribute(older: Claim, newer: Claim): boolean {
  const [before, after] = [older.attribute, newer.attribute];
  if (!before || before.name !== after?.name) return false;
  const was = without(before.value, [...after.value, ...LINKS]);
  const is = without(after.value, [...before.value, ...LINKS]);
  // "Shanghai" and "Pudong, Shanghai" are one value, told in more or less detail.
  if (was.length === 0 || is.length === 0) return false;
  const [oldSort, newSort] = [sortOf(was), sortOf(is)];
  const areNames = isName(before.value, older) && isName(after.value, newer);
  switch (before.type) {
    case "label":
      return newer.isChange || !DESCRIPTION.test(`${older.text}\n${newer.text}`);
    case "job":
      return newer.isChange;
    case "home": {
      const places = [before, after].map(({ value }) => value.some((term) => VALUES.get(term) === "city"));
      const areTools = [oldSort, newSort].some((sort) => sort && sort !== "city");
      return (
        (oldSort === "city" && places[1] && is.some((term) => VALUES.has(term))) ||
        (newer.isChange && areNames && !areTools)
      );
    }
    case "employer":
      if (oldSort || newSort) return oldSort === "city" && newSort === "city";
      return areNames || (newer.isChange && /\p{Script=Han}/u.test(newer.text));
    case "setting":
      return oldSort || newSort
        ? isSameSort(was, is)
        : areNames || SWITCH.test(newer.text) || /@|\*\*|\/|branch|分支/.test(older.text);
  }
}

function isName(value: string[], claim: Claim): boolean {
  return hasAll(claim.names, value) || (value.length <= 3 && SURNAME.test(value[0] ?? ""));
}

/** A bare number can follow a date, as in "March 3" and "April 10". */
function isSameSort(was: string[], is: string[]): boolean {
  const sorts = new Set([sortOf(was), sortOf(is)]);
  return (
    !sorts.has(undefined) &&
    (sorts.size === 1 || (sorts.has("time") && [was, is].some((terms) => terms.every(isNumber))))
  );
}

function negated(older: Claim, newer: Claim): boolean {
  const affirmed = (terms: string[]) => without(terms, ["not"]);
  const denials = (terms: string[]) => terms.length - affirmed(terms).length;
  const isSame = affirmed(older.main).length > 0 && sameTerms(affirmed(older.main), affirmed(newer.main));
  return isSame && denials(older.main) + denials(newer.main) === 1;
}

/** "pnpm instead of npm" retires a memory of using npm, unless each of the two is about a different use. */
function givenUp(older: Claim, newer: Claim): boolean {
  if (!newer.givenUp || older.main.includes("not")) return false;
  const value = without(newer.givenUp.value, FILLING);
  const held = older.givenUp?.rest ?? older.main;
  if (value.length === 0 || !hasAll(held, value)) return false;
  const scope = without(held, [...value, ...FILLING]);
  const rest = without(newer.givenUp.rest, FILLING);
  if (scope.length > 0 && hasAll(rest, scope))
    return !HAS_SCOPE.test(newer.text) || without(rest, scope).length <= 4;
  const subject = rest.filter((term) => !isSameSort(value, [term]));
  if (subject.length < rest.length) return hasAll(scope, subject);
  return scope.length === 0 && !HAS_SCOPE.test(newer.text);
}

const HAS_SCOPE = /\b(?:for|in|on|at|when)\b|时|[里中上]|^(?![改换不用从由把放弃使现已])\p{Script=Han}/u;

/** "Tea over coffee", then "coffee over tea". */
function reversed(older: Claim, newer: Claim): boolean {
  const [before, after] = [older, newer].map(({ terms }) => {
    const pivot = terms.findIndex(
      (term) => /^(?:over|than|not)$/.test(term) || (term === "to" && terms[0] === "like"),
    );
    return pivot > 0
      ? [terms.slice(0, pivot), terms.slice(pivot + 1)].map((side) => without(side, FILLING))
      : undefined;
  });
  if (!before || !after || !hasAll(older.terms, newer.terms) || !hasAll(newer.terms, older.terms))
    return false;
  return after.every((side, index) => without(side, before[index] ?? []).length > 0);
}

/** The same statement but for one value, and the new value is of the same sort as the old. */
function newValue(older: Claim, newer: Claim): boolean {
  const was = without(older.main, [...newer.main, ...FILLING]);
  const is = without(newer.main, [...older.main, ...FILLING]);
  if (was.length === 0 || is.length === 0 || OPEN_ENDED.test(older.text)) return false;
  const frame = without(older.main, [...was, ...FILLING]);
  const isCeiling = /\b(?:more than|exceed)|超过/.test(older.text);
  if ((frame.includes("not") && !isCeiling) || !isPredicate(was, older) || !isPredicate(is, newer))
    return false;
  if (!isSameSort(was, is)) {
    const areNames = !sortOf(was) && !sortOf(is) && hasAll(older.names, was) && hasAll(newer.names, is);
    return areNames && frame.length > 0 && SWITCH.test(newer.text);
  }
  const sort = sortOf(was) as Sort;
  if (sort === "amount" && !newer.isChange) {
    // What is done every day at 8 may be done at 20 as well.
    return isVersion(was, older) || (MEASURED.test(older.text) && !CLOCK.test(older.text));
  }
  if (EXCLUSIVE.includes(sort) || (sort === "time" && FIXED.test(older.text))) return true;
  return frame.length > 0 && sort !== "city" ? newer.isChange : SWITCH.test(newer.text);
}

/** A value that opens the sentence, or follows what is used, says where it holds: "use type hints in Python". */
function isPredicate(value: string[], claim: Claim): boolean {
  const at = claim.main.indexOf(value[0] ?? "");
  if (at === 0) return SWITCH.test(claim.text);
  if (NUMBERED_SUBJECT.exec(claim.text)?.[1] === value[0]) return false;
  const use = claim.main.indexOf("use");
  return use < 0 || use === at - 1 || (use < at && value.some(isNumber));
}

function isVersion([number = ""]: string[], { main, names }: Claim): boolean {
  const at = main.indexOf(number);
  return (
    at === main.length - 1 &&
    names.includes(main[at - 1] ?? "") &&
    /^(?:use|on|target|requir|run)$/.test(main[at - 2] ?? "")
  );
}
