import { type Speaker, speakerNamed } from "./speakers.js";

/** A line that may start a message. */
export interface Label {
  line: number;
  /** Its markup, such as `##` or `**`. A transcript keeps to one. */
  style: string;
  name: string;
  indent: number;
  /** Missing for a name that is not known. */
  speaker?: Speaker;
  /** The text after the label, on the same line. */
  rest: string;
  /** What stands in brackets beside the name: a time, or a model. */
  note: string;
}

/** Every line outside code fences that is shaped like a speaker's label. */
export function findLabels(lines: string[]): Label[] {
  const labels = new Map<number, Label>();
  lines.forEach((text, line) => {
    const label = text ? labelOf(text, line) : undefined;
    if (label) labels.set(line, label);
  });
  const fenced = fencedLines(lines, (line) =>
    labels.get(line)?.speaker ? labels.get(line)?.rest : undefined,
  );
  return [...labels.values()].filter((label) => !fenced[label.line]);
}

/** Which lines are inside a code fence. One that never closes is a reply cut short, and hides nothing. */
export function fencedLines(lines: string[], textAt?: (line: number) => string | undefined): boolean[] {
  const endOf = new Map<number, number>();
  const open: { line: number; mark: string }[] = [];
  lines.forEach((text, line) => {
    const [, mark, info] = /^\s*(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/.exec(textAt?.(line) ?? text) ?? [];
    const inner = open.at(-1);
    if (!mark || (inner && !mark.startsWith(inner.mark))) return;
    // Models nest fences without lengthening the outer one; a language name marks an opening.
    if (!inner || info?.trim()) open.push({ line, mark });
    else endOf.set(open.pop()?.line ?? line, line);
  });
  let until = -1;
  return lines.map((_, line) => {
    const inside = line <= until;
    until = Math.max(until, endOf.get(line) ?? -1);
    return inside;
  });
}

const EMOJI = String.raw`(?:[\p{Extended_Pictographic}\p{Emoji_Modifier} ]|\u200d|\ufe0f){0,12}`;
const TIME = String.raw`\d[\d\-/.:年月日TZ+, ]{3,34}(?:[AP]M)?`;
const LABEL = new RegExp(
  String.raw`^(?<indent>[ \t\u3000]{0,8})(?<heading>#{1,6} ?|[->] )?(?:[\[(]?(?<before>${TIME})[\])]? )?${EMOJI}` +
    String.raw`(?<open>[*_]{1,3}|[\[【])?${EMOJI}(?<name>\p{L}(?:[\p{L}\d.\-]| (?=[\p{L}\d])){0,30})${EMOJI}` +
    String.raw`(?:[(（\[](?<note>[^()（）\[\]]{0,80})[)）\]] ?)?(?<inner>[:：])?(?<close>[*_]{1,3}|[\]】])?` +
    String.raw`(?: ?[(（\[](?<after>${TIME})[)）\]])?(?<outer>[ \t]{0,4}[:：])?`,
  "iu",
);

function labelOf(text: string, line: number): Label | undefined {
  const match = LABEL.exec(text.slice(0, 200));
  if (!match?.groups) return undefined;
  const { indent = "", heading, before, open, name = "", note, inner, close, after, outer } = match.groups;
  const speaker = speakerNamed(name);
  const hasColon = Boolean(inner || outer);
  let rest = text.slice(match[0].length).trim();
  let aside = before ?? after ?? note ?? "";
  if (open && !close) {
    if (!hasColon || !rest.endsWith([...open].reverse().join(""))) return undefined;
    // The emphasis runs to the end of the line: `**User: hello**`, or `_**User: Name (time)**_`.
    rest = rest.slice(0, -open.length);
    if (open === "_**") [aside, rest] = [rest, ""];
  }
  const bracketed = open === "[" || open === "【";
  if (!hasColon && (!speaker || (rest && !bracketed) || rest.startsWith("("))) return undefined;
  const emphasis = bracketed ? "[]" : open ? `*${open.length}` : hasColon ? ":" : "";
  const style = heading?.startsWith("#") ? heading.trim() : emphasis && (heading ?? "") + emphasis;
  if (!style && heading) return undefined;
  const width = indent.replaceAll("\t", "  ").length;
  return { line, style, name: name.toLowerCase(), indent: width, speaker, rest, note: aside };
}
