import { hashOf } from "../domain/ids.js";

// Unsafe on some system, or in an Obsidian link. A leading dot hides a file; Windows drops a trailing dot or space.
const UNSAFE = /[%/\\:*?"<>|#^[\]\p{C}]|^[. ]|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./giu;
const CONFLICT_COPY = /conflicted copy|\.sync-conflict-|[冲衝]突副本|[-_(（][冲衝]突[-_ )）文\d]/i;
export const MAX_NAME_BYTES = 200;

/**
 * A name that is safe as a file on Linux, macOS and Windows, by percent-encoding only what must be.
 * `taken` lists its neighbours: macOS and Windows would see one that differs only in case as the same file.
 */
export function safeName(name: string, taken: readonly string[] = []): string {
  const plain = name.replace(UNSAFE, percent);
  if (taken.includes(plain)) return plain;
  const spelt = [...name]
    .map((character) => (/\d/.test(character) ? character : percent(character)))
    .join("");
  const folded = (text: string) => text.normalize("NFC").toLowerCase();
  const clashes = taken.some((other) => folded(other) === folded(plain)) || isConflictCopy(plain);
  return clashes || taken.includes(spelt) ? spelt : plain;
}

/** The name that a safe name stands for. A `%` that someone typed in a file name stays as it is. */
export function originalName(safe: string): string {
  try {
    return decodeURIComponent(safe);
  } catch {
    return safe;
  }
}

/** A user's folder depends on the id alone, so two ids never meet, whichever came first. */
export function userFolder(id: string): string {
  const plain = /^[a-z\d][a-z\d_-]{0,63}$/.test(id) && safeName(id) === id;
  const readable = id
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .slice(0, 24);
  return plain ? id : `${readable}~${hashOf("user", id)}`;
}

/** Cuts a safe name that is too long for a file, keeping it distinct. */
export function fitName(safe: string): string {
  return Buffer.byteLength(safe) <= MAX_NAME_BYTES
    ? safe
    : `${[...safe].slice(0, 40).join("")}~${hashOf(safe).slice(0, 10)}`;
}

/** The second copy of a file that Obsidian Sync, Syncthing, Dropbox or 坚果云 keeps after a clash. */
export function isConflictCopy(name: string): boolean {
  return CONFLICT_COPY.test(name);
}

function percent(character: string): string {
  return Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&");
}
