import type { Memory } from "./memory.js";

export type Verdict = "pending" | "accepted" | "rejected";

/** A proposed memory. It keeps its id when it is committed. */
export interface Candidate
  extends Pick<
    Memory,
    "id" | "text" | "kind" | "layer" | "topic" | "project" | "tags" | "cues" | "date" | "time" | "sources"
  > {
  heading?: string;
  verdict: Verdict;
  confidence: number;
  /** The person's own words, found in the conversation. */
  quote: string;
  /** The memory or earlier candidate that it supersedes. */
  replaces?: string;
  /** Something said later that supersedes it, so that it is filed as history. */
  replacedBy?: string;
  /** Near memories that it may or may not replace. */
  similar?: string[];
  /** Further memories that it supersedes, when it merges several. */
  merges?: string[];
  /** Set on a proposal to retire this memory; nothing new is stored. */
  retires?: string;
  /** Set when the assistant said it and the person agreed. That is no confirmation of an existing memory. */
  adopted?: boolean;
  /** What the reviewer should know. */
  note?: string;
}

/** Something that was not proposed, and why. It is shown, never stored. */
export interface Filtered {
  text: string;
  reason: string;
}

/** Orders by when it was said. A day with no time comes first within that day. */
export function bySaid(a: Pick<Memory, "date" | "time">, b: Pick<Memory, "date" | "time">): number {
  const [first, second] = [`${a.date} ${a.time ?? ""}`, `${b.date} ${b.time ?? ""}`];
  return first < second ? -1 : first > second ? 1 : 0;
}

/** The ids of the memories and candidates that a candidate refers to. */
export function linksOf(candidate: Candidate): string[] {
  const { replaces, replacedBy, retires, similar = [], merges = [] } = candidate;
  return [replaces, replacedBy, retires, ...similar, ...merges].filter((id) => id !== undefined);
}
