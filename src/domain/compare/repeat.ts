import type { Claim } from "./claim.js";
import { LINKS, PREPOSITIONS, sameTerms, without } from "./terms.js";

/** Whether the newer claim says what the older one says, and no more. */
export function repeats(older: Claim, newer: Claim): boolean {
  if (older.terms.length === 0 || older.isPast !== newer.isPast || newer.hasReason) return false;
  if (sameTerms(older.terms, newer.terms) || isReworded(older.terms, newer.terms)) return true;
  if (!older.attribute || older.attribute.name !== newer.attribute?.name) return false;
  return sameTerms(older.attribute.value, newer.attribute.value) && sameTerms(older.remark, newer.remark);
}

/** The same words with other links, or with the end brought to the front: "indent with tabs", "use tabs to indent". */
function isReworded(a: string[], b: string[]): boolean {
  const [ours, theirs] = [without(a, LINKS), without(b, LINKS)];
  if (ours.length < 2 || ours.length !== theirs.length) return false;
  if (sameTerms(ours, theirs)) {
    // "Works at Acme" is not "works on Acme", and "writes novels" is not "keeps novels".
    return [PREPOSITIONS, ["use", "写", "keep"]].every((group) => {
      const [x, y] = [a, b].map((terms) => terms.filter((term) => group.includes(term))) as [
        string[],
        string[],
      ];
      return x.length === 0 || y.length === 0 || sameTerms(x, y);
    });
  }
  const isTurnedRound = ` ${[...ours, ...ours].join(" ")} `.includes(` ${theirs.join(" ")} `);
  const isAboutUse = a.includes("use") || b.includes("use");
  return isTurnedRound && isAboutUse && !isSwapped(a, b) && !/ not /.test(` ${ours.slice(1).join(" ")} `);
}

/** Whether two things trade places around a third, as in "A uses B" and "B uses A". */
function isSwapped(a: string[], b: string[]): boolean {
  return a.some((pivot, at) => {
    const there = b.indexOf(pivot);
    const crosses = (ours: string[], theirs: string[]) =>
      without(ours, LINKS).some((term) => theirs.includes(term));
    return (
      there >= 0 && crosses(a.slice(0, at), b.slice(there + 1)) && crosses(a.slice(at + 1), b.slice(0, there))
    );
  });
}
