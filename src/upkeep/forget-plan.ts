import { type Candidate, linksOf } from "../domain/candidate.js";
import { sameKey } from "../domain/compare.js";
import { MemError } from "../domain/errors.js";
import { findProject } from "../domain/filter.js";
import { findId } from "../domain/lookup.js";
import { conversationOf, type Memory } from "../domain/memory.js";
import { allMarkdown, readUnfinished, type Unfinished } from "../store/erase.js";
import { Inbox } from "../store/inbox.js";
import { type LedgerRecord, readRecords, recordIds } from "../store/ledger.js";
import { readLinks } from "../store/links.js";
import { readReviews } from "../store/reviews.js";
import { snapshotIds } from "../store/snapshots.js";
import type { TopicEditor } from "../store/topic-editor.js";
import { projectOf } from "../store/topics.js";
import { findConversation } from "../workspace/conversation-id.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { everyLine } from "./shelves.js";

export type ForgetTarget = { ids: string[] } | { conversation: string } | { project: string } | { all: true };

/** What is to be erased, and what stays. `ids` also has those that a run cut short has erased in part. */
export interface ForgetPlan extends Unfinished {
  memories: Memory[];
  candidates: Candidate[];
  otherMemories: Memory[];
  otherCandidates: Candidate[];
}

interface Contents {
  lines: Memory[];
  waiting: Candidate[];
  records: LedgerRecord[];
  unfinished: Unfinished;
}

type Item = Memory | Candidate;

export function planForget(workspace: Workspace, target: ForgetTarget, editor: TopicEditor): ForgetPlan {
  const { layout } = workspace;
  const lines = [...everyLine(workspace, "live", editor), ...everyLine(workspace, "archive", editor)];
  const inbox = new Inbox(layout.root, today(workspace)).candidates;
  if ("all" in target && target.all === true) {
    // No bookkeeping is read, so that a damaged file cannot stand in the way.
    const conversations = [...new Set([...recordIds(layout), ...snapshotIds(layout)])];
    return {
      ids: [],
      conversations,
      memories: lines,
      candidates: inbox,
      otherMemories: [],
      otherCandidates: [],
    };
  }
  const records = [...readRecords(layout)];
  const waiting = [...inbox, ...records.flatMap(({ backlog }) => backlog)];
  const unfinished = readUnfinished(layout) ?? { ids: [], conversations: [] };
  const named = resolve(workspace, target, { lines, waiting, records, unfinished });
  const ids = new Set([...unfinished.ids, ...named.ids]);
  for (const { id } of dependents(workspace, [...lines, ...waiting], waiting, ids)) ids.add(id);
  const isGoing = ({ id }: Item) => ids.has(id);
  // A line that was copied into another project shares its id, but not its fate.
  const lineIsGoing = (line: Memory) =>
    named.project === undefined ? isGoing(line) : line.project === named.project;
  return {
    ids: [...ids],
    conversations: [...new Set([...unfinished.conversations, ...named.conversations])],
    project: named.project,
    memories: lines.filter(lineIsGoing),
    candidates: waiting.filter(isGoing),
    otherMemories: lines.filter((line) => !lineIsGoing(line)),
    otherCandidates: waiting.filter((candidate) => !isGoing(candidate)),
  };
}

function resolve(workspace: Workspace, target: ForgetTarget, contents: Contents): Unfinished {
  const { lines, waiting, records, unfinished } = contents;
  const idsWhere = (test: (item: Item) => boolean) => [...lines, ...waiting].filter(test).map(({ id }) => id);
  if ("ids" in target) {
    const known = [...idsWhere(() => true), ...unfinished.ids];
    return { ids: target.ids.map((id) => findId("memory", id, known)), conversations: [] };
  }
  if ("conversation" in target) {
    const cited = [...lines, ...waiting].flatMap(({ sources }) => sources.map(conversationOf));
    const id = findConversation(workspace.layout, target.conversation, [
      ...cited,
      ...unfinished.conversations,
    ]);
    // A memory that this conversation only confirmed was not learnt from it.
    return { ids: idsWhere(({ sources }) => conversationOf(sources[0] ?? "") === id), conversations: [id] };
  }
  if ("project" in target) {
    const project = projectNamed(workspace, target.project, contents);
    const conversations = records.filter((record) => record.project === project).map(({ id }) => id);
    return { ids: idsWhere((item) => item.project === project), conversations, project };
  }
  throw new MemError("usage", "Nothing to forget was named.", "Name ids, a conversation, a project, or all.");
}

function projectNamed(
  { layout }: Workspace,
  name: string,
  { waiting, records, unfinished }: Contents,
): string {
  const projects = [
    ...allMarkdown(layout.root).map(projectOf),
    ...[unfinished, ...waiting, ...records].map(({ project }) => project),
    ...Object.values(readLinks(layout)),
  ].filter((project) => typeof project === "string");
  const project = findProject(name, projects);
  if (project) return project;
  throw new MemError("not_found", `There is no project "${name}".`, "`mem project list` shows them.");
}

/** Candidates that would bring it back: the same words for the same place, and proposals to merge or retire it. */
function dependents(
  { layout }: Workspace,
  items: Item[],
  waiting: Candidate[],
  ids: Set<string>,
): Candidate[] {
  const wording = ({ project, text }: Item) => JSON.stringify([project, sameKey(text)]);
  const going = new Set(items.filter(({ id }) => ids.has(id)).map(wording));
  const reviews = readReviews(layout);
  const isCleanUp = ({ id, retires }: Candidate) => retires !== undefined || reviews.get(id)?.cleanUp;
  return waiting.filter((candidate) =>
    isCleanUp(candidate) ? linksOf(candidate).some((id) => ids.has(id)) : going.has(wording(candidate)),
  );
}
