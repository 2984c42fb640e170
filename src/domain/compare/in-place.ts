import { compare, type Relation } from "../compare.js";
import type { Memory } from "../memory.js";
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
  return leaning === 2 || (leaning === 1 && relation === "replaces") ? "similar" : relation;
}

/** A memory's text after its heading, for a model that is shown nothing else of it. */
export function withHeading({ text, heading }: Pick<Memory, "text" | "heading">): string {
  return heading ? `${heading}: ${text}` : text;
}

const NAMES_THE_SPEAKER = /\b(?:i|me|my|we|our|user)\b|[我咱]|用[户戶]|本人/i;
/** What a person has, said with no owner. */
const OWNERLESS = /^(?:home|employer|job|age|name|age is|年 龄 (?:age|is))$/;

function leansOnItsPlace({ text, heading }: Filed): boolean {
  if (NAMES_THE_SPEAKER.test(text)) return false;
  return heading !== undefined || OWNERLESS.test(readClaim(text).attribute?.name ?? "");
}
