import { statSync } from "node:fs";
import { MemError } from "../domain/errors.js";
import { findProject } from "../domain/filter.js";
import { cleanName } from "../domain/input.js";
import type { Memory } from "../domain/memory.js";
import { readLinks, writeLinks } from "../store/links.js";
import { realFolder } from "../store/repository.js";
import { admit } from "../workspace/mask.js";
import type { Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { archive } from "./prune.js";

export interface Project {
  name: string;
  /** How many are active, and how many of those closing it would archive. */
  memories: number;
  short: number;
  /** The folders tied to it on this machine. */
  folders: string[];
}

export async function listProjects({ index, layout }: Workspace): Promise<Project[]> {
  const links = Object.entries(readLinks(layout));
  const active = (await index.memories()).filter(({ status }) => status === "active");
  const names = new Set([...(await index.projects()), ...links.map(([, name]) => name)]);
  return [...names].sort().map((name) => {
    const memories = active.filter(({ project }) => project === name);
    const folders = links.filter(([, project]) => project === name).map(([folder]) => folder);
    return { name, memories: memories.length, short: memories.filter(endsWithProject).length, folders };
  });
}

export async function linkProject(
  workspace: Workspace,
  name: string,
  folder: string,
): Promise<{ project: string; folder: string }> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new MemError("not_found", `${folder} is not a folder.`, "Name a folder that exists.");
  }
  const typed = (await admit(workspace, { project: cleanName("project", name) })).project;
  const project = findProject(typed, await workspace.index.projects()) ?? typed;
  await write(workspace, () =>
    writeLinks(workspace.layout, { ...readLinks(workspace.layout), [realFolder(folder)]: project }),
  );
  return { project, folder: realFolder(folder) };
}

/** Archives a project's short and scratch memories. Its long and pinned ones stay. */
export async function closeProject(workspace: Workspace, name: string, dryRun = false): Promise<Memory[]> {
  const project = findProject(name, await workspace.index.projects());
  if (!project)
    throw new MemError("not_found", `There is no project "${name}".`, "`mem project list` shows them.");
  const due = (await workspace.index.memories()).filter(
    (memory) => memory.project === project && endsWithProject(memory),
  );
  return dryRun
    ? due
    : archive(
        workspace,
        due.map(({ id }) => id),
      );
}

function endsWithProject({ layer, pinned }: Memory): boolean {
  return layer !== "long" && !pinned;
}
