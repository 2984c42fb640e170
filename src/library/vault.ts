// Each method loads its stage on first use, so that a recall starts without the rest.
import type { Ignored } from "../capture/ignore.js";
import type { Chat, ChatOptions } from "../conversation/chat.js";
import { stopWorkOn } from "../conversation/under-way.js";
import type { Candidate } from "../domain/candidate.js";
import type { Conversation } from "../domain/conversation.js";
import { toMemError } from "../domain/errors.js";
import { findProject } from "../domain/filter.js";
import { newConversationId } from "../domain/ids.js";
import type { Memory } from "../domain/memory.js";
import type { AddOptions } from "../extract/add.js";
import type { Suggestion } from "../extract/propose.js";
import type { Context, ContextOptions } from "../recall/context.js";
import { type RecallOptions, type RecallResult, recall } from "../recall/recall.js";
import type { Committed } from "../review/commit.js";
import type { Decision } from "../review/decide.js";
import { linkedProject } from "../store/links.js";
import type { Destination, Edit } from "../upkeep/change.js";
import type { Consolidation } from "../upkeep/consolidate.js";
import type { Digest } from "../upkeep/digest.js";
import type { Finding } from "../upkeep/finding.js";
import type { Forgotten } from "../upkeep/forget.js";
import type { ForgetTarget } from "../upkeep/forget-plan.js";
import type { ListOptions } from "../upkeep/list.js";
import type { Project } from "../upkeep/projects.js";
import type { Pruned, PruneOptions } from "../upkeep/prune.js";
import type { VaultStatus } from "../upkeep/status.js";
import type { TagReport } from "../upkeep/tags.js";
import type { Trace } from "../upkeep/trace.js";
import type { Captured } from "../workspace/captured.js";
import { type Extractor, openClaude } from "../workspace/claude-access.js";
import type { Workspace } from "../workspace/workspace.js";
import { checked } from "./checked.js";
import type { Extracted, ExtractOptions, Proposed } from "./pipeline.js";
import type { ReadOptions, Transcript } from "./transcripts.js";

type Inputs = Transcript | Transcript[];
type DryRun = { dryRun?: boolean };

/** One person's memories. Every `id` may be a unique prefix, and every failure is a `MemError`. */
export class Vault {
  readonly #workspace: Workspace;

  /** @internal */
  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get path(): string {
    return this.#workspace.layout.vault;
  }

  get user(): string | undefined {
    return this.#workspace.user;
  }

  /** The few memories that matter to a query, best first. */
  recall(query: string, options: RecallOptions = {}): Promise<RecallResult> {
    return this.#run((w) => recall(w, checked({ query }).query, checked(options)));
  }

