import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { findProject } from "../domain/filter.js";
import { readText } from "../store/disk.js";
import { linkedProject, readLinks, realFolder, writeLinks } from "../store/links.js";
import type { Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";

/** The project for a conversation held in `cwd`: the one tied to it, else its git repository, which gets tied. */
export async function projectOfFolder(
  workspace: Workspace,
  cwd: string | undefined,
): Promise<string | undefined> {
  if (!cwd || !isAbsolute(cwd)) return undefined;
  const { layout, index } = workspace;
  const root = gitRoot(realFolder(cwd));
  const linked = linkedProject(layout, cwd);
  if (linked || !root) return linked;
  const main = mainCheckout(root);
  return write(workspace, async () => {
    const links = readLinks(layout);
    const name = findProject(basename(main), await index.projects()) ?? basename(main);
    // Two repositories called `app` must not share memories.
    const taken = Object.entries(links).some(([path, project]) => project === name && existsSync(path));
    const project = links[main] ?? (taken ? `${basename(dirname(main))}-${name}` : name);
    await writeLinks(layout, { ...links, [main]: project, [root]: project });
    return project;
  });
}

/** A home folder under git holds settings, not a project. */
function gitRoot(folder: string): string | undefined {
  if (folder === realFolder(homedir()) || dirname(folder) === folder) return undefined;
  return existsSync(join(folder, ".git")) ? folder : gitRoot(dirname(folder));
}

/** In a linked worktree, `.git` is a file that points into the main checkout. */
function mainCheckout(root: string): string {
  const pointer = statSync(join(root, ".git")).isFile() ? readText(join(root, ".git")) : undefined;
  const main = /^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]/.exec(pointer ?? "")?.[1];
  return main ? realFolder(resolve(root, main)) : root;
}
