import { fold } from "../fold.js";
import { anyOf, everywhere, pattern } from "../patterns.js";
import { type Attribute, readAttribute } from "./attributes.js";
import { termsOf } from "./terms.js";

/** A statement taken apart for comparing. */
export interface Claim {
  /** Folded, without the speaker or a lead-in such as "from now on". */
  text: string;
  terms: string[];
  /** The terms of the first clause. */
  main: string[];
  /** The terms of the clauses after it, up to any reason given. */
  remark: string[];
  hasReason: boolean;
  /** The terms of the words that were written with a capital. */
  names: string[];
  attribute?: Attribute;
  /** The names of the attributes that any of its clauses gives a value to. */
  mentions: string[];
  /** What it says is given up: the Y of "X instead of Y". */
  givenUp?: { value: string[]; rest: string[] };
  /** It says that something changed. */
  isChange: boolean;
  /** It says that one thing took the place of another. */
  isSwitch: boolean;
  /** Its verb takes any number of objects: what one likes, knows or supports. */
  isOneOfMany: boolean;
  speaker?: "I" | "we";
  /** It adds to what is known ("also"), or holds only sometimes or perhaps, so it overturns nothing. */
  isQualified: boolean;
  isPast: boolean;
}

// A batch compares each statement with dozens of others, and reading one costs far more than comparing two.
const recent = new Map<string, Claim>();
const MOST_RECENT = 2000;

export function readClaim(statement: string): Claim {
  const claim = recent.get(statement) ?? takeApart(statement);
  if (recent.size >= MOST_RECENT) recent.clear();
  recent.set(statement, claim);
  return claim;
}

function takeApart(statement: string): Claim {
  const folded = fold(statement).replaceAll("’", "'").replace(/\s+/g, " ").trim();
  const text = folded
    .replace(/[.。!]$/, "")
    .replace(RANKING, "喜欢$2胜过$1")
    .replace(OPENING, "")
    .replace(STANDING, "");
  const [claimed = "", reason] = text.split(REASON);
  const [main = "", ...others] = claimed.split(CLAUSE_END);
  return {
    text,
    terms: termsOf(asState(claimed)),
    main: termsOf(asState(main)),
    remark: termsOf(others.join(" ")),
    hasReason: reason !== undefined,
    names: termsOf(fold(statement.match(/\b\p{Lu}[\p{L}.]*/gu)?.join(" ") ?? "")),
    attribute: readAttribute(main),
    mentions: claimed
      .split(ANY_CLAUSE)
      .flatMap((clause) => readAttribute(clause.replace(OPENING, ""))?.name ?? []),
    givenUp: readGivenUp(claimed),
    isChange: CHANGE.test(folded),
    isSwitch: SWITCH.test(folded),
    isOneOfMany: ONE_OF_MANY.test(text),
    speaker: SPEAKERS.find(([, words]) => words.test(folded))?.[0],
    isQualified: QUALIFIED.test(folded),
    isPast: PAST.test(folded),
  };
}

const SPEAKER = anyOf`
  (?:the )?user(?:'s)?(?= ) | (?:i|we)(?:'m|'re|'ve)?(?= ) | (?:my|our)(?= ) | (?:用户|我们|咱们|我|本人)(?:家(?!在))?的?`;
const SPEAKERS = [
  ["we", /^(?:we|our)\b|^(?:[我咱]们|我家)/],
  ["I", /^(?:i|my)\b|^我/],
] as const;
const LEAD_IN = anyOf`
  (?:please )?remember(?: that)? | from now on | going forward | actually | update(?=:) | correction(?=:)
  (?:ha(?:ve|s) )?(?:decided|agreed|chose)(?: to| that| on)? | 请?记住 | 以后 | 今后 | 从现在[起开]始? | 决定 | 其实 | 更正`;
const OPENING = pattern`^(?:(?:${SPEAKER}|${LEAD_IN})[ ,:]*){1,5}`;
const RANKING = /^(?:比起|相比于?)([^,]+),(?:用户|我)?还?是?更?(?:喜欢|偏好|倾向于?)([^,]+)$/;
const STANDING = everywhere(pattern`,? (?:from now on|going forward)\b|今后|以后(?=都|一律|改|不)`);
const CLAUSE_END = /(?<!\d),|,(?!\d)|[;。]|\. /;
const ANY_CLAUSE = /[,;。] ?(?:and )?| and (?=i |my )/;
const REASON = /,? (?:because|since(?! \d| last))\b|,?因为/;

