import type { Numbered } from "../recall/context-block.js";

const CODE = /```.*?(?:```|$)|`[^`\n]*`/gs;
/** `[1]`, `[1, 2]` and `【1、2】`, but not the text of a link. */
const CITATION = /[[【]([\d ,，、]{1,60})[\]】](?!\(\w+:)/g;

/** The memories that a reply cites by number. An index in code, such as `items[1]`, is no citation. */
export function citedIn(reply: string, inView: Numbered[]): Numbered[] {
  const marks = [...reply.replace(CODE, " ").matchAll(CITATION)];
  const numbers = new Set(marks.flatMap(([, list = ""]) => list.split(/\D+/).map(Number)));
  return inView.filter(({ number }) => numbers.has(number));
}
