import { dayOf } from "../domain/dates.js";
import { resolveFilter } from "../domain/filter.js";
import type { Filter, Memory } from "../domain/memory.js";
import type { Embedder, Scale } from "../models/embedding/embedder.js";
import { eraseIndexFiles, indexFileStamp, sweepIndexFolder } from "../store/index-files.js";
import { projectOf } from "../store/topics.js";
import type { Catalog } from "./catalog.js";
import { bestOf, scoreKeywords } from "./keywords.js";
import { type IndexOptions, LiveCatalog } from "./live-catalog.js";
import { type CoverOptions, LiveVectors } from "./live-vectors.js";
import { Meaning, type Nearness } from "./meaning.js";
import { ModelAccess } from "./model-access.js";
import type { NearPair } from "./near-pairs.js";
import { type Member, memoryOf, passageKeyOf, type Reach, scopeOf } from "./scope.js";
import { forModel } from "./searched-text.js";
import { untilAborted } from "./turns.js";

/** What each kind of search found for one memory. */
export interface Match {
  memory: Memory;
  bm25: number;
  coverage: number;
  nearness?: Nearness;
}

export interface Found {
  matches: Match[];
  /** Present when embeddings were used. */
  scale?: Scale;
}

export interface SearchOptions {
  /** How many of the best by keywords, and again by meaning, are returned. */
  depth: number;
  keywordOnly?: boolean;
  signal?: AbortSignal;
  /** After this long, the search goes on without the model. */
  deadlineMs?: number;
}

interface Scope {
  catalog: Catalog;
  name: string;
  members: Member[];
  meaning?: Meaning;
}

/** The keyword and vector indexes of one person's memories. Every read first catches up with the files. */
export class MemoryIndex {
  readonly #options: IndexOptions;
  readonly #catalog: LiveCatalog;
  readonly #vectors: LiveVectors;
  readonly #model: ModelAccess;
  #lastScope: Scope | undefined;

  constructor(options: IndexOptions) {
    this.#options = options;
    this.#catalog = new LiveCatalog(options);
    this.#vectors = new LiveVectors(options, this.#catalog);
    this.#model = new ModelAccess(options);
  }

