import type { MemError } from "../domain/errors.js";
import type { Usage } from "../models/claude.js";

const MOST_FAILURES_IN_A_ROW = 3;

/** Decides whether a run may make one more request. */
export class Budget {
  private estimated = 0;
  private failuresInARow = 0;
  private halted = false;

  constructor(
    private readonly maxTokens: number,
    private readonly usage?: Usage,
  ) {}

  /** Requests still on their way have no usage yet, so the higher of the estimate and the bill counts. */
  reserve(tokens: number): boolean {
    if (!this.usage) return true;
    const spent = Math.max(this.estimated, this.usage.inputTokens + this.usage.outputTokens);
    if (this.halted || spent + tokens > this.maxTokens) return false;
    this.estimated += tokens;
    return true;
  }

  succeeded(): void {
    this.failuresInARow = 0;
  }

  /** A bad key or a rate limit will fail every request; a refusal is about one chunk alone. */
  failed({ code }: MemError): void {
    if (code !== "api_refusal") this.failuresInARow++;
    this.halted ||=
      code === "api_auth" || code === "api_rate_limit" || this.failuresInARow >= MOST_FAILURES_IN_A_ROW;
  }
}
