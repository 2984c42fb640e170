import { statSync } from "node:fs";
import { join } from "node:path";
import { MemError } from "../../domain/errors.js";
import { readText } from "../disk.js";
import { findBlocks, type Heading } from "./blocks.js";
import { type Entry, parseEntry } from "./entry.js";
import { type Frontmatter, readFrontmatter } from "./frontmatter.js";

/** A Markdown file, parsed so that single lines can be changed and every other byte kept. */
export interface Document {
  /** Its name in messages. */
  file: string;
  text: string;
  /** Without the BOM and line ends. */
  lines: string[];
  frontmatter?: Frontmatter;
  headings: Heading[];
  entries: Entry[];
  /** The first line of each table and quotation, which hold no memories. */
  unread: number[];
  /** Set when it holds a merge's conflict markers: it can be read, but not written. */
  conflict?: MemError;
}

const MAX_FILE_BYTES = 32 * 1024 * 1024;
const MAX_ENTRY_LENGTH = 200_000;

/** Reads `file`, a path below `root`. */
export function readDocument(root: string, file: string): Document | undefined {
  const path = join(root, file);
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) {
    throw new MemError("too_large", `${file} is larger than 32 MB.`, "Split it into several topics.");
  }
  const text = readText(path);
  return text === undefined ? undefined : parseDocument(text, file);
}

/** A web page or a Chinese keyboard puts another kind of space after the dash. */
function withPlainBullet(line: string): string {
  return line.replace(/^([-*+])[\u00a0\u3000]/, "$1 ");
}

export function parseDocument(text: string, file: string): Document {
  const lines = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  const marker = lines.findIndex((line) => /^(?:<{7}|>{7})(?: |$)/.test(line));
  const body =
    marker < 0 ? [...lines] : lines.map((line) => (/^([<=>|])\1{6}(?: |$)/.test(line) ? "" : line));
  const frontmatter = readFrontmatter(body, file);
  if (frontmatter) body.fill("", frontmatter.open, frontmatter.close + 1);
  const { blocks, headings, unread } = findBlocks(body.map(withPlainBullet), file);
  const huge = blocks.find((block) => block.source.length > MAX_ENTRY_LENGTH);
  if (huge) {
    const message = `${file}:${huge.start + 1}: one memory is longer than 200,000 characters.`;
    throw new MemError("too_large", message, "Split it with blank lines.");
  }
  const entries = blocks.map(parseEntry).filter((entry) => entry.text);
  const document: Document = { file, text, lines, frontmatter, headings, entries, unread };
  if (marker >= 0) {
    const hint = "Keep the lines you want and delete the <<<<<<<, ======= and >>>>>>> lines.";
    document.conflict = new MemError(
      "bad_file",
      `${file}:${marker + 1}: a merge left conflict markers.`,
      hint,
    );
  }
  return document;
}
