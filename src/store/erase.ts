import { promises as fs, lstatSync } from "node:fs";
import { join } from "node:path";
import { isTemporary, listFolder, removeFile } from "./disk.js";
import type { Layout } from "./layout.js";
import { removeSnapshot, snapshotIds } from "./snapshots.js";
import { listMarkdown } from "./topics.js";

const MARKDOWN_FOLDERS = ["global", "projects", "archive", "inbox"];

/** Every Markdown file that `mem` reads or writes in this tree, conflict copies too. */
export function allMarkdown(root: string): string[] {
  const { files, conflictCopies } = listMarkdown(root, MARKDOWN_FOLDERS);
  return [...files.map(({ path }) => path), ...conflictCopies];
}

/** What killed writers left behind. Only safe to remove while holding the lock. */
export function leftovers({ root, raw, state }: Layout): string[] {
  const below = (folder: string): string[] =>
    listFolder(folder).flatMap((name) => {
      const path = join(folder, name);
      if (isTemporary(name)) return [path];
      return !name.startsWith(".") && isFolder(path) ? below(path) : [];
    });
  const inRaw = listFolder(raw)
    .filter(isTemporary)
    .map((name) => join(raw, name));
  return [...[...MARKDOWN_FOLDERS.map((name) => join(root, name)), state].flatMap(below), ...inRaw];
}

export async function removeLeftovers(layout: Layout): Promise<void> {
  for (const path of leftovers(layout)) await removeFile(path);
}

export async function removeMarkdown(root: string, files: string[]): Promise<void> {
  for (const file of files) await removeFile(join(root, file));
}

/** A folder's name can be a project's, which is to be forgotten too. */
export async function removeEmptyFolders(root: string): Promise<void> {
  const tidy = async (folder: string): Promise<void> => {
    for (const name of listFolder(folder)) if (isFolder(join(folder, name))) await tidy(join(folder, name));
    if (listFolder(folder).length === 0) await fs.rm(folder, { recursive: true, force: true });
  };
  for (const name of ["projects", "archive"]) await tidy(join(root, name));
}

/** Removes all that `mem` keeps for this person but the index and the lock. A vault's other files stay. */
export async function eraseTree(layout: Layout): Promise<void> {
  const { root, state, local } = layout;
  for (const id of snapshotIds(layout)) await removeSnapshot(layout, id);
  await removeLeftovers(layout);
  const own = ["conversations", "reviews.jsonl", "erased.jsonl"].map((name) => join(state, name));
  const onThisMachine = listFolder(local)
    .filter((name) => name !== "lock" && name !== ".gitignore")
    .map((name) => join(local, name));
  for (const path of [...own, ...onThisMachine]) await fs.rm(path, { recursive: true, force: true });
  await removeMarkdown(root, allMarkdown(root));
  await removeEmptyFolders(root);
}

/** A user's folders are theirs alone, and are named after them. */
export async function removeUserFolders({ root, raw, index }: Layout): Promise<void> {
  for (const folder of [raw, index, root]) await fs.rm(folder, { recursive: true, force: true });
}

function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
