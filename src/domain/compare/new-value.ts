import { anyOf, pattern } from "../patterns.js";
import type { Claim } from "./claim.js";
import { withDigits } from "./numbers.js";
import { EXCLUSIVE, isNumber, isSameSort, sortOf } from "./sorts.js";
import { FILLING, hasAll, without } from "./terms.js";

/** The same statement but for one value, where the statement leaves room for only one. */
export function hasNewValue(older: Claim, newer: Claim): boolean {
  const was = without(older.main, [...newer.main, ...FILLING]);
  const is = without(newer.main, [...older.main, ...FILLING]);
  if (was.length === 0 || is.length === 0) return false;
  // A value that opens the sentence says what it is about.
  if (older.main[0] === was[0] && !newer.isSwitch) return false;
  const frame = without(older.main, [...was, ...FILLING]);
  if (frame.includes("not") && !CEILING.test(older.text)) return false;

  const sort = isSameSort(was, is) ? sortOf(was) : undefined;
  const [number] = was.filter(isNumber);
  if (sort === "amount" && number) return isMeasure(number, older, newer) || isVersion(number, older);
  if (older.isOneOfMany) return false;
  if (sort === "time") return newer.isSwitch || APPOINTED.test(older.text);
  if (!isWhatIsUsed(was, older) || !isWhatIsUsed(is, newer)) return false;
  if (!sort) {
    const areNames = !sortOf(was) && !sortOf(is) && hasAll(older.names, was) && hasAll(newer.names, is);
    return areNames && frame.length > 0 && newer.isSwitch;
  }
  if (newer.isSwitch) return true;
  if (!older.main.some((term) => CHOOSING.includes(term))) return false;
  return EXCLUSIVE.includes(sort) || (sort !== "city" && frame.length > 0 && newer.isChange);
}

const CHOOSING = ["use", "like", "写", "indent"];
const CEILING = /\b(?:more than|exceed)|超过/;
/** One time was set for it. What is merely done on Monday may be done on Friday as well. */
const APPOINTED = /\b(?:scheduled|set for|due|(?:is|starts) (?:at|on [a-z]+) \d)|定[在于为]|截止|到期/;

const BEFORE_MEASURE = pattern`(?:\b${anyOf`
  is | are | be | ha(?:s|ve) | costs? | lasts? | takes | weighs? | allows? | under | within | than | most | least`}
  |${anyOf`[是为有到:] | 超过 | [最至][多少] | 控制在 | 保留`}) ?(?:about |around |大?约)?[$€£¥]?$`;
const RATE = pattern`\b${anyOf`each | every | per | max(?:imum)? | min(?:imum)? | limit\w* | indent\w* | timeout | expires? | kept | times | years old`}\b
  |${anyOf`每 | 以[内上下] | 左右 | 缩进 | 超时 | 限 | 岁 | 最[多少]`}`;
/** A number that picks something out: an order, a day, an hour, "the 2 kg bag". */
const BEFORE_LABEL =
  /(?:\b(?:an?|the|at|(?:who|that|which)(?:'s| is| are)|port|status|(?:number|id|code)(?: is|:)?)|(?:号码?|编码|端口) ?[是为:]?) ?#?$/;
const AFTER_LABEL =
  /^ ?(?:[ap]m\b|st\b|nd\b|rd\b|th\b|:\d|[点号月日]|端口|[^\d,]{0,2}的|(?:[a-z]+ ){0,2}(?:is|are|has|costs|lasts|expires|uses|runs)\b|[每是])/;

/** Whether the number says how much or how many. */
function isMeasure(number: string, older: Claim, newer: Claim): boolean {
  const text = withDigits(older.text);
  const found = [...text.matchAll(/-?\d+(?:[.:/-]\d+)*/g)].find(([digits]) => digits === number);
  if (!found) return false;
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + number.length)];
  if (newer.isSwitch) return !older.isOneOfMany;
  if (BEFORE_LABEL.test(before) || AFTER_LABEL.test(after)) return false;
  const mayBeCode = /^\d{4}/.test(number) && after === "" && !/[$€£¥]$/.test(before);
  if (BEFORE_MEASURE.test(before) && !mayBeCode) return true;
  return !older.isOneOfMany && (RATE.test(text) || newer.isChange);
}

/** "Runs on Node 18". What is supported or tested, by contrast, comes in several versions. */
function isVersion(number: string, { main, names, isOneOfMany }: Claim): boolean {
  const [verb = "", name = "", last] = main.slice(-3);
  const isBuiltOn =
    /^(?:use|runs?|requir|target)$/.test(verb) || (verb === "on" && /^runs?$/.test(main.at(-4) ?? ""));
  return !isOneOfMany && last === number && isBuiltOn && names.includes(name);
}

/** A value further from "use" says where the statement holds: "use type hints in Python". */
function isWhatIsUsed([first = ""]: string[], { main }: Claim): boolean {
  const use = main.indexOf("use");
  return use < 0 || use === main.indexOf(first) - 1;
}
