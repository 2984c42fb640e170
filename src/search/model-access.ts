import { MemError } from "../domain/errors.js";
import type { Embedder } from "../models/embedding/embedder.js";
import { classesFor } from "../privacy/classes.js";
import type { IndexOptions } from "./live-catalog.js";

const RETRY_AFTER_MS = 30_000;

/** Opens the model on first need. When it cannot be had, says so once and lets the caller go on by keywords. */
export class ModelAccess {
  readonly #options: IndexOptions;
  #opening: { embedder: Promise<Embedder>; download: boolean } | undefined;
  #failure: { at: number; download: boolean } | undefined;
  #warned = false;

  constructor(options: IndexOptions) {
    this.#options = options;
  }

  /** The job's result, or nothing if there is no model or it fails. */
  async use<T>(
    wish: { download: boolean; signal?: AbortSignal },
    job: (embedder: Embedder) => Promise<T>,
  ): Promise<T | undefined> {
    if (this.#options.settings.embedding.model === "none") return undefined;
    const download = wish.download && this.#options.download;
    const failure = this.#failure;
    if (failure && performance.now() - failure.at < RETRY_AFTER_MS && (failure.download || !download))
      return undefined;
    try {
      return await job(await this.#open(download, wish.signal));
    } catch (error) {
      wish.signal?.throwIfAborted();
      if (!(error instanceof MemError)) throw error;
      this.#failure = { at: performance.now(), download: download || error.code !== "model_missing" };
      if (!this.#warned) {
        const message = `Searching by keywords only. ${error.message}`;
        this.#options.notify({ type: "warning", message, hint: error.hint });
      }
      this.#warned = true;
      return undefined;
    }
  }

  async close(): Promise<void> {
    const opening = this.#opening;
    this.#opening = undefined;
    await (await opening?.embedder.catch(() => undefined))?.close();
  }

  async #open(download: boolean, signal: AbortSignal | undefined): Promise<Embedder> {
    // Another caller's attempt may have been cancelled, or not allowed to download.
    while (this.#opening) {
      const shared = this.#opening;
      try {
        return await shared.embedder;
      } catch (error) {
        if (error instanceof MemError && (shared.download || !download)) throw error;
      }
    }
    const { settings, layout, notify } = this.#options;
    const embedder = import("../models/embedding/open.js")
      .then(({ openEmbedder }) =>
        openEmbedder(settings.embedding, { download: download ? "auto" : "never", notify, signal }),
      )
      .then(async (opened) =>
        settings.embedding.endpoint
          ? (await import("./masked-embedder.js")).masked(
              opened,
              classesFor(settings.privacy.redact, layout.root !== layout.vault),
            )
          : opened,
      )
      .catch((error) => {
        this.#opening = undefined;
        throw error;
      });
    this.#opening = { embedder, download };
    return embedder;
  }
}
