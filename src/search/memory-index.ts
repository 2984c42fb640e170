import { dayOf } from "../domain/dates.js";
import { resolveFilter } from "../domain/filter.js";
import type { Filter, Memory } from "../domain/memory.js";
import type { Embedder } from "../models/embedding/embedder.js";
import { eraseIndexFiles, indexFileStamp, sweepIndexFolder } from "../store/index-files.js";
import { projectOf } from "../store/topics.js";
import type { Catalog } from "./catalog.js";
import { type IndexOptions, LiveCatalog } from "./live-catalog.js";
import { LiveVectors } from "./live-vectors.js";
import { findMatches, type Match, mostAlike, type Near } from "./match.js";
import { ModelAccess } from "./model-access.js";
import type { NearPair } from "./near-pairs.js";
import { keysIn, memoriesIn, type Reach, type Scope, scopeOf } from "./scope.js";
import { forModel } from "./searched-text.js";
import { untilAborted } from "./turns.js";

export interface SearchOptions {
  /** How many of the best by keywords, and again by meaning, are returned. */
  depth: number;
  keywordOnly?: boolean;
  signal?: AbortSignal;
  /** After this long, the search goes on without the model. */
  deadlineMs?: number;
}

/** The keyword and vector indexes of one person's memories. Every read first catches up with the files. */
export class MemoryIndex {
  readonly #options: IndexOptions;
  readonly #catalog: LiveCatalog;
  readonly #vectors: LiveVectors;
  readonly #model: ModelAccess;
  #last: { catalog: Catalog; name: string; scope: Scope } | undefined;

  constructor(options: IndexOptions) {
    this.#options = options;
    this.#catalog = new LiveCatalog(options);
    this.#vectors = new LiveVectors(options, this.#catalog);
    this.#model = new ModelAccess(options);
  }

  /** Every memory of every status, one for each id, in the order of the files. */
  async memories(): Promise<Memory[]> {
    return memoriesIn(scopeOf(await this.#catalog.current(), "all"));
  }

  async projects(): Promise<string[]> {
    return projectsOf(await this.#catalog.current());
  }

  /** Afterwards the index folder holds nothing of a memory that has gone or changed. */
  async sync({
    embed = true,
    rebuild = false,
    signal,
  }: {
    embed?: boolean;
    rebuild?: boolean;
    signal?: AbortSignal;
  } = {}) {
    signal?.throwIfAborted();
    const catalog = await this.#catalog.current({ strict: true, rebuild });
    await sweepIndexFolder(this.#options.layout);
    await this.#vectors.prune(catalog);
    const scope = scopeOf(catalog, "standing", {}, this.#today);
    const covered = await (!embed || scope.size === 0
      ? undefined
      : this.#model.use({ download: true, signal }, (model) =>
          this.#vectors.cover(scope, model, { rebuild, signal }),
        ));
    const memories = scopeOf(catalog, "all").size;
    return { memories, embedded: covered?.embedded ?? 0, semantic: covered !== undefined };
  }

  /** The memories that may be recalled and are best by keywords or by meaning, in no order. */
  async search(
    query: string,
    filter: Filter,
    options: SearchOptions,
  ): Promise<{ matches: Match[]; semantic: boolean }> {
    const { depth, keywordOnly, signal, deadlineMs } = options;
    const deadline =
      deadlineMs === undefined ? undefined : AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs)));
    const stop = signal && deadline ? AbortSignal.any([signal, deadline]) : (signal ?? deadline);
    const { catalog, scope } = await this.#scope("recalled", filter);
    signal?.throwIfAborted();

    const byMeaning = async (model: Embedder) => {
      const vector = await model.embedQuery(forModel(query));
      const { placement } = await this.#vectors.cover(scope, model, {
        signal: stop,
        hurried: !!deadline,
      });
      return { vector, placement, scale: model.scale };
    };
    const semantic =
      keywordOnly || catalog.segments.length === 0
        ? undefined
        : await untilAborted(this.#model.use({ download: !deadline, signal: stop }, byMeaning), stop).catch(
            (error) => {
              if (signal?.aborted || !deadline?.aborted) throw error;
              return undefined;
            },
          );
    return { matches: await findMatches(scope, query, depth, semantic), semantic: !!semantic };
  }

  /** For each text, the active and tentative memories most like it. Never downloads the model. */
  async nearest(texts: string[], { project, limit }: { project: string | null; limit: number }) {
    const { scope } = await this.#scope("standing", { project });
    if (texts.length === 0 || scope.size === 0) return texts.map((): Near[] => []);
    const semantics = await this.#model.use({ download: false }, async (model) => {
      const vectors = (await model.embedPassages(texts.map(forModel))).map(
        ([first]) => first as Float32Array,
      );
      const { placement } = await this.#vectors.cover(scope, model, {});
      return vectors.map((vector) => ({ vector, placement, scale: model.scale }));
    });
    const lists: Near[][] = [];
    for (const [at, text] of texts.entries()) {
      lists.push(mostAlike(await findMatches(scope, text, limit * 4, semantics?.[at]), limit));
    }
    return lists;
  }

  /** Likely repeats and contradictions among the active memories that can be recalled together. */
  async nearPairs(): Promise<NearPair[]> {
    const { scope } = await this.#scope("recalled", {});
    if (scope.size < 2) return [];
    const { findNearPairs } = await import("./near-pairs.js");
    const vectors = await this.#model.use({ download: false }, async (model) => ({
      ...(await this.#vectors.cover(scope, model, {})),
      scale: model.scale,
    }));
    return findNearPairs(memoriesIn(scope), vectors);
  }

  /** Changes nothing. `vectors` counts the memories that have one. */
  inspect(): { state: "fresh" | "behind" | "missing" | "damaged"; vectors: number; model?: string } {
    const { state, catalog } = this.#catalog.inspect();
    const saved = this.#vectors.saved();
    if (!saved)
      return { state: indexFileStamp(this.#options.layout, "vectors.idx") ? "damaged" : state, vectors: 0 };
    const rows = catalog ? saved.rowsOf(keysIn(scopeOf(catalog, "all"), "passageKeys")) : [];
    return { state, vectors: rows.filter((row) => row !== -1).length, model: saved.model };
  }

  async erase(): Promise<void> {
    await this.#release();
    await eraseIndexFiles(this.#options.layout);
  }

  async close(): Promise<void> {
    await this.#release();
    await this.#model.close();
  }

  async #release(): Promise<void> {
    await this.#vectors.release();
    await this.#catalog.release();
    this.#last = undefined;
  }

  get #today(): string {
    return dayOf(this.#options.now());
  }

  async #scope(reach: Reach, { project, tags, topic, layer, kind }: Filter) {
    const catalog = await this.#catalog.current();
    const name = JSON.stringify([reach, this.#today, { project, tags, topic, layer, kind }]);
    if (this.#last?.catalog !== catalog || this.#last.name !== name) {
      const projects = project || tags?.length ? projectsOf(catalog) : [];
      const filter = resolveFilter({ project, tags, topic, layer, kind }, projects);
      this.#last = { catalog, name, scope: scopeOf(catalog, reach, filter, this.#today) };
    }
    return this.#last;
  }
}

function projectsOf({ segments }: Catalog): string[] {
  return [...new Set(segments.flatMap(({ file }) => projectOf(file.path) ?? []))].sort();
}
