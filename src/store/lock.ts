import { promises as fs } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { MemError } from "../domain/errors.js";
import { ChangedMeanwhile } from "./disk.js";
import type { Layout } from "./layout.js";

const STALE_MS = 5000;
const WAIT_MS = 60_000;
const TRIES = 5;

/** The last writer in line for each tree, so that writers within one process queue instead of polling. */
const queues = new Map<string, Promise<unknown>>();

/**
 * Runs `work` as the tree's only writer. If an editor changes a file under it, it is run again on the new
 * text, so it must be safe to repeat. It must never wait for a person or a model.
 */
export async function withLock<T>(layout: Layout, work: () => Promise<T>): Promise<T> {
  const run = () => locked(layout, () => repeatWhileEdited(work));
  const turn = (queues.get(layout.root) ?? Promise.resolve()).then(run, run);
  queues.set(layout.root, turn);
  try {
    return await turn;
  } finally {
    if (queues.get(layout.root) === turn) queues.delete(layout.root);
  }
}

async function locked<T>(layout: Layout, work: () => Promise<T>): Promise<T> {
  const lockfilePath = join(layout.local, "lock");
  // A lock lost to a long stall is no disaster: every write also checks that its file is unchanged.
  const options = { lockfilePath, realpath: false, stale: STALE_MS, update: 1000, onCompromised: () => {} };
  for (
    const started = performance.now();
    performance.now() - started < WAIT_MS;
    await sleep(10 + Math.random() * 40)
  ) {
    await fs.mkdir(layout.local, { recursive: true });
    const release = await lockfile.lock(layout.root, options).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ELOCKED" && error.code !== "ENOENT") throw error;
    });
    if (release) return work().finally(() => release().catch(() => {}));
  }
  throw new MemError(
    "busy",
    `Another mem process has been writing to ${layout.root} for a minute.`,
    "Try again when it is done.",
  );
}

async function repeatWhileEdited<T>(work: () => Promise<T>): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ChangedMeanwhile)) throw error;
      if (tried === TRIES) {
        throw new MemError(
          "busy",
          `${error.message} keeps changing, so it was left alone.`,
          "Finish editing it, then run the command again.",
        );
      }
    }
  }
}