  /** A block of memories for a model: what the query finds or, with none, the opening brief. */
  context(query = "", options: ContextOptions = {}): Promise<Context> {
    return this.#run(async (w) =>
      (await import("../recall/context.js")).context(w, checked({ query }).query, checked(options)),
    );
  }

  /** Starts a conversation with Claude that is given memories and leaves new ones. */
  conversation(options: ChatOptions = {}): Chat {
    const id = newConversationId();
    const loop = import("../conversation/loop.js").then(({ Loop }) => new Loop(this.#workspace, id, options));
    return {
      id,
      send: (text, sending = {}) => this.#run(async () => (await loop).send(text, sending)),
      end: () => this.#run(async () => (await loop).end()),
    };
  }

  list(options: ListOptions = {}): Promise<Memory[]> {
    return this.#run(async (w) => (await import("../upkeep/list.js")).list(w, checked(options)));
  }

  /** A memory with its versions, its use, and the passages that it came from. */
  show(id: string): Promise<Trace> {
    return this.#run(async (w) => (await import("../upkeep/trace.js")).trace(w, id));
  }

  /** The conversations in transcripts, or in snapshots named by id. Stores nothing. */
  read(input: Inputs, options: ReadOptions = {}): AsyncGenerator<Conversation> {
    const workspace = this.#workspace;
    return (async function* () {
      yield* (await import("./pipeline.js")).read(workspace, [input].flat(), options);
    })();
  }

  /** Keeps a redacted, encrypted snapshot of each conversation. */
  export(input: Inputs, options: ReadOptions = {}): Promise<Captured[]> {
    return this.#run(async (w) => (await import("./pipeline.js")).exportAll(w, [input].flat(), options));
  }

  /** The ids of the snapshots. */
  snapshots(): Promise<string[]> {
    return this.#run(async (w) => (await import("../store/snapshots.js")).snapshotIds(w.layout));
  }

  /** Puts candidates in the inbox from what is new in the input or, with none, in the snapshots. */
  extract(input?: Inputs, options: ExtractOptions = {}): Promise<Extracted> {
    const inputs = input === undefined ? undefined : [input].flat();
    return this.#run(async (w) => (await import("./pipeline.js")).extractAll(w, inputs, options));
  }

  /** Puts each list item or paragraph of a Markdown file, or a folder of them, in the inbox. */
  extractNotes(
    path: string,
    options: { project?: string | null; encoding?: string } = {},
  ): Promise<Proposed> {
    return this.#run(async (w) => (await import("./pipeline.js")).extractNotes(w, path, options));
  }

  /** Puts one candidate in the inbox. */
  propose(text: string, options: Omit<Suggestion, "text"> = {}): Promise<Proposed> {
    return this.#run(async (w) =>
      (await import("./pipeline.js")).proposeOne(w, { ...checked(options), text }),
    );
  }

  /** Marks conversations as never to be snapshotted or extracted, and removes what is pending from them. */
  ignore(input: Inputs, options: ReadOptions = {}): Promise<Ignored[]> {
    return this.#run(async (w) => (await import("./pipeline.js")).ignoreAll(w, [input].flat(), options));
  }

  /** What is in the inbox. */
  candidates(): Promise<Candidate[]> {
    return this.#run(async (w) => (await import("../review/decide.js")).listCandidates(w));
  }

  /** Saves verdicts and edits in the inbox. */
  review(decisions: Decision | Decision[]): Promise<Candidate[]> {
    return this.#run(async (w) => (await import("../review/decide.js")).decide(w, [decisions].flat()));
  }

  /** Files the accepted candidates, clears the rejected ones, and indexes the result. */
  commit(): Promise<Committed> {
    return this.#run(async (w) => (await import("./pipeline.js")).commitAndIndex(w));
  }

  /** Stores one memory, with no review. */
  add(text: string, options: AddOptions = {}): Promise<Memory> {
    return this.#run(async (w) => (await import("../extract/add.js")).add(w, text, checked(options)));
  }

  edit(id: string, changes: Edit): Promise<Memory> {
    return this.#run(async (w) => (await import("../upkeep/change.js")).edit(w, id, checked(changes)));
  }

  move(id: string, destination: Destination): Promise<Memory> {
    return this.#run(async (w) => (await import("../upkeep/change.js")).move(w, id, checked(destination)));
  }

  pin(id: string): Promise<Memory> {
    return this.#run(async (w) => (await import("../upkeep/change.js")).pin(w, id, true));
  }

  unpin(id: string): Promise<Memory> {
    return this.#run(async (w) => (await import("../upkeep/change.js")).pin(w, id, false));
  }

  /** Makes a tentative memory active, or an active one fresh. */
  confirm(id: string): Promise<Memory> {
    return this.#run(async (w) => (await import("../upkeep/change.js")).confirm(w, id));
  }

  /** Strikes a memory through, so that it stays in its file and is never recalled. */
  retire(id: string): Promise<Memory> {
    return this.#run(async (w) => (await import("../upkeep/change.js")).retire(w, id));
  }

  /** Undoes an archiving, a retirement or a replacement. */
  restore(id: string): Promise<Memory> {
    return this.#run(async (w) => (await import("../upkeep/restore.js")).restore(w, id));
  }

  prune(options: PruneOptions = {}): Promise<Pruned> {
    return this.#run(async (w) => (await import("../upkeep/prune.js")).prune(w, options));
  }

  archive(ids: string[]): Promise<Memory[]> {
    return this.#run(async (w) => (await import("../upkeep/prune.js")).archive(w, ids));
  }

  /** Erases for good, from every file that `mem` manages. */
  forget(target: ForgetTarget, { dryRun }: DryRun = {}): Promise<Forgotten> {
    return this.#run(async (w) => {
      if ("all" in target && !dryRun) await stopWorkOn(w.layout.root);
      return (await import("../upkeep/forget.js")).forget(w, target, dryRun);
    });
  }

  /** Proposes merges and retirements through the inbox. */
  consolidate(
    options: DryRun & { extractor?: Extractor; signal?: AbortSignal } = {},
  ): Promise<Consolidation> {
    return this.#run(async (w) => {
      const claude = await openClaude(w, options.dryRun ? "rules" : options.extractor, options.signal);
      return (await import("../upkeep/consolidate.js")).consolidate(w, claude, options.dryRun);
    });
  }

  digest(options: { since?: string; project?: string | null } = {}): Promise<Digest> {
    return this.#run(async (w) => (await import("../upkeep/digest.js")).digest(w, options));
  }

  tags(): Promise<TagReport> {
    return this.#run(async (w) => (await import("../upkeep/tags.js")).reportTags(w));
  }

  /** Renames tags, or merges several into one. Gives the memories that had them. */
  renameTags(from: string[], to: string, { dryRun }: DryRun = {}): Promise<Memory[]> {
    return this.#run(async (w) => (await import("../upkeep/tags.js")).renameTags(w, from, to, dryRun));
  }

  projects(): Promise<Project[]> {
    return this.#run(async (w) => (await import("../upkeep/projects.js")).listProjects(w));
  }

  /** The project that one of `tags` names, else the one tied to `folder` or a folder above it. */
  projectFor(folder: string, tags: string[] = []): Promise<string | undefined> {
    return this.#run(async ({ layout, index }) => {
      const projects = tags.length > 0 ? await index.projects() : [];
      return tags.map((tag) => findProject(tag, projects)).find(Boolean) ?? linkedProject(layout, folder);
    });
  }

  linkProject(name: string, folder: string): Promise<{ project: string; folder: string }> {
    return this.#run(async (w) => (await import("../upkeep/projects.js")).linkProject(w, name, folder));
  }

  /** Archives a project's short and scratch memories. */
  closeProject(name: string, { dryRun }: DryRun = {}): Promise<Memory[]> {
    return this.#run(async (w) => (await import("../upkeep/projects.js")).closeProject(w, name, dryRun));
  }

  status(): Promise<VaultStatus> {
    return this.#run(async (w) => (await import("../upkeep/status.js")).status(w));
  }

  doctor({ fix }: { fix?: boolean } = {}): Promise<Finding[]> {
    return this.#run(async (w) => (await import("../upkeep/doctor.js")).doctor(w, fix));
  }

  /** Brings the index up to date now. Never required: every read does so. */
  index({
    rebuild,
    signal,
  }: {
    rebuild?: boolean;
    signal?: AbortSignal;
  } = {}): Promise<{ memories: number; embedded: number; semantic: boolean }> {
    return this.#run((w) => w.index.sync({ rebuild, signal }));
  }

  /** Downloads and prepares the embedding model, even where automatic downloads are off. */
  prepareModel({ signal }: { signal?: AbortSignal } = {}): Promise<{ model: string; location: string }> {
    return this.#run(async (w) => (await import("./set-up.js")).prepareModel(w, signal));
  }

  /** Lets go of the index and the model. */
  close(): Promise<void> {
    return this.#workspace.index.close();
  }

  async #run<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
    try {
      return await work(this.#workspace);
    } catch (error) {
      throw error instanceof DOMException ? error : toMemError(error);
    }
  }
}
