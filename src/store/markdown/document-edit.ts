import { MemError } from "../../domain/errors.js";
import { type Document, parseDocument } from "./document.js";
import { type Entry, entryFrom } from "./entry.js";
import { type Properties, withProperties } from "./frontmatter.js";

export interface DocumentEdit {
  /** New sources for entries; `null` removes one. */
  replace: Map<Entry, string | null>;
  /** New entries, by the line before which they go. `Infinity` is the end. */
  insert: Map<number, string[]>;
  /** New values for frontmatter keys. Ignored when there is no frontmatter. */
  properties?: Properties;
}

/** The document's new text, checked by reading it back: a write never changes what another entry says. */
export function editDocument(document: Document, edit: DocumentEdit): string {
  if (document.conflict) throw document.conflict;
  const kept = document.entries.flatMap((entry) => {
    const source = edit.replace.get(entry);
    return source === null ? [] : [source === undefined ? entry : entryFrom(source)];
  });
  const expected = textsOf([...kept, ...[...edit.insert.values()].flat().map(entryFrom)]);
  // Taking lines out can join their neighbours; a blank line in their place keeps them apart.
  for (const gap of [[], [""]]) {
    const text = splice(document, edit, gap);
    if (textsOf(parseDocument(text, document.file).entries) === expected) return text;
  }
  const hint = "Look for a code fence, <!-- or %% that is never closed, or for uneven indentation.";
  throw new MemError("bad_file", `${document.file} cannot be changed without altering how it reads.`, hint);
}

function textsOf(entries: Entry[]): string {
  return JSON.stringify(entries.map((entry) => entry.text).sort());
}

function splice(document: Document, edit: DocumentEdit, gap: string[]): string {
  const ends = document.text.match(/\r\n|\r|\n/g) ?? [];
  const newLine = ends[0] ?? "\n";
  // Each slot is one line with its own line end, or whatever has taken that line's place.
  const slots = document.lines.map((line, at) => line + (ends[at] ?? ""));
  const put = (start: number, end: number, lines: string[]) => {
    const same = (at: number) => lines[at] === document.lines[start + at];
    const endOf = (at: number) =>
      at + 1 === lines.length ? (ends[end - 1] ?? "") : (same(at) && ends[start + at]) || newLine;
    slots.fill("", start, end)[start] = lines.map((line, at) => line + endOf(at)).join("");
  };

  for (const [{ block }, source] of edit.replace) {
    const betweenBlanks =
      !block.isItem && !document.lines[block.start - 1] && document.lines[block.end] === "";
    if (source !== null) put(block.start, block.end, source.split("\n"));
    else put(block.start, block.end + Number(betweenBlanks), gap);
  }
  const { frontmatter } = document;
  if (frontmatter && edit.properties) {
    put(frontmatter.open + 1, frontmatter.close + 1, [
      ...withProperties(frontmatter, document.lines, edit.properties),
      document.lines[frontmatter.close] ?? "",
    ]);
  }

  let text = "";
  let done = 0;
  for (const [at, sources] of [...edit.insert].sort(([a], [b]) => a - b)) {
    if (sources.length === 0) continue;
    text += slots.slice(done, at).join("");
    done = at;
    const lastLine = document.lines.findLastIndex((line, index) => index < at && line.trim());
    const continuesList = document.entries.some(({ block }) => block.isItem && block.end === lastLine + 1);
    const ended = text === "" || /[\r\n]$/.test(text) ? "" : newLine;
    const spaced = continuesList || !text.trim() || /\n\r?\n$/.test(text) ? "" : newLine;
    text += ended + spaced + sources.join("\n").replaceAll("\n", newLine) + newLine;
    if (/^\S/.test(slots[at] ?? "")) text += newLine;
  }
  return (document.text.startsWith("\ufeff") ? "\ufeff" : "") + text + slots.slice(done).join("");
}
