import { dayOf, timeOf } from "../domain/dates.js";
import { MemError } from "../domain/errors.js";
import { findProject, resolveFilter } from "../domain/filter.js";
import { newMemoryId } from "../domain/ids.js";
import { cleanName, cleanText, oneOf } from "../domain/input.js";
import { findById } from "../domain/lookup.js";
import {
  isRetired,
  KINDS,
  type Kind,
  LAYERS,
  type Layer,
  type Memory,
  type StoredMemory,
} from "../domain/memory.js";
import { hasTag, tagList } from "../domain/tags.js";
import type { Change, NewMemory } from "../store/memory-entry.js";
import { listTopicFiles, projectOf } from "../store/topics.js";
import { admit } from "../workspace/mask.js";
import { Versions } from "../workspace/versions.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { writeAfterSweep } from "../workspace/write.js";
import { describeNote } from "./rules/propose.js";

export interface AddOptions {
  /** By default the first tag, else the topic of the memory it replaces, else one inferred from the text. */
  topic?: string;
  project?: string | null;
  tags?: string[];
  cues?: string[];
  kind?: Kind;
  layer?: Layer;
  pinned?: boolean;
  /** The id of a memory that this one supersedes. */
  replaces?: string;
}

/** Stores one memory, with no review. If its topic already says the same, that memory is refreshed instead. */
export async function add(workspace: Workspace, text: string, options: AddOptions): Promise<Memory> {
  const given = await admit(workspace, { ...options, text: cleanText(text) });
  return writeAfterSweep(workspace, async (editor) => {
    const memories = given.replaces === undefined ? [] : await workspace.index.memories();
    const versions = new Versions(memories, editor);
    const old = given.replaces === undefined ? undefined : findById("memory", given.replaces, memories);
    const memory = describe(workspace, given, old);
    const twin = editor
      .open(memory, "live", memory.tags)
      .memories.find((other) => saysTheSame(other, memory));
    if (old && isRetired(old) && !twin) {
      throw new MemError(
        "usage",
        `${old.id} is already ${old.status}.`,
        `Replace ${versions.latest(old).id}, or leave out --replaces.`,
      );
    }
    const added = twin ? await refresh(workspace, versions, twin, memory) : versions.add(memory);
    if (old) versions.supersede(old, added);
    await editor.save();
    return versions.get(added.id) ?? added;
  });
}

/** Saying it again is a confirmation, and may add a pin, tags or cues. */
async function refresh(
  workspace: Workspace,
  versions: Versions,
  twin: StoredMemory,
  again: NewMemory,
): Promise<Memory> {
  const updated = today(workspace);
  const indexed = (await workspace.index.memories()).find(({ id }) => id === twin.id);
  const memory = indexed ?? { ...twin, date: twin.date ?? updated, updated };
  workspace.notify({ type: "notice", message: `${twin.id} says this already, so that line was refreshed.` });
  const change: Change = {
    ...(memory.updated < updated && { updated }),
    ...(again.pinned && !memory.pinned && { pinned: true }),
    ...(again.tags.some((tag) => !hasTag(memory.tags, tag)) && {
      tags: tagList([...memory.tags, ...again.tags]),
    }),
    ...(again.cues.some((cue) => !memory.cues.includes(cue)) && {
      cues: [...new Set([...memory.cues, ...again.cues])],
    }),
  };
  return Object.keys(change).length > 0 ? versions.change(memory, change) : memory;
}

function describe(
  workspace: Workspace,
  given: AddOptions & { text: string },
  old?: Memory,
): NewMemory & { date: string } {
  const { text } = given;
  const projects = listTopicFiles(workspace.layout.root).files.flatMap(({ path }) => projectOf(path) ?? []);
  // A project that was named outright is taken as spelt; only a tag is matched loosely.
  const named = typeof given.project === "string" ? cleanName("project", given.project) : given.project;
  const scope = resolveFilter({ project: named, tags: given.tags }, named === undefined ? projects : []);
  const project = scope.project === undefined ? (old?.project ?? null) : scope.project;
  const namesake = project === null ? undefined : findProject(project, projects);
  if (namesake && namesake !== project) {
    const message = `"${project}" is a new project, apart from "${namesake}".`;
    workspace.notify({ type: "warning", message, hint: "If they are one, `mem move` refiles the memory." });
  }
  const inferred = describeNote(text, { topics: [] });
  const tags = scope.tags ?? [];
  const topic = cleanName("topic", given.topic ?? old?.topic ?? tags[0] ?? inferred.topic);
  return {
    id: newMemoryId(),
    text,
    kind: oneOf("kind", KINDS, given.kind) ?? old?.kind ?? inferred.kind,
    layer: oneOf("layer", LAYERS, given.layer) ?? old?.layer ?? "long",
    status: "active",
    topic,
    project,
    tags: tagList([project ?? "", ...(tags.length > 0 ? tags : (old?.tags ?? [topic]))]),
    cues: given.cues?.map((cue) => cue.trim()).filter(Boolean) ?? inferred.cues,
    pinned: given.pinned === true || hasTag(tags, "pinned"),
    date: dayOf(workspace.now()),
    time: timeOf(workspace.now()),
    sources: [],
    replaces: old?.id,
    heading: old?.heading,
  };
}

function saysTheSame(stored: StoredMemory, memory: NewMemory): boolean {
  return (
    stored.text === memory.text &&
    (stored.heading === undefined || memory.replaces === undefined || stored.heading === memory.heading) &&
    stored.status === "active" &&
    stored.layer === memory.layer
  );
}
