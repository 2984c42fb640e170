import type { Candidate, Filtered } from "../domain/candidate.js";
import { laterDay } from "../domain/dates.js";
import { conversationOf, isOftenSaid, type Memory } from "../domain/memory.js";
import { Inbox } from "../store/inbox.js";
import { readRecord, writeRecord } from "../store/ledger.js";
import { readReviews, rejectionKey, writeReviews } from "../store/reviews.js";
import { Versions } from "../workspace/versions.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { writeAfterSweep } from "../workspace/write.js";
import type { Batch, Sorted } from "./sort-out.js";

export interface Delivered {
  /** What went into the inbox. */
  candidates: Candidate[];
  filtered: Filtered[];
  /** The memories that another conversation has now confirmed. */
  confirmed: string[];
  /** How many candidates are over the cap, and wait for the next run. */
  overflow: number;
}

/** Writes the inbox first and empties the backlog last, so that a run cut short loses nothing. */
export function deliver(workspace: Workspace, batches: Batch[], sorted: Sorted): Promise<Delivered> {
  const { layout, index } = workspace;
  return writeAfterSweep(workspace, async (editor) => {
    const versions = new Versions(await index.memories(), editor);
    const reviews = readReviews(layout);
    const inbox = new Inbox(layout.root, today(workspace));
    const added = new Map<string, Candidate>();
    for (const batch of batches) {
      // The conversation may have been ignored or forgotten, or delivered by another process, since it was read.
      const backlog = batch.conversation
        ? (readRecord(layout, batch.conversation)?.backlog ?? [])
        : batch.candidates;
      for (const { id } of backlog) {
        const candidate = sorted.fresh.get(id);
        if (candidate && !reviews.has(id) && !versions.get(id)) added.set(id, candidate);
      }
    }

    const confirmed = new Set<string>();
    for (const { candidate, of } of sorted.repeats) {
      const [memory, pending] = [versions.get(of), added.get(of) ?? inbox.get(of)];
      const said = memory ?? pending;
      if (!said || candidate.adopted || !isAnotherConversation(candidate, said.sources)) continue;
      const stronger = {
        sources: [...said.sources, ...candidate.sources],
        confidence: strengthen(said.confidence, candidate),
      };
      if (memory)
        confirmed.add(confirm(workspace, versions, versions.change(memory, stronger), candidate).id);
      else if (added.has(of)) added.set(of, { ...(pending as Candidate), ...stronger });
      else inbox.update({ ...(pending as Candidate), ...stronger });
    }
    await editor.save();

    for (const { name, title, candidates } of batches) {
      const mine = candidates.flatMap(({ id }) => added.get(id) ?? []);
      if (mine.length > 0) inbox.add(name, title, mine.toSorted(sorted.order));
    }
    await inbox.save();
    for (const { id, text, project, sources } of added.values())
      reviews.set(id, { id, outcome: "pending", text, hash: rejectionKey({ text, project }), sources });
    await writeReviews(layout, reviews);
    for (const { conversation, candidates } of batches) {
      const record = conversation ? readRecord(layout, conversation) : undefined;
      const handled = new Set(candidates.map(({ id }) => id).filter((id) => !sorted.overflow.has(id)));
      if (record)
        await writeRecord(layout, {
          ...record,
          backlog: record.backlog.filter(({ id }) => !handled.has(id)),
        });
    }
    const candidates = [...added.values()].sort(sorted.order);
    return {
      candidates,
      filtered: sorted.filtered,
      confirmed: [...confirmed],
      overflow: sorted.overflow.size,
    };
  });
}

function isAnotherConversation({ sources: [source] }: Candidate, known: string[]): boolean {
  return source !== undefined && !known.map(conversationOf).includes(conversationOf(source));
}

/** Each confirmation takes away a third of the doubt that is left. */
function strengthen(confidence: number | undefined, candidate: Candidate): number {
  const higher = Math.max(confidence ?? 1, candidate.confidence);
  return Math.round((higher + (1 - higher) / 3) * 100) / 100;
}

function confirm(
  { settings: { review } }: Workspace,
  versions: Versions,
  memory: Memory,
  candidate: Candidate,
): Memory {
  const refreshed = versions.change(memory, {
    updated: laterDay(memory.updated, candidate.date),
    ...(memory.layer === "scratch" && { layer: candidate.layer }),
  });
  const oftenSaid = isOftenSaid(memory);
  const saidOutright = review.auto_accept && candidate.confidence >= review.min_confidence;
  return memory.status === "tentative" && (oftenSaid || saidOutright)
    ? versions.activate(refreshed)
    : refreshed;
}
