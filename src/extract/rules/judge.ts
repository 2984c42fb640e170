import type { Kind, Layer } from "../../domain/memory.js";
import { hasSignalWords } from "../../domain/signals.js";
import { CHINESE } from "./chinese/grammar.js";
import { ENGLISH } from "./english/grammar.js";
import type { Language, Shape, Traits } from "./language.js";
import { clausesOf, type Span } from "./sentences.js";
import { weigh } from "./weigh.js";

/** The part of a sentence that is worth keeping, as offsets into it. */
export type Statement = Span & Traits;

interface Setting {
  /** The sentence as it was typed. */
  typed: string;
  /** Another sentence asks to remember this one. */
  isAskedFor: boolean;
  /** The message holds little else, and no question or request. */
  standsAlone: boolean;
}

/** A statement, or why a sentence that looked like one is not. Most sentences are neither. */
export type Verdict = Statement | { reason: string } | undefined;

export function judge(sentence: string, { typed, isAskedFor, standsAlone }: Setting): Verdict {
  const language = languageOf(sentence);
  const opening = openingOf(sentence, language);
  const clauses = readClauses(sentence, opening.length, language);
  const isExplicit = isAskedFor || opening.isExplicit || clauses.some(({ role }) => role === "remember");
  const said = statedClauses(clauses, opening.isExplicit);
  const [first, last] = [said[0], said.at(-1)];
  const missed = (reason: string) => (isExplicit || hasSignalWords(sentence) ? { reason } : undefined);
  if (!first || !last)
    return clauses.some(({ role }) => role === "question") ? missed("a question") : undefined;

  const plain = sentence.slice(first.start, last.end).replace(/[ ,;—–-]+$/, "");
  const isAside = clauses.some(({ role }) => role === "question" || role === "request");
  const shape =
    shapeOf(plain, language) ?? (standsAlone && !isAside ? weigh(plain, typed, language) : undefined);
  if (!shape && !isExplicit) return undefined;
  const objection = objectionTo(plain, sentence.slice(opening.length, last.end), isExplicit, language);
  if (objection) return missed(objection);

  let confidence = isExplicit ? EXPLICIT : (shape?.confidence ?? 0);
  if (opening.isErrand && !shape && !language.standing.test(plain)) confidence = ERRAND;
  if (isAside && confidence < CONFIDENT) confidence -= ASIDE_PENALTY;
  if (language.hedge.test(plain)) confidence = Math.min(confidence, HEDGED);
  return {
    start: first.start,
    end: first.start + plain.length,
    kind:
      opening.isErrand && !language.standing.test(plain)
        ? errandKind(plain, language)
        : kindOf(plain, shape, language),
    confidence: Math.round(confidence * 100) / 100,
    personal: shape?.personal ?? false,
  };
}

export function asksSomething(sentence: string): boolean {
  return readClauses(sentence, 0, languageOf(sentence)).some(
    ({ role }) => role === "question" || role === "request",
  );
}

/** Chinese may be full of English terms, and English may hold a Chinese name: the grammar words decide. */
export function languageOf(plain: string): Language {
  const characters = plain.match(/\p{Script=Han}/gu)?.length ?? 0;
  const grammar =
    plain.match(/\b(?:i|my|we|our|the|is|are|to|me|please|always|never|remember)\b/g)?.length ?? 0;
  return characters > grammar * 3 ? CHINESE : ENGLISH;
}

export function shapeOf(plain: string, language: Language): Shape | undefined {
  const readings = clausesOf(plain)
    .slice(0, MOST_CLAUSES)
    .map(({ start }) => plain.slice(start).replace(language.filler, "").replace(OPINION, ""));
  const fitting = (texts: string[]) =>
    language.shapes.find(
      ({ pattern, unless }) => texts.some((text) => pattern.test(text)) && !unless?.test(plain),
    );
  const spoken = fitting(readings);
  if (spoken) return spoken;
  const [opening = ""] = readings;
  const subject = language.unspoken.find(([pattern]) => pattern.test(opening))?.[1];
  const unspoken = subject === undefined ? undefined : fitting([subject + opening]);
  return unspoken && { ...unspoken, confidence: Math.min(unspoken.confidence, SUBJECT_GUESSED) };
}

