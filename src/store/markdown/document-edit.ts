import { MemError } from "../../domain/errors.js";
import { type Document, parseDocument } from "./document.js";
import { type Entry, entryFrom } from "./entry.js";
import { type Properties, withProperties } from "./frontmatter.js";

export interface DocumentEdit {
  /** New sources for entries; `null` removes one. */
  replace: Map<Entry, string | null>;
  append: string[];
  /** The line before which to put new entries; by default, the end. */
  appendAt?: number;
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
  const expected = textsOf([...kept, ...edit.append.map(entryFrom)]);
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

  const at = edit.appendAt ?? slots.length;
  const [before, after] = [slots.slice(0, at).join(""), slots.slice(at).join("")];
  const bom = document.text.startsWith("\ufeff") ? "\ufeff" : "";
  if (edit.append.length === 0) return bom + before + after;
  const lastLine = document.lines.findLastIndex((line, index) => index < at && line.trim());
  const continuesList = document.entries.some(({ block }) => block.isItem && block.end === lastLine + 1);
  const ended = before === "" || /[\r\n]$/.test(before) ? "" : newLine;
  const spaced = continuesList || !before.trim() || /\n\r?\n$/.test(before) ? "" : newLine;
  const added = edit.append.join("\n").replaceAll("\n", newLine) + newLine;
  return bom + before + ended + spaced + added + (/^\S/.test(after) ? newLine : "") + after;
}
