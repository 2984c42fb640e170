import { MemError } from "../domain/errors.js";

const MB = 1024 * 1024;

/** Each is well above the largest that chat tools are known to write. Text is measured in characters. */
export const LIMITS = {
  message: 16 * MB,
  /** One conversation in a JSON array, or one line of a log. */
  record: 128 * MB,
  textFile: 64 * MB,
  notesFile: 8 * MB,
  nesting: 1000,
  zipBytes: 32 * 1024 * MB,
  zipRatio: 800,
  /** A zip that expands to less than this is harmless at any ratio. */
  zipRatioFrom: 256 * MB,
  zipLevels: 2,
} as const;

export function tooLong(what: string, limit: number): MemError {
  return new MemError(
    "too_large",
    `${what} is over the limit of ${limit / MB} MB of text.`,
    "Split it, or take out what was pasted or attached, and try again.",
  );
}

export function tooDeep(where: string): MemError {
  return new MemError(
    "too_large",
    `${where} is nested over the limit of ${LIMITS.nesting} levels.`,
    "No chat tool writes that. Check that this is the right file.",
  );
}
