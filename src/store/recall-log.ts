import { appendFileSync, existsSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder, orIfMissing, readBytes, removeFile, writeAtomic } from "./disk.js";
import { ignoreDiskErrors } from "./index-files.js";
import type { Layout } from "./layout.js";

export interface Recalls {
  count: number;
  /** When it was last recalled, as an ISO 8601 instant. */
  last: string;
}

// Each line is `id count instant`. Appends need no lock, and the totals are the sum over every log file.
const LOG = "recalls.log";
const ANY_LOG = /^recalls(\.[\da-f-]{36})?\.(log|claimed)$/;
const ABANDONED_MS = 60_000;
const MAX_BYTES = 256 * 1024;

/** Never fails for want of a writable disk: a count is not worth a recall. */
export async function recordRecalls(layout: Layout, ids: readonly string[], now: Date): Promise<void> {
  if (ids.length === 0) return;
  try {
    if (!existsSync(layout.local)) {
      mkdirSync(layout.local, { recursive: true });
      writeFileSync(join(layout.local, ".gitignore"), "*\n");
    }
    const path = join(layout.local, LOG);
    appendFileSync(path, linesOf(ids.map((id) => [id, { count: 1, last: now.toISOString() }])));
    if (statSync(path).size > MAX_BYTES) await compact(layout, []);
  } catch (error) {
    ignoreDiskErrors(error);
  }
}

export function readRecalls(layout: Layout): Map<string, Recalls> {
  return totalsOf(logsIn(layout));
}

export async function dropRecalls(layout: Layout, ids: readonly string[]): Promise<void> {
  const recalls = readRecalls(layout);
  if (ids.some((id) => recalls.has(id))) await compact(layout, ids);
}

/** Sums the logs into one line for each memory. A rename claims each log, so no two processes count it. */
async function compact(layout: Layout, without: readonly string[]): Promise<void> {
  const newName = (ending: string) => join(layout.local, `recalls.${crypto.randomUUID()}.${ending}`);
  const claimed = logsIn(layout).flatMap((path) => {
    const mine = newName("claimed");
    try {
      if (path.endsWith(".claimed") && Date.now() - statSync(path).ctimeMs < ABANDONED_MS) return [];
      renameSync(path, mine);
      return [mine];
    } catch (error) {
      return orIfMissing([])(error);
    }
  });
  const totals = totalsOf(claimed);
  for (const id of without) totals.delete(id);
  await writeAtomic(newName("log"), linesOf([...totals]));
  for (const path of claimed) await removeFile(path);
}

function logsIn(layout: Layout): string[] {
  return listFolder(layout.local)
    .filter((name) => ANY_LOG.test(name))
    .map((name) => join(layout.local, name));
}

function linesOf(entries: [string, Recalls][]): string {
  return entries.map(([id, { count, last }]) => `${id} ${count} ${last}\n`).join("");
}

function totalsOf(paths: string[]): Map<string, Recalls> {
  const totals = new Map<string, Recalls>();
  const text = paths.map((path) => readBytes(path)?.toString() ?? "").join("\n");
  for (const [, id = "", count, last = ""] of text.matchAll(/^(\S+) (\d+) (\d{4}-[\d:.T-]{18}Z)$/gm)) {
    const earlier = totals.get(id) ?? { count: 0, last };
    totals.set(id, { count: earlier.count + Number(count), last: [earlier.last, last].sort()[1] ?? last });
  }
  return totals;
}
