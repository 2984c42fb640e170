import { type Claim, readClaim } from "./compare/claim.js";
import { repeats } from "./compare/repeat.js";
import { replaces } from "./compare/replacement.js";
import { LINKS, without } from "./compare/terms.js";
import { fold } from "./fold.js";

export type Relation = "repeat" | "replaces" | "similar" | "unrelated";

/**
 * How a newer statement stands to an older one. Only the wording can show a repeat or a replacement:
 * embeddings put a statement next to its own negation, so `cosine` can at most make two texts "similar".
 */
export function compare(older: string, newer: string, cosine?: number): Relation {
  if (sameKey(older) === sameKey(newer)) return "repeat";
  const before = readClaim(older.slice(0, LONGEST_CLAIM));
  const after = readClaim(newer.slice(0, LONGEST_CLAIM));
  if (older.length <= LONGEST_CLAIM && newer.length <= LONGEST_CLAIM) {
    if (repeats(before, after) && capitalFlags(older) === capitalFlags(newer)) return "repeat";
    if (replaces(before, after)) return "replaces";
  }
  const isNear = (cosine ?? 0) >= SIMILAR_COSINE || overlap(before, after) >= SIMILAR_OVERLAP;
  return isNear ? "similar" : "unrelated";
}

/** Equal for texts that differ only in case, width, script, spacing and punctuation that carries no meaning. */
export function sameKey(text: string): string {
  const folded = fold(text).replace(/(?<=\d),(?=\d{3}(?!\d))/g, "");
  const kept = folded.replace(/(?<=\d)[\s,、]+(?=\d)/g, ",").match(MEANINGFUL);
  return (kept?.join("") ?? folded.trim()) + capitalFlags(text);
}

/** In a command line, `-R` is not `-r`. */
function capitalFlags(text: string): string {
  return text.match(/(?<=^|[\s`])-(?=[a-z]{0,3}[A-Z])[A-Za-z]{1,4}\b/g)?.join("") ?? "";
}

/** A longer text says several things, and one of them changing does not make the rest untrue. */
const LONGEST_CLAIM = 300;
const SIMILAR_COSINE = 0.7;
const SIMILAR_OVERLAP = 0.45;

const COMMON = [...LINKS, "have", "like", "not", "to"];

const MEANINGFUL = new RegExp(
  [
    /[\p{L}\p{N}\p{M}\p{Sm}\p{Sc}\p{So}%@^/\\]/u,
    /(?<=\d)[.,:*-](?=\d)/u, // 1.5, 9:30, 3-5
    /(?<![a-z\d])-(?=\d)/u, // -5
    /(?<![\p{L}\d.])\.(?=[a-z\d])/u, // .env
    /(?<=[a-z])#|!(?==)/u, // C#, !=
  ]
    .map((part) => part.source)
    .join("|"),
  "gu",
);

function overlap(a: Claim, b: Claim): number {
  if (a.mentions.some((name) => b.mentions.includes(name))) return 1;
  const ours = new Set(without(a.terms, COMMON));
  const theirs = new Set(without(b.terms, COMMON));
  const shared = [...ours].filter((term) => theirs.has(term)).length;
  return shared / Math.max(2, Math.min(ours.size, theirs.size));
}
