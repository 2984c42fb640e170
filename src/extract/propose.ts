import type { Filtered } from "../domain/candidate.js";
import { findProject } from "../domain/filter.js";
import { newMemoryId, shortId } from "../domain/ids.js";
import { cleanText, oneOf } from "../domain/input.js";
import { KINDS, type Kind, LAYERS, type Layer } from "../domain/memory.js";
import { Inbox } from "../store/inbox.js";
import { Masker } from "../workspace/mask.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { type Delivered, deliver } from "./deliver.js";
import { NamesInUse } from "./names-in-use.js";
import { describeNote } from "./rules/propose.js";
import { unfit } from "./screen.js";
import { type Batch, sortOut } from "./sort-out.js";

/** A memory that someone has already worded. What is left out is inferred from its text. */
export interface Suggestion {
  text: string;
  kind?: Kind;
  layer?: Layer;
  topic?: string;
  project?: string | null;
  tags?: string[];
  cues?: string[];
  confidence?: number;
  quote?: string;
}

interface Sheet {
  name: string;
  title: string;
  said: Date;
  isNotes?: true;
  suggestions: (Suggestion & { id: string; heading?: string; subheading?: string })[];
}

/** Puts a suggestion in the inbox, after the same redaction and comparison as an extracted one. */
export function propose(workspace: Workspace, suggestion: Suggestion): Promise<Delivered> {
  const suggestions = [{ ...suggestion, text: cleanText(suggestion.text), id: newMemoryId() }];
  return proposeSheets(workspace, [
    { name: `${today(workspace)}-proposed`, title: "Proposed", said: workspace.now(), suggestions },
  ]);
}

/** Turns each list item or paragraph of existing notes into a candidate. They are not reworded, so no model is asked. */
export async function proposeNotes(
  workspace: Workspace,
  path: string,
  options: { project?: string | null; encoding?: string },
): Promise<Delivered> {
  const { readNotes } = await import("../transcripts/notes.js");
  const sheets = (await readNotes(path, options)).map(({ path: file, title, modified, notes }) => ({
    name: `${today(workspace)}-notes-${shortId("c", file)}`,
    title,
    said: modified,
    isNotes: true as const,
    suggestions: notes.map((note) => ({
      ...note,
      project: options.project,
      id: shortId("m", "note", options.project ?? "", note.heading ?? "", note.subheading ?? "", note.text),
    })),
  }));
  return proposeSheets(workspace, sheets);
}

async function proposeSheets(workspace: Workspace, sheets: Sheet[]): Promise<Delivered> {
  const { layout, index } = workspace;
  const names = new NamesInUse([
    ...(await index.memories()),
    ...new Inbox(layout.root, today(workspace)).candidates,
  ]);
  const projects = await index.projects();
  const masker = new Masker(workspace);
  const filtered: Filtered[] = [];
  const batches: Batch[] = [];
  for (const { name, title, said, isNotes, suggestions } of sheets) {
    const batch: Batch = {
      name,
      title: (await masker.texts([title]))[0] ?? "",
      scope: null,
      isNotes,
      candidates: [],
    };
    for (const raw of new Map(suggestions.map((suggestion) => [suggestion.id, suggestion])).values()) {
      const given = await masker.wording(raw);
      const [heading] = raw.subheading ? await masker.texts([raw.subheading]) : [];
      const project = given.project ? (findProject(given.project, projects) ?? given.project) : null;
      const inferred = describeNote(given.text, { topics: names.topics(project) }, given.heading);
      const proposal = {
        ...inferred,
        kind: oneOf("kind", KINDS, given.kind) ?? inferred.kind,
        layer: oneOf("layer", LAYERS, given.layer) ?? inferred.layer,
        topic: given.topic ?? inferred.topic,
        typeTag: given.tags?.join(","),
        cues: given.cues ?? inferred.cues,
        confidence: Math.min(1, Math.max(0, given.confidence ?? inferred.confidence)),
        quote: given.quote ?? "",
        heading,
      };
      const reason = unfit(workspace, proposal);
      batch.scope = project;
      if (reason) filtered.push({ text: given.text, reason });
      else
        batch.candidates.push({
          ...names.candidateFrom(proposal, { id: raw.id, project, said, sources: [] }),
          heading,
        });
    }
    batches.push(batch);
  }
  masker.report();
  const delivered = await deliver(workspace, batches, await sortOut(workspace, batches));
  return { ...delivered, filtered: [...filtered, ...delivered.filtered] };
}
