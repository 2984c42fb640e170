import { compare, type Relation, sameKey } from "../compare.js";
import type { Memory } from "../memory.js";
import { anyOf, pattern } from "../patterns.js";
import { tagKey } from "../tags.js";
import { readClaim } from "./claim.js";

type Filed = Pick<Memory, "text" | "topic" | "heading">;

/**
 * Like `compare`, for statements that may take their subject from where they stand: "Lives in Berlin"
 * under one name neither repeats nor corrects a line under another.
 */
export function compareInPlace(older: Filed, newer: Filed, cosine?: number): Relation {
  const relation = compare(older.text, newer.text, cosine);
  const isSamePlace = tagKey(older.topic) === tagKey(newer.topic) && older.heading === newer.heading;
  if (isSamePlace || relation === "unrelated") return relation;
  const leaning = [older, newer].filter(leansOnItsPlace).length;
  if (leaning === 2 && older.heading && newer.heading) return "unrelated";
  const isWordForWord = leaning === 1 && sameKey(older.text) === sameKey(newer.text);
  return leaning === 0 || isWordForWord ? relation : "similar";
}

/** "The port is 5432" under Staging and under Production. It tells nothing when a topic was only guessed. */
export function topicsMayTellApart(older: Filed, newer: Filed): boolean {
  return (
    tagKey(older.topic) !== tagKey(newer.topic) &&
    !NAMES_THE_SPEAKER.test(`${older.text} ${newer.text}`) &&
    !readClaim(newer.text).isChange
  );
}

/** A memory's text after its heading, for a model that is shown nothing else of it. */
export function withHeading({ text, heading }: Pick<Memory, "text" | "heading">): string {
  return heading ? `${heading}: ${text}` : text;
}

const NAMES_THE_SPEAKER = /\b(?:i|me|my|we|our|user)\b|[我咱]|用[户戶]|本人/i;
/** What a person has, said with no owner. */
const OWNERLESS = /^(?:home|employer|job|age|name|age is|年 龄 (?:age|is))$/;

const OTHER_PEOPLE = pattern`^${anyOf`
  m[ou]m | dad | mother | father | wife | husband | partner | son | daughter | family | friends | people | cast | characters
  妈妈? | 爸爸? | [母父]亲 | 老[婆公] | 妻子 | 丈夫 | 儿子 | 女儿 | 孩子 | 家人 | 朋友 | 同事 | 人物 | 角色`}$`;

function leansOnItsPlace({ text, topic, heading }: Filed): boolean {
  if (NAMES_THE_SPEAKER.test(text)) return false;
  return (
    heading !== undefined ||
    OTHER_PEOPLE.test(tagKey(topic)) ||
    OWNERLESS.test(readClaim(text).attribute?.name ?? "")
  );
}
