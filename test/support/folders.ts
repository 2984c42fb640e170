import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

/** A new folder, holding `files` by relative path. It goes away with the scratch home. */
export function folder(files = {}) {
  const root = mkdtempSync(join(process.env.HOME, "dir-"));
  for (const [path, content] of Object.entries(files)) write(root, path, content);
  return root;
}

export function write(root, path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
  return join(root, path);
}

export const read = (root, path) => readFileSync(join(root, path), "utf8");

/** The bytes of every file below `root`, by relative path. */
export function allFiles(root) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path)]));
}
