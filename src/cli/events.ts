import type { VaultEvent } from "../index.js";
import { paint, plain, say, showProgress } from "./output.js";

// Quick work shows no progress, and a log gets a line now and then instead of a moving one.
const TERMINAL_INTERVAL_MS = 200;
const LOG_INTERVAL_MS = 5000;

const said = new Set<string>();
let lastShown: number | undefined;

export function showEvent(event: VaultEvent): void {
  if (event.type === "progress") {
    showStep(event);
    return;
  }
  const hint = event.hint ? `${/[.。]$/.test(event.message) ? "" : "."} ${event.hint}` : "";
  const text = plain(event.message + hint);
  if (!said.has(text)) say(event.type === "warning" ? `${paint.yellow("warning:")} ${text}` : text);
  said.add(text);
}

function showStep({ task, done, total, unit }: Extract<VaultEvent, { type: "progress" }>): void {
  const { isTTY } = process.stderr;
  lastShown ??= performance.now();
  if (performance.now() - lastShown < (isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS)) return;
  lastShown = performance.now();
  const amount = (value: number) => (unit === "bytes" ? `${Math.round(value / 1e6)} MB` : String(value));
  const share = total > 0 ? ` of ${amount(total)} (${Math.floor((done / total) * 100)}%)` : "";
  (isTTY ? showProgress : say)(`${plain(task).slice(0, 40)}: ${amount(done)}${share}`);
}
