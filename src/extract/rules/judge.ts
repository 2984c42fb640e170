import type { Kind } from "../../domain/memory.js";
import { hasSignalWords } from "../../domain/signals.js";
import { kindOf, languageOf, shapeOf } from "./classify.js";
import type { Language, Traits } from "./language.js";
import { findRequest, type Request } from "./request.js";
import { clausesOf, LONGEST_SENTENCE, type Span } from "./sentences.js";
import { weigh } from "./weigh.js";

/** The part of a sentence that is worth keeping, as offsets into it. */
export type Statement = Span & Traits;

export interface Setting {
  /** The sentence as it was typed. */
  typed: string;
  /** Another sentence asks to remember this one. */
  isAskedFor: boolean;
  /** The message holds little else, and no question or request. */
  standsAlone: boolean;
}

/** A statement, or why a sentence that looked like one is not. Most sentences are neither. */
export type Verdict = Statement | { reason: string } | undefined;

export function judge(sentence: string, setting: Setting): Verdict {
  const language = languageOf(sentence);
  const request =
    findRequest(sentence, language) ??
    (setting.isAskedFor ? { words: "", at: 0, start: 0, end: sentence.length } : undefined);
  if (!request) return judgeRemark(sentence, setting, language);
  const verdict = judgeAskedFor(sentence, request, language);
  if (request.start === 0 || !verdict || "reason" in verdict) return verdict;
  // "I'm vegan, and remember that I hate olives" says two things.
  const earlier = judgeRemark(sentence.slice(0, request.at), { ...setting, standsAlone: false }, language);
  return earlier && "start" in earlier ? { ...verdict, start: earlier.start } : verdict;
}

export function asksSomething(sentence: string): boolean {
  return readClauses(sentence, { start: 0, end: sentence.length }, languageOf(sentence)).some(isAside);
}

const EXPLICIT = 0.95;
const CONFIDENT = 0.8;
/** "Don't forget to run the tests" is as often a step of the task as something to keep. */
const ERRAND = 0.7;
/** For what is hedged, or cannot be understood alone. */
const DOUBTFUL = 0.55;
/** What is said only to set up a request is less surely meant to last. */
const ASIDE_PENALTY = 0.1;

interface Clause extends Span {
  role: "statement" | "question" | "doubt" | "request" | "pleasantry";
}

const isAside = ({ role }: Clause) => role === "question" || role === "request";
const trimmed = (text: string) => text.replace(/(?<![ ,;—–-])[ ,;—–-]+$/, "");

/** Something said in passing, which is kept only if its wording shows that it lasts. */
function judgeRemark(sentence: string, { typed, standsAlone }: Setting, language: Language): Verdict {
  if (sentence.length > LONGEST_SENTENCE) return undefined;
  const from = language.filler.exec(sentence)?.[0].length ?? 0;
  const clauses = readClauses(sentence, { start: from, end: sentence.length }, language);
  const said = statedClauses(clauses);
  const [first, last] = [said[0], said.at(-1)];
  const missed = (reason: string) => (hasSignalWords(sentence) ? { reason } : undefined);
  if (!first || !last)
    return clauses.some(({ role }) => role === "question") ? missed("a question") : undefined;

  const plain = trimmed(sentence.slice(first.start, last.end));
  const hasAside = clauses.some(isAside);
  const shape =
    shapeOf(plain, language) ?? (standsAlone && !hasAside ? weigh(plain, typed, language) : undefined);
  if (!shape) return undefined;
  const objection = objectionTo(plain, sentence.slice(from, last.end), language);
  if (objection) return missed(objection);

  let { confidence } = shape;
  if (hasAside && confidence < CONFIDENT) confidence = Math.round((confidence - ASIDE_PENALTY) * 100) / 100;
  if (language.hedge.test(plain)) confidence = Math.min(confidence, DOUBTFUL);
  return {
    start: first.start,
    end: first.start + plain.length,
    kind: shape.kind,
    confidence,
    personal: shape.personal,
  };
}

