import type { Kind } from "../../domain/memory.js";

export interface Traits {
  kind: Kind;
  confidence: number;
  /** About the person, wherever they work. */
  personal: boolean;
}

/** One way of saying something that is worth keeping. */
export interface Shape extends Traits {
  pattern: RegExp;
  /** Words that make this shape mean something else. */
  unless?: RegExp;
}

/** A shape that fits a clause which opens with any one of `openings`. */
export function shape(
  kind: Kind,
  confidence: number,
  openings: string,
  more: { unless?: RegExp; personal?: true } = {},
): Shape {
  const endOfWord = /\p{Script=Han}/u.test(openings) ? "" : "(?!(?<=[a-z])[a-z])";
  return { kind, confidence, personal: false, pattern: new RegExp(`^${openings}${endOfWord}`), ...more };
}

/** What speaks for and against a statement that fits no shape. */
export interface Clues {
  /** Words of the moment, of opinion, or about other people. */
  against: RegExp;
  speaker: RegExp;
  /** Words of habit or long standing. */
  lasting: RegExp;
  /** Subjects that last, beside those of the lexicon. */
  subject: RegExp;
  /** Words that mark a kind other than a fact. */
  kinds: [Kind, RegExp][];
}

/** What the extractor knows of a language. Every pattern is tried on folded text with quotations blanked out. */
export interface Language {
  /** Opening words that carry nothing: "by the way", 对了. */
  filler: RegExp;
  /** An opening request to remember what follows. */
  remember: RegExp;
  /** A clause that asks to remember what went before. */
  rememberThat: RegExp;
  /** The same, at the end of a sentence with no punctuation before it. */
  rememberLast: RegExp;
  /** A clause that asks something. */
  question: RegExp;
  /** A clause that turns what went before into a question. */
  tagQuestion: RegExp;
  /** A clause that asks for something to be done now. */
  request: RegExp;
  /** A clause that only says thanks or shows a feeling. */
  pleasantry: RegExp;
  /** Chat leaves out "I". Each pattern is an opening that can only be about the speaker, with the words to put back. */
  unspoken: [opening: RegExp, subject: string][];
  /** Words that point at nothing, though they look as if they did: "it's settled", 那么多. */
  idiom: RegExp;
  /** Words that make an instruction a standing one. */
  standing: RegExp;
  /** Words that tie a statement to the task in hand. */
  oneOff: RegExp;
  /** Why a sentence is not a claim of the person's own, whatever its shape. */
  vetoes: [reason: string, pattern: RegExp][];
  /** A first clause that points at something outside the sentence. */
  dangling: RegExp;
  /** A sentence that says more of the thing just named. */
  continuation: RegExp;
  /** A sentence that gives the grounds for the decision before it. */
  reason: RegExp;
  hedge: RegExp;
  today: RegExp;
  passing: RegExp;
  /** Tried in order on each clause; the first that fits decides. */
  shapes: Shape[];
  clues: Clues;
}
