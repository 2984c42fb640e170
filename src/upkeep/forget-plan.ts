import type { Candidate } from "../domain/candidate.js";
import { MemError } from "../domain/errors.js";
import { findProject } from "../domain/filter.js";
import { findId } from "../domain/lookup.js";
import { conversationOf, type Memory } from "../domain/memory.js";
import { allMarkdown } from "../store/erase.js";
import { Inbox } from "../store/inbox.js";
import { readRecords } from "../store/ledger.js";
import { readLinks } from "../store/links.js";
import { snapshotIds } from "../store/snapshots.js";
import type { TopicEditor } from "../store/topic-editor.js";
import { projectOf } from "../store/topics.js";
import { findConversation } from "../workspace/conversation-id.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { everyLine } from "./shelves.js";

export type ForgetTarget = { ids: string[] } | { conversation: string } | { project: string } | { all: true };

/** What is to be erased. `lines` are all the lines on both shelves. */
export interface ForgetPlan {
  lines: Memory[];
  memories: Memory[];
  candidates: Candidate[];
  conversations: string[];
  project?: string;
}

export function planForget(workspace: Workspace, target: ForgetTarget, editor: TopicEditor): ForgetPlan {
  const { layout } = workspace;
  const lines = [...everyLine(workspace, "live", editor), ...everyLine(workspace, "archive", editor)];
  const records = [...readRecords(layout)];
  const waiting = [
    ...new Inbox(layout.root, today(workspace)).candidates,
    ...records.flatMap(({ backlog }) => backlog),
  ];
  const choose = (test: (item: Memory | Candidate) => boolean, conversations: string[]): ForgetPlan => ({
    lines,
    memories: lines.filter(test),
    candidates: waiting.filter(test),
    conversations,
  });

  if ("ids" in target) {
    const known = [...lines, ...waiting].map(({ id }) => id);
    const ids = new Set(target.ids.map((id) => findId("memory", id, known)));
    return choose(({ id }) => ids.has(id), []);
  }
  if ("conversation" in target) {
    const id = findConversation(
      layout,
      target.conversation,
      lines.flatMap(({ sources }) => sources.map(conversationOf)),
    );
    // A memory that this conversation only confirmed was not learnt from it.
    return choose(({ sources }) => conversationOf(sources[0] ?? "") === id, [id]);
  }
  if ("project" in target) {
    const named = [
      ...allMarkdown(layout.root).map(projectOf),
      ...[...waiting, ...records].map(({ project }) => project),
      ...Object.values(readLinks(layout)),
    ];
    const project = findProject(
      target.project,
      named.filter((name) => typeof name === "string"),
    );
    if (!project)
      throw new MemError(
        "not_found",
        `There is no project "${target.project}".`,
        "`mem project list` shows them.",
      );
    const held = records.filter((record) => record.project === project).map(({ id }) => id);
    return { ...choose((item) => item.project === project, held), project };
  }
  if (target.all !== true)
    throw new MemError(
      "usage",
      "Nothing to forget was named.",
      "Name ids, a conversation, a project, or all.",
    );
  return choose(() => true, [...new Set([...records.map(({ id }) => id), ...snapshotIds(layout)])]);
}
