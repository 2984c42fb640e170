import type Anthropic from "@anthropic-ai/sdk";
import { MemError, toMemError } from "../domain/errors.js";
import { isSmallTalk } from "../domain/small-talk.js";
import { createClient, modelName } from "../models/claude.js";
import { asksOffRecord } from "../privacy/off-record.js";
import { context } from "../recall/context.js";
import { takingTurns } from "../search/turns.js";
import { readEra, startEra } from "../store/era.js";
import { hasApiKey } from "../workspace/claude-access.js";
import type { Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import type { ChatOptions, Learnt, Reply, SendOptions } from "./chat.js";
import { citedIn } from "./citations.js";
import { History, type Injection } from "./history.js";
import { Learner } from "./learner.js";
import { requestReply, textOf } from "./request.js";
import { summarise } from "./summary.js";

const REPLY_TOKENS = 16_000;

/** What one stretch of a conversation holds. All of it goes when its user is forgotten. */
interface Held {
  era: string;
  history: History;
  learner: Learner;
}

/** Recall, reply, remember: the turns of one conversation, taken one at a time. */
export class Loop {
  private readonly inTurn = takingTurns();
  private held?: Held;
  private client?: Anthropic;
  private nextNumber = 1;
  private ending?: Promise<Learnt>;

  constructor(
    private readonly workspace: Workspace,
    private readonly id: string,
    private readonly options: ChatOptions,
  ) {}

  send(text: string, options: SendOptions): Promise<Reply> {
    if (this.ending) throw new MemError("usage", "The conversation has ended.", "Start another.");
    if (typeof text !== "string" || !text.trim())
      throw new MemError("usage", "The message is empty.", "Give it some text.");
    return this.inTurn(() => this.takeTurn(text, options));
  }

  end(): Promise<Learnt> {
    this.ending ??= this.inTurn(async () => {
      const { held } = this;
      this.held = undefined;
      held?.history.close();
      return held ? held.learner.finish() : { candidates: [], committed: [], failures: [] };
    });
    return this.ending;
  }

  private async takeTurn(typed: string, options: SendOptions): Promise<Reply> {
    const { now, settings } = this.workspace;
    const { system, maxTokens = REPLY_TOKENS } = this.options;
    const client = this.connect();
    const model = modelName(this.options.model ?? settings.chat.model);
    const at = now().toISOString();
    const { history, learner } = await this.current(client, model);
    // Before the request, so that it holds even if no reply comes.
    if (asksOffRecord(typed)) learner.goOffRecord({ role: "user", text: typed, at });
    await history.settled(options.signal);
    const injection = await this.recall(history, typed, options.signal);

    const messages = history.messagesWith({ typed, injection });
    const request = { model, max_tokens: maxTokens, system, messages };
    const message = await requestReply(client, { ...request, cache_control: { type: "ephemeral" } }, options);

    const text = textOf(message);
    const injected = injection?.memories ?? [];
    const cited = citedIn(text, [...history.memories, ...injected]);
    this.nextNumber += injected.length;
    // The API refuses an empty assistant turn, which is what a refusal can leave.
    if (text.trim()) history.add({ typed, injection, reply: text });
    learner.add(
      { role: "user", text: typed, at },
      { role: "assistant", text, at: now().toISOString(), drewOn: [...injected, ...cited] },
    );
    return { text, injected, cited, message };
  }

  private connect(): Anthropic {
    this.client ??= this.options.client ?? this.workspace.client;
    if (!this.client && !hasApiKey(this.workspace))
      throw new MemError("api_auth", "A conversation needs an API key.", "Set ANTHROPIC_API_KEY.");
    this.client ??= createClient();
    return this.client;
  }

  private async current(client: Anthropic, model: string): Promise<Held> {
    const { workspace, id } = this;
    const { layout } = workspace;
    const era = readEra(layout) ?? (await write(workspace, () => startEra(layout)));
    if (this.held?.era === era) return this.held;
    this.held?.history.close();
    this.held = {
      era,
      history: new History(workspace.settings.chat, (job) => summarise(workspace, client, model, job)),
      learner: new Learner({ ...workspace, client }, { id, era, project: this.options.project ?? null }),
    };
    return this.held;
  }

  /** A reply without memories is better than none, so a failure here is only a warning. */
  private async recall(
    history: History,
    typed: string,
    signal?: AbortSignal,
  ): Promise<Injection | undefined> {
    const { workspace } = this;
    try {
      if (history.memories.length > 0)
        history.keepOnly(new Set((await workspace.index.memories()).map(({ id }) => id)));
      const brief = !history.hasBrief;
      const query = isSmallTalk(typed) ? "" : typed;
      if (!query && !brief) return undefined;
      const { text, memories } = await context(workspace, query, {
        project: this.options.project ?? null,
        brief,
        exclude: history.memories.map(({ version }) => version),
        firstNumber: this.nextNumber,
        signal,
      });
      return { text, memories, brief };
    } catch (error) {
      signal?.throwIfAborted();
      const { message, hint } = toMemError(error);
      workspace.notify({ type: "warning", message: `Replying without memories. ${message}`, hint });
      return undefined;
    }
  }
}
