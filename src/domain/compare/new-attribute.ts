import type { Attribute } from "./attributes.js";
import type { Claim } from "./claim.js";
import { isSameSort, sortOf, VALUES } from "./sorts.js";
import { hasAll, LINKS, without } from "./terms.js";

/** "Lives in Beijing", then "moved to Shanghai". */
export function hasNewAttribute(older: Claim, newer: Claim): boolean {
  const [before, after] = [older.attribute, newer.attribute];
  if (!before || before.name !== after?.name) return false;
  const was = without(before.value, [...after.value, ...LINKS]);
  const is = without(after.value, [...before.value, ...LINKS]);
  // "Shanghai" and "Pudong, Shanghai" are one value, told in more or less detail.
  if (was.length === 0 || is.length === 0) return false;
  const hasSort = Boolean(sortOf(was) ?? sortOf(is));
  const areNames = !hasSort && isName(before, older) && isName(after, newer);
  const areBare = isBare(before) && isBare(after);
  switch (before.type) {
    case "home":
      if (isCity(before) && isCity(after)) return is.some((term) => VALUES.has(term));
      if (/\bfrom\b|从/.test(newer.text) && hasAll(newer.terms, before.value)) return true;
      // One moves to an app or a team too, so an unknown name needs a verb that is only said of homes.
      if (isCity(after)) return newer.isChange && isName(before, older);
      return newer.isChange && isName(after, newer) && /\b(?:liv|relocat)/.test(newer.text) && areBare;
    case "employer":
      if (!newer.isChange || hasSort) return newer.isChange && isCity(before) && isCity(after);
      return (
        areNames || /跳槽|入职/.test(newer.text) || (areBare && /^[^家楼室里上外边\da-z]+$/.test(after.words))
      );
    case "job":
      return newer.isChange && areBare;
    case "label":
      return newer.isSwitch || areNames || (areBare && (!hasSort || isSameSort(was, is)));
    case "setting":
      if (hasSort) return isSameSort(was, is);
      return areNames || newer.isSwitch || [before, after].every(({ words }) => ADDRESS.test(words));
  }
}

const ADDRESS = /^\S*(?:@|\*\*|\/)\S*$/;
const SURNAME =
  /^(?:[小老].|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹]\p{Script=Han}{1,2})$/u;
/** "Is Irish" and "is hard to find" describe a name or a dish, and do not give another. */
const DESCRIPTION =
  /(?:ish|ese|[ic]an|french|welsh|dutch|german|greek|ing|ed|al|ive|ous|ful|ble|ary)$|\b(?:to|by|in|on|at|for|from|with|too|very)\b|[的很太]/;

function isName({ value, words }: Attribute, claim: Claim): boolean {
  return (hasAll(claim.names, value) && !DESCRIPTION.test(words)) || SURNAME.test(words);
}

/** A word or two, with no condition or comment attached. */
function isBare({ words }: Attribute): boolean {
  return (
    /^(?:(?:an? |the )?[a-z'-]+(?: [a-z'-]+)?|\p{Script=Han}{1,4}了?|《.+》|["“].+["”])$/u.test(words) &&
    !DESCRIPTION.test(words)
  );
}

/** Not a street that is named after a city, nor a city at some time: "Rome in the summer". */
function isCity({ value, words }: Attribute): boolean {
  return (
    VALUES.get(value[0] ?? "") === "city" &&
    !/[路街道巷]|大学|时候|\d| (?:in|on|for|during|when|every|next|road|street|university)\b/.test(words)
  );
}
