// What the hooks keep on this machine. It holds ids, paths and counts, and no text of a memory or a prompt.
import { promises as fs } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { conversationId } from "../domain/ids.js";
import { listFolder, readBytes, removeFile, writeAtomic } from "./disk.js";
import type { Layout } from "./layout.js";

/** One of Claude Code's sessions. Only its own hooks write this. */
export interface HookSession {
  id: string;
  transcript?: string;
  /** The `version` of each memory. */
  injected: string[];
  nextNumber: number;
  /** When a hook last ran for it, in milliseconds. */
  seenAt: number;
  ended?: boolean;
}

/** Only the worker writes this. */
export interface WorkRecord {
  /** By transcript: its size when last read, and the failures at that size. */
  read: Record<string, { size: number; failures?: number; at?: number }>;
  spent: { day: string; tokens: number };
}

/** When the hooks were installed, by project folder. The empty name stands for every folder. */
export type Installs = Record<string, number>;

const folder = (layout: Layout): string => join(layout.local, "hooks");
const sessionName = (id: string): string => join("sessions", `${conversationId(id)}.json`);

export function readSession(layout: Layout, id: string): HookSession | undefined {
  return read(layout, sessionName(id));
}

export function readSessions(layout: Layout): HookSession[] {
  return listFolder(join(folder(layout), "sessions"))
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => read<HookSession>(layout, join("sessions", name)) ?? []);
}

export function writeSession(layout: Layout, session: HookSession): Promise<void> {
  return write(layout, sessionName(session.id), session);
}

export function removeSession(layout: Layout, id: string): Promise<void> {
  return removeFile(join(folder(layout), sessionName(id)));
}

export function readWork(layout: Layout): WorkRecord {
  return read(layout, "work.json") ?? { read: {}, spent: { day: "", tokens: 0 } };
}

export function writeWork(layout: Layout, work: WorkRecord): Promise<void> {
  return write(layout, "work.json", work);
}

export function readInstalls(layout: Layout): Installs {
  return read(layout, "installs.json") ?? {};
}

export function writeInstalls(layout: Layout, installs: Installs): Promise<void> {
  return write(layout, "installs.json", installs);
}

/** Runs `work` as the only worker, after up to five minutes' wait. Unlike the vault's lock, it may span a request. */
export async function asOnlyWorker(layout: Layout, work: () => Promise<void>): Promise<void> {
  await fs.mkdir(folder(layout), { recursive: true });
  const release = await lockfile.lock(folder(layout), {
    lockfilePath: join(folder(layout), "worker.lock"),
    stale: 30_000,
    retries: { retries: 1200, minTimeout: 250, maxTimeout: 250 },
    onCompromised: () => {},
  });
  await work().finally(() => release().catch(() => {}));
}

/** A damaged file counts as none: at worst a memory is injected twice, or a transcript is looked at again. */
function read<T>(layout: Layout, name: string): T | undefined {
  const text = readBytes(join(folder(layout), name))?.toString();
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

async function write(layout: Layout, name: string, value: unknown): Promise<void> {
  // A vault written by hand has no rules for git yet.
  const ignore = join(layout.local, ".gitignore");
  if (!readBytes(ignore)) await writeAtomic(ignore, "*\n", { derived: true });
  await writeAtomic(join(folder(layout), name), JSON.stringify(value), { derived: true });
}
