import type { Snapshot } from "../store/snapshots.js";

/** A conversation that the vault has taken in. */
export interface Captured {
  /** Its id in the vault. */
  id: string;
  title: string;
  /** How many of the person's messages it has, and how many of those the vault had not seen. */
  messages: number;
  newMessages: number;
  /** `ignored` means that nothing of it is kept. */
  snapshot: "saved" | "unchanged" | "none" | "ignored";
}

/** What extraction is given: the id of a snapshot, or the conversation itself when none was kept. */
export type Extractable = string | Snapshot;
