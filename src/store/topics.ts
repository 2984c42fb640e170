import { realpathSync, type Stats, statSync } from "node:fs";
import { systemCode } from "../domain/errors.js";
import { listFolder } from "./disk.js";
import { isConflictCopy, originalName } from "./names.js";

export interface FileStat {
  /** Relative to the tree, with forward slashes. */
  path: string;
  mtimeMs: number;
  ctimeMs: number;
  size: number;
}

export interface Listing {
  files: FileStat[];
  conflictCopies: string[];
}

export const MARKDOWN = /\.(?:md|markdown)$/i;

/** Every file that holds memories. Only stats: it runs before every recall. */
export function listTopicFiles(root: string): Listing {
  return listMarkdown(root, ["global", "projects"]);
}

/** The Markdown files below these folders of `root`, leaving out whatever starts with a dot. */
export function listMarkdown(root: string, folders: string[]): Listing {
  const listing: Listing = { files: [], conflictCopies: [] };
  const visited = new Set<string>();
  const walk = (folder: string): void => {
    const names = listFolder(`${root}/${folder}`).filter((name) => !name.startsWith("."));
    if (names.length === 0) return;
    // A link can lead back to a folder above it.
    const real = realpathSync.native(`${root}/${folder}`);
    if (visited.has(real)) return;
    visited.add(real);
    for (const name of names) {
      const path = `${folder}/${name}`;
      const stat = statOf(`${root}/${path}`);
      if (stat?.isDirectory()) walk(path);
      else if (!stat?.isFile() || !MARKDOWN.test(name)) continue;
      else if (isConflictCopy(name, names)) listing.conflictCopies.push(path);
      else listing.files.push({ path, mtimeMs: stat.mtimeMs, ctimeMs: stat.ctimeMs, size: stat.size });
    }
  };
  for (const folder of folders) walk(folder);
  return listing;
}

/** The project that a topic file belongs to. A file directly in `projects/` is a project of its own. */
export function projectOf(path: string): string | null {
  const [top, name = "", ...rest] = path.replace(/^archive\//, "").split("/");
  if (top !== "projects") return null;
  return originalName(rest.length > 0 ? name : name.replace(MARKDOWN, ""));
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error) === "ELOOP") return undefined;
    throw error;
  }
}
