import type Anthropic from "@anthropic-ai/sdk";
import type { Candidate } from "../domain/candidate.js";
import type { MemError } from "../domain/errors.js";
import type { Memory } from "../domain/memory.js";
import type { Numbered } from "../recall/context-block.js";

export interface ChatOptions {
  /** Answers, summarises and extracts. By default the vault's client, else one set up by the environment. */
  client?: Anthropic;
  /** By default `chat.model`. */
  model?: string;
  system?: string | Anthropic.TextBlockParam[];
  /** Whose memories it sees besides `global/`, and where its own go. */
  project?: string | null;
  /** The limit on each reply. */
  maxTokens?: number;
}

export interface SendOptions {
  /** Gets the reply piece by piece, as it is written. */
  onText?: (text: string) => void;
  signal?: AbortSignal;
}

export interface Reply {
  text: string;
  /** The memories that were added with this message. */
  injected: Numbered[];
  /** Those that the reply cites, whichever message they came with. */
  cited: Numbered[];
  /** The API's own response, with `usage` and `stop_reason`. */
  message: Anthropic.Message;
}

/** What was extracted from a conversation. `committed` needs `review.auto_accept`. */
export interface Learnt {
  candidates: Candidate[];
  committed: Memory[];
  /** Why the last batch could not be read, if so. `vault.extract(chat.id)` tries it again. */
  failures: Pick<MemError, "code" | "message" | "hint">[];
}

/** A conversation with Claude that has the vault's memories, and adds to them. */
export interface Chat {
  /** Its id in the vault, for `ignore` and `forget`. */
  readonly id: string;
  /** If this fails, the conversation is as it was before. */
  send(text: string, options?: SendOptions): Promise<Reply>;
  /** Extracts what is left. A failure there is a warning, not an error. */
  end(): Promise<Learnt>;
}
