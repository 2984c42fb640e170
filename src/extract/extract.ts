import pLimit, { type LimitFunction } from "p-limit";
import type { Candidate, Filtered } from "../domain/candidate.js";
import { dayOf } from "../domain/dates.js";
import { MemError } from "../domain/errors.js";
import { findProject } from "../domain/filter.js";
import { messageOf } from "../domain/memory.js";
import type { Claude } from "../models/claude.js";
import { Inbox } from "../store/inbox.js";
import { readRecord, readRecords, writeRecord } from "../store/ledger.js";
import type { Snapshot } from "../store/snapshots.js";
import type { Extractable } from "../workspace/captured.js";
import { Keyring } from "../workspace/keyring.js";
import { admit } from "../workspace/mask.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { Budget } from "./budget.js";
import { type Chunk, chunksOf, type Unit, unitsOf } from "./chunks.js";
import { deliver } from "./deliver.js";
import { NamesInUse } from "./names-in-use.js";
import type { Extraction, ExtractionOptions } from "./options.js";
import { projectOfFolder } from "./project.js";
import { Reader, type Setting } from "./reader.js";
import { type Batch, sortOut } from "./sort-out.js";

// Past this much text, snapshots are decrypted a second time instead of being held: an account would not fit.
const HELD_CHARACTERS = 20_000_000;

/** One conversation's share of a run. */
interface Job {
  id: string;
  source: Extractable;
  title: string;
  cwd?: string;
  project?: string | null;
  messages: number;
  chunkTokens: number[];
  mostUnits?: number;
}

/** Reads what is new in these conversations and puts candidates in the inbox. */
export async function extract(
  workspace: Workspace,
  claude: Claude | undefined,
  sources: Extractable[],
  options: ExtractionOptions,
): Promise<Extraction> {
  const waiting = new Inbox(workspace.layout.root, today(workspace)).candidates;
  const names = new NamesInUse([...(await workspace.index.memories()), ...waiting]);
  const reader = new Reader(
    workspace,
    names,
    claude,
    waiting.filter(({ verdict }) => verdict === "rejected"),
  );
  return new Run(workspace, claude, reader, options).extract(sources);
}