const CHANGE_VERB = anyOf`
  (?:ha(?:s|ve) )?(?:been )?(?:switch|chang|mov|migrat|upgrad|updat|extend|bump|increas|reduc|rais|lower|push|postpon|reschedul)(?:ed|ing)`;
const CHANGE_VERB_CHINESE = anyOf`改 | 更?换 | 调整? | 变 | 切换 | 迁移? | 升级? | 推迟 | 提前 | 延[期后长] | 提高 | 增加 | 降低? | 减少? | 缩短 | 涨`;
const CHANGE = pattern`\b(?:${CHANGE_VERB}|now|relocated|joined|renamed|instead|no longer|any ?more|from now on|going forward|correction)\b
  |${CHANGE_VERB_CHINESE}[用成为到至]|现在|不再|改名|搬|跳槽|入职|以后|今后|更正`;

const SWITCH = pattern`\b(?:${CHANGE_VERB}|renamed|instead)\b|${CHANGE_VERB_CHINESE}[用成为到至]|改名`;

const ONE_OF_MANY = pattern`\b${anyOf`
  allerg\w+ | likes? | loves? | enjoys? | ha(?:s|ve)(?! been| moved| changed| switched) | owns? | knows? | speaks? | learn\w* | stud\w+
  supports? | can | visit\w* | teach\w* | includes? | works with | sells? | offers? | accepts?`}\b
  |${anyOf`过敏 | (?<!更)喜欢 | 有(?!效) | 养 | 会[说写用] | 懂 | 学 | 支持 | 能 | 包[含括] | 卖 | 提供`}`;

const QUALIFIED = pattern`\b${anyOf`
  also | too$ | as well | another | second(?! person) | additional | sometimes | occasionally | except | unless | if
  (?:not|\w+n't) (?:always|all|every|only|just|very|really)
  might | maybe | perhaps | may(?! \d) | considering | thinking | wants? to | plans? to | today | tonight | this week`}\b
  |${anyOf`也 | 还 | 又(?!搬|[改换]) | 不(?:是很|是所有|总是|都|一定|只|仅) | 另 | 同时 | 有时 | 偶尔 | 除[了非] | 如果 | 可能 | 考虑 | 打算 | 想 | 今[天晚] | 这[次周] | 暂时`}`;

const PAST = pattern`\b${anyOf`used to | was(?:n't)? | were(?:n't)? | did(?:n't)? | had | (?<!is |are |be )used | lived | worked | liked | loved | preferred | formerly | previously`}\b
  |${anyOf`以前 | 曾经? | 过去 | 原来 | 小时候 | [住去做用学]过`}`;

/** "Changed to X" leaves the same state as "is X". */
function asState(text: string): string {
  return text
    .replace(everywhere(pattern`\b${CHANGE_VERB}(?: back)? to\b`), " is ")
    .replace(/[改换]用/g, "用")
    .replace(/改名[叫为]/g, "叫")
    .replace(/戒[了掉]?(?=[烟酒糖咖奶])/g, "不")
    .replace(everywhere(pattern`${CHANGE_VERB_CHINESE}[成为到至]`), "是");
}

const GIVING_UP = [
  pattern`\b(?:instead of|rather than|in place of|no longer us(?:es?|ing)|stopped using|dropped|dropping|, not) (?<value>[^,;]+?)(?= for | in | because |[,;]|$)`,
  pattern`(?:\b${CHANGE_VERB}|^(?:let's )?(?:switch|change|move|migrate))(?<kept> [^,;]{0,40}?)? (?:away )?(?:from|off) (?<value>[^,;]+?)(?= to |[,;]|$)`,
  pattern`\breplac(?:e|ed|ing) (?<value>[^,;]+?) with\b`,
  pattern`(?:不再使?用|不用|弃用|放弃|而不是|而非|代替|替代|取代) ?(?<value>[^,;。]+?)(?=了|改|换|[,;。]|$)`,
  pattern`[从由把] ?(?<value>[^,;。]+?)${CHANGE_VERB_CHINESE}[用成为到至]了?`,
];

function readGivenUp(text: string): Claim["givenUp"] {
  for (const shape of GIVING_UP) {
    const match = shape.exec(text);
    if (!match?.groups?.value) continue;
    const rest = text.replace(match[0], () => ` ${match.groups?.kept ?? ""} `);
    return { value: termsOf(match.groups.value), rest: termsOf(asState(rest)) };
  }
  return undefined;
}
