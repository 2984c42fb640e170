import { join } from "node:path";
import { crc32 } from "node:zlib";
import { readBytes } from "../store/disk.js";
import { ignoreDiskErrors, readIndexFile, writeIndexFile } from "../store/index-files.js";
import type { Layout } from "../store/layout.js";
import { type FileRecord, type Segment, viewSegment } from "./segment.js";

/** Raise this when the columns, the terms or the reading of Markdown change. */
const FORMAT = 3;

/** Every topic file's memories at one moment. Never changed, so searches may overlap with catching up. */
export interface Catalog {
  /** The settings that decided which memories were let in. */
  rules: string;
  segments: Segment[];
  /** By file, the rows whose id belongs to another row. */
  doubles: Record<string, number[]>;
}

export type FileStats = Pick<FileRecord, "path" | "mtimeMs" | "ctimeMs" | "size">;
type Header = Omit<Catalog, "segments"> & { format: number; files: FileRecord[] };

export function loadCatalog(layout: Layout): Catalog | undefined {
  const packed = readIndexFile<Header>(layout, "memories.idx");
  if (packed?.header.format !== FORMAT) return undefined;
  const { rules, doubles, files } = packed.header;
  return {
    rules,
    doubles,
    segments: files.map((file, at) => viewSegment(file, packed.blocks[at] as Uint8Array)),
  };
}

export async function saveCatalog(layout: Layout, { segments, ...rest }: Catalog): Promise<void> {
  const header: Header = { ...rest, format: FORMAT, files: segments.map((segment) => segment.file) };
  await writeIndexFile(layout, "memories.idx", { header, blocks: segments.map((segment) => segment.bytes) });
}

/** The segment for a file whose bytes are as they were, with new times if it was only touched. Else nothing. */
export function stillValid(
  root: string,
  segment: Segment | undefined,
  stats: FileStats,
): Segment | undefined {
  if (segment?.file.size !== stats.size) return undefined;
  const { file } = segment;
  const sameTimes = file.mtimeMs === stats.mtimeMs && file.ctimeMs === stats.ctimeMs;
  if (sameTimes && file.settled) return segment;
  const { checksum, settled } = fingerprint(root, stats);
  if (checksum !== file.checksum) return undefined;
  return sameTimes && !settled ? segment : { ...segment, file: { ...file, ...stats, settled } };
}

export function fingerprint(root: string, stats: FileStats): Pick<FileRecord, "checksum" | "settled"> {
  // File times move in ticks: milliseconds on most disks, up to two seconds where they are whole seconds.
  const tick = stats.mtimeMs % 1000 === 0 && stats.ctimeMs % 1000 === 0 ? 2100 : 50;
  const settled = [stats.mtimeMs, stats.ctimeMs].every((time) => Math.abs(Date.now() - time) > tick);
  try {
    return { checksum: crc32(readBytes(join(root, stats.path)) ?? ""), settled };
  } catch (error) {
    ignoreDiskErrors(error);
    return { checksum: -1, settled: false };
  }
}
