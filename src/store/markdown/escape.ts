/** A code span on one line. Backslashes mean nothing inside it. */
export const CODE_SPAN = /(?<!`)(?<ticks>`+)(?!`).*?(?<!`)\k<ticks>(?!`)/u;

const ESCAPE_OR_CODE = new RegExp(`\\\\([!-/:-@[-\`{-~\\n])|&#(\\d{1,5});|${CODE_SPAN.source}`, "gu");
const CODE_SPANS = new RegExp(CODE_SPAN.source, "gu");
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u2028\u2029\ufeff]/gu;

// What CommonMark or Obsidian would act on, anywhere in a line.
const SYNTAX =
  /[`*[\]<~^]|\\(?![A-Za-z\d])|(?<![A-Za-z\d])[#_]|_(?![A-Za-z\d])|&(?=#?\w+;)|(?<=--)>|(?<=%)%|%(?=%)|=(?==)|\$(?=[^$]*\$)/g;

/** Markdown that reads back as exactly this text. Code spans stay as they are when that is safe. */
export function escapeText(text: string): string {
  const readable = escapeLines(text, escapeAroundCode);
  const safe = unescapeText(readable) === text && !readable.match(UNPRINTABLE);
  return safe ? readable : escapeLines(text, escapePlain);
}

export function unescapeText(markdown: string): string {
  return markdown.replace(ESCAPE_OR_CODE, (code, escaped?: string, entity?: string) =>
    entity ? String.fromCodePoint(Number(entity)) : (escaped ?? code),
  );
}

function escapeLines(text: string, escapeInline: (line: string) => string): string {
  const lines = text.split("\n").map((line) =>
    escapeInline(line)
      .replace(/^[-+=>|:]/, "\\$&")
      .replace(/^(\d+)([.)])(?=\s|$)/, "$1\\$2")
      .replace(/^\s|\s$/g, asEntity),
  );
  return lines.join("\\\n");
}

function escapeAroundCode(line: string): string {
  let escaped = "";
  let from = 0;
  for (const span of line.matchAll(CODE_SPANS)) {
    escaped += escapePlain(line.slice(from, span.index)) + span[0];
    from = span.index + span[0].length;
  }
  return escaped + escapePlain(line.slice(from));
}

function escapePlain(text: string): string {
  return text.replace(SYNTAX, "\\$&").replace(UNPRINTABLE, asEntity);
}

function asEntity(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}