/** Something that the person asked to have remembered, which is kept whatever its wording and length. */
function judgeAskedFor(sentence: string, request: Request, language: Language): Verdict {
  const { start, words } = request;
  const isLong = request.end - start > LONGEST_SENTENCE;
  const end = isLong ? request.end : endOfAskedFor(sentence, request, language);
  if (end === undefined) return { reason: "a question" };
  const whole = trimmed(sentence.slice(start, end));
  const plain = whole.slice(0, LONGEST_SENTENCE);
  if (plain.endsWith(":") || isEmpty(plain, language)) return undefined;

  // A label only stresses what follows, which may be a step of the task.
  const objection = /^(?:note|important)\W*$/.test(words) && objectionTo(plain, plain, language);
  if (objection) return { reason: objection };

  const shape = shapeOf(plain, language);
  const isErrand = !shape && / to\W*$|忘|记得/.test(words) && !language.standing.test(plain);
  const isDoubtful = language.hedge.test(plain) || dangles(plain, language);
  const surety = isErrand ? ERRAND : EXPLICIT;
  return {
    start,
    end: start + whole.length,
    kind: isErrand ? errandKind(plain) : kindOf(plain, shape, language),
    confidence: isDoubtful ? DOUBTFUL : surety,
    personal: shape?.personal ?? false,
  };
}

/** Where the thing to remember gives way to thanks, a question or a task. Nothing if all of it is a question. */
function endOfAskedFor(
  sentence: string,
  { words, start, end }: Request,
  language: Language,
): number | undefined {
  const content = sentence.slice(start, end);
  // "Can you remember that I…?" asks a favour, and "can you remember my name?" asks for an answer.
  const isFavour =
    /\b(?:can|could|will|would)\b|能|可以/.test(words) &&
    /\b(?:that|please|is|are|i'?m?|we)\b|[帮是不:]/.test(words + content);
  const stop = isFavour ? start + content.replace(/[吗么]?\??$/, "").length : end;
  const [first, ...others] = readClauses(sentence, { start, end: stop }, language);
  if (!first) return start;
  const isOutright = (clause: Span) => /[?吗呢][ ,。!]*$/.test(sentence.slice(clause.start, clause.end));
  const isSetOff = words === "" || /[,:] ?$|\p{Script=Han} $/u.test(words) || content.includes(":");
  if (first.role === "question" && (isOutright(first) || !isSetOff)) return undefined;
  const isList = words.includes(":");
  const next = others.find(
    (clause) =>
      clause.role !== "statement" &&
      (!isAside(clause) ||
        isOutright(clause) ||
        (!isList && shapeOf(sentence.slice(start, clause.start), language))),
  );
  return next?.start ?? stop;
}

function errandKind(plain: string): Kind {
  return /\b(?:when|before|after|all|every)\b|都|时候/.test(plain) ? "preference" : "todo";
}

function isEmpty(plain: string, language: Language): boolean {
  return language.pleasantry.test(plain) || !/[\p{L}\p{N}_]/u.test(plain.replace(language.filler, ""));
}

function readClauses(sentence: string, within: Span, language: Language): Clause[] {
  return clausesOf(sentence.slice(within.start, within.end)).map((span) => {
    const [start, end] = [span.start + within.start, span.end + within.start];
    const text = trimmed(sentence.slice(start, end).replace(language.filler, ""));
    return { start, end, role: roleOf(text, sentence.slice(within.start, end), language) };
  });
}

function roleOf(clause: string, soFar: string, language: Language): Clause["role"] {
  if (isEmpty(clause, language) || language.rememberThat.test(clause)) return "pleasantry";
  if (language.tagQuestion.test(clause)) return "doubt";
  if (/\?!*$/.test(clause) || language.question.test(clause)) return "question";
  const isStanding = language.standing.test(soFar) || /^when\b|时候?,/.test(soFar);
  return language.request.test(clause) && !isStanding && !shapeOf(clause, language) ? "request" : "statement";
}

/** The first unbroken run of clauses that state something. */
function statedClauses(clauses: Clause[]): Clause[] {
  const start = clauses.findIndex(({ role }) => role === "statement");
  if (start < 0 || clauses.some(({ role }) => role === "doubt")) return [];
  const end = clauses.findIndex(({ role }, index) => index > start && role !== "statement");
  return clauses.slice(start, end < 0 ? undefined : end);
}

function objectionTo(plain: string, withContext: string, language: Language): string | undefined {
  if (plain.endsWith(":")) return "introduces something else";
  if (dangles(plain, language)) return "refers to something outside the sentence";
  if (language.oneOff.test(plain) && !language.standing.test(plain)) return "about the task in hand";
  return language.vetoes.find(([, pattern]) => pattern.test(withContext))?.[0];
}

function dangles(plain: string, language: Language): boolean {
  return language.dangling.test(plain.slice(0, clausesOf(plain)[0]?.end).replace(language.idiom, ""));
}
