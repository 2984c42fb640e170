import { stemmer } from "stemmer";
import { anyOf, everywhere, pattern } from "../patterns.js";
import { withDigits } from "./numbers.js";

/**
 * What a folded text says, in order: English stems, Chinese characters and numbers, without the words that
 * change nothing. Common verbs and every negation get one English spelling in both languages.
 */
export function termsOf(text: string): string[] {
  let plain = withDigits(text);
  for (const [wording, term] of SYNONYMS) plain = plain.replace(wording, ` ${term} `);
  const terms = plain.replace(EMPTY_WORDS, " ").match(TERM) ?? [];
  return terms.map((term) => (/^[a-z]{4,}$/.test(term) ? stemmer(term) : term));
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

const TERM =
  /\p{Script=Han}|(?:(?<![a-z\d])-)?\d+(?:[.:/-]\d+)*|(?:(?<![\p{L}\d.])\.)?[^\P{L}\p{Script=Han}]+[+#]*|[\p{Sm}\p{Sc}\p{So}%]|!(?==)/gu;

const wording = (english: string, chinese: string) => everywhere(pattern`\b${english}\b|${chinese}`);

const SYNONYMS: [RegExp, string][] = [
  [wording(anyOf`dislikes? | hates? | can't stand | cannot stand`, anyOf`讨厌 | 反感`), "not like"],
  [wording(anyOf`can't | cannot | can not`, anyOf`不会(?=[说写开做])`), "can not"],
  [
    wording(
      anyOf`(?:do|does|did|is|are|was|were|has|have|should|must|wo)n't | no longer | never | no | avoids? | stopped | quit`,
      anyOf`不再 | 不要再? | 别再 | (?<![特分区级类性识告个])别(?![人的名墅]) | 禁止 | 严禁 | 不[许准得] | 从来?不 | 没有? | 不`,
    ),
    "not",
  ],
  [wording(anyOf`rather than | instead of`, anyOf`而非 | 胜过`), "over"],
  [
    wording(
      anyOf`prefer(?:s|red)? | likes? | loves? | enjoys? | (?:big )?fan of | fond of`,
      anyOf`[更很挺]?喜[欢爱] | 偏[好爱] | 倾向于? | 爱(?=[吃喝看用听])`,
    ),
    "like",
  ],
  [wording(anyOf`us(?:es?|ed|ing)`, anyOf`[使采选]用 | (?<![费信作应通常])用(?![户于例途])`), "use"],
  [wording(anyOf`has | have | having | owns?`, anyOf`养[了着有]? | 拥有`), "have"],
  [wording(anyOf`named | called | name is`, anyOf`名字(?:叫做?|是) | 名叫 | 叫做?`), "name"],
  [wording(anyOf`each | per`, "每个?"), "every"],
  [wording(anyOf`written | writes?`, anyOf`[编书撰]写`), "写"],
  [wording(anyOf`allerg(?:y|ies|ic)(?: to)?`, "过敏"), "allergy"],
  [wording(anyOf`repl(?:y|ies) | answers? | responds? | responses?`, anyOf`回[答复] | 答复`), "reply"],
];

const EMPTY_ENGLISH = anyOf`
  the | an? | am | is | are | be | do | does | please | always | really | very much | very | that | should | must
  now | currently | still | any ?more | these days | all`;
const EMPTY_CHINESE = anyOf`
  一律 | 统一 | 总是 | 始终 | 一直 | 必须 | 务必 | 现在 | 目前 | 已经 | 非常 | 所有 | 1[只个条名位] | (?<![申邀])请
  (?<![需主重只想])要 | (?<![成首])都 | [的了是很吧啊呀对]`;
const EMPTY_WORDS = everywhere(pattern`'(?:s|m|re)\b|\b${EMPTY_ENGLISH}\b|${EMPTY_CHINESE}`);
