import Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { z } from "zod";
import { MemError } from "../domain/errors.js";
import { explainApiError } from "./claude-errors.js";

const DEFAULT_MODEL = "claude-sonnet-5-6";
const MAX_REPLY_TOKENS = 16_000;
const DEADLINE_MS = 300_000;
const LONGEST_WAIT_S = 20;

export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
}

interface Question<Item> {
  system: string;
  /** Sent as JSON, so that no text in it can pose as part of the prompt. */
  data: unknown;
  /** The reply is `{[list]: Item[]}`. */
  list: string;
  item: z.ZodType<Item>;
}

/** Asks Claude for lists of structured items, and counts what that costs. */
export class Claude {
  readonly usage: Usage = { requests: 0, inputTokens: 0, outputTokens: 0 };

  constructor(
    private readonly client: Anthropic,
    private readonly model: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** Items are checked one by one, so that a bad one costs only itself. */
  async ask<Item>({
    system,
    data,
    list,
    item,
  }: Question<Item>): Promise<{ items: Item[]; malformed: unknown[] }> {
    const request = {
      model: modelName(this.model),
      max_tokens: MAX_REPLY_TOKENS,
      system,
      messages: [{ role: "user" as const, content: JSON.stringify(data) }],
      output_config: { format: zodOutputFormat(z.object({ [list]: z.array(item) })) },
    };
    let reply = await this.send(request);
    if (reply.stop_reason === "schema_enforcement_failed") reply = await this.send(request);
    const checked = listIn(textOf(reply), list).map((raw) => ({
      raw,
      result: item.safeParse(lowerCased(raw)),
    }));
    const items = checked.flatMap(({ result }) => (result.success ? [result.data] : []));
    if (items.length === 0 && checked.length > 0) throw badReply();
    return { items, malformed: checked.filter(({ result }) => !result.success).map(({ raw }) => raw) };
  }

  private async send(request: Anthropic.MessageCreateParamsNonStreaming): Promise<Anthropic.Message> {
    const deadline = AbortSignal.timeout(DEADLINE_MS);
    const signal = this.signal ? AbortSignal.any([this.signal, deadline]) : deadline;
    this.usage.requests++;
    const reply = await this.client.messages.create(request, { signal }).catch((error: unknown) => {
      this.signal?.throwIfAborted();
      throw explainApiError(error);
    });
    if (!Array.isArray(reply?.content)) throw badReply();
    this.usage.inputTokens += reply.usage?.input_tokens ?? 0;
    this.usage.outputTokens += reply.usage?.output_tokens ?? 0;
    return reply;
  }
}

export function modelName(setting: string): string {
  return setting === "default" ? DEFAULT_MODEL : setting;
}

/** A client set up by the environment. The SDK would obey a `retry-after` of any length; this one gives up instead. */
export function createClient(): Anthropic {
  return new Anthropic({
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (!(Number(response.headers.get("retry-after")) > LONGEST_WAIT_S)) return response;
      const headers = new Headers(response.headers);
      headers.set("x-should-retry", "false");
      return new Response(response.body, { status: response.status, headers });
    },
  });
}

function textOf(reply: Anthropic.Message): string {
  if (reply.stop_reason === "refusal") {
    throw new MemError(
      "api_refusal",
      "Claude declined to read part of the conversation.",
      "Use `--extractor rules` for that part.",
    );
  }
  if (reply.stop_reason === "max_tokens" || reply.stop_reason === "model_context_window_exceeded") {
    throw new MemError(
      "api_cut_off",
      "Claude's reply was cut off, so none of it was kept.",
      "Run the command again; it will read less at a time.",
    );
  }
  if (reply.stop_reason !== "end_turn") throw badReply();
  return reply.content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

/** A compatible server may ignore the schema, and wrap the JSON in a fence or in prose, or send the list alone. */
function listIn(text: string, key: string): unknown[] {
  for (const [open, close] of ["{}", "[]"]) {
    const parsed = parseOrNothing(
      text.slice(text.indexOf(open as string), text.lastIndexOf(close as string) + 1),
    );
    const bare = open === "[" && !text.slice(0, text.indexOf("[")).includes("{");
    const list = bare ? parsed : (parsed as Record<string, unknown> | undefined)?.[key];
    if (Array.isArray(list)) return list;
  }
  throw badReply();
}

function parseOrNothing(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const CHOICES = new Set(["kind", "layer", "relation", "action"]);

/** The API does not promise the letter case of an enum's value. */
function lowerCased(item: unknown): unknown {
  const entries = Object.entries(item ?? {}).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, CHOICES.has(key) ? String(value).toLowerCase() : value]),
  );
}

function badReply(): MemError {
  const hint = "Run the command again. If it keeps happening, check ANTHROPIC_BASE_URL and extraction.model.";
  return new MemError(
    "api_bad_reply",
    "The model's reply was not the JSON that was asked for, so none of it was kept.",
    hint,
  );
}
