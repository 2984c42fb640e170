import { join } from "node:path";
import type { Candidate } from "../domain/candidate.js";
import { sameKey } from "../domain/compare.js";
import { hashOf } from "../domain/ids.js";
import { readJsonLines, writeJsonLines } from "./json-files.js";
import type { Layout } from "./layout.js";

/** What became of one candidate. */
export interface Review {
  id: string;
  outcome: "pending" | "accepted" | "edited" | "rejected";
  /** As it was proposed. Kept while it is pending, and for the latest edits and rejections. */
  text?: string;
  /** As the person rewrote it. */
  edited?: string;
  /** Its `rejectionKey`, by which a rejection is known after the text has gone. */
  hash?: string;
  sources?: string[];
  /** Set for a proposal to merge or retire, which says nothing about how well extraction works. */
  cleanUp?: true;
}

const EXAMPLES_KEPT = 20;
const file = (layout: Layout): string => join(layout.state, "reviews.jsonl");

/** By candidate id, oldest first. After a merge, a verdict counts over `pending`. */
export function readReviews(layout: Layout): Map<string, Review> {
  const reviews = new Map<string, Review>();
  for (const review of readJsonLines<Review>(file(layout))) {
    if (review.outcome !== "pending" || !reviews.has(review.id)) reviews.set(review.id, review);
  }
  return reviews;
}

export async function writeReviews(layout: Layout, reviews: Map<string, Review>): Promise<void> {
  const all = [...reviews.values()];
  const examples = new Set(all.filter(isExample).slice(-EXAMPLES_KEPT));
  const trimmed = all.map((review) => {
    if (review.outcome === "pending" || examples.has(review)) return review;
    const { id, outcome, hash, sources, cleanUp } = review;
    return outcome === "rejected" ? { id, outcome, hash, sources, cleanUp } : { id, outcome, cleanUp };
  });
  await writeJsonLines(file(layout), trimmed);
}

export function isExample({ outcome, text }: Review): boolean {
  return text !== undefined && (outcome === "edited" || outcome === "rejected");
}

/** What is wrong for one project may be right for another, so a rejection holds only where it was made. */
export function rejectionKey({ text, project }: Pick<Candidate, "text" | "project">): string {
  return hashOf(sameKey(text), project ?? "");
}
