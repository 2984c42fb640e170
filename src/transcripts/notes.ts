import { promises as fs } from "node:fs";
import { basename, extname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { withoutContextBlocks } from "../domain/conversation.js";
import { MemError } from "../domain/errors.js";
import { oneLine, plainText } from "./clean.js";
import { withoutSpans } from "./content.js";
import { whatBytesAre, whatMarkupIs } from "./diagnose.js";
import { decoderFor, wrongEncoding } from "./input/decode.js";
import { layoutOf } from "./input/layout.js";
import { fileSource, filesBelow } from "./input/sources.js";
import { LIMITS, tooLong } from "./limits.js";
import { splitFrontmatter } from "./text/frontmatter.js";

export interface Note {
  text: string;
  /** The nearest heading above it, below the file's title. */
  heading?: string;
}

export interface NotesFile {
  path: string;
  title: string;
  modified: Date;
  notes: Note[];
}

/** The notes in a Markdown or text file, or in a folder of them: one for each list item or paragraph. */
export async function readNotes(path: string, options: { encoding?: string } = {}): Promise<NotesFile[]> {
  const isFolder = (await fileSource(path)) === undefined;
  const paths = isFolder ? await notesFilesIn(path) : [path];
  const files: NotesFile[] = [];
  for (const file of paths) files.push(await readNotesFile(file, options.encoding));
  const filled = files.filter((file) => file.notes.length > 0);
  if (filled.length > 0) return filled;
  throw new MemError(
    "bad_file",
    `No notes in ${path}.`,
    "Name a Markdown or text file with list items or paragraphs. For an index of links, name its folder.",
  );
}

async function notesFilesIn(folder: string): Promise<string[]> {
  const skipped = (name: string): boolean => /^(?:\.|node_modules$|tool-results$|__MACOSX$)/.test(name);
  const files = await filesBelow(folder, skipped);
  return files
    .filter((file) => /\.(?:md|mdc|markdown|txt)$/i.test(file) && !basename(file).startsWith("."))
    .sort()
    .map((file) => join(folder, file));
}

async function readNotesFile(path: string, encoding?: string): Promise<NotesFile> {
  const { size, mtime: modified } = await fs.stat(path);
  if (size > LIMITS.notesFile) throw tooLong(path, LIMITS.notesFile);
  const bytes = await fs.readFile(path);
  refuse(
    path,
    bytes.toString("latin1", 0, 4) === "PK\x03\x04"
      ? "is a zip or an Office document"
      : whatBytesAre(bytes)?.[0],
  );
  const decoder = decoderFor(encoding);
  let raw: string;
  try {
    raw = decoder.decode(bytes);
  } catch {
    throw wrongEncoding(path, encoding);
  }
  if (raw.includes("\0")) throw wrongEncoding(path, encoding);
  refuse(path, layoutOf(raw) === "text" ? whatMarkupIs(raw)?.[0] : "is JSON");
  const { fields, body } = splitFrontmatter(withoutContextBlocks(plainText(raw)));
  const { title, notes } = parseNotes(body);
  const description = fields.get("description");
  if (notes.length === 0 && description) notes.push({ text: description });
  const named = fields.get("title") ?? fields.get("topic") ?? title ?? fields.get("name");
  return { path, title: oneLine(named ?? basename(path, extname(path))), modified, notes };
}

function refuse(path: string, what: string | undefined): void {
  if (!what) return;
  const hint = "Save notes as Markdown or plain text. For a conversation, leave out --notes.";
  throw new MemError("bad_file", `No notes in ${path}: it ${what}.`, hint);
}

// Only blocks matter here, so inline markup is left as it was written.
const markdown = new MarkdownIt({ html: true }).disable("inline");

function parseNotes(body: string): { title?: string; notes: Note[] } {
  const lines = body.split("\n");
  const tokens = markdown.parse(body, {});
  const notes: Note[] = [];
  let title: string | undefined;
  let heading: string | undefined;
  const add = (written: string): void => {
    const text = tidy(written);
    if (text) notes.push(heading ? { text, heading } : { text });
  };
  tokens.forEach((token, index) => {
    const inline = tokens[index + 1]?.content ?? "";
    const [from = 0, to = 0] = token.map ?? [];
    if (token.type === "heading_open" && token.level === 0) {
      if (token.tag === "h1" && title === undefined) title = inline;
      else heading = oneLine(inline);
    } else if (token.type === "list_item_open" && token.level === 1) add(itemText(lines.slice(from, to)));
    else if (token.type === "paragraph_open" && token.level === 0)
      for (const text of splitParagraph(inline)) add(text);
    else if (token.type === "blockquote_open" && token.level === 0) {
      add(
        lines
          .slice(from, to)
          .map((line) => line.replace(/^ *> ?(?:\[!\w+\])?/, ""))
          .join("\n"),
      );
    } else if (token.type === "tr_open" && token.level === 2 && tokens[index + 1]?.type === "td_open") {
      add(
        (lines[from] ?? "")
          .split(/(?<!\\)\|/)
          .map((cell) => cell.trim())
          .filter(Boolean)
          .join(" | "),
      );
    } else if (token.type === "html_block" && token.level === 0) {
      // People wrap rules in tags such as <important>.
      const inner = withoutSpans(token.content, "<!--", "-->").replace(/<\/?[\w-]+(?: [^<>]*)?>/g, "");
      if (!/^\s*<(?:script|style|!--(?![\s\S]*-->))/i.test(token.content))
        for (const text of splitParagraph(inner)) add(text);
    }
  });
  return { title, notes };
}

const BULLET = /^\s*(?:[-*+] |[•·●▪]|\d{1,3}(?:[.)] |[、）]|\.(?=\p{Script=Han})))\s*/u;

/** A list item with what is nested under it, without its marker or indent. */
function itemText([first = "", ...rest]: string[]): string {
  const marker = /^\s*(?:[-*+]|\d+[.)])\s*/.exec(first)?.[0] ?? "";
  const indent = new RegExp(`^(?:\\t| {1,${Math.max(1, marker.length)}})`);
  return [first.slice(marker.length), ...rest.map((line) => line.replace(indent, ""))].join("\n");
}

/** Lists typed with • or 1、 are one paragraph to Markdown. */
function splitParagraph(text: string): string[] {
  const parts: string[] = [];
  for (const line of text.split("\n")) {
    if (parts.length === 0 || BULLET.test(line)) parts.push(line.replace(BULLET, ""));
    else parts[parts.length - 1] += `\n${line}`;
  }
  return parts;
}

/** An entry in an index of other files, or an `@file` import, states nothing itself. */
const POINTER =
  /^(?:(?:\*\*)?\[[^\]\n]*\]\((?!https?:)[^)\n]*\.md\)(?:\*\*)?(?:\s*[-–—:：][^\n]*)?|\[\[[^\]\n]*\]\]|(?:@\S+(?:\n|$))+)$/;
/** Finished, struck through, or only the words that lead into a list or a block of code. */
const SPENT = /^(?:\[[xX]\] |~~[^\n]*~~$|[^\n]{0,60}[:：](?:\*\*)?$)/;

function tidy(written: string): string {
  const text = withoutSpans(written, "<!--", "-->")
    .trimEnd()
    .replace(/ \^[A-Za-z\d-]+$/, "")
    .trim();
  return POINTER.test(text) || SPENT.test(text) ? "" : text.replace(/^\[ \] /, "");
}
