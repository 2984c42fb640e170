import { stemmer } from "stemmer";
import { anyOf, everywhere, pattern } from "../patterns.js";
import { withDigits } from "./numbers.js";
import { VALUES } from "./sorts.js";

/**
 * What a folded text says, in order: English stems, Chinese characters, numbers and known values, without
 * the words that change nothing. Common words and every negation get one spelling in both languages.
 */
export function termsOf(text: string): string[] {
  let plain = withDigits(text.replace(WEEKDAY, "周$1 "));
  for (const [wording, term] of SYNONYMS) plain = plain.replace(wording, term);
  return plain.split(WHOLE_TERM).flatMap((piece, index) => {
    if (index % 2 === 1) return [piece.replace(/(?<=[a-z])[ -]/g, "_")];
    return (piece.replace(EMPTY_WORDS, " ").match(TERM) ?? []).map(stem);
  });
}

export function sameTerms(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((term, index) => term === b[index]);
}

export function hasAll(terms: string[], wanted: string[]): boolean {
  return wanted.every((term) => terms.includes(term));
}

export function without(terms: string[], unwanted: string[]): string[] {
  return terms.filter((term) => !unwanted.includes(term));
}

export const PREPOSITIONS = ["for", "in", "on", "at", "with", "as", "在", "来", "做", "作", "为"];

/** Words that tie a statement together without saying what it is about. */
export const LINKS = [...PREPOSITIONS, "use", "project", "写", "keep", "circa"];

/** What may differ between a statement and its correction, besides the thing corrected. */
export const FILLING = [...LINKS, "to", "instead", "team", "like"];

function stem(word: string): string {
  if (/days?$/.test(word)) return word.replace(/s$/, "");
  return /^[a-z]{4,}$/.test(word) ? stemmer(word) : word;
}

const WEEKDAY = /(?:周|星期|礼拜)([一二三四五六日])(?![次天个])/g;
const TERM =
  /\p{Script=Han}|(?:(?<![a-z\d])-)?\d+(?:[.:/-]\d+)*|(?:(?<![\p{L}\d.])\.)?[^\P{L}\p{Script=Han}]+[+#]*|[\p{Sm}\p{Sc}\p{So}%]|!(?==)/gu;

const KNOWN_VALUE = [...VALUES.keys()]
  .map((value) => value.replace(/[.+]/g, "\\$&").replace(/[_-]/, "[ _-]"))
  .map((value) => (/^[a-z]/.test(value) ? `\\b${value}(?![a-z])` : value))
  .join("|");

/** A number that names a thing (chapter 3, 第三章, SO-1234) is part of that name, not an amount. */
const NUMBERED = anyOf`
  \b(?:chapter|part|book|volume|episode|season|act|scene|step|phase|stage|tier|level|sprint|room|floor|order|ticket|issue|invoice|account|case|pr|bug|flight|server|user) #?\d+
  (?<![a-z])[a-z]{1,8}-?\d+(?:\.\d+)* | (?:第|[订工运]单号?|发票|[编账]号) ?\d+ | \d+ ?号[楼线机房]`;

const WHOLE_TERM = new RegExp(`(${KNOWN_VALUE}|${NUMBERED})`);

const same = (term: string, english: string, chinese: string): [RegExp, string] => [
  everywhere(pattern`\b${english}\b|${chinese}`),
  ` ${term} `,
];

const SYNONYMS: [RegExp, string][] = [
  [/postgresql/g, "postgres"],
  [/没有(?!.过)/g, "没 有"],
  [/(?<=[英日韩法德])语/g, "文"],
  same("not like", anyOf`dislikes? | hates? | can't stand | cannot stand`, anyOf`讨厌 | 反感`),
  same("can not", anyOf`can't | cannot | can not`, anyOf`不会(?=[说写开做])`),
  same("over", anyOf`rather than | instead of`, anyOf`而非 | 而不是 | 胜过`),
  same(
    "not",
    anyOf`(?:do|does|did|is|are|was|were|has|have|should|must|wo)n't | no longer | never | no | avoids? | stopped | quit`,
    anyOf`不再 | 不要再? | 别再 | (?<![特分区级类性识告个])别(?![人的名墅]) | 禁止 | 严禁 | 避免 | 不[许准得] | 从来?不 | 没有? | 不`,
  ),
  same(
    "like",
    anyOf`prefer(?:s|red)? | likes? | loves? | enjoys? | (?:big )?fan of | fond of`,
    anyOf`[更很挺]?喜[欢爱] | 偏[好爱] | 倾向于? | 爱(?=[吃喝看用听])`,
  ),
  same(
    "use",
    anyOf`us(?:es?|ed|ing) | (?:is|are) built (?:with|on)`,
    anyOf`[使采选]用 | (?<![费信作应通常])用(?![户于例途])`,
  ),
  same("have", anyOf`has | have | having | owns?`, anyOf`养[了着有]? | (?<![所只])拥?有(?![时点效])`),
  same("name", anyOf`named | called | name is`, anyOf`名字(?:叫做?|是) | 名叫 | 叫做?`),
  same("every", anyOf`each | per`, "每个?"),
  same("写", anyOf`written | writes?`, anyOf`[编书撰]写`),
  same("allergy", anyOf`allerg(?:y|ies|ic)(?: to)?`, "过敏"),
  same("reply", anyOf`repl(?:y|ies) | answers? | responds? | responses?`, anyOf`回[答复] | 答复`),
  same("short", anyOf`brief | concise | succinct`, anyOf`简[洁短练]`),
  same(
    "circa",
    anyOf`(?:about|around)(?= \d) | roughly | approximately`,
    anyOf`左右 | 上下(?!文) | 大[约概]`,
  ),
  same("project", anyOf`(?:this )?(?:project|repo|repository|codebase)`, anyOf`(?:这个|本)?项目`),
  same("keep", "keeps?", anyOf`保持 | 控制在`),
  same("wife", "wife", anyOf`老婆 | 妻子 | 太太`),
  same("husband", "husband", anyOf`老公 | 丈夫`),
  same("mother", "m[ou]m", anyOf`妈妈? | 母亲`),
  same("father", "dad", anyOf`爸爸? | 父亲`),
];

const EMPTY_ENGLISH = anyOf`
  the | an?(?= [a-z\d]) | is | are | be | do | does | please | always | really | very much | very | that | should | must
  now | currently | still | any ?more | these days | all | (?<!\d ?)am`;
const EMPTY_CHINESE = anyOf`
  一律 | 统一 | 总是 | 始终 | 一直 | 必须 | 务必 | 现在 | 目前 | 已经? | 非常 | 所有 | (?<!\d)1[只名位] | (?<![申邀])请
  (?<![需主重只想])要 | (?<!首)都 | [的了是很吧啊呀] | 对(?![话象比外内])`;
const EMPTY_WORDS = everywhere(pattern`'(?:s|m|re)\b|\b${EMPTY_ENGLISH}\b|${EMPTY_CHINESE}`);
