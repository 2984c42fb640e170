import { MemError } from "../../domain/errors.js";
import type { Embedder } from "./embedder.js";

type Model = Omit<Embedder, "id" | "scale">;

const loaded = new Map<string, { model: Promise<Model>; users: number }>();

/** A handle on the one loaded copy of a model. It is unloaded when no handle is open and no call is running. */
export async function shareModel(
  { id, scale }: Pick<Embedder, "id" | "scale">,
  load: () => Promise<Model>,
): Promise<Embedder> {
  const entry = loaded.get(id) ?? { model: load(), users: 0 };
  loaded.set(id, entry);
  entry.users++;
  const model = await entry.model.catch((error) => {
    loaded.delete(id);
    throw error;
  });
  let open = true;

  async function leave(): Promise<void> {
    if (--entry.users > 0) return;
    loaded.delete(id);
    await model.close();
  }

  async function use<T>(call: () => Promise<T>): Promise<T> {
    if (!open) throw new MemError("usage", "The embedding model was closed.", "Open the vault again.");
    entry.users++;
    return call().finally(leave);
  }

  return {
    id,
    scale,
    embedQuery: (text) => use(() => model.embedQuery(text)),
    embedPassages: (texts, signal) => use(() => model.embedPassages(texts, signal)),
    async close() {
      if (!open) return;
      open = false;
      await leave();
    },
  };
}