class Run {
  private readonly keyring: Keyring;
  private readonly budget: Budget;
  private readonly requests: LimitFunction;
  /** Across all conversations, since a fork repeats its parent's messages. */
  private readonly extracted = new Set<string>();
  private readonly filtered: Filtered[] = [];
  private readonly failures: Extraction["failures"] = [];
  private progress = { done: 0, total: 0 };
  private messagesRead = 0;
  private messagesLeft = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly claude: Claude | undefined,
    private readonly reader: Reader,
    private readonly options: ExtractionOptions,
  ) {
    this.keyring = new Keyring(workspace);
    this.budget = new Budget(options.maxTokens ?? Infinity, claude?.usage);
    this.requests = pLimit(claude ? workspace.settings.extraction.concurrency : 1);
    for (const record of readRecords(workspace.layout))
      for (const key of record.extracted) this.extracted.add(key);
  }

  async extract(sources: Extractable[]): Promise<Extraction> {
    const jobs = await this.plan(sources);
    const approved = await this.approve(jobs);
    if (approved) await this.settleProjects(jobs);
    else this.messagesLeft = jobs.reduce((sum, job) => sum + job.messages, 0);
    const open = pLimit(this.requests.concurrency);
    if (approved) await Promise.all(jobs.map((job) => open(() => this.readConversation(job))));

    const batches = approved ? jobs.flatMap((job) => this.batchOf(job)) : [];
    const delivered = batches.length > 0 ? await this.compareAndDeliver(batches) : undefined;
    return {
      candidates: delivered?.candidates ?? [],
      filtered: [...this.filtered, ...(delivered?.filtered ?? [])],
      confirmed: delivered?.confirmed ?? [],
      overflow: delivered?.overflow ?? 0,
      extractor: this.claude ? "claude" : "rules",
      messages: this.messagesRead,
      remaining: this.messagesLeft,
      usage: this.claude?.usage ?? { requests: 0, inputTokens: 0, outputTokens: 0 },
      failures: this.failures,
    };
  }

  private async plan(sources: Extractable[]): Promise<Job[]> {
    const jobs = new Map<string, Job>();
    const overhead = this.reader.overheadTokens;
    let characters = 0;
    for (const source of sources) {
      const id = typeof source === "string" ? source : source.id;
      const record = readRecord(this.workspace.layout, id);
      if (!record || record.unread.length + record.backlog.length === 0) continue;
      const snapshot = await this.load(id, source, record.unread.length > 0);
      const units = snapshot ? this.unitsIn(snapshot) : [];
      const chunkTokens = this.chunksIn(units, record).map(({ tokens }) => tokens + overhead);
      const messages = new Set(units.map(({ key }) => key)).size;
      characters += snapshot?.messages.reduce((sum, { text }) => sum + text.length, 0) ?? 0;
      jobs.set(id, {
        id,
        source: characters < HELD_CHARACTERS ? (snapshot ?? source) : source,
        title: snapshot?.title ?? "",
        cwd: snapshot?.cwd,
        project: record.project,
        messages,
        chunkTokens,
        mostUnits: record.mostUnits,
      });
    }
    this.progress.total = [...jobs.values()].reduce((sum, job) => sum + job.chunkTokens.length, 0);
    return [...jobs.values()];
  }

  private async approve(jobs: Job[]): Promise<boolean> {
    if (!this.claude || !this.options.approve || this.progress.total === 0) return true;
    const conversations = jobs
      .map(({ id, title, chunkTokens }) => ({ id, title, tokens: chunkTokens.reduce((a, b) => a + b, 0) }))
      .filter(({ tokens }) => tokens > 0);
    const tokens = conversations.reduce((sum, conversation) => sum + conversation.tokens, 0);
    return this.options.approve({ conversations, requests: this.progress.total, tokens });
  }

  private async settleProjects(jobs: Job[]): Promise<void> {
    const admitted = async (project?: string | null) => (await admit(this.workspace, { project })).project;
    const given = await admitted(this.options.project);
    const projects = await this.workspace.index.projects();
    let chosen: Promise<string | null | undefined> | undefined;
    for (const job of jobs) {
      if (given !== undefined) job.project = given && (findProject(given, projects) ?? given);
      if (job.project === undefined) job.project = await projectOfFolder(this.workspace, job.cwd);
      if (job.project === undefined && job.messages > 0) {
        chosen ??= this.options.chooseProject?.(projects).then(admitted);
        job.project = await chosen;
      }
    }
  }

  private async readConversation(job: Job): Promise<void> {
    const snapshot = job.messages > 0 ? await this.load(job.id, job.source, true) : undefined;
    const units = snapshot ? this.unitsIn(snapshot) : [];
    if (!snapshot || units.length === 0) return this.save(job, [], [], []);
    const setting = {
      snapshot,
      project: job.project ?? null,
      projectGiven: this.options.project !== undefined,
    };
    const readAndSave = async (chunk: Chunk) => {
      const candidates = await this.readChunk(job, chunk, setting);
      if (candidates) await this.save(job, chunk.units, units, candidates);
      this.workspace.notify({
        type: "progress",
        task: "Extracting",
        done: ++this.progress.done,
        total: this.progress.total,
        unit: "items",
      });
    };
    await Promise.all(this.chunksIn(units, job).map((chunk) => this.requests(readAndSave, chunk)));
    const keys = [...new Set(units.map(({ key }) => key))];
    const read = keys.filter((key) => this.extracted.has(key)).length;
    this.messagesRead += read;
    this.messagesLeft += keys.length - read;
  }

  private async readChunk(job: Job, chunk: Chunk, setting: Setting): Promise<Candidate[] | undefined> {
    this.options.signal?.throwIfAborted();
    if (!this.budget.reserve(chunk.tokens + this.reader.overheadTokens)) return undefined;
    try {
      const { candidates, filtered } = await this.reader.read(chunk.units, setting);
      this.budget.succeeded();
      for (const item of filtered) this.filtered.push(item);
      return candidates;
    } catch (error) {
      const failure = this.fail(job.id, error);
      this.budget.failed(failure);
      if (failure.code === "api_cut_off") await this.halveChunks(job, chunk);
      return undefined;
    }
  }

  /** The same request would be cut off again, and billed in full. */
  private halveChunks({ id }: Job, { units }: Chunk): Promise<void> {
    const { layout } = this.workspace;
    return write(this.workspace, async () => {
      const record = readRecord(layout, id);
      if (record) await writeRecord(layout, { ...record, mostUnits: Math.ceil(units.length / 2) });
    });
  }

  /** One write marks a chunk as read and keeps what came of it, so it is never paid for twice. */
  private async save(
    { id, project }: Job,
    done: Unit[],
    all: Unit[],
    candidates: Candidate[],
  ): Promise<void> {
    const { layout } = this.workspace;
    for (const { partKey } of done) this.extracted.add(partKey);
    const unfinished = new Set(
      all.filter(({ partKey }) => !this.extracted.has(partKey)).map(({ key }) => key),
    );
    const finished = done.map(({ key }) => key).filter((key) => !unfinished.has(key));
    for (const key of finished) this.extracted.add(key);
    await write(this.workspace, async () => {
      const record = readRecord(layout, id);
      if (!record || record.ignored) return;
      // A message that was forgotten while the model read it has lost its key.
      const stillKnown = ({ sources }: Candidate) => record.messages[messageOf(sources[0]) - 1];
      await writeRecord(layout, {
        ...record,
        project,
        unread: record.unread.filter((key) => !this.extracted.has(key)),
        extracted: [...new Set([...record.extracted, ...done.map(({ partKey }) => partKey), ...finished])],
        backlog: [
          ...new Map([...record.backlog, ...candidates.filter(stillKnown)].map((c) => [c.id, c])).values(),
        ],
      });
    });
  }

  private batchOf({ id, title, project = null }: Job): Batch[] {
    const candidates = readRecord(this.workspace.layout, id)?.backlog ?? [];
    const name = `${dayOf(this.workspace.now())}-${id}`;
    return candidates.length === 0 ? [] : [{ name, title, scope: project, candidates, conversation: id }];
  }

  private async compareAndDeliver(batches: Batch[]) {
    const { workspace, claude, budget } = this;
    const judging = claude && (await import("./judge.js"));
    const sorted = await sortOut(
      workspace,
      batches,
      claude &&
        judging &&
        ((all) => judging.judge(workspace, claude, all, (tokens) => budget.reserve(tokens))),
    );
    return deliver(workspace, batches, sorted);
  }

  private unitsIn({ id, messages }: Snapshot): Unit[] {
    const record = readRecord(this.workspace.layout, id);
    const units = unitsOf(messages, record?.messages ?? [], new Set(record?.unread), !this.claude);
    return units.filter(({ key, partKey }) => !this.extracted.has(key) && !this.extracted.has(partKey));
  }

  /** The rules cost nothing to run again, so a conversation is one chunk to them. */
  private chunksIn(units: Unit[], { mostUnits }: Pick<Job, "mostUnits">): Chunk[] {
    return this.claude || units.length === 0 ? chunksOf(units, mostUnits) : [{ units, tokens: 0 }];
  }

  private async load(id: string, source: Extractable, needed: boolean): Promise<Snapshot | undefined> {
    if (typeof source !== "string") return source;
    return this.keyring.read(id).catch((error: unknown) => void (needed && this.fail(id, error)));
  }

  private fail(conversation: string, error: unknown): MemError {
    if (!(error instanceof MemError)) throw error;
    this.failures.push({ conversation, code: error.code, message: error.message, hint: error.hint });
    return error;
  }
}
