/** Why a request failed, in a few words. `fetch` itself says only "fetch failed". */
export function networkReason(error: unknown): string {
  const { name, message, cause } = error as Error;
  if (name === "TimeoutError") return "it did not answer in time";
  return cause instanceof Error ? cause.message || String((cause as NodeJS.ErrnoException).code) : message;
}

/** An address for a message, without the password or key that it may hold. */
export function shownAddress(address: string): string {
  return address.replace(/\/\/[^/]*@/, "//").replace(/\?.*/, "");
}

/** How long a server may stay silent, in milliseconds, and the caller's own way to stop. */
export interface Patience {
  timeout: number;
  signal?: AbortSignal;
}

/** Runs a request that is given up after a silence. It calls `heard` when there is a sign of life. */
export async function patiently<T>(
  { timeout, signal }: Patience,
  request: (signal: AbortSignal, heard: () => void) => Promise<T>,
): Promise<T> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new DOMException("no answer", "TimeoutError")), timeout);
  try {
    return await request(AbortSignal.any([silence.signal, signal ?? []].flat()), () => timer.refresh());
  } finally {
    clearTimeout(timer);
    // Lets go of a body that was not read to its end.
    silence.abort();
  }
}
