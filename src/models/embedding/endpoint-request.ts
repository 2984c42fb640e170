import { setTimeout as sleep } from "node:timers/promises";
import { MemError } from "../../domain/errors.js";
import { networkReason, type Patience, patiently, shownAddress } from "./network.js";

export interface Endpoint {
  url: string;
  model: string;
  key?: string;
}

const LONGEST_WAIT_SECONDS = 20;

/** Asks an OpenAI-compatible server for one unit vector a text. A busy server is asked `retries` more times. */
export async function requestVectors(
  endpoint: Endpoint,
  texts: string[],
  { timeout, signal, retries }: Patience & { retries: number },
): Promise<Float32Array[]> {
  const { key } = endpoint;
  try {
    for (let attempt = 0; ; attempt++) {
      const { response, body } = await patiently({ timeout, signal }, (signal) =>
        post(endpoint, texts, signal),
      );
      if (response.ok) return readVectors(body, texts.length);
      const busy = response.status === 429 || response.status >= 500;
      if (!busy || attempt >= retries)
        throw new Error(`it answered ${response.status} ${excerpt(body, key)}`.trim());
      const asked = Number.parseFloat(response.headers.get("retry-after") ?? "");
      await sleep(Math.min(asked >= 0 ? asked : 2 ** attempt, LONGEST_WAIT_SECONDS) * 1000, undefined, {
        signal,
      });
    }
  } catch (cause) {
    signal?.throwIfAborted();
    throw endpointError(endpoint, excerpt(networkReason(cause), key), cause);
  }
}

export function endpointError({ url }: Endpoint, reason: string, cause?: unknown): MemError {
  return new MemError(
    "model_missing",
    `The embeddings endpoint ${shownAddress(url)} failed: ${reason}.`,
    "Check the server, and embedding.endpoint, model and api_key_env; then run `mem model`.",
    { cause },
  );
}

async function post(
  { url, model, key }: Endpoint,
  texts: string[],
  signal: AbortSignal,
): Promise<{ response: Response; body: string }> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    // Servers refuse an empty text, and half of a character.
    body: JSON.stringify({ model, input: texts.map((text) => Buffer.from(text || " ").toString()) }),
    // Memories go to the address that the user gave, and to no other.
    redirect: "error",
    signal,
  });
  return { response, body: await response.text() };
}

function readVectors(body: string, count: number): Float32Array[] {
  const items: { index?: number; embedding?: number[] }[] | undefined = /^\s*\{/.test(body)
    ? JSON.parse(body).data
    : undefined;
  if (!Array.isArray(items) || items.length !== count)
    throw new Error("its reply is not one embedding a text");
  return items
    .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
    .map(({ embedding }) => {
      const values = Array.isArray(embedding) ? embedding : [];
      const length = Math.hypot(...values);
      if (!length || !Number.isFinite(length))
        throw new Error("its reply holds an embedding that is no vector");
      return Float32Array.from(values, (value) => value / length);
    });
}

/** A server's words as one short line, without the key that some of them repeat. */
function excerpt(text: string, key?: string): string {
  return (key ? text.replaceAll(key, "[key]") : text).slice(0, 200).replace(/[\s\p{Cc}]+/gu, " ");
}
