// Forgetting everything erases this file too. That is how a conversation, in whichever process, learns
// that the turns it holds must not be stored.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { readText, writeAtomic } from "./disk.js";
import type { Layout } from "./layout.js";

const file = (layout: Layout): string => join(layout.local, "era");

export function readEra(layout: Layout): string | undefined {
  return readText(file(layout));
}

/** Must be called during a write. */
export async function startEra(layout: Layout): Promise<string> {
  const era = readEra(layout) ?? randomUUID();
  await writeAtomic(file(layout), era);
  return era;
}
