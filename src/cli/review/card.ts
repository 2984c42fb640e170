import { placeOf } from "../../domain/memory.js";
import type { Candidate, Memory } from "../../index.js";
import { sideBySide, wrapped } from "../columns.js";
import { oneLine, paint, plain } from "../output.js";

/** A candidate with its evidence and destination, beside whatever it may replace. */
export function card(
  candidate: Candidate,
  position: string,
  find: (id: string) => Memory | Candidate | undefined,
): string {
  const { text, kind, layer, tags, confidence, date, quote, note, verdict } = candidate;
  const row = (label: string, value: string) => `  ${paint.dim(label.padEnd(8))}${value}`;
  const beside = (ids: (string | undefined)[], theirs: string, ours: string) =>
    ids
      .flatMap((id) => (id && find(id)) || [])
      .map((other) => `\n${sideBySide(column(theirs, other), column(ours, candidate))}`);

  const head = paint.dim(`── ${position}${verdict === "pending" ? "" : `, ${verdict}`} ──`);
  if (candidate.retires) {
    const reason = beside([candidate.replacedBy], "Stays", "To retire");
    return [
      "",
      head,
      `${paint.yellow("Retire:")} ${paint.bold(plain(text))}`,
      ...(reason.length > 0 ? reason : [row("why", oneLine(note ?? ""))]),
      "",
    ].join("\n");
  }
  const comparisons = [
    ...beside([candidate.replaces, ...(candidate.merges ?? [])], "Old, to be replaced", "New"),
    ...beside([candidate.replacedBy], "Said later, stays", "Older, to be filed as history"),
    ...beside(candidate.replaces ? [] : (candidate.similar ?? []), "Similar, stays", "New"),
  ];
  const remark = comparisons.length > 0 ? /Longer than .*/.exec(note ?? "")?.[0] : note;
  return [
    "",
    head,
    paint.bold(plain(text)),
    ...(quote ? [row("said", wrapped(`“${quote}”`, " ".repeat(10)))] : []),
    row("on", date),
    row(
      "to",
      `${oneLine(placeOf(candidate))}  ${paint.cyan(tags.map((tag) => `#${oneLine(tag)}`).join(" "))}`,
    ),
    row("as", `${kind}, ${layer} layer, confidence ${confidence}`),
    ...(remark ? [row("note", paint.yellow(oneLine(remark)))] : []),
    ...comparisons,
    "",
  ].join("\n");
}

function column(title: string, item: Memory | Candidate): string {
  const text = plain(item.text).replaceAll("\t", " ");
  return [paint.dim(`${title} (${item.date})`), text, paint.dim(oneLine(placeOf(item)))].join("\n");
}
