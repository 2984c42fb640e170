import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Candidate, linksOf } from "../domain/candidate.js";
import { sameKey } from "../domain/compare.js";
import { MemError } from "../domain/errors.js";
import { conversationOf, type Memory, withoutDoubles } from "../domain/memory.js";
import { readBytes, removeFile, writeAtomic } from "../store/disk.js";
import {
  allMarkdown,
  eraseTree,
  removeEmptyFolders,
  removeLeftovers,
  removeMarkdown,
  removeUserFolders,
} from "../store/erase.js";
import { Inbox } from "../store/inbox.js";
import { unlinkProject } from "../store/links.js";
import { unescapeText } from "../store/markdown/escape.js";
import { dropRecalls } from "../store/recall-log.js";
import { readReviews, writeReviews } from "../store/reviews.js";
import { TopicEditor } from "../store/topic-editor.js";
import { projectOf } from "../store/topics.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { type ForgetPlan, type ForgetTarget, planForget } from "./forget-plan.js";
import { forgetSources, type Traces } from "./forget-sources.js";

export interface Forgotten {
  memories: Memory[];
  /** How many candidates went with them. */
  candidates: number;
  /** The conversations that were removed whole. */
  conversations: string[];
  /** Where copies may remain that `mem` cannot erase. */
  unreached: string[];
}

// Anything shorter turns up in unrelated messages.
const SHORTEST_MENTION = 4;

/** Erases for good. The topic files go last, so that running it again after a crash still finds its target. */
export async function forget(workspace: Workspace, target: ForgetTarget, dryRun = false): Promise<Forgotten> {
  const { layout, index, user } = workspace;
  const summary = (
    { memories, candidates, conversations }: ForgetPlan,
    unreached: string[] = [],
  ): Forgotten => ({
    memories: withoutDoubles(memories),
    candidates: candidates.length,
    conversations,
    unreached: [...unreached, ...beyondTheVault(workspace)],
  });
  // Present from the first step to the last, which comes after the target has gone from the files.
  const unfinished = join(layout.local, "forgetting");
  const plan = (editor: TopicEditor): ForgetPlan => {
    try {
      return planForget(workspace, target, editor);
    } catch (error) {
      if (!(error instanceof MemError && error.code === "not_found" && existsSync(unfinished))) throw error;
      return { lines: [], memories: [], candidates: [], conversations: [] };
    }
  };
  if (dryRun || !existsSync(layout.root)) return summary(plan(new TopicEditor(layout.root, workspace.now())));

  const forgotten = await write(workspace, async (editor) => {
    const planned = plan(editor);
    if ("all" in target) {
      await eraseTree(layout);
      await index.erase();
      return summary(planned);
    }
    await writeAtomic(unfinished, "");
    const unreached = await erase(workspace, planned, editor);
    await index.sync({ embed: false });
    await removeLeftovers(layout);
    await removeEmptyFolders(layout.root);
    await removeFile(unfinished);
    return summary(planned, unreached);
  });
  if ("all" in target && user !== undefined) await removeUserFolders(layout);
  return forgotten;
}