  /** Every memory of every status, one for each id, in the order of the files. */
  async memories(): Promise<Memory[]> {
    return scopeOf(await this.#catalog.current(), "all").map(memoryOf);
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
    const members = embed ? scopeOf(catalog, "standing", {}, this.#today) : [];
    const covered = await (members.length === 0
      ? undefined
      : this.#model.use({ download: true, signal }, (model) =>
          this.#vectors.cover(members, model, { rebuild, signal }),
        ));
    const memories = scopeOf(catalog, "all").length;
    return { memories, embedded: covered?.embedded ?? 0, semantic: covered !== undefined };
  }

  /** The memories that may be recalled and are best by keywords or by meaning, in no order. */
  async search(
    query: string,
    filter: Filter,
    { depth, keywordOnly, signal, deadlineMs }: SearchOptions,
  ): Promise<Found> {
    const deadline =
      deadlineMs === undefined ? undefined : AbortSignal.timeout(Math.max(0, Math.ceil(deadlineMs)));
    const scope = await this.#scope("recalled", filter);
    signal?.throwIfAborted();
    if (keywordOnly || scope.catalog.segments.length === 0)
      return { matches: await match(scope, query, depth) };

    const stop = signal && deadline ? AbortSignal.any([signal, deadline]) : (signal ?? deadline);
    const hybrid = this.#model.use({ download: !deadline, signal: stop }, async (model) => {
      const vector = await model.embedQuery(forModel(query));
      await this.#prepare(scope, model, vector, { signal: stop, hurried: deadline !== undefined });
      return { matches: await match(scope, query, depth, vector), scale: model.scale };
    });
    const found = await untilAborted(hybrid, stop).catch((error) => {
      if (signal?.aborted || !deadline?.aborted) throw error;
    });
    return found ?? { matches: await match(scope, query, depth) };
  }

  /** For each text, the active and tentative memories most like it. Never downloads the model. */
  async nearest(texts: string[], { project, limit }: { project: string | null; limit: number }) {
    const scope = await this.#scope("standing", { project });
    const each = async (model?: Embedder): Promise<{ memory: Memory; cosine?: number }[][]> => {
      const vectors = await model?.embedPassages(texts.map(forModel));
      if (model && vectors?.[0]?.[0]) await this.#prepare(scope, model, vectors[0][0], {});
      const likeness = ({ nearness, coverage }: Match) => (nearness?.cosine ?? 0) + coverage / 2;
      const lists = texts.map((text, at) => match(scope, text, limit * 4, vectors?.[at]?.[0]));
      return (await Promise.all(lists)).map((matches) =>
        matches
          .sort((a, b) => likeness(b) - likeness(a) || b.bm25 - a.bm25)
          .slice(0, limit)
          .map(({ memory, nearness }) => ({ memory, cosine: nearness?.cosine })),
      );
    };
    if (texts.length === 0 || scope.members.length === 0) return each();
    return (await this.#model.use({ download: false }, each)) ?? each();
  }

  /** Likely repeats and contradictions among the active memories that can be recalled together. */
  async nearPairs(): Promise<NearPair[]> {
    const { members } = await this.#scope("recalled", {});
    if (members.length < 2) return [];
    const { findNearPairs } = await import("./near-pairs.js");
    const vectors = await this.#model.use({ download: false }, async (model) => ({
      ...(await this.#vectors.cover(members, model, {})),
      scale: model.scale,
    }));
    return findNearPairs(members, vectors);
  }

  /** Changes nothing. `vectors` counts the memories that have one. */
  inspect(): { state: "fresh" | "behind" | "missing" | "damaged"; vectors: number; model?: string } {
    const { state, catalog } = this.#catalog.inspect();
    const saved = this.#vectors.saved();
    if (!saved)
      return { state: indexFileStamp(this.#options.layout, "vectors.idx") ? "damaged" : state, vectors: 0 };
    const members = catalog ? scopeOf(catalog, "all") : [];
    return {
      state,
      vectors: members.filter((member) => saved.has(passageKeyOf(member))).length,
      model: saved.model,
    };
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
    this.#lastScope = undefined;
  }

  get #today(): string {
    return dayOf(this.#options.now());
  }

  async #scope(reach: Reach, { project, tags, topic, layer, kind }: Filter): Promise<Scope> {
    const catalog = await this.#catalog.current();
    const name = JSON.stringify([reach, this.#today, { project, tags, topic, layer, kind }]);
    if (this.#lastScope?.catalog !== catalog || this.#lastScope.name !== name) {
      const projects = project || tags?.length ? projectsOf(catalog) : [];
      const filter = resolveFilter({ project, tags, topic, layer, kind }, projects);
      this.#lastScope = { catalog, name, members: scopeOf(catalog, reach, filter, this.#today) };
    }
    return this.#lastScope;
  }

  async #prepare(scope: Scope, model: Embedder, sample: Float32Array, options: CoverOptions): Promise<void> {
    const { index } = await this.#vectors.cover(scope.members, model, {
      ...options,
      dimensions: sample.length,
    });
    if (scope.meaning?.index !== index) scope.meaning = new Meaning(index, scope.members);
  }
}

async function match(
  { members, meaning }: Scope,
  query: string,
  depth: number,
  vector?: Float32Array,
): Promise<Match[]> {
  const { bm25, coverage } = scoreKeywords(members, query);
  const near = vector && meaning ? await meaning.nearest(vector, depth) : [];
  return [...new Set([...bestOf(bm25, depth), ...near])].map((place) => ({
    memory: memoryOf(members[place] as Member),
    bm25: bm25[place] as number,
    coverage: coverage[place] as number,
    nearness: vector && meaning?.measure(vector, members[place] as Member),
  }));
}

function projectsOf({ segments }: Catalog): string[] {
  return [...new Set(segments.flatMap(({ file }) => projectOf(file.path) ?? []))].sort();
}
