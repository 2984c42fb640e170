import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { crc32 } from "node:zlib";
import { systemCode } from "../domain/errors.js";
import { isTemporary, listFolder, readBytes, readText, removeFile, writeAtomic } from "./disk.js";
import type { Layout } from "./layout.js";

const NAMES = ["memories.idx", "vectors.idx"] as const;
export type IndexName = (typeof NAMES)[number];

/** What an index file holds: a JSON header, then blocks of bytes that typed arrays can view in place. */
export interface Packed<Header> {
  header: Header;
  blocks: Uint8Array[];
}

// On disk: a checksum of all that follows, the length of the JSON, the JSON, then each block at a multiple of 8.
const PREFIX = 8;
const FEW_PARTS = 16;
const PADDING = new Uint8Array(8);
const aligned = (offset: number): number => Math.ceil(offset / 8) * 8;

/** Nothing if the file is missing, unreadable, cut short or corrupt. */
export function readIndexFile<Header>(layout: Layout, name: IndexName): Packed<Header> | undefined {
  const bytes = unlessUnreadable(() => readBytes(join(layout.index, name)));
  if (!bytes || bytes.length <= PREFIX || bytes.readUInt32LE(0) !== crc32(bytes.subarray(4)))
    return undefined;
  let end = PREFIX + bytes.readUInt32LE(4);
  const [header, sizes]: [Header, number[]] = JSON.parse(bytes.toString("utf8", PREFIX, end));
  const blocks = sizes.map((size) => {
    end = aligned(end) + size;
    return new Uint8Array(bytes.buffer, bytes.byteOffset + end - size, size);
  });
  return { header, blocks };
}

export async function writeIndexFile(layout: Layout, name: IndexName, file: Packed<unknown>): Promise<void> {
  const json = Buffer.from(JSON.stringify([file.header, file.blocks.map((block) => block.length)]));
  const prefix = Buffer.alloc(PREFIX);
  prefix.writeUInt32LE(json.length, 4);
  const parts = [json, ...file.blocks].flatMap((part) => [
    part,
    PADDING.subarray(0, aligned(part.length) - part.length),
  ]);
  prefix.writeUInt32LE(
    [prefix.subarray(4), ...parts].reduce((sum, part) => (part.length ? crc32(part, sum) : sum), 0),
  );
  // Each part costs a write, and joining them costs a copy.
  const bytes = parts.length > FEW_PARTS ? Buffer.concat([prefix, ...parts]) : [prefix, ...parts];

  // A vault that was removed meanwhile stays removed.
  if (!existsSync(layout.root)) return;
  await keepOutOfGit(layout);
  const write = () => writeAtomic(join(layout.index, name), bytes, { derived: true });
  // Another process may have swept away the temporary file.
  await write().catch((error) => (systemCode(error) === "ENOENT" ? write() : Promise.reject(error)));
}

// The folder may hold other people's files, so it names its own.
const IGNORE = `${[...NAMES, ".mem-*.tmp", ".gitignore"].map((name) => `/${name}`).join("\n")}\n`;

async function keepOutOfGit(layout: Layout): Promise<void> {
  const path = join(layout.index, ".gitignore");
  if (relative(layout.root, layout.index) && !existsSync(path))
    await writeAtomic(path, IGNORE, { derived: true });
}

/** Differs after every write. Empty if there is no such file. */
export function indexFileStamp(layout: Layout, name: IndexName): string {
  const stats = unlessUnreadable(() => statSync(join(layout.index, name), { throwIfNoEntry: false }));
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

export async function removeIndexFile(layout: Layout, name: IndexName): Promise<void> {
  await removeFile(join(layout.index, name));
}

/** Removes what killed writers left, which may hold memories that have since been forgotten. */
export async function sweepIndexFolder(layout: Layout): Promise<void> {
  for (const name of listFolder(layout.index).filter(isTemporary)) await removeFile(join(layout.index, name));
}

export async function eraseIndexFiles(layout: Layout): Promise<void> {
  for (const name of NAMES) await removeIndexFile(layout, name);
  await sweepIndexFolder(layout);
  const ignore = join(layout.index, ".gitignore");
  if (readText(ignore) === IGNORE) await removeFile(ignore);
}

/** For saves on behalf of a read, which must work on a full or read-only disk too. */
export function ignoreDiskErrors(error: unknown): undefined {
  if (!systemCode(error)) throw error;
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return ignoreDiskErrors(error);
  }
}
