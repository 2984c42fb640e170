import { sameKey } from "../domain/compare.js";
import type { Message } from "../domain/conversation.js";
import { toMemError } from "../domain/errors.js";
import type { Memory } from "../domain/memory.js";
import { extractAll } from "../library/pipeline.js";
import { takingTurns } from "../search/turns.js";
import { readEra } from "../store/era.js";
import { readRecord } from "../store/ledger.js";
import { forget } from "../upkeep/forget.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Learnt } from "./chat.js";
import { underWay } from "./under-way.js";

/** A reply carries the memories that it drew on. */
type Held = Message & { drewOn?: Memory[] };

/** While extraction keeps failing, no more than this many messages are held for another try. */
const MOST_HELD = 200;

/** Extracts from a conversation in batches, while it goes on. */
export class Learner {
  private readonly inTurn = takingTurns();
  private readonly learnt: Learnt = { candidates: [], committed: [], failures: [] };
  private waiting: Held[] = [];
  private turns = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly of: { id: string; era: string; project: string | null },
  ) {}

  add(asked: Message, answered: Held): void {
    this.waiting = [...this.waiting, asked, answered].slice(-MOST_HELD);
    if (++this.turns % this.workspace.settings.chat.extract_every === 0) void this.extractWaiting();
  }

  /** This also removes what earlier batches kept, which must not wait for the next one. */
  goOffRecord(asked: Message): void {
    this.waiting = [...this.waiting, asked];
    void this.extractWaiting();
  }

  async finish(): Promise<Learnt> {
    await this.extractWaiting();
    return this.isForgotten ? { candidates: [], committed: [], failures: [] } : this.learnt;
  }

  private extractWaiting(): Promise<void> {
    const { layout, notify } = this.workspace;
    return underWay(layout.root, (signal) =>
      this.inTurn(() => this.extractBatch(signal)).catch((error: unknown) => {
        const { code, message, hint } = toMemError(error);
        this.learnt.failures = [{ code, message, hint }];
        if (!signal.aborted) notify({ type: "warning", message: `Extraction failed. ${message}`, hint });
      }),
    );
  }

  private async extractBatch(signal: AbortSignal, extractor?: "rules"): Promise<void> {
    const { workspace, waiting: messages } = this;
    const { id, project } = this.of;
    if (messages.length === 0 || signal.aborted || this.isForgotten) return;
    const { candidates, committed, failures } = await extractAll(
      workspace,
      [{ id, messages: await this.withoutForgotten(messages) }],
      { project, signal, extractor },
    );
    // Another process may have forgotten the user just before the batch was written.
    if (this.isForgotten && readRecord(workspace.layout, id)) await forget(workspace, { conversation: id });
    this.learnt.candidates.push(...candidates);
    this.learnt.committed.push(...committed);
    this.learnt.failures = failures;
    const [failure] = failures;
    // Left unread, what Claude declined would go with every later batch, and have that declined too.
    if (failure?.code === "api_refusal") return this.extractBatch(signal, "rules");
    if (failure) workspace.notify({ type: "warning", message: `Extraction failed. ${failure.message}` });
    else this.waiting = this.waiting.filter((message) => !messages.includes(message));
  }

  /** A memory forgotten since it was used must not come back in the snapshot of the turns that used it. */
  private async withoutForgotten(messages: Held[]): Promise<Message[]> {
    const used = messages.flatMap(({ drewOn = [] }) => drewOn);
    if (used.length === 0) return messages;
    const standing = new Set((await this.workspace.index.memories()).map(({ id }) => id));
    const gone = used.filter(({ id }) => !standing.has(id));
    return messages.filter(({ text, drewOn = [] }) =>
      gone.every((memory) => !drewOn.includes(memory) && !sameKey(text).includes(sameKey(memory.text))),
    );
  }

  private get isForgotten(): boolean {
    return readEra(this.workspace.layout) !== this.of.era;
  }
}
