import { placeOf } from "../domain/memory.js";
import type { Candidate, Memory } from "../index.js";
import { wrapped } from "./columns.js";
import { marksOf } from "./describe.js";
import { oneLine, paint } from "./output.js";

/** One line to a memory, under a heading for each topic. */
export function listMemories(memories: Memory[]): string {
  const places = new Map<string, string[]>();
  for (const memory of memories) {
    const marks = marksOf(memory);
    const lines = places.get(placeOf(memory)) ?? [];
    const lead = `  ${memory.id.padEnd(10)}  ${memory.date}  `;
    lines.push(
      paint.dim(lead) +
        wrapped(memory.text, " ".repeat(lead.length)) +
        (marks.length > 0 ? paint.dim(`  (${marks.join(", ")})`) : ""),
    );
    places.set(placeOf(memory), lines);
  }
  return [...places].map(([place, lines]) => `${paint.bold(oneLine(place))}\n${lines.join("\n")}`).join("\n");
}

const BOXES = { pending: "[ ]", accepted: "[x]", rejected: "[-]" };

export function listCandidates(candidates: Candidate[]): string {
  return candidates
    .map((candidate) => {
      const { verdict, text, kind, layer, id, note, retires } = candidate;
      const facts = [kind, oneLine(placeOf(candidate)), ...(layer === "long" ? [] : [layer]), id].join(" · ");
      const lines = [
        `${BOXES[verdict]} ${retires ? "Retire: " : ""}${wrapped(text, "    ")}`,
        `    ${paint.dim(facts)}`,
      ];
      return [...lines, ...(note ? [`    ${paint.yellow(oneLine(note))}`] : [])].join("\n");
    })
    .join("\n");
}
