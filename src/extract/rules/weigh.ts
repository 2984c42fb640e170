import type { Language, Traits } from "./language.js";
import { SUBJECTS } from "./lexicon.js";

/**
 * Chat seldom keeps to a shape. But someone who sends a statement alone, and asks for nothing, is often
 * telling something. It is proposed, for a person to confirm, when enough speaks for it and nothing against.
 */
export function weigh(plain: string, typed: string, { clues, hedge }: Language): Traits | undefined {
  if (lengthInWords(plain) < FEWEST_WORDS || clues.against.test(plain) || hedge.test(plain)) return undefined;
  const kind = clues.kinds.find(([, marker]) => marker.test(plain))?.[0];
  const subject = SUBJECTS.find(({ words }) => words.test(plain));
  const strong = [kind !== undefined, clues.lasting.test(plain)];
  const weak = [
    clues.speaker.test(plain),
    subject !== undefined || clues.subject.test(plain),
    NAME_OR_NUMBER.test(typed),
  ];
  if (2 * strong.filter(Boolean).length + weak.filter(Boolean).length < ENOUGH_WEIGHT) return undefined;
  const personal = subject !== undefined && !subject.isWork && kind !== "decision";
  return { kind: kind ?? "fact", confidence: CONFIDENCE, personal };
}

const FEWEST_WORDS = 3;
const ENOUGH_WEIGHT = 3;
const CONFIDENCE = 0.6;

const NAME_OR_NUMBER =
  /\d| [A-Z]\w|\p{Script=Han} ?[A-Za-z]{2}|[A-Za-z]{2} ?\p{Script=Han}|[两三四五六七八九十][个点岁年月号天]/u;

function lengthInWords(plain: string): number {
  return plain.match(/\p{Script=Han}{1,3}|[a-z\d']+/gu)?.length ?? 0;
}
