import { findAddresses, findEmails } from "./addresses.js";
import type { Classes } from "./classes.js";
import { digitsOf, findBankCards, findIdNumbers, findPhones } from "./numbers.js";
import { findKeys } from "./secrets.js";
import { narrow, type Span } from "./spans.js";
import { findStatedPasswords } from "./stated.js";

export type { Classes } from "./classes.js";
export { isOnlyMask } from "./only-mask.js";

type Counts = Partial<Record<keyof Classes, number>>;

/** Masks private text, and counts the masks of each class. Redacting the result changes nothing. */
export async function redact(
  texts: string[],
  classes: Classes,
): Promise<{ texts: string[]; masked: Counts }> {
  const masked: Counts = {};
  const drafts = texts.map((text) => ({ text, narrowed: narrow(text) }));
  let pending = drafts;
  // A mask can uncover what touched it, so a text that changed is looked at again.
  for (let pass = 0; pass < MOST_PASSES && pending.length > 0; pass++) {
    const changed = new Set<(typeof drafts)[number]>();
    for (const { name, find, mask } of RULES.filter((rule) => classes[rule.name])) {
      const found = await find(pending.map((draft) => draft.narrowed));
      for (const [index, draft] of pending.entries()) {
        if (!found[index]?.length) continue;
        const spans = merge(found[index]);
        draft.text = replace(draft.text, spans, mask);
        draft.narrowed = narrow(draft.text);
        masked[name] = (masked[name] ?? 0) + spans.length;
        changed.add(draft);
      }
    }
    pending = [...changed];
  }
  return { texts: drafts.map((draft) => draft.text), masked };
}

const MOST_PASSES = 8;

interface Rule {
  name: keyof Classes;
  find(texts: string[]): Span[][] | Promise<Span[][]>;
  mask(found: string): string;
}

const each = (find: (text: string) => Span[]) => (texts: string[]) => texts.map(find);

/** In order: a password that looks like a phone number must not keep its last four digits. */
const RULES: Rule[] = [
  { name: "secrets", find: findKeys, mask: () => "[redacted]" },
  { name: "passwords", find: each(findStatedPasswords), mask: () => "[redacted]" },
  { name: "emails", find: each(findEmails), mask: () => "[email]" },
  { name: "id_numbers", find: each(findIdNumbers), mask: () => "[ID number]" },
  { name: "bank_cards", find: each(findBankCards), mask: () => "[bank card]" },
  {
    name: "phones",
    find: each(findPhones),
    mask: (found) => `[phone …${digitsOf(narrow(found)).slice(-4)}]`,
  },
  { name: "addresses", find: each(findAddresses), mask: () => "[address]" },
];

function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push({ ...span });
  }
  return merged;
}

function replace(text: string, spans: Span[], mask: Rule["mask"]): string {
  let result = "";
  let from = 0;
  for (const { start, end } of spans) {
    result += text.slice(from, start) + mask(text.slice(start, end));
    from = end;
  }
  return result + text.slice(from);
}
