import type { Memory, StoredMemory } from "../domain/memory.js";
import { type Shelf, TopicEditor } from "../store/topic-editor.js";
import { today, type Workspace } from "../workspace/workspace.js";

/** Every line on a shelf, straight from the files: doubled ids and lines that the index keeps out are here too. */
export function everyLine(
  workspace: Workspace,
  shelf: Shelf,
  editor = new TopicEditor(workspace.layout.root, workspace.now()),
): Memory[] {
  const dated = (memory: StoredMemory, created: string): Memory => ({
    ...memory,
    date: memory.date ?? created,
    updated: memory.updated ?? memory.date ?? created,
  });
  return editor
    .all(shelf)
    .flatMap(({ memories, topic }) =>
      memories.map((memory) => dated(memory, topic.created ?? today(workspace))),
    );
}
