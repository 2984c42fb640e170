import { join } from "node:path";
import type { Candidate } from "../domain/candidate.js";
import { type MemError, toMemError } from "../domain/errors.js";
import { hasTag } from "../domain/tags.js";
import { candidateOf, entryEditOf } from "./candidate-entry.js";
import { ChangedMeanwhile, readText, removeFile, writeAtomic } from "./disk.js";
import { type Document, parseDocument, readDocument } from "./markdown/document.js";
import { editDocument } from "./markdown/document-edit.js";
import type { Entry } from "./markdown/entry.js";
import { editEntry, formatEntry } from "./markdown/entry-edit.js";
import { escapeText } from "./markdown/escape.js";
import { getField } from "./markdown/fields.js";
import { complainTo } from "./properties.js";
import { listMarkdown } from "./topics.js";

const HOW_TO = "Tick `[x]` to accept, `[-]` or delete a line to reject, edit freely, then run `mem commit`.";

interface Sheet {
  document: Document;
  isNew: boolean;
  edits: Map<Entry, string | null>;
  added: Candidate[];
  untitled?: true;
}

/** The candidates in `inbox/`, with changes that are not saved yet. */
export class Inbox {
  readonly problems: MemError[] = [];
  private readonly sheets = new Map<string, Sheet>();
  private readonly lines = new Map<string, { candidate: Candidate; places: [Sheet, Entry][] }>();

  constructor(
    private readonly root: string,
    today: string,
  ) {
    for (const { path } of listMarkdown(root, ["inbox"]).files) {
      try {
        const document = readDocument(root, path);
        if (document?.conflict) throw document.conflict;
        if (document) this.load(document, today);
      } catch (error) {
        this.problems.push(toMemError(error));
      }
    }
  }

  get candidates(): Candidate[] {
    return [...this.lines.values()].map((line) => line.candidate);
  }

  get(id: string): Candidate | undefined {
    return this.lines.get(id)?.candidate;
  }

  /** Adds candidates to the file `name`, which is made if need be. */
  add(name: string, title: string, candidates: Candidate[]): void {
    const file = `inbox/${name}.md`;
    const heading = `# ${escapeText(title.replace(/\s+/g, " ").trim() || name)}\n\n${HOW_TO}\n`;
    const document = this.sheets.get(file)?.document ?? readDocument(this.root, file);
    const sheet = this.sheets.get(file) ?? this.sheetFor(document ?? parseDocument(heading, file), !document);
    sheet.added.push(...candidates.filter((candidate) => !this.lines.has(candidate.id)));
  }

  update(candidate: Candidate): void {
    const line = this.lines.get(candidate.id);
    if (!line) return;
    line.candidate = candidate;
    for (const [sheet, entry] of line.places)
      sheet.edits.set(entry, editEntry(entry, entryEditOf(candidate)));
  }

  remove(id: string): void {
    for (const [sheet, entry] of this.lines.get(id)?.places ?? []) sheet.edits.set(entry, null);
    this.lines.delete(id);
  }

  /** Takes the title, which may quote the conversation, off its files. */
  untitle(conversation: string): void {
    for (const [file, sheet] of this.sheets) if (file.endsWith(`-${conversation}.md`)) sheet.untitled = true;
  }

  /** A file with nothing left in it but its title and instructions is deleted. */
  async save(): Promise<void> {
    for (const { document, isNew, edits, added, untitled } of this.sheets.values()) {
      if (edits.size + added.length + orphansIn(document).size === 0 && !untitled) continue;
      const edited = editDocument(document, {
        replace: edits,
        insert: new Map([[Infinity, added.map((c) => formatEntry(entryEditOf(c)))]]),
      });
      const orphans = orphansIn(parseDocument(edited, document.file));
      const lines = edited.split(/(?<=\n|\r(?!\n))/);
      const tidied = lines.filter((_, at) => !orphans.has(at)).join("");
      const text = untitled ? tidied.replace(/^# .*/m, "# Candidates") : tidied;
      const path = join(this.root, document.file);
      const expect = isNew ? null : document.text;
      if (
        text
          .replace(HOW_TO, "")
          .replace(/^\ufeff?# .*/, "")
          .trim()
      )
        await writeAtomic(path, text, { expect });
      else if (readText(path) === expect) await removeFile(path);
      else throw new ChangedMeanwhile(path);
    }
  }

  private sheetFor(document: Document, isNew: boolean): Sheet {
    const sheet: Sheet = { document, isNew, edits: new Map(), added: [] };
    this.sheets.set(document.file, sheet);
    return sheet;
  }

  private load(document: Document, today: string): void {
    const sheet = this.sheetFor(document, false);
    const entries = document.entries.filter(({ box, id }) => box || id);
    const project = entries.map(({ fields }) => getField(fields, "project")).find(Boolean) ?? null;
    for (const entry of entries) {
      const complain = complainTo(this.problems, document.file, entry.block.start);
      const candidate = candidateOf(entry, document.file, today, complain);
      // A line that was typed afresh is about the same project as the lines beside it.
      if (entry.fields.size === 0 && !hasTag(entry.tags, "global")) candidate.project = project;
      const earlier = this.lines.get(candidate.id);
      // After a merge one candidate can stand twice; the copy that was decided counts.
      const counts = earlier && earlier.candidate.verdict !== "pending" ? earlier.candidate : candidate;
      this.lines.set(candidate.id, {
        candidate: counts,
        places: [...(earlier?.places ?? []), [sheet, entry]],
      });
    }
  }
}

/** The lines of quotes and notes that were left behind when a candidate's own line was deleted. */
function orphansIn({ lines, entries }: Document): Set<number> {
  const asides = new Set(
    lines.flatMap((line, at) => (/^\s*>.*<!-- (?:quote|note) -->\s*$/.test(line) ? at : [])),
  );
  for (const { block } of entries) for (let at = block.start; at < block.end; at++) asides.delete(at);
  return asides;
}
