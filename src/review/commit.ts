import { bySaid, type Candidate } from "../domain/candidate.js";
import { compare, sameKey } from "../domain/compare.js";
import { MemError } from "../domain/errors.js";
import { conversationOf, isOftenSaid, isRetired, type Memory } from "../domain/memory.js";
import { hasTag, projectTag, retag, tagList } from "../domain/tags.js";
import { Inbox } from "../store/inbox.js";
import { readRecord } from "../store/ledger.js";
import { type Review, readReviews, rejectionKey, writeReviews } from "../store/reviews.js";
import type { TopicEditor } from "../store/topic-editor.js";
import { isPrivate, Masker } from "../workspace/mask.js";
import { isEarlier, Versions } from "../workspace/versions.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { writeAfterSweep } from "../workspace/write.js";

export interface Committed {
  /** The memories that were filed, and the older ones that they or an accepted proposal retired. */
  committed: Memory[];
  retired: Memory[];
  rejected: number;
  /** How many candidates still wait for review. */
  pending: number;
  /** Accepted candidates that could not be filed. They stay in the inbox. */
  failures: { id: string; message: string; hint: string }[];
}

/**
 * Files what was accepted and clears what was rejected. With `auto`, files those candidates alone, unreviewed.
 * Topic files are written first and the inbox last, so running it again finishes whatever was cut short.
 */
export function commit(workspace: Workspace, auto?: string[]): Promise<Committed> {
  const { layout, index, notify } = workspace;
  return writeAfterSweep(workspace, async (editor) => {
    const inbox = new Inbox(layout.root, today(workspace));
    const reviews = readReviews(layout);
    const before = await index.memories();
    const projects = new Set([null, ...[...before, ...inbox.candidates].map(({ project }) => project)]);
    const filing = new Filing(workspace, editor, new Versions(before, editor), inbox, [...projects]);
    const masker = new Masker(workspace);
    const result: Committed = { committed: [], retired: [], rejected: 0, pending: 0, failures: [] };
    for (const { message, hint } of inbox.problems) notify({ type: "warning", message, hint });
    if (!auto && inbox.problems.length === 0)
      result.rejected = rejectDeleted(reviews, inbox, filing.versions);

    const chosen = new Set(auto);
    const due = inbox.candidates.filter(({ id, verdict }) =>
      auto ? chosen.has(id) && verdict === "pending" : verdict !== "pending",
    );
    for (const { id } of due.sort(bySaid)) {
      // The inbox file may have been edited by hand since it was redacted.
      const candidate = await masker.wording(inbox.get(id) as Candidate);
      try {
        if (candidate.verdict === "rejected") result.rejected++;
        else result.committed.push(...filing.file(candidate, auto !== undefined));
      } catch (error) {
        if (!(error instanceof MemError)) throw error;
        result.failures.push({ id, message: error.message, hint: error.hint });
        continue;
      }
      if (auto) reviews.delete(id);
      else reviews.set(id, reviewOf(candidate, reviews.get(id)));
      inbox.remove(id);
    }
    await editor.save();
    await writeReviews(layout, reviews);
    await inbox.save();
    masker.report();

    const now = (memory: Memory) => filing.versions.get(memory.id) ?? memory;
    result.retired = before.filter((memory) => !isRetired(memory) && isRetired(now(memory))).map(now);
    result.pending = inbox.candidates.filter(({ verdict }) => verdict === "pending").length;
    return { ...result, committed: result.committed.map(now) };
  });
}

/** Deleting a line from an inbox file rejects it. */
function rejectDeleted(reviews: Map<string, Review>, inbox: Inbox, versions: Versions): number {
  const deleted = [...reviews.values()].filter(
    ({ id, outcome }) => outcome === "pending" && !inbox.get(id) && !versions.get(id),
  );
  for (const review of deleted) reviews.set(review.id, { ...review, outcome: "rejected" });
  return deleted.length;
}

function reviewOf({ id, text, project, verdict, sources }: Candidate, proposed: Review | undefined): Review {
  if (proposed && proposed.outcome !== "pending") return proposed;
  if (proposed?.cleanUp) return { ...proposed, outcome: verdict };
  if (verdict === "rejected")
    return { id, outcome: "rejected", text, hash: rejectionKey({ text, project }), sources };
  return proposed?.text && proposed.text !== text
    ? { ...proposed, outcome: "edited", edited: text }
    : { id, outcome: "accepted" };
}

class Filing {
  constructor(
    private readonly workspace: Workspace,
    private readonly editor: TopicEditor,
    readonly versions: Versions,
    private readonly inbox: Inbox,
    private readonly projects: (string | null)[],
  ) {}

