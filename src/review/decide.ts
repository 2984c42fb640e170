import { bySaid, type Candidate, type Verdict } from "../domain/candidate.js";
import { MemError } from "../domain/errors.js";
import { cleanName, cleanText, oneOf } from "../domain/input.js";
import { findById } from "../domain/lookup.js";
import { isRetired, KINDS, type Kind, LAYERS, type Layer, type Memory } from "../domain/memory.js";
import { retag, tagList } from "../domain/tags.js";
import { Inbox } from "../store/inbox.js";
import { admit } from "../workspace/mask.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";

/** A change to one candidate, named by its id or a unique prefix. */
export interface Decision {
  id: string;
  verdict?: Verdict;
  text?: string;
  kind?: Kind;
  layer?: Layer;
  topic?: string;
  project?: string | null;
  tags?: string[];
  /** The memory that it supersedes, or `null` to keep both. */
  replaces?: string | null;
}

/** Everything in the inbox, in the order it was said. */
export function listCandidates(workspace: Workspace): Candidate[] {
  const inbox = new Inbox(workspace.layout.root, today(workspace));
  for (const { message, hint } of inbox.problems) workspace.notify({ type: "warning", message, hint });
  return inbox.candidates.sort(bySaid);
}

/** Saves decisions in the inbox: all of them, or none if one is wrong. */
export async function decide(workspace: Workspace, decisions: Decision[]): Promise<Candidate[]> {
  if (decisions.length === 0) return [];
  const admitted: Decision[] = [];
  for (const decision of decisions) admitted.push(await admit(workspace, decision));
  return write(workspace, async () => {
    const inbox = new Inbox(workspace.layout.root, today(workspace));
    const memories = admitted.some(({ replaces }) => replaces) ? await workspace.index.memories() : [];
    const decided = admitted.map((decision) => {
      const candidate = inbox.get(decision.id) ?? findById("candidate", decision.id, inbox.candidates);
      const changed = {
        ...reworded(candidate, decision),
        ...relinked(candidate, decision, () => [...memories, ...inbox.candidates]),
      };
      inbox.update(changed);
      return changed;
    });
    await inbox.save();
    return decided;
  });
}

function reworded(candidate: Candidate, decision: Decision): Candidate {
  const project =
    decision.project === undefined
      ? candidate.project
      : decision.project && cleanName("project", decision.project);
  const topic = decision.topic === undefined ? candidate.topic : cleanName("topic", decision.topic);
  const place = { project: project || null, topic };
  return {
    ...candidate,
    verdict:
      oneOf("verdict", ["pending", "accepted", "rejected"] as const, decision.verdict) ?? candidate.verdict,
    text: decision.text === undefined ? candidate.text : cleanText(decision.text),
    kind: oneOf("kind", KINDS, decision.kind) ?? candidate.kind,
    layer: oneOf("layer", LAYERS, decision.layer) ?? candidate.layer,
    ...place,
    tags: decision.tags
      ? retag(tagList(decision.tags), { project: candidate.project, topic }, place)
      : retag(candidate.tags, candidate, place),
  };
}

function relinked(
  candidate: Candidate,
  { replaces }: Decision,
  known: () => (Memory | Candidate)[],
): Partial<Candidate> {
  if (replaces === undefined) return {};
  const cleared = { replaces: undefined, replacedBy: undefined, merges: undefined, note: undefined };
  if (replaces === null) return cleared;
  const old = findById("memory", replaces, known());
  if (old.id === candidate.id || ("status" in old && isRetired(old))) {
    throw new MemError(
      "usage",
      `${candidate.id} cannot replace ${old.id}.`,
      "Choose another memory that is still active.",
    );
  }
  return { ...cleared, replaces: old.id, note: `Replaces "${old.text}"` };
}
