import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readJson, writeJson } from "./json-files.js";
import type { Layout } from "./layout.js";

/** The project tied to each folder, by its real path. Paths differ between machines, so these stay local. */
export type Links = Record<string, string>;

const file = (layout: Layout): string => join(layout.local, "links.json");

export function readLinks(layout: Layout): Links {
  return readJson<Links>(file(layout)) ?? {};
}

export async function writeLinks(layout: Layout, links: Links): Promise<void> {
  await writeJson(file(layout), links);
}

export async function unlinkProject(layout: Layout, project: string): Promise<void> {
  const links = Object.entries(readLinks(layout));
  const others = links.filter(([, name]) => name !== project);
  if (others.length < links.length) await writeLinks(layout, Object.fromEntries(others));
}

/** The project tied to this folder or the nearest one above it. */
export function linkedProject(layout: Layout, folder: string): string | undefined {
  const links = readLinks(layout);
  for (let path = realFolder(folder); ; path = dirname(path)) {
    if (links[path] !== undefined || dirname(path) === path) return links[path];
  }
}

export function realFolder(folder: string): string {
  return existsSync(folder) ? realpathSync.native(folder) : resolve(folder);
}
