import MarkdownIt from "markdown-it";
import { MemError } from "../../domain/errors.js";

/** A top-level list item, with what is indented under it, or a paragraph. */
export interface Block {
  /** Its lines, joined by `\n` whatever the file uses. */
  source: string;
  /** Its first line, and the one after its last, counted from 0. */
  start: number;
  end: number;
  isItem: boolean;
  /** How many lines its opening paragraph takes; none if it opens with something else. */
  leadLines: number;
  /** Which of its lines are code. */
  codeLines: Set<number>;
}

export interface Heading {
  text: string;
  level: number;
  line: number;
}

const MAX_NESTING = 100;
const ENDS_WITH_ID = /\s\^[A-Za-z\d-]+\s*$/;

// CommonMark with tables. Only the block structure is wanted, so inline parsing is off.
const parser = new MarkdownIt({ html: true });
parser.core.ruler.enableOnly(["normalize", "block"]);

/** Finds the blocks and headings in `lines`, which have no line ends, and where tables and quotations start. */
export function findBlocks(
  lines: string[],
  file: string,
): { blocks: Block[]; headings: Heading[]; unread: number[] } {
  const tokens = parser.parse(lines.join("\n"), {});
  const blocks: Block[] = [];
  const headings: Heading[] = [];
  const unread: number[] = [];
  let item: Block | undefined;
  for (const [at, token] of tokens.entries()) {
    if (!token.map) continue;
    const [start, end] = token.map;
    if (token.level >= MAX_NESTING - 1) {
      throw new MemError(
        "too_large",
        `${file}:${start + 1}: lists or quotes are nested too deeply.`,
        "Flatten them.",
      );
    }
    if (token.level === 0) item = undefined;
    if (token.level === 0 && token.type === "heading_open") {
      headings.push({ text: tokens[at + 1]?.content ?? "", level: Number(token.tag[1]), line: start });
    } else if (token.level === 0 && token.type === "paragraph_open") {
      blocks.push({ source: "", start, end, isItem: false, leadLines: end - start, codeLines: new Set() });
    } else if (token.level === 0 && /^(?:table|blockquote)_open$/.test(token.type)) {
      unread.push(start);
    } else if (token.level === 1 && token.type === "list_item_open") {
      const lead = tokens[at + 1];
      const leadLines = lead?.type === "paragraph_open" && lead.map ? lead.map[1] - start : 0;
      item = { source: "", start, end, isItem: true, leadLines, codeLines: new Set() };
      blocks.push(item);
    } else if (item && (token.type === "fence" || token.type === "code_block")) {
      for (let line = start; line < end; line++) item.codeLines.add(line - item.start);
    }
  }
  const separate = blocks.flatMap((block) => splitAfterIds(block, lines));
  return { blocks: outsideComments(separate.map((block) => withSource(block, lines))), headings, unread };
}

/** CommonMark joins an unindented line to the one above. After a block id, the person meant a new memory. */
function splitAfterIds(block: Block, lines: string[]): Block[] {
  const parts = [block];
  let last = block;
  for (let line = block.start + 1; line < block.end; line++) {
    if (!/^\S/.test(lines[line] ?? "") || !ENDS_WITH_ID.test(lines[line - 1] ?? "")) continue;
    const next = {
      ...block,
      start: line,
      isItem: false,
      leadLines: last.end - line,
      codeLines: new Set<number>(),
    };
    next.end = last.end;
    last.end = line;
    parts.push(next);
    last = next;
  }
  return parts;
}

function withSource(block: Block, lines: string[]): Block {
  let { end } = block;
  while (end > block.start + 1 && !lines[end - 1]?.trim()) end--;
  const leadLines = Math.min(block.leadLines, end - block.start);
  return { ...block, end, leadLines, source: lines.slice(block.start, end).join("\n") };
}

/** Obsidian's `%%` comments can span several blocks. */
function outsideComments(blocks: Block[]): Block[] {
  let inside = false;
  return blocks.filter(({ source }) => {
    const toggles = (inside || source.startsWith("%%")) && source.split("%%").length % 2 === 0;
    const hidden = inside || toggles;
    if (toggles) inside = !inside;
    return !hidden;
  });
}
