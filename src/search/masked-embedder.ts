import type { Embedder } from "../models/embedding/embedder.js";
import type { Classes } from "../privacy/classes.js";
import { redact } from "../privacy/redact.js";

/** For a model on another machine: queries, and lines typed by hand, are redacted before they leave. */
export function masked(embedder: Embedder, classes: Classes): Embedder {
  const safe = async (texts: string[]) => (await redact(texts, classes)).texts;
  return {
    id: embedder.id,
    scale: embedder.scale,
    embedQuery: async (text) => embedder.embedQuery((await safe([text])).join("")),
    embedPassages: async (texts, signal) => embedder.embedPassages(await safe(texts), signal),
    close: () => embedder.close(),
  };
}
