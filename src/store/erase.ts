import { promises as fs, lstatSync } from "node:fs";
import { join } from "node:path";
import { isTemporary, listFolder, removeFile } from "./disk.js";
import { readJson, writeJson } from "./json-files.js";
import type { Layout } from "./layout.js";
import { removeSnapshot, snapshotIds } from "./snapshots.js";
import { listMarkdown } from "./topics.js";

const MARKDOWN_FOLDERS = ["global", "projects", "archive", "inbox"];

/** What a forget is erasing, without its words. It is on disk from the first step to the last. */
export interface Unfinished {
  ids: string[];
  conversations: string[];
  project?: string;
}

const unfinishedFile = (layout: Layout): string => join(layout.local, "forgetting.json");

export function readUnfinished(layout: Layout): Unfinished | undefined {
  return readJson(unfinishedFile(layout));
}

export async function writeUnfinished(layout: Layout, unfinished: Unfinished | undefined): Promise<void> {
  if (!unfinished) return removeFile(unfinishedFile(layout));
  const { ids, conversations, project } = unfinished;
  await writeJson(unfinishedFile(layout), { ids, conversations, project });
}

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
    await removeIfEmpty(folder);
  };
  for (const name of ["projects", "archive"]) await tidy(join(root, name));
}

/** Removes all that `mem` keeps for this person but the index and the lock. A vault's other files stay. */
export async function eraseTree(layout: Layout): Promise<void> {
  const { root, state, local } = layout;
  for (const id of snapshotIds(layout)) await removeSnapshot(layout, id);
  await removeLeftovers(layout);
  // A sync tool's conflict copies of them too.
  const own = listFolder(state)
    .filter((name) => /^(?:conversations|(?:reviews|erased).*\.jsonl)$/.test(name))
    .map((name) => join(state, name));
  const onThisMachine = listFolder(local)
    .filter((name) => name !== "lock" && name !== ".gitignore")
    .map((name) => join(local, name));
  for (const path of [...own, ...onThisMachine]) await fs.rm(path, { recursive: true, force: true });
  await removeMarkdown(root, allMarkdown(root));
  await removeEmptyFolders(root);
}

/** A user's tree is theirs alone. Their folders where the config chose may hold other files, which stay. */
export async function removeUserFolders({ root, raw, index }: Layout): Promise<void> {
  for (const folder of [raw, index]) await removeIfEmpty(folder);
  await fs.rm(root, { recursive: true, force: true });
}

async function removeIfEmpty(folder: string): Promise<void> {
  if (isFolder(folder) && listFolder(folder).length === 0) await fs.rmdir(folder);
}

function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
