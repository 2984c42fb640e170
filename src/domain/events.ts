/** What the library has to tell a person. It never prints: a front end shows these. */
export type VaultEvent =
  | { type: "notice" | "warning"; message: string; hint?: string }
  | { type: "progress"; task: string; done: number; total: number; unit: "bytes" | "items" };

export type Notify = (event: VaultEvent) => void;
