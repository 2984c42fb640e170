import { MemError } from "./errors.js";

const DAY_MS = 86_400_000;
const two = (value: number): string => String(value).padStart(2, "0");

/** The local day, as `2026-03-01`. */
export function dayOf(date: Date): string {
  return `${String(date.getFullYear()).padStart(4, "0")}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

export function timeOf(date: Date): string {
  return `${two(date.getHours())}:${two(date.getMinutes())}:${two(date.getSeconds())}`;
}

/** Obsidian's date and time: local, with no zone. */
export function stampOf(date: Date): string {
  return `${dayOf(date)}T${timeOf(date)}`;
}

export function daysBetween(earlierDay: string, laterDay: string): number {
  return Math.round((Date.parse(laterDay) - Date.parse(earlierDay)) / DAY_MS);
}

/** The day in a date as people type it, or nothing if it is no date or could be either of two (`01/02/2026`). */
export function readDay(value: string): string | undefined {
  const text = value.normalize("NFKC").trim();
  const yearFirst = /^(\d{4})\s*[-/.年]?\s*(\d{1,2})\s*[-/.月]?\s*(\d{1,2})(?!\d)/.exec(text);
  if (yearFirst) return realDay(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]));
  const yearLast = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})(?!\d)/.exec(text);
  if (yearLast) {
    const [a, b, year] = yearLast.slice(1).map(Number) as [number, number, number];
    return a > 12 || a === b ? realDay(year, b, a) : b > 12 ? realDay(year, a, b) : undefined;
  }
  const month = MONTHS.findIndex((name) => new RegExp(`\\b${name}`, "i").test(text)) + 1;
  const year = /\b\d{4}\b/.exec(text);
  const day = /\b(\d{1,2})(?:st|nd|rd|th)?\b(?!:)/.exec(text);
  return month && year && day ? realDay(Number(year[0]), month, Number(day[1])) : undefined;
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

function realDay(year: number, month: number, day: number): string | undefined {
  const date = new Date(year, month - 1, day);
  return date.getMonth() === month - 1 && date.getDate() === day ? dayOf(date) : undefined;
}

const UNIT_DAYS: Record<string, number> = {
  "": 1,
  d: 1,
  天: 1,
  w: 7,
  周: 7,
  m: 30,
  个月: 30,
  y: 365,
  年: 365,
};

/** The day meant by an age such as `90d`, `6w`, `3m` or `1y`, or by a date. */
export function dayAgo(age: string, now: Date): string {
  const [, count, unit = ""] =
    /^(\d{1,5})\s*([dwmy天周年]|个月)?(?:ays?|eeks?|onths?|ears?)?$/.exec(age.trim().toLowerCase()) ?? [];
  const days = Number(count) * (UNIT_DAYS[unit] ?? 1);
  const day = count ? dayOf(new Date(now.getFullYear(), now.getMonth(), now.getDate() - days)) : readDay(age);
  if (!day)
    throw new MemError("usage", `"${age}" is not an age.`, "Write it like 90d, 6w, 3m, 1y or 2026-03-01.");
  return day;
}

export function laterDay(a: string, b: string | undefined): string {
  return b !== undefined && b.localeCompare(a) > 0 ? b : a;
}
