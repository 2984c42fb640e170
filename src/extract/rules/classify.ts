import type { Kind, Layer } from "../../domain/memory.js";
import { CHINESE } from "./chinese/grammar.js";
import { ENGLISH } from "./english/grammar.js";
import type { Language, Shape, Traits } from "./language.js";
import { clausesOf } from "./sentences.js";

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

const SUBJECT_GUESSED = 0.75;
const MOST_CLAUSES = 6;

const OPINION = /^(?:i (?:think|guess|suppose)|maybe|probably) |^我(?:觉得|想)(?=我)/;
const INSTRUCTION =
  /^(?:don't|do not|use|keep|write|avoid|no)\b|\b(?:should|must|prefers?|likes?|dislikes?)\b|不要|不用|别|必须|喜欢|偏好|^用|要用/;
