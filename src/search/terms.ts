import { stemmer } from "stemmer";
import { simplify } from "../domain/fold.js";

// Thai, kana, Han and Hangul: scripts whose words are not set apart by spaces alone.
const UNSPACED = "\\u0e00-\\u0e7f\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7af\\u{20000}-\\u{3ffff}";
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const ASCII_WORD = /[a-z\d]+(?:[-_./@'][a-z\d]+)*(?:\+\+|#)?/gi;
const MAX_WORD = 80;

/**
 * The terms by which a text is found. Chinese gives each character and each pair, so it needs no dictionary.
 * Other words give their stem; an identifier gives itself and its parts.
 */
export function termsOf(text: string): string[] {
  return piecesOf(text).flatMap((piece, at) =>
    at % 2 ? charactersAndPairs(piece) : wordsOf(piece).flatMap(formsOf),
  );
}

/** Spaced and unspaced stretches in turn, the spaced first. Letter case is kept, as it marks an identifier's parts. */
export function piecesOf(text: string): string[] {
  return simplify(text.normalize("NFKC")).split(UNSPACED_RUN);
}

export function charactersAndPairs(run: string): string[] {
  const characters = [...run];
  return characters.concat(characters.slice(1).map((character, at) => characters[at] + character));
}

export function wordsOf(piece: string): string[] {
  const plain = piece
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("’", "'");
  // Unicode classes take milliseconds to compile, so they are used only when there is such a letter.
  const otherLetters = /[\u00c0-\u1fff\u2c00-\u2dff\ua000-\ud7ff]/.test(plain);
  const words = plain.match(
    otherLetters ? /[\p{L}\p{N}\p{M}]+(?:[-_./@'][\p{L}\p{N}]+)*(?:\+\+|#)?/gu : ASCII_WORD,
  );
  return (words ?? []).map((word) => word.slice(0, MAX_WORD).replace(/'(s|m|d|re|ve|ll)$/i, ""));
}

export function formsOf(word: string): string[] {
  const parts = word.split(/[-_./@]|(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)|(?<=\d)(?=[a-zA-Z])/);
  const whole = word.toLowerCase().replace(/[-_]/g, "");
  return (parts.length > 1 ? [whole, ...parts] : parts).map((part) => stemmer(part));
}

/** FNV-1a. The index holds these numbers in place of the terms. */
export function hashTerm(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) {
    const code = term.charCodeAt(at);
    hash = Math.imul(Math.imul(hash ^ (code & 0xff), 0x01000193) ^ (code >> 8), 0x01000193);
  }
  return hash;
}
