import { MemError } from "../domain/errors.js";
import { type Classes, classesFor } from "../privacy/classes.js";
import { hasPrivateKeyword } from "../privacy/keywords.js";
import { redact } from "../privacy/redact.js";
import type { Workspace } from "./workspace.js";

const NAMES: Record<keyof Classes, [string, string]> = {
  secrets: ["key or token", "keys or tokens"],
  passwords: ["password", "passwords"],
  phones: ["phone number", "phone numbers"],
  id_numbers: ["ID number", "ID numbers"],
  bank_cards: ["bank card", "bank cards"],
  emails: ["e-mail address", "e-mail addresses"],
  addresses: ["street address", "street addresses"],
};

/** Redaction copies what it looks at, and one conversation can be hundreds of megabytes. */
const TEXTS_AT_ONCE = 200;

interface Wording {
  text?: string;
  quote?: string;
  topic?: string;
  heading?: string;
  project?: string | null;
  tags?: string[];
  cues?: string[];
}

/** Redacts what is on its way into the vault or to a model, and says once what it masked. */
export class Masker {
  private readonly counts = new Map<keyof Classes, number>();

  constructor(private readonly workspace: Workspace) {}

  async texts(texts: string[]): Promise<string[]> {
    const { settings, user } = this.workspace;
    const classes = classesFor(settings.privacy.redact, user !== undefined);
    const redacted: string[] = [];
    for (let from = 0; from < texts.length; from += TEXTS_AT_ONCE) {
      const result = await redact(texts.slice(from, from + TEXTS_AT_ONCE), classes);
      for (const [name, count] of Object.entries(result.masked) as [keyof Classes, number][]) {
        this.counts.set(name, (this.counts.get(name) ?? 0) + count);
      }
      redacted.push(...result.texts);
    }
    return redacted;
  }

  /** A copy with every field that a person or a model worded redacted. */
  async wording<T extends Wording>(value: T): Promise<T> {
    const masked = { ...value };
    for (const key of ["text", "quote", "topic", "heading", "project"] as const) {
      const text = value[key];
      if (text) Object.assign(masked, { [key]: (await this.texts([text]))[0] });
    }
    for (const key of ["tags", "cues"] as const) {
      const texts = value[key];
      if (texts) Object.assign(masked, { [key]: await this.texts(texts) });
    }
    return masked;
  }

  report(): void {
    const parts = [...this.counts].map(([name, count]) => `${count} ${NAMES[name][count === 1 ? 0 : 1]}`);
    if (parts.length > 0) this.workspace.notify({ type: "notice", message: `Masked ${parts.join(", ")}.` });
    this.counts.clear();
  }
}

/** Redacts what a person typed in. It is refused if it holds one of their private keywords. */
export async function admit<T extends Wording>(workspace: Workspace, value: T): Promise<T> {
  if (isPrivate(workspace, value)) {
    throw new MemError(
      "private",
      "That holds a word from privacy.keywords, so it was not stored.",
      "Reword it, or change the list in the config.",
    );
  }
  const masker = new Masker(workspace);
  const masked = await masker.wording(value);
  masker.report();
  return masked;
}

export function isPrivate(
  { settings }: Workspace,
  { text, quote, topic, heading, project, tags = [], cues = [] }: Wording,
): boolean {
  return hasPrivateKeyword(
    [text ?? "", quote ?? "", topic ?? "", heading ?? "", project ?? "", ...tags, ...cues],
    settings.privacy.keywords,
  );
}
