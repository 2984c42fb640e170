import type { ErrorCode } from "../domain/errors.js";
import type { Usage } from "../models/claude.js";
import type { Extractor } from "../workspace/claude-access.js";
import type { Delivered } from "./deliver.js";

export interface ExtractionPlan {
  conversations: { id: string; title: string; tokens: number }[];
  requests: number;
  /** An estimate of the input, which errs high. */
  tokens: number;
}

export interface ExtractionOptions {
  extractor?: Extractor;
  /** `null` is `global/`. */
  project?: string | null;
  /** Start no request that would take the run past this many tokens. */
  maxTokens?: number;
  /** Called before any paid request. Answering false ends the run. */
  approve?: (plan: ExtractionPlan) => Promise<boolean>;
  /** Called once, if a conversation's project cannot be told. */
  chooseProject?: (projects: string[]) => Promise<string | null>;
  signal?: AbortSignal;
}

export interface Extraction extends Delivered {
  extractor: Extractor;
  /** How many of the person's messages were read, and how many wait for another run. */
  messages: number;
  remaining: number;
  usage: Usage;
  /** What could not be read. Running again retries only this. */
  failures: { conversation: string; code: ErrorCode; message: string; hint: string }[];
}
