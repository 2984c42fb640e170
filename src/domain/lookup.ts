import { MemError } from "./errors.js";

const WHERE = {
  memory: "mem list --all",
  candidate: "mem review --list",
  conversation: "mem export --snapshots",
};

/** The one id that is, or starts with, what was typed. */
export function findId(what: keyof typeof WHERE, typed: string, ids: Iterable<string>): string {
  const prefix = typed.trim().replace(/^\^/, "");
  const all = [...new Set(ids)];
  const found = all.includes(prefix)
    ? [prefix]
    : all.filter((id) => prefix && id.toLowerCase().startsWith(prefix.toLowerCase()));
  const [only, ...others] = found;
  if (only === undefined)
    throw new MemError("not_found", `No ${what} has the id "${typed}".`, `\`${WHERE[what]}\` shows the ids.`);
  if (others.length > 0) {
    const some = found.slice(0, 5).join(", ") + (found.length > 5 ? ", …" : "");
    throw new MemError("ambiguous", `"${typed}" could be ${some}.`, "Type more of the id.");
  }
  return only;
}

export function findById<T extends { id: string }>(
  what: keyof typeof WHERE,
  typed: string,
  items: readonly T[],
): T {
  const id = findId(
    what,
    typed,
    items.map((item) => item.id),
  );
  return items.find((item) => item.id === id) as T;
}
