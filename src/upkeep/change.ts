import { MemError } from "../domain/errors.js";
import { findProject } from "../domain/filter.js";
import { cleanName, cleanText, oneOf } from "../domain/input.js";
import { findById } from "../domain/lookup.js";
import { isRetired, KINDS, type Kind, LAYERS, type Layer, type Memory } from "../domain/memory.js";
import { retag, tagList } from "../domain/tags.js";
import type { TopicEditor } from "../store/topic-editor.js";
import { isPin } from "../store/topic-file.js";
import { admit } from "../workspace/mask.js";
import { Versions } from "../workspace/versions.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { writeAfterSweep } from "../workspace/write.js";
import { everyLine } from "./shelves.js";

export interface Edit {
  text?: string;
  kind?: Kind;
  /** The memory's own tags. Those in its file's frontmatter still hold. */
  tags?: string[];
  cues?: string[];
}

export interface Destination {
  topic?: string;
  /** `null` is `global/`. */
  project?: string | null;
  layer?: Layer;
}

export async function edit(workspace: Workspace, id: string, changes: Edit): Promise<Memory> {
  const { text, kind, tags, cues } = await admit(workspace, changes);
  return changeOne(workspace, id, (memory, versions) =>
    versions.change(memory, {
      updated: today(workspace),
      ...(text !== undefined && { text: cleanText(text) }),
      ...(kind && { kind: oneOf("kind", KINDS, kind) }),
      ...(tags && { tags: tagList(tags) }),
      ...(cues && { cues }),
    }),
  );
}

export function pin(workspace: Workspace, id: string, pinned: boolean): Promise<Memory> {
  return changeOne(workspace, id, (memory, versions, editor) => {
    if (!pinned && editor.headerOf(memory).tags.some(isPin)) {
      throw new MemError(
        "usage",
        `All of ${memory.file} is pinned by its frontmatter.`,
        "Take `pinned` out of the tags there.",
      );
    }
    return memory.pinned === pinned ? memory : versions.change(memory, { pinned });
  });
}

export function retire(workspace: Workspace, id: string): Promise<Memory> {
  return changeOne(workspace, id, (memory, versions) =>
    isRetired(memory) ? memory : versions.change(memory, { status: "obsolete", updated: today(workspace) }),
  );
}

/** A person vouches for a memory: a tentative one becomes active, and an active one is fresh again. */
export function confirm(workspace: Workspace, id: string): Promise<Memory> {
  return changeOne(workspace, id, (memory, versions) => {
    if (isRetired(memory))
      throw new MemError(
        "usage",
        `${memory.id} is ${memory.status}.`,
        `\`mem restore ${memory.id}\` brings it back.`,
      );
    const fresh = versions.change(memory, { updated: today(workspace), confidence: memory.confidence && 1 });
    return fresh.status === "tentative" ? versions.activate(fresh) : fresh;
  });
}

export async function move(workspace: Workspace, id: string, destination: Destination): Promise<Memory> {
  const to = await admit(workspace, destination);
  const layer = oneOf("layer", LAYERS, to.layer);
  const named =
    to.project &&
    (findProject(to.project, await workspace.index.projects()) ?? cleanName("project", to.project));
  return changeOne(workspace, id, (memory, versions, editor) => {
    const topic = to.topic === undefined ? memory.topic : cleanName("topic", to.topic);
    const project = named === undefined ? memory.project : named || null;
    const tags = retag(memory.tags, memory, { project, topic });
    let moved = memory;
    if (to.topic !== undefined || named !== undefined) {
      // A move that was cut short leaves the memory in both files.
      for (const copy of everyLine(workspace, "live", editor).filter(
        ({ id, text }) => id === memory.id && text === memory.text,
      )) {
        if (editor.holds(copy))
          moved = {
            ...memory,
            ...editor.move({ ...memory, file: copy.file }, { topic, project, tags }),
            date: memory.date,
            updated: memory.updated,
          };
      }
    }
    // Scratch that was last said on an earlier day would expire at once.
    return layer
      ? versions.change(moved, { layer, ...(layer === "scratch" && { updated: today(workspace) }) })
      : moved;
  });
}

/** The memory with this id or prefix, even one that the index keeps out because it holds a secret. */
function findMemory(workspace: Workspace, id: string, indexed: Memory[]): Memory {
  try {
    return findById("memory", id, indexed);
  } catch (error) {
    if (!(error instanceof MemError && error.code === "not_found")) throw error;
    const archived = everyLine(workspace, "archive").find((memory) => id !== "" && memory.id.startsWith(id));
    if (archived)
      throw new MemError(
        "not_found",
        `${archived.id} is in the archive.`,
        `\`mem restore ${archived.id}\` brings it back.`,
      );
    return findById("memory", id, everyLine(workspace, "live"));
  }
}

function changeOne(
  workspace: Workspace,
  id: string,
  work: (memory: Memory, versions: Versions, editor: TopicEditor) => Memory,
): Promise<Memory> {
  return writeAfterSweep(workspace, async (editor) => {
    const memories = await workspace.index.memories();
    const changed = work(findMemory(workspace, id, memories), new Versions(memories, editor), editor);
    await editor.save();
    return changed;
  });
}
