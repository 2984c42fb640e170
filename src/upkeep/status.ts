import { LAYERS, type Layer, STATUSES, type Status } from "../domain/memory.js";
import { inspectModel } from "../models/embedding/open.js";
import { Inbox } from "../store/inbox.js";
import { readRecords } from "../store/ledger.js";
import { readReviews } from "../store/reviews.js";
import { snapshotIds } from "../store/snapshots.js";
import { chooseExtractor, type Extractor } from "../workspace/claude-access.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { everyLine } from "./shelves.js";

export interface VaultStatus {
  vault: string;
  config: string | null;
  user: string | null;
  memories: Record<Status | "archived", number>;
  /** Of the active ones. */
  layers: Record<Layer, number>;
  projects: string[];
  inbox: { pending: number; accepted: number; rejected: number };
  /** `waiting` counts the snapshots that `extract` still has work in. */
  conversations: { snapshots: number; waiting: number };
  /** `acceptanceRate` is the share of reviewed candidates that were kept, edited or not. */
  reviews: { accepted: number; edited: number; rejected: number; acceptanceRate: number | null };
  extractor: Extractor;
  model: { name: string; ready: boolean };
}

export async function status(workspace: Workspace): Promise<VaultStatus> {
  const { layout, index, settings } = workspace;
  const memories = await index.memories();
  const snapshots = new Set(snapshotIds(layout));
  const waiting = [...readRecords(layout)].filter(
    ({ id, unread, backlog }) => backlog.length > 0 || (unread.length > 0 && snapshots.has(id)),
  );
  const outcomes = [...readReviews(layout).values()]
    .filter(({ cleanUp }) => !cleanUp)
    .map(({ outcome }) => outcome);
  const reviews = tally(["accepted", "edited", "rejected"], outcomes);
  const kept = reviews.accepted + reviews.edited;
  const { model } = settings.embedding;
  return {
    vault: layout.vault,
    config: workspace.configFile ?? null,
    user: workspace.user ?? null,
    memories: {
      ...tally(
        STATUSES,
        memories.map((memory) => memory.status),
      ),
      archived: everyLine(workspace, "archive").length,
    },
    layers: tally(
      LAYERS,
      memories.filter((memory) => memory.status === "active").map(({ layer }) => layer),
    ),
    projects: await index.projects(),
    inbox: tally(
      ["pending", "accepted", "rejected"],
      new Inbox(layout.root, today(workspace)).candidates.map(({ verdict }) => verdict),
    ),
    conversations: { snapshots: snapshots.size, waiting: waiting.length },
    reviews: {
      ...reviews,
      acceptanceRate: kept + reviews.rejected > 0 ? kept / (kept + reviews.rejected) : null,
    },
    extractor: chooseExtractor(workspace),
    model: { name: model, ready: model !== "none" && inspectModel(settings.embedding).ready },
  };
}

function tally<const Key extends string>(keys: readonly Key[], values: string[]): Record<Key, number> {
  return Object.fromEntries(
    keys.map((key) => [key, values.filter((value) => value === key).length]),
  ) as Record<Key, number>;
}
