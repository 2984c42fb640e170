const running = new Set<{ root: string; stop: AbortController; done: Promise<void> }>();

/** Runs background work on one person's tree, such that `stopWorkOn` can find it. `work` must not reject. */
export function underWay(root: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const stop = new AbortController();
  const entry = { root, stop, done: work(stop.signal) };
  running.add(entry);
  return entry.done.finally(() => running.delete(entry));
}

/** Ends this process's background work on a tree, so that none of it writes there once the tree is erased. */
export async function stopWorkOn(root: string): Promise<void> {
  const entries = [...running].filter((entry) => entry.root === root);
  for (const { stop } of entries) stop.abort();
  await Promise.all(entries.map(({ done }) => done));
}
