import { dayOf } from "../../domain/dates.js";
import type { Trace } from "../../index.js";
import { table } from "../columns.js";
import type { Command } from "../command.js";
import { count, hanging, oneLine, paint, plain } from "../output.js";

const LONGEST_MESSAGE = 600;

export default {
  args: "<id>",
  examples: ["mem show m7k2", "mem show m7k2 --json"],
  async run({ args: [id = ""], open }) {
    const trace = await (await open()).show(id);
    const sections = [
      paint.bold(plain(trace.memory.text)),
      factsOf(trace),
      versionsOf(trace),
      ...trace.passages.map((passage) => passageOf(passage, trace)),
    ];
    return { json: trace, text: sections.filter(Boolean).join("\n\n") };
  },
} satisfies Command;

function factsOf({ memory, archived, confirmations, recalls, lastRecalled }: Trace): string {
  const rows = {
    id: memory.id,
    file: `${memory.file}:${memory.line}`,
    is: [
      memory.kind,
      `${memory.layer} layer`,
      archived ? "archived" : memory.status,
      memory.pinned && "pinned",
    ]
      .filter(Boolean)
      .join(", "),
    tags: memory.tags.join(", "),
    cues: memory.cues.join(", "),
    said: memory.date + (memory.updated > memory.date ? `, updated ${memory.updated}` : ""),
    confidence: String(memory.confidence ?? ""),
    confirmed: confirmations > 0 ? `in ${count(confirmations, "later conversation")}` : "",
    recalled: lastRecalled ? `${count(recalls, "time")}, last on ${dayOf(new Date(lastRecalled))}` : "never",
  };
  return table(
    Object.entries(rows).flatMap(([label, value]) => (value ? [[paint.dim(label), oneLine(value)]] : [])),
  );
}

function versionsOf({ versions }: Trace): string {
  const rows = versions.map(({ id, date, status, text }) => [`  ${id}`, date, status, oneLine(text)]);
  return rows.length > 1 ? `Versions\n${table(rows)}` : "";
}

function passageOf(
  { conversation, message, title, messages, missing }: Trace["passages"][number],
  { memory }: Trace,
): string {
  const lines = messages.map(({ role, text }) => {
    // Of a long message, show the part that the memory came from, or the end that the person answered.
    const found = role === "user" ? text.indexOf(memory.quote ?? memory.text.slice(0, 8)) : text.length;
    const from = Math.max(0, Math.min(found - LONGEST_MESSAGE / 3, text.length - LONGEST_MESSAGE));
    const part = `${from > 0 ? "…" : ""}${text.slice(from, from + LONGEST_MESSAGE)}${from + LONGEST_MESSAGE < text.length ? "…" : ""}`;
    return `  ${paint.dim(role === "user" ? "you      " : "assistant")}  ${hanging(part, " ".repeat(13))}`;
  });
  const heading = `Conversation ${oneLine(conversation)}${title ? ` (${oneLine(title)})` : ""}, message ${message}`;
  return [heading, ...lines, ...(missing ? [`  ${plain(missing)}`] : [])].join("\n");
}