async function erase(workspace: Workspace, plan: ForgetPlan, editor: TopicEditor): Promise<string[]> {
  const { layout } = workspace;
  const ids = new Set([...plan.memories, ...plan.candidates].map(({ id }) => id));
  const traces = tracesOf(plan, ids);
  const { changed, unreached } = await forgetSources(workspace, traces);

  const inbox = new Inbox(layout.root, today(workspace));
  const reviews = readReviews(layout);
  for (const { id, text, edited, sources = [] } of reviews.values()) {
    const fromThere = sources.some(
      (source) => traces.sources.has(source) || traces.conversations.has(conversationOf(source)),
    );
    if (ids.has(id) || fromThere || traces.mentions(text) || traces.mentions(edited)) reviews.delete(id);
  }
  for (const candidate of inbox.candidates) {
    const left = traces.scrub(candidate);
    if (!left) reviews.delete(candidate.id);
    if (!left) inbox.remove(candidate.id);
    else if (left !== candidate) inbox.update(left);
  }
  for (const conversation of changed) inbox.untitle(conversation);
  await writeReviews(layout, reviews);
  await inbox.save();
  await dropRecalls(layout, [...ids]);

  // The lines that refer to the forgotten go before those lines themselves, which a second run needs.
  const isGoing = ({ id, project }: Memory) => ids.has(id) || project === plan.project;
  const attempt = (work: () => void) => {
    try {
      work();
    } catch (error) {
      if (!(error instanceof MemError)) throw error;
      unreached.push(`${error.message} Fix it, then forget again.`);
    }
  };
  for (const line of plan.lines.filter((other) => !isGoing(other)))
    attempt(() => unlink(editor, line, ids, traces));
  await editor.save();
  for (const line of plan.memories)
    if (line.project !== plan.project && editor.holds(line)) attempt(() => editor.remove(line));
  await editor.save({ dropEmpty: true });
  if (plan.project !== undefined) {
    await unlinkProject(layout, plan.project);
    await removeMarkdown(
      layout.root,
      allMarkdown(layout.root).filter((file) => projectOf(file) === plan.project),
    );
  }
  const stillHolds = (file: string) =>
    traces.mentions(unescapeText(readBytes(join(layout.root, file))?.toString() ?? ""));
  return [
    ...new Set(unreached),
    ...allMarkdown(layout.root)
      .filter(stillHolds)
      .map((file) => `${file} still holds the same words.`),
  ];
}

function tracesOf({ memories, candidates, conversations }: ForgetPlan, ids: Set<string>): Traces {
  const items = [...memories, ...candidates];
  const words = new Set(items.flatMap(({ text, quote }) => [text, quote ?? ""]).map(sameKey));
  const needles = [...words].filter((key) => key.length >= SHORTEST_MENTION);
  const mentions = (text: string | undefined): boolean => {
    const key = text && needles.length > 0 ? sameKey(text) : "";
    return needles.some((needle) => key.includes(needle));
  };
  const scrub = (candidate: Candidate): Candidate | undefined => {
    const { id, text, retires, quote, note } = candidate;
    if (ids.has(id) || ids.has(retires ?? "") || mentions(text)) return undefined;
    const linked = linksOf(candidate).some((link) => ids.has(link));
    if (linked && retires) return undefined;
    if (!linked && !mentions(quote) && !mentions(note)) return candidate;
    const links = linked
      ? { replaces: undefined, replacedBy: undefined, similar: undefined, merges: undefined }
      : {};
    return { ...candidate, ...links, note: undefined, quote: mentions(quote) ? "" : quote };
  };
  return {
    conversations: new Set(conversations),
    sources: new Set(items.flatMap(({ sources }) => sources)),
    mentions,
    scrub,
  };
}

function unlink(editor: TopicEditor, line: Memory, ids: Set<string>, traces: Traces): void {
  const sources = line.sources.filter((source) => !traces.conversations.has(conversationOf(source)));
  const change = {
    ...(ids.has(line.replaces ?? "") && { replaces: undefined }),
    ...(ids.has(line.replacedBy ?? "") && { replacedBy: undefined }),
    ...(traces.mentions(line.quote) && { quote: undefined }),
    ...(sources.length < line.sources.length && { sources }),
  };
  if (Object.keys(change).length > 0) editor.change(line, change);
}

function beyondTheVault({ layout }: Workspace): string[] {
  const inGit = (folder: string): boolean =>
    existsSync(join(folder, ".git")) || (dirname(folder) !== folder && inGit(dirname(folder)));
  return [
    inGit(layout.vault)
      ? "The git history of this vault, and every clone of it."
      : "Backups, git history and synced copies of the vault.",
    "The original export, and the chat tool's own history.",
  ];
}
