import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Conversation, jsonPieces } from "../domain/conversation.js";
import type { Key } from "../privacy/key.js";
import { listFolder, readBytes, removeFile, writeAtomic } from "./disk.js";
import { parseJson, readJson } from "./json-files.js";
import type { Layout } from "./layout.js";

/** A redacted conversation under its id in the vault. A message that was forgotten has no text. */
export type Snapshot = Omit<Conversation, "idFromContent">;

// The folder may be shared, and `components.json` must not pass for a snapshot.
const NAME = /^(c[a-z\d]{9})\.(?:snapshot\.json|(json\.age))$/;

const plainPath = (layout: Layout, id: string): string => join(layout.raw, `${id}.snapshot.json`);
const sealedPath = (layout: Layout, id: string): string => join(layout.raw, `${id}.json.age`);

export function snapshotIds(layout: Layout): string[] {
  return [...new Set(listFolder(layout.raw).flatMap((name) => NAME.exec(name)?.[1] ?? []))];
}

export function snapshotPath(layout: Layout, id: string): string | undefined {
  return NAME.test(`${id}.json.age`)
    ? [sealedPath(layout, id), plainPath(layout, id)].find(existsSync)
    : undefined;
}

export function hasSealedSnapshots(layout: Layout): boolean {
  return listFolder(layout.raw).some((name) => NAME.exec(name)?.[2]);
}

/** `key` is asked for only if the snapshot is encrypted. */
export async function readSnapshot(
  layout: Layout,
  id: string,
  key: () => Promise<Key>,
): Promise<Snapshot | undefined> {
  const path = snapshotPath(layout, id);
  if (!path?.endsWith(".age")) return path === undefined ? undefined : readJson(path);
  const bytes = readBytes(path);
  return bytes && parseJson(await (await key()).decrypt(bytes, path), path);
}

/** Encrypts it if given a key. */
export async function writeSnapshot(layout: Layout, snapshot: Snapshot, key: Key | undefined): Promise<void> {
  const text = jsonPieces(snapshot);
  const [plain, sealed] = [plainPath(layout, snapshot.id), sealedPath(layout, snapshot.id)];
  await writeAtomic(key ? sealed : plain, key ? await key.encrypt(text) : text, { mode: 0o600 });
  await removeFile(key ? plain : sealed);
}

export async function removeSnapshot(layout: Layout, id: string): Promise<void> {
  await removeFile(plainPath(layout, id));
  await removeFile(sealedPath(layout, id));
}
