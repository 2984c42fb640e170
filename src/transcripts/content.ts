import { fieldsOf, textOf } from "./draft.js";

const TEXT_BLOCKS = new Set(["", "text", "input_text", "output_text"]);

/** The written parts of a message's content, which is a string, a block or a list of either. */
export function textBlocks(content: unknown): string[] {
  const texts: string[] = [];
  for (const part of Array.isArray(content) ? content : [content]) {
    const block = fieldsOf(part);
    const written = TEXT_BLOCKS.has(textOf(block.type).toLowerCase()) && !block.thought;
    const text = textOf(part) || (written ? textOf(block.text) : "");
    if (text) texts.push(text);
  }
  return texts;
}

export function joinBlocks(texts: string[]): string {
  return texts.filter((text) => text.trim()).join("\n\n");
}

/** Removes every `<tag>…</tag>` of the named tags. Other tags stay, because people paste XML. */
export function withoutTags(text: string, ...tags: string[]): string {
  return tags.reduce((rest, tag) => withoutSpans(rest, `<${tag}>`, `</${tag}>`), text);
}

export function withoutSpans(text: string, open: string, close: string): string {
  let kept = "";
  let from = 0;
  for (let start = text.indexOf(open); start !== -1; start = text.indexOf(open, from)) {
    const end = text.indexOf(close, start + open.length);
    if (end === -1) break;
    kept += text.slice(from, start);
    from = end + close.length;
  }
  return kept + text.slice(from);
}

export function insideTag(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start !== -1 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

/** Removes the reasoning that some models write ahead of their answer. */
export function withoutReasoning(text: string): string {
  const tag = /^\s*<(think|thinking)>/.exec(text)?.[1];
  if (!tag) return text;
  const end = text.indexOf(`</${tag}>`);
  return end === -1 ? "" : text.slice(end + tag.length + 3);
}

/** A prompt without what coding tools wrap around it. */
export function withoutWrappers(text: string): string {
  const prompt = withoutTags(text, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics");
  // Cursor puts its own tagged context first, so a prompt that only mentions the tag is left whole.
  return (/^\s*(?:<|\[Image\])/.test(prompt) ? insideTag(prompt, "user_query") : undefined) ?? prompt;
}