  file(candidate: Candidate, auto: boolean): Memory[] {
    if (candidate.retires) return this.retire(candidate);
    if (isPrivate(this.workspace, candidate)) {
      throw new MemError(
        "private",
        `${candidate.id} holds a word from privacy.keywords.`,
        "Reword it or reject it.",
      );
    }
    const targets = [candidate.replaces ?? [], candidate.merges ?? []].flat();
    const olds = targets
      .flatMap((id) => this.versions.get(id) ?? [])
      .filter((old) => this.mayRetire(candidate, old));
    // Every file that will change is opened first, so that a broken one leaves nothing half done.
    for (const old of olds) this.editor.checkWritable(this.versions.latest(old));
    const memory = this.versions.get(candidate.id) ?? this.add(candidate, olds, auto);
    if (memory.status === "tentative") return [memory];
    for (const old of olds) {
      const current = this.versions.latest(this.versions.get(old.id) ?? old);
      if (current.id === old.id || !isRetired(memory)) this.versions.supersede(current, memory);
    }
    this.tellPending(candidate, targets);
    return [memory];
  }

  /** While a candidate waits, either side can be rewritten or refiled so that the link no longer holds. */
  private mayRetire({ text, note, project }: Candidate, old: Memory): boolean {
    const isElsewhere = project !== null && old.project !== null && project !== old.project;
    const isRewritten =
      note !== undefined &&
      !sameKey(note).includes(sameKey(old.text)) &&
      compare(old.text, text) === "unrelated";
    if (isRetired(old) || !(isElsewhere || isRewritten)) return true;
    const message = `${old.id} stays, since it ${isElsewhere ? "is in another project" : "has been rewritten"}: ${old.text}`;
    this.workspace.notify({
      type: "warning",
      message,
      hint: `If it should go, run \`mem retire ${old.id}\`.`,
    });
    return false;
  }

  private add(candidate: Candidate, olds: Memory[], auto: boolean): Memory {
    const { review, summary } = this.workspace.settings;
    const { id, text, kind, layer, topic, project, cues, confidence, date, time, sources } = candidate;
    const doubtful = auto && confidence < review.min_confidence && !isOftenSaid(candidate);
    const later = this.laterWord(candidate, olds);
    const tags = this.tagsOf(candidate);
    return this.versions.add({
      ...{ id, text, kind, layer, topic, project, tags, cues, confidence, date, time, sources },
      heading: candidate.heading,
      status: later ? "superseded" : doubtful ? "tentative" : "active",
      pinned: tags.some((tag) => tag.toLowerCase() === "pinned"),
      replaces: olds[0]?.id,
      replacedBy: later?.id,
      quote: (summary.include_quotes && candidate.quote) || undefined,
    });
  }

  /** Someone who changes `project=` in the inbox file seldom changes the project's tag too. */
  private tagsOf(candidate: Candidate): string[] {
    const { tags, project, topic, sources } = candidate;
    if (hasTag(tags, projectTag(project))) return tagList(tags);
    const saidIn = readRecord(this.workspace.layout, conversationOf(sources[0] ?? ""))?.project ?? null;
    const old = [...this.projects, saidIn].find((other) => hasTag(tags.slice(0, 1), projectTag(other)));
    return old === undefined ? tagList(tags) : retag(tags, { project: old, topic }, candidate);
  }

  /** A memory said later than the candidate that takes its place: known at extraction, or committed since. */
  private laterWord(candidate: Candidate, olds: Memory[]): Memory | undefined {
    const named = this.versions.get(candidate.replacedBy);
    if (named && named.status !== "tentative") return named;
    return olds
      .map((old) => this.versions.latest(old))
      .find((current) => !olds.includes(current) && isEarlier(candidate, current));
  }

  /** Links to candidates that are still in the inbox must hold whichever of the two is committed first. */
  private tellPending({ id, replacedBy }: Candidate, targets: string[]): void {
    for (const earlier of targets.flatMap((target) => this.inbox.get(target) ?? []))
      this.inbox.update({ ...earlier, replacedBy: id });
    const later = replacedBy ? this.inbox.get(replacedBy) : undefined;
    if (later && later.replaces !== id)
      this.inbox.update({ ...later, merges: [...new Set([...(later.merges ?? []), id])] });
  }

  private retire(candidate: Candidate): [] {
    const { retires, replacedBy } = candidate;
    const [old, next] = [this.versions.get(retires), this.versions.get(replacedBy)];
    if (!old || isRetired(old) || !this.mayRetire(candidate, old)) return [];
    if (!replacedBy) this.versions.change(old, { status: "obsolete", updated: today(this.workspace) });
    // If what it was to give way to has itself been withdrawn, it stays.
    else if (next && !isRetired(this.versions.latest(next))) this.versions.supersede(old, next);
    return [];
  }
}
