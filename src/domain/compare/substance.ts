import { readClaim } from "./claim.js";
import { hasAll, sameTerms } from "./terms.js";

/** Whether two statements differ by a negation, a number, or the order of the same terms. */
export function differInSubstance(a: string, b: string): boolean {
  const [first, second] = [readClaim(a).terms, readClaim(b).terms];
  const numbers = (terms: string[]) => terms.filter((term) => /\d/.test(term));
  const swapped = hasAll(first, second) && hasAll(second, first) && !sameTerms(first, second);
  return (
    swapped || first.includes("not") !== second.includes("not") || !sameTerms(numbers(first), numbers(second))
  );
}
