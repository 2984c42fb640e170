import { existsSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_NAME } from "../config/locate.js";
import { MemError } from "../domain/errors.js";
import { isExpired, type Memory } from "../domain/memory.js";
import { readBytes } from "../store/disk.js";
import { checkFormat } from "../store/format.js";
import { ignoreDiskErrors } from "../store/index-files.js";
import { withLock } from "../store/lock.js";
import { isScaffolded, scaffold, writeStarterConfig } from "../store/scaffold.js";
import { TopicEditor } from "../store/topic-editor.js";
import { listTopicFiles } from "../store/topics.js";
import { today, type Workspace } from "./workspace.js";

/** Every change to a vault goes through here. `work` may be run again, and must not wait for a person or a model. */
export async function write<T>(workspace: Workspace, work: (editor: TopicEditor) => Promise<T>): Promise<T> {
  await prepareVault(workspace);
  return withLock(workspace.layout, () => work(new TopicEditor(workspace.layout.root, workspace.now())));
}

/** A write that first archives scratch memories whose day is over. */
export async function writeAfterSweep<T>(
  workspace: Workspace,
  work: (editor: TopicEditor) => Promise<T>,
): Promise<T> {
  return write(workspace, async (editor) => {
    for (const memory of await expiredScratch(workspace)) {
      try {
        editor.move(memory, {}, "archive");
      } catch (error) {
        // A broken file keeps its scratch, which is never recalled, and holds up no other write.
        if (!(error instanceof MemError)) throw error;
      }
    }
    await editor.save();
    return work(editor);
  });
}

async function prepareVault({ layout: { vault }, isDefault, notify }: Workspace): Promise<void> {
  checkFormat(vault);
  if (isScaffolded(vault)) return;
  const isNew = !existsSync(vault);
  if (isDefault) await writeStarterConfig(join(vault, CONFIG_NAME), ".");
  await scaffold(vault);
  if (isNew) notify({ type: "notice", message: `Made a new vault at ${vault}` });
}

async function expiredScratch(workspace: Workspace): Promise<Memory[]> {
  const { root } = workspace.layout;
  const mayHoldScratch = ({ path }: { path: string }) => {
    try {
      return /layer.{1,5}scratch/i.test(readBytes(join(root, path))?.toString("latin1") ?? "");
    } catch (error) {
      return ignoreDiskErrors(error);
    }
  };
  // Searching the bytes is far cheaper than bringing the index up to date, and most vaults hold none.
  if (!listTopicFiles(root).files.some(mayHoldScratch)) return [];
  return (await workspace.index.memories()).filter((memory) => isExpired(memory, today(workspace)));
}
