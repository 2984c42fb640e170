import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { MemError } from "../domain/errors.js";
import { type Memory, withoutDoubles } from "../domain/memory.js";
import { readBytes } from "../store/disk.js";
import {
  allMarkdown,
  eraseTree,
  removeEmptyFolders,
  removeLeftovers,
  removeMarkdown,
  removeUserFolders,
  writeUnfinished,
} from "../store/erase.js";
import { Inbox } from "../store/inbox.js";
import { addErased, tombstoneOf } from "../store/ledger.js";
import { unlinkProject } from "../store/links.js";
import { unescapeText } from "../store/markdown/escape.js";
import { dropRecalls } from "../store/recall-log.js";
import { readReviews, writeReviews } from "../store/reviews.js";
import { TopicEditor } from "../store/topic-editor.js";
import { projectOf } from "../store/topics.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { type ForgetPlan, type ForgetTarget, planForget } from "./forget-plan.js";
import { forgetSources } from "./forget-sources.js";
import { scrubCandidate, scrubMemory, scrubReview, type Traces, tracesOf } from "./forget-traces.js";

export interface Forgotten {
  memories: Memory[];
  /** How many candidates went with them. */
  candidates: number;
  /** The conversations that were removed whole. */
  conversations: string[];
  /** Where copies may remain that `mem` cannot erase. */
  unreached: string[];
}

/** Erases for good. The topic files go last, since their words are needed to find the other copies. */
export async function forget(workspace: Workspace, target: ForgetTarget, dryRun = false): Promise<Forgotten> {
  const { layout, index, user } = workspace;
  if (dryRun || !existsSync(layout.root))
    return summary(workspace, planForget(workspace, target, new TopicEditor(layout.root, workspace.now())));

  const forgotten = await write(workspace, async (editor) => {
    const plan = planForget(workspace, target, editor);
    if ("all" in target && target.all === true) {
      await eraseTree(layout);
      await index.erase();
      return summary(workspace, plan);
    }
    await writeUnfinished(layout, plan);
    const traces = tracesOf(plan);
    const { blanked, unreached } = await forgetSources(workspace, traces);
    await forgetCandidates(workspace, plan, traces, blanked);
    await dropRecalls(layout, plan.ids);
    await addErased(
      layout,
      plan.memories.flatMap((memory) => tombstoneOf(memory) ?? []),
    );
    const { memories, refusals } = await forgetLines(workspace, plan, traces, editor);
    await index.sync({ embed: false });
    await removeLeftovers(layout);
    await removeEmptyFolders(layout.root);
    const left = [...unreached, ...refusals, ...stillHolding(workspace, plan, traces)];
    await writeUnfinished(layout, undefined);
    return summary(workspace, { ...plan, memories }, left);
  });
  if ("all" in target && target.all === true && user !== undefined) await removeUserFolders(layout);
  return forgotten;
}

async function forgetCandidates(workspace: Workspace, plan: ForgetPlan, traces: Traces, blanked: string[]) {
  const { layout } = workspace;
  const reviews = [...readReviews(layout).values()].flatMap(
    (review) => scrubReview(review, traces, plan.project !== undefined) ?? [],
  );
  await writeReviews(layout, new Map(reviews.map((review) => [review.id, review])));
  const inbox = new Inbox(layout.root, today(workspace));
  for (const candidate of inbox.candidates) {
    const left = scrubCandidate(candidate, traces);
    if (!left) inbox.remove(candidate.id);
    else if (left !== candidate) inbox.update(left);
  }
  for (const conversation of blanked) inbox.untitle(conversation);
  await inbox.save();
}

/** Gives the memories that went, and what stood in the way of the others. */
async function forgetLines({ layout }: Workspace, plan: ForgetPlan, traces: Traces, editor: TopicEditor) {
  const refusals = new Set<string>();
  const attempt = (work: () => unknown): boolean => {
    try {
      work();
      return true;
    } catch (error) {
      if (!(error instanceof MemError)) throw error;
      refusals.add(`${error.message} Fix it, then forget again.`);
      return false;
    }
  };
  // The lines that refer to the forgotten go before those lines themselves, which a second run needs.
  for (const line of plan.otherMemories) {
    const change = scrubMemory(line, traces);
    if (Object.keys(change).length > 0) attempt(() => editor.change(line, change));
  }
  await editor.save();
  const memories = plan.memories.filter(
    (line) => line.project === plan.project || !editor.holds(line) || attempt(() => editor.remove(line)),
  );
  await editor.save({ dropEmpty: true });
  if (plan.project !== undefined) {
    await unlinkProject(layout, plan.project);
    const files = allMarkdown(layout.root).filter((file) => projectOf(file) === plan.project);
    await removeMarkdown(layout.root, files);
  }
  return { memories, refusals };
}

/** Other memories, prose, broken files and conflict copies are the person's to change. */
function stillHolding({ layout }: Workspace, { conversations }: ForgetPlan, traces: Traces): string[] {
  return allMarkdown(layout.root).flatMap((file) => {
    const text = unescapeText(readBytes(join(layout.root, file))?.toString() ?? "");
    if (traces.repeats(text)) return [`${file} still holds the same words.`];
    const cited = conversations.find((id) => text.includes(`${id}:`));
    return cited ? [`${file} still holds a line from ${cited}.`] : [];
  });
}

function summary({ layout }: Workspace, plan: ForgetPlan, unreached: string[] = []): Forgotten {
  const inGit = (folder: string): boolean =>
    existsSync(join(folder, ".git")) || (dirname(folder) !== folder && inGit(dirname(folder)));
  return {
    memories: withoutDoubles(plan.memories),
    candidates: plan.candidates.length,
    conversations: plan.conversations,
    unreached: [
      ...unreached,
      inGit(layout.vault)
        ? "The git history of this vault, and every clone of it."
        : "Backups, git history and synced copies of the vault.",
      "The original export, and the chat tool's own history.",
    ],
  };
}
