// What of a memory each kind of search sees.
import { simplify } from "../domain/fold.js";
import type { Memory } from "../domain/memory.js";

/** A text that says nothing, embedded beside the memories under a key of its own. */
export const BLANK = { key: 0, text: ":" };

export function keywordTextOf({ text, cues, topic, heading, tags }: Memory): string {
  return [text, ...new Set([...cues, topic, heading ?? "", ...tags])].join("\n");
}

export function passageOf({ text, cues }: Memory): string {
  return forModel(cues.length > 0 ? `${text} (${cues.join(", ")})` : text);
}

/** Embedded apart from the text, so that a vague name blurs nothing and a moved line keeps its vector. */
export function labelOf({ topic, heading }: Memory): string {
  return forModel(heading ? `${topic}: ${heading}` : topic);
}

export function forModel(text: string): string {
  return simplify(text.normalize("NFKC"));
}
