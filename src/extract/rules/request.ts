import type { Language } from "./language.js";
import { clausesOf, LONGEST_SENTENCE, type Span } from "./sentences.js";

/** A request to remember. The span is what it asks to have kept, and is empty when that is in another sentence. */
export interface Request extends Span {
  /** The words that ask. */
  words: string;
  /** Where the clause that asks begins. */
  at: number;
}

/** The first request to remember in a sentence, whether it stands before or after what it is about. */
export function findRequest(sentence: string, language: Language): Request | undefined {
  for (const { start: at } of clausesOf(sentence)) {
    const rest = sentence.slice(at, at + LONGEST_SENTENCE);
    const filler = language.filler.exec(rest)?.[0] ?? "";
    const asking = rest.slice(filler.length);
    if (language.rememberThat.test(asking)) return { words: asking, at, start: 0, end: at };
    const words = language.remember.exec(asking)?.[0];
    if (words === undefined) continue;
    const start = at + filler.length + words.length;
    const isEmpty = !/[\p{L}\p{N}_]/u.test(sentence.slice(start));
    return isEmpty ? { words, at, start: 0, end: at } : { words, at, start, end: sentence.length };
  }
  const words = language.rememberLast.exec(sentence.slice(-LONGEST_SENTENCE))?.[0];
  if (words === undefined) return undefined;
  const at = sentence.length - words.length;
  return { words, at, start: 0, end: at };
}