export function kindOf(plain: string, shape: Traits | undefined, language: Language): Kind {
  if (shape) return shape.kind;
  return language.standing.test(plain) || INSTRUCTION.test(plain) ? "preference" : "fact";
}

export function layerOf(plain: string, kind: Kind, language: Language): Layer {
  if (language.standing.test(plain) || kind === "decision") return "long";
  if (language.today.test(plain)) return "scratch";
  return kind === "todo" || language.passing.test(plain) ? "short" : "long";
}

const EXPLICIT = 0.95;
const CONFIDENT = 0.8;
const SUBJECT_GUESSED = 0.75;
/** "Don't forget to run the tests" is as often a step of the task as something to keep. */
const ERRAND = 0.7;
const HEDGED = 0.55;
/** What is said only to set up a request is less surely meant to last. */
const ASIDE_PENALTY = 0.1;
const MOST_CLAUSES = 6;

const OPINION = /^(?:i (?:think|guess|suppose)|maybe|probably) |^我(?:觉得|想)(?=我)/;
const INSTRUCTION =
  /^(?:don't|do not|use|keep|write|avoid|no)\b|\b(?:should|must|prefers?|likes?|dislikes?)\b|不要|不用|别|必须|喜欢|偏好|^用|要用/;

interface Clause extends Span {
  role: "statement" | "question" | "doubt" | "request" | "pleasantry" | "remember";
}

function openingOf(sentence: string, language: Language) {
  const filler = language.filler.exec(sentence)?.[0] ?? "";
  const request = language.remember.exec(sentence.slice(filler.length))?.[0] ?? "";
  return {
    length: filler.length + request.length,
    isExplicit: request !== "",
    isErrand: / to\W*$|忘/.test(request),
  };
}

function errandKind(plain: string, language: Language): Kind {
  return (
    shapeOf(plain, language)?.kind ??
    (/\b(?:when|before|after|all|every)\b|都|时候/.test(plain) ? "preference" : "todo")
  );
}

function readClauses(sentence: string, from: number, language: Language): Clause[] {
  const isPoliteRequest = /^(?:can|could|will|would) you\b/.test(sentence) && from > 0;
  return clausesOf(sentence.slice(from)).map((span) => {
    const [start, end] = [span.start + from, span.end + from];
    const text = sentence
      .slice(start, end)
      .replace(language.filler, "")
      .replace(/[ ,;—–-]+$/, "");
    const role = roleOf(
      isPoliteRequest ? text.replace(/\?$/, "") : text,
      sentence.slice(from, end),
      language,
    );
    return { start, end, role };
  });
}

function roleOf(clause: string, soFar: string, language: Language): Clause["role"] {
  if (language.rememberThat.test(clause)) return "remember";
  if (!/[\p{L}\p{N}_]/u.test(clause) || language.pleasantry.test(clause)) return "pleasantry";
  if (language.tagQuestion.test(clause)) return "doubt";
  if (/\?!*$/.test(clause) || language.question.test(clause)) return "question";
  const isStanding = language.standing.test(soFar) || /^when\b|时候?,/.test(soFar);
  return language.request.test(clause) && !isStanding && !shapeOf(clause, language) ? "request" : "statement";
}

/** The first unbroken run of clauses that state something. After "remember", an instruction is such a clause. */
function statedClauses(clauses: Clause[], isExplicit: boolean): Clause[] {
  if (clauses.some(({ role }) => role === "doubt")) return [];
  const start = clauses.findIndex(({ role }) => role === "statement" || (isExplicit && role === "request"));
  if (start < 0) return [];
  const end = clauses.findIndex(({ role }, index) => index > start && role !== "statement");
  return clauses.slice(start, end < 0 ? undefined : end);
}

function objectionTo(
  plain: string,
  withContext: string,
  isExplicit: boolean,
  language: Language,
): string | undefined {
  if (plain.endsWith(":")) return "introduces something else";
  const [first] = clausesOf(plain);
  if (language.dangling.test(plain.slice(0, first?.end).replace(language.idiom, "")))
    return "refers to something outside the sentence";
  if (isExplicit) return undefined;
  if (language.oneOff.test(plain) && !language.standing.test(plain)) return "about the task in hand";
  return language.vetoes.find(([, pattern]) => pattern.test(withContext))?.[0];
}
