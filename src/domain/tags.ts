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

/** Tags after a move from one project to another. */
export function retag(tags: readonly string[], from: string | null, to: string | null): string[] {
  if (from === to) return [...tags];
  return tagList([projectTag(to), ...tags.filter((tag) => tagKey(tag) !== tagKey(projectTag(from)))]);
}
