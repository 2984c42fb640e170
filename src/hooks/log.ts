// Outside the vault, since the fault may be that the vault cannot be opened.
import { appendFileSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { platformFolders } from "../config/folders.js";
import { stampOf } from "../domain/dates.js";
import { toMemError } from "../domain/errors.js";
import { readBytes } from "../store/disk.js";
import type { Finding } from "../upkeep/finding.js";

interface Entry extends Pick<Finding, "level" | "message" | "hint"> {
  at: number;
  event: string;
}

const MAX_BYTES = 128 * 1024;
const KEPT_ENTRIES = 50;
const DAY_MS = 86_400_000;
const MOST_SHOWN = 5;

const logFile = (): string => join(platformFolders().log, "hooks.jsonl");

/** Leaves an error where `mem doctor` shows it. Never fails. */
export function logHookError(event: string, error: unknown, level: Finding["level"] = "problem"): void {
  const { message, hint } = toMemError(error);
  const entry: Entry = { at: Date.now(), event, level, message: message.slice(0, 500), hint };
  const line = (value: Entry) => `${JSON.stringify(value)}\n`;
  try {
    mkdirSync(dirname(logFile()), { recursive: true });
    appendFileSync(logFile(), line(entry));
    if (statSync(logFile()).size > MAX_BYTES)
      writeFileSync(logFile(), readEntries().slice(-KEPT_ENTRIES).map(line).join(""));
  } catch {
    // Stderr, below, is all that is left.
  }
  process.stderr.write(`mem hook: ${entry.message} ${hint}\n`);
}

/** The last week's errors, each once. One that has not come back for a day is only a note. `clear` empties the log. */
export function checkHookLog(clear = false): Finding[] {
  const recent = readEntries().filter(({ at }) => Date.now() - at < 7 * DAY_MS);
  const latest = new Map<string, Entry & { times: number }>();
  for (const entry of recent)
    latest.set(entry.message, { ...entry, times: (latest.get(entry.message)?.times ?? 0) + 1 });
  if (clear) rmSync(logFile(), { force: true });
  return [...latest.values()]
    .sort((a, b) => b.at - a.at)
    .slice(0, MOST_SHOWN)
    .map(({ at, event, level, message, hint, times }) => {
      const who = event === "work" ? "Extraction in the background" : `\`${`mem hook ${event}`.trim()}\``;
      const when = `${times > 1 ? `${times} times, last ` : ""}${stampOf(new Date(at)).replace("T", " ")}`;
      return {
        area: "hooks",
        level: clear || Date.now() - at > DAY_MS ? "note" : level,
        message: `${who} (${when}): ${message}`,
        hint: `${hint} ${clear ? "The log is now cleared." : "`mem doctor --fix` clears this report."}`,
        fixable: false,
        fixed: false,
      };
    });
}

/** A line that two hooks tore between them is skipped. */
function readEntries(): Entry[] {
  return (readBytes(logFile())?.toString() ?? "").split("\n").flatMap((line) => {
    try {
      return JSON.parse(line) ?? [];
    } catch {
      return [];
    }
  });
}
