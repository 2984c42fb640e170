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
