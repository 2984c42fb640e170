import type Anthropic from "@anthropic-ai/sdk";
import { MemError } from "../domain/errors.js";
import { explainApiError } from "../models/claude-errors.js";
import type { SendOptions } from "./chat.js";

/** The SDK refuses to wait for a much longer reply in one piece. */
const MOST_UNSTREAMED_TOKENS = 20_000;

const HINTS: Partial<Record<MemError["code"], string>> = {
  api_auth: "Check the API key, and the account's credit.",
  api_rate_limit: "Wait a little, then send the message again.",
};

/** One request to the Messages API, streamed if anyone is listening. */
export async function requestReply(
  client: Anthropic,
  request: Anthropic.MessageCreateParamsNonStreaming,
  { onText, signal }: SendOptions,
): Promise<Anthropic.Message> {
  try {
    const message =
      onText || request.max_tokens > MOST_UNSTREAMED_TOKENS
        ? await client.messages
            .stream(request, { signal })
            .on("text", (text) => onText?.(text))
            .finalMessage()
        : await client.messages.create(request, { signal });
    if (!Array.isArray(message?.content)) throw new Error("what came back was not a message.");
    return message;
  } catch (cause) {
    signal?.throwIfAborted();
    const { code, message } = explainApiError(cause);
    const hint = HINTS[code] ?? "Check the network and the model's name, then send the message again.";
    throw new MemError(code, message, hint, { cause });
  }
}

export function textOf({ content }: Anthropic.Message): string {
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}
