import { fillTemplate } from "../config/templates.js";
import { CONTEXT_TAG } from "../domain/conversation.js";
import { MemError } from "../domain/errors.js";
import type { Memory } from "../domain/memory.js";
import { estimateTokens } from "../domain/tokens.js";
import { plainText } from "../transcripts/clean.js";

/** A memory as a model was given it, under the number by which it is cited. `version` changes with its text. */
export type Numbered = Versioned & { number: number };
type Versioned = Memory & { version: string };

interface Form {
  template: string;
  maxTokens: number;
  maxCharacters: number;
  firstNumber: number;
  inFileOrder: boolean;
  mask(texts: string[]): Promise<string[]>;
}

/** After this many in a row that do not fit, the block is taken to be full. */
const MOST_MISSES = 50;
/** Claude Code wraps what a hook prints in the second of these. */
const FRAMING_TAG = new RegExp(`<(?=[\\s/]{0,8}(?:${CONTEXT_TAG}|system-reminder))`, "gi");

/** Fills a block with whole memories, in the order given, until it reaches its limits. */
export async function fillBlock(
  wanted: Versioned[],
  form: Form,
): Promise<{ text: string; memories: Numbered[]; omitted: number; tokens: number }> {
  if (!/\{\{\s*memories\s*\}\}/.test(form.template)) {
    const hint = "Put it where the numbered memories should go, or delete the file.";
    throw new MemError("bad_config", "The vault's templates/context-block.md lacks {{memories}}.", hint);
  }
  const chosen = await choose(wanted, form);
  // The sum of the lines leaves out the count of omissions, so the finished block is what is measured.
  for (; chosen.length > 0; chosen.pop()) {
    const shown = form.inFileOrder ? chosen.toSorted(byPlace) : chosen;
    const memories = shown.map((memory, at) => ({ ...memory, number: form.firstNumber + at }));
    const omitted = wanted.length - memories.length;
    const text = render(form.template, memories.map(lineOf), omitted);
    const tokens = estimateTokens(text);
    if (tokens <= form.maxTokens && text.length <= form.maxCharacters)
      return { text, memories, omitted, tokens };
  }
  return { text: "", memories: [], omitted: wanted.length, tokens: 0 };
}

async function choose(wanted: Versioned[], form: Form): Promise<Versioned[]> {
  const frame = render(form.template, [], 0);
  let tokens = form.maxTokens - estimateTokens(frame);
  let characters = form.maxCharacters - frame.length;
  let misses = 0;
  const chosen: Versioned[] = [];
  for (const raw of wanted) {
    const memory = await masked(raw, form);
    const line = `${chosen.length > 0 ? "\n" : ""}${lineOf({ ...memory, number: form.firstNumber + chosen.length })}`;
    const cost = estimateTokens(line);
    if (cost <= tokens && line.length <= characters) {
      chosen.push(memory);
      [tokens, characters, misses] = [tokens - cost, characters - line.length, 0];
    } else if (++misses === MOST_MISSES) break;
  }
  return chosen;
}

async function masked(memory: Versioned, { mask }: Form): Promise<Versioned> {
  const given = [memory.text, memory.topic, memory.heading ?? ""];
  const [text = "", topic = "", heading] = await mask(given.map(plainText));
  return { ...memory, text, topic, heading: heading || undefined };
}

/** One line, whatever the text holds, so that nothing in it can pass for another memory. */
function lineOf({ number, kind, date, project, topic, heading, text }: Numbered): string {
  const place = `${project ? `${project}/` : ""}${topic}${heading ? ` > ${heading}` : ""}`;
  const lines = plainText(`[${number}] (${kind}, ${date}, ${place}) ${text}`).split("\n");
  return withoutTags(lines.map((line) => line.trim()).join(" ⏎ "));
}

/** The tag is not in the template: extraction knows a block by it, however the wording is changed. */
function render(template: string, lines: string[], omitted: number): string {
  const kept = template.split("\n").filter((line) => omitted > 0 || !/\{\{\s*omitted\s*\}\}/.test(line));
  const body = fillTemplate(withoutTags(kept.join("\n").trim()), { memories: lines.join("\n"), omitted });
  return `<${CONTEXT_TAG}>\n${body}\n</${CONTEXT_TAG}>`;
}

function withoutTags(text: string): string {
  return text.replace(FRAMING_TAG, "&lt;");
}

function byPlace(a: Memory, b: Memory): number {
  return a.file.localeCompare(b.file) || a.line - b.line;
}
