import type { Claim } from "./claim.js";
import { hasNewAttribute } from "./new-attribute.js";
import { hasNewValue } from "./new-value.js";
import { isSameSort } from "./sorts.js";
import { FILLING, hasAll, sameTerms, without } from "./terms.js";

/** Whether the wording alone shows that the older claim cannot hold beside the newer one. */
export function replaces(older: Claim, newer: Claim): boolean {
  if (newer.isQualified || older.isPast || newer.isPast) return false;
  // Retiring a memory that says two things would lose the one that is still true.
  if (older.remark.length > 0 && !older.givenUp && !hasAll(newer.terms, older.remark)) return false;
  if (hasNewAttribute(older, newer)) return true;
  // What the team gave up, the person may still do.
  if (older.speaker && newer.speaker && older.speaker !== newer.speaker) return false;
  return [negated, givenUp, reversed, hasNewValue].some((isShown) => isShown(older, newer));
}

function negated(older: Claim, newer: Claim): boolean {
  const affirmed = (terms: string[]) => without(terms, ["not"]);
  const denials = (terms: string[]) => terms.length - affirmed(terms).length;
  const isSame = affirmed(older.main).length > 0 && sameTerms(affirmed(older.main), affirmed(newer.main));
  return isSame && denials(older.main) + denials(newer.main) === 1;
}

/** "pnpm instead of npm" retires a memory of using npm, unless each of the two is about a different use. */
function givenUp(older: Claim, newer: Claim): boolean {
  if (!newer.givenUp || older.isOneOfMany || older.main.includes("not")) return false;
  const value = without(newer.givenUp.value, FILLING);
  const held = older.givenUp?.rest ?? older.main;
  if (value.length === 0 || !hasAll(held, value)) return false;
  const scope = without(held, [...value, ...FILLING]);
  const rest = without(newer.givenUp.rest, FILLING);
  if (scope.length > 0 && hasAll(rest, scope))
    return !CONDITION.test(newer.text) || (CONDITION.test(older.text) && without(rest, scope).length <= 2);
  const subject = rest.filter((term) => !isSameSort(value, [term]));
  if (subject.length < rest.length) return hasAll(scope, subject);
  return scope.length === 0 && !CONDITION.test(newer.text) && !CHINESE_TOPIC.test(newer.text);
}

const CONDITION = /\b(?:for|in|on|at|when|after|before|during)\b|[时里中上]/;
/** Chinese names the use first, with no preposition. */
const CHINESE_TOPIC = /^(?![改换不用从由把放弃使现已])\p{Script=Han}/u;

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
