import type { Filter, Memory } from "./memory.js";
import { hasTag, tagKey, tagList } from "./tags.js";

/** The project that a name means: the one spelt exactly so, else one that differs only as tags may. */
export function findProject(name: string, projects: readonly string[]): string | undefined {
  return projects.includes(name) ? name : projects.find((project) => tagKey(project) === tagKey(name));
}

/** Moves a project's name out of the tags, where it only sets the project. */
export function resolveFilter<T extends Filter>(filter: T, projects: readonly string[]): T {
  const given = filter.project && (findProject(filter.project, projects) ?? filter.project);
  const named = (filter.tags ?? []).map((tag) => findProject(tag, projects)).find(Boolean);
  const tags = tagList(filter.tags ?? []);
  const project = given || (named ?? tags.map((tag) => findProject(tag, projects)).find(Boolean) ?? given);
  return { ...filter, project, tags: tags.filter((tag) => !project || tagKey(tag) !== tagKey(project)) };
}

/** Tests a memory against a filter that has been through `resolveFilter`. */
export function matches(
  memory: Pick<Memory, "project" | "tags" | "topic" | "layer" | "kind">,
  filter: Filter,
): boolean {
  return (
    (filter.project === undefined || memory.project === null || memory.project === filter.project) &&
    (filter.layer === undefined || memory.layer === filter.layer) &&
    (filter.kind === undefined || memory.kind === filter.kind) &&
    (filter.topic === undefined || tagKey(memory.topic) === tagKey(filter.topic)) &&
    (filter.tags ?? []).every((tag) => hasTag(memory.tags, tag))
  );
}
