import { readDay } from "../domain/dates.js";
import { MemError } from "../domain/errors.js";
import { KINDS, type Kind, LAYERS, type Layer, STATUSES, type Status } from "../domain/memory.js";

/** Called with a value that could not be read, and how to fix it. */
export type Complain = (problem: string, hint: string) => void;

export function complainTo(warnings: MemError[], file: string, line: number): Complain {
  return (problem, hint) => warnings.push(new MemError("bad_file", `${file}:${line + 1}: ${problem}`, hint));
}

export function readKind(value: string | undefined, complain: Complain): Kind | undefined {
  return readChoice("kind", KINDS, value, complain);
}

export function readLayer(value: string | undefined, complain: Complain): Layer | undefined {
  return readChoice("layer", LAYERS, value?.replace(/[-_ ]term$/i, ""), complain);
}

/** A status that cannot be read may be a mistyped `obsolete`, so it holds the memory back. */
export function readStatus(value: string | undefined, complain: Complain): Status | undefined {
  const holdBack: Complain = (problem, hint) =>
    complain(`${problem} It is not recalled until that is fixed.`, hint);
  return value === undefined ? undefined : (readChoice("status", STATUSES, value, holdBack) ?? "tentative");
}

export function readDate(value: string | undefined, complain: Complain): string | undefined {
  const day = value && readDay(value);
  if (value && !day)
    complain(`"${value}" is not a date, or could be either of two.`, "Write it like 2026-03-01.");
  return day;
}

export function readConfidence(value: string | undefined, complain: Complain): number | undefined {
  if (value === undefined) return undefined;
  const number = value.endsWith("%") ? Number(value.slice(0, -1)) / 100 : Number(value.replace(",", "."));
  if (number >= 0 && number <= 1) return number;
  complain(`"${value}" is not a confidence.`, "Use a number from 0 to 1.");
  return undefined;
}

function readChoice<T extends string>(
  key: string,
  choices: readonly T[],
  value: string | undefined,
  complain: Complain,
): T | undefined {
  const choice = choices.find((name) => name === value?.trim().toLowerCase());
  if (value !== undefined && !choice)
    complain(`"${value}" is not a ${key}.`, `Use one of: ${choices.join(", ")}.`);
  return choice;
}
