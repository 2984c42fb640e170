import MarkdownIt from "markdown-it";
import { oneLine } from "../clean.js";
import { withoutSpans } from "../content.js";

export interface Note {
  text: string;
  /** The outermost heading above it, other than the file's title. */
  heading?: string;
  /** The headings between that one and the note, as `Food > Fruit`. */
  subheading?: string;
}

// Only blocks matter here, so inline markup is left as it was written.
const markdown = new MarkdownIt({ html: true }).disable("inline");
type Token = ReturnType<typeof markdown.parse>[number];

const LEAD_IN = /[:：](?:\*\*)?$/;
const LONGEST_LEAD_IN = 200;

/** One note for each list item, paragraph, quote and table row. */
export function parseNotes(body: string): { title?: string; notes: Note[] } {
  const lines = body.split("\n");
  const tokens = markdown.parse(body, {});
  const notes: Note[] = [];
  let title: string | undefined;
  const path: string[] = [];
  // Items under "Never:" would say the opposite without it, so each keeps it.
  let leadIn = "";

  tokens.forEach((token, index) => {
    const next = tokens[index + 1];
    if (token.level === 0 && /^(?:heading|paragraph)_open$|^hr$/.test(token.type)) leadIn = "";
    if (token.type === "heading_open" && token.level === 0) {
      if (token.tag === "h1" && title === undefined) title = next?.content;
      else {
        path.length = Number(token.tag[1]);
        path.push(oneLine(next?.content));
      }
      return;
    }
    const [heading, ...inner] = path.filter(Boolean);
    const subheading = inner.join(" > ");
    const texts = token.type === "fence" && !leadIn ? [] : textsOf(token, next, lines);
    for (const text of texts.map(tidy).filter(Boolean)) {
      if (token.type === "paragraph_open" && text.length <= LONGEST_LEAD_IN && LEAD_IN.test(text))
        leadIn = `${text} `;
      else
        notes.push({ text: leadIn + text, ...(heading && { heading }), ...(subheading && { subheading }) });
    }
  });
  return { title, notes };
}

function textsOf({ type, level, map, content }: Token, next: Token | undefined, all: string[]): string[] {
  const lines = (): string[] => all.slice(...(map ?? [0, 0]));
  if (type === "list_item_open" && level === 1) return [itemText(lines())];
  if (type === "tr_open" && level === 2 && next?.type === "td_open") {
    const cells = lines()
      .join("")
      .split(/(?<!\\)\|/);
    return [
      cells
        .map((cell) => cell.trim())
        .filter(Boolean)
        .join(" | "),
    ];
  }
  if (level > 0) return [];
  if (type === "paragraph_open") return splitParagraph(next?.content ?? "");
  if (type === "blockquote_open")
    return [
      lines()
        .join("\n")
        .replace(/^ *> ?(?:\[!\w+\])?/gm, ""),
    ];
  // A command or two is a fact; a listing is not.
  if (type === "fence") return content.trim().split("\n").length <= 3 ? [content] : [];
  if (type !== "html_block" || /^\s*<(?:script|style)/i.test(content)) return [];
  // People wrap rules in tags such as <important>.
  return splitParagraph(withoutComments(content).replace(/<\/?[\w-]+(?: [^<>]*)?>/g, ""));
}

/** A list item with what is nested under it, without its marker or indent. */
function itemText([first = "", ...rest]: string[]): string {
  const marker = /^\s*(?:[-*+]|\d+[.)])\s*/.exec(first)?.[0] ?? "";
  const indent = new RegExp(`^(?:\\t| {1,${Math.max(1, marker.length)}})`);
  return [first.slice(marker.length), ...rest.map((line) => line.replace(indent, ""))].join("\n");
}

const BULLET =
  /^\s*(?:[-*+] |[-*](?=\p{Script=Han})|[•·●▪]|\d{1,3}(?:[.)] |[、）]|\.(?=\p{Script=Han})))\s*/u;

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
  /^(?:(?:\*\*)?\[[^\]\n]*\]\((?!https?:)[^)\n]*\.md>?\)(?:\*\*)?(?:\s*[-–—:：][^\n]*)?|\[\[[^\]\n]*\]\]|(?:@\S+(?:\n|$))+)$/;
/** Finished or struck through; or the sentence with which Claude Code opens every CLAUDE.md that it writes. */
const SPENT = /^(?:\[[xX]\] |~~[^\n]*~~$|This file provides guidance to Claude Code)/;

const withoutComments = (text: string): string => withoutSpans(text, "<!--", "-->");

function tidy(written: string): string {
  const text = withoutComments(written)
    .trimEnd()
    .replace(/ \^[A-Za-z\d-]+$/, "")
    .trim();
  return POINTER.test(text) || SPENT.test(text) ? "" : text.replace(/^\[ \] /, "");
}
