import { findById } from "../domain/lookup.js";
import { isRetired, type Memory } from "../domain/memory.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { writeAfterSweep } from "../workspace/write.js";
import { everyLine } from "./shelves.js";

/** Brings a memory back from the archive, or undoes its retirement. What replaced it stays active too. */
export function restore(workspace: Workspace, id: string): Promise<Memory> {
  return writeAfterSweep(workspace, async (editor) => {
    const updated = today(workspace);
    const indexed = await workspace.index.memories();
    const archived = everyLine(workspace, "archive", editor);
    const memory = findById("memory", id, [...archived, ...indexed]);
    let restored = memory;
    if (archived.includes(memory)) {
      restored = { ...memory, file: editor.move(memory, { updated }).file, updated };
    } else if (isRetired(memory)) {
      // Of two copies the retired one counts, so all must change.
      for (const copy of everyLine(workspace, "live", editor).filter(
        (line) => line.id === memory.id && isRetired(line),
      )) {
        restored = editor.change(
          { ...copy, date: memory.date },
          { status: "active", replacedBy: undefined, updated },
        ) as Memory;
      }
    }
    const successors = isRetired(restored)
      ? []
      : indexed.filter(({ replaces, status }) => replaces === memory.id && status !== "tentative");
    for (const successor of successors) {
      editor.change(successor, { replaces: undefined });
      const message = `${successor.id} had replaced it, and stays: ${successor.text}`;
      if (!isRetired(successor))
        workspace.notify({
          type: "notice",
          message,
          hint: `If that is wrong, run \`mem retire ${successor.id}\`.`,
        });
    }
    await editor.save();
    return restored;
  });
}
