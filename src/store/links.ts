import { dirname, join } from "node:path";
import { readJson, writeJson } from "./json-files.js";
import type { Layout } from "./layout.js";
import { gitRoot, mainCheckout, realFolder } from "./repository.js";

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

/** The project tied to this folder or the nearest one above it, or else to its repository's main checkout. */
export function linkedProject(layout: Layout, folder: string): string | undefined {
  const links = readLinks(layout);
  if (Object.keys(links).length === 0) return undefined;
  const nearest = (path: string): string | undefined =>
    links[path] ?? (dirname(path) === path ? undefined : nearest(dirname(path)));
  const linked = nearest(realFolder(folder));
  const root = linked === undefined ? gitRoot(realFolder(folder)) : undefined;
  return root ? links[mainCheckout(root)] : linked;
}
