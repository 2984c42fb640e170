import type { Place } from "./memory.js";

/** A tag as Obsidian accepts it: no `#`, words joined by dashes, at least one non-digit. Empty if nothing is left. */
export function cleanTag(name: string): string {
  const tag = name
    .normalize("NFKC")
    .trim()
    .replace(/^#+/, "")
    .replaceAll("++", "pp")
    .replace(/(?<=\p{L})#$/u, "-sharp")
    .replace(/[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}_/]+/gu, "-")
    .replace(/^[-/]+|(?<![-/])[-/]+$/g, "");
  return /^\d+$/.test(tag) ? `_${tag}` : tag;
}

/** Two tags or topics with the same key are the same one. */
export function tagKey(name: string): string {
  return (cleanTag(name) || name).toLowerCase();
}

/** Clean, distinct tags from any mix of lists, comma strings and `#a #b`. */
export function tagList(names: readonly string[]): string[] {
  const tags = names.flatMap((name) => name.split(/[,，、]|\s(?=#)/)).map(cleanTag);
  const byKey = new Map<string, string>();
  for (const tag of tags) if (tag && !byKey.has(tag.toLowerCase())) byKey.set(tag.toLowerCase(), tag);
  return [...byKey.values()];
}

/** As in Obsidian, `writing` also matches `writing/style`. */
export function hasTag(tags: readonly string[], wanted: string): boolean {
  const key = tagKey(wanted);
  return tags.some((tag) => `${tag.toLowerCase()}/`.startsWith(`${key}/`));
}

/** The tag that says where a memory holds: its project's name, or `global`. */
export function projectTag(project: string | null): string {
  return cleanTag(project ?? "global");
}

/** Tags after a move: those that named the old project or topic name the new one. */
export function retag(tags: readonly string[], from: Place, to: Place): string[] {
  const moved = from.project !== to.project;
  const kept = tags.filter((tag) => !moved || tagKey(tag) !== tagKey(projectTag(from.project)));
  const isOldTopic = (tag: string) =>
    tagKey(tag) === tagKey(from.topic) &&
    tagKey(tag) !== tagKey(to.topic) &&
    tagKey(tag) !== tagKey(projectTag(to.project));
  return tagList([
    moved ? projectTag(to.project) : "",
    ...kept.map((tag) => (isOldTopic(tag) ? cleanTag(to.topic) : tag)),
  ]);
}
