import { MemError } from "../domain/errors.js";

/** Goes by status, not by class: an app's client may come from another copy of the SDK. */
export function explainApiError(cause: unknown): MemError {
  const { status, message = "" } = cause as { status?: number; message?: string };
  const detail = message.slice(0, 300);
  const error = (code: MemError["code"], text: string, hint: string) =>
    new MemError(code, text, hint, { cause });
  if (status === 401 || status === 403) {
    return error(
      "api_auth",
      `The API refused the key (${status}).`,
      "Check ANTHROPIC_API_KEY, or use `--extractor rules`.",
    );
  }
  if (status === 402)
    return error(
      "api_auth",
      "The API account is out of credit (402).",
      "Add credit, or use `--extractor rules`.",
    );
  if (status === 429 || status === 529) {
    const reason =
      status === 429 ? "The API's rate limit was reached (429)." : "The API is overloaded (529).";
    return error(
      "api_rate_limit",
      reason,
      "Wait a little and run the command again; finished parts are not paid for twice.",
    );
  }
  if (status === undefined) {
    return error(
      "api_failed",
      `The API did not answer: ${detail}`,
      "Check the network and ANTHROPIC_BASE_URL, then run the command again.",
    );
  }
  const hint =
    status < 500
      ? "Check the model's name in the config, and ANTHROPIC_BASE_URL."
      : "Run the command again later.";
  return error("api_failed", `The API failed: ${detail}`, hint);
}
