import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import { findProject } from "../domain/filter.js";
import { linkedProject, readLinks, writeLinks } from "../store/links.js";
import { gitRoot, mainCheckout, realFolder } from "../store/repository.js";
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
