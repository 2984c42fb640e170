import { type Candidate, type Decision, MemError, type Vault } from "../../index.js";
import { askOne, askYes } from "../ask.js";
import { commitResult } from "../commands/commit.js";
import { count, say, showError, showResult } from "../output.js";
import { card } from "./card.js";
import { CHANGES } from "./changes.js";

type Move = "skip" | "back" | "rest" | "quit";
type Action = Move | Omit<Decision, "id"> | (typeof CHANGES)[string];

/** Walks through the pending candidates, saving each decision at once, and then offers to commit. */
export async function reviewAtTerminal(vault: Vault): Promise<void> {
  const ids = (await vault.candidates()).filter(({ verdict }) => verdict === "pending").map(({ id }) => id);
  for (let at = 0; at < ids.length; ) {
    // Read afresh each time: the inbox may be open in an editor too.
    const candidates = await vault.candidates();
    const candidate = candidates.find(({ id }) => id === ids[at]);
    if (!candidate) {
      ids.splice(at, 1);
      continue;
    }
    const known = [...(await vault.list({ all: true })), ...candidates];
    say(card(candidate, `${at + 1} of ${ids.length}`, (id) => known.find((other) => other.id === id)));
    const action = await askOne(
      candidate.retires ? "Retire it?" : "Keep it?",
      menuFor(candidate, at, ids.length),
    );
    if (action === "quit") break;
    if (action === "rest") {
      const rest = candidates.filter(({ id, verdict }) => ids.indexOf(id) >= at && verdict === "pending");
      await vault.review(rest.map(({ id }) => ({ id, verdict: "accepted" })));
      break;
    }
    at += action === "back" ? -1 : action === "skip" ? 1 : await apply(vault, candidate, action);
  }
  await offerCommit(vault);
}

/** Gives the number of steps to go on by: after a change, the candidate is shown again. */
async function apply(vault: Vault, candidate: Candidate, action: Exclude<Action, Move>): Promise<number> {
  try {
    const decision = typeof action === "function" ? await action(candidate, vault) : action;
    await vault.review({ id: candidate.id, ...decision });
    return decision.verdict ? 1 : 0;
  } catch (error) {
    if (!(error instanceof MemError)) throw error;
    showError(error);
    return 0;
  }
}

function menuFor(candidate: Candidate, at: number, total: number): { name: string; value: Action }[] {
  const { retires, replaces, replacedBy, similar: [similar] = [] } = candidate;
  const linked = !retires && (replaces || replacedBy);
  const entries: [string, Action | false | undefined | ""][] = [
    [
      retires ? "Accept: retire it" : replaces ? "Accept, replacing the old one" : "Accept",
      { verdict: "accepted" },
    ],
    [retires ? "Reject: keep it" : "Reject", { verdict: "rejected" }],
    ["Keep both", linked && { verdict: "accepted", replaces: null }],
    ["Replace the similar one", !linked && similar && { verdict: "accepted", replaces: similar }],
    ...(retires ? [] : Object.entries(CHANGES)),
    ["Skip", "skip"],
    ["Back", at > 0 && "back"],
    [`Accept the rest (${total - at})`, total - at > 1 && "rest"],
    ["Quit", "quit"],
  ];
  return entries.flatMap(([name, value]) => (value ? [{ name, value }] : []));
}

async function offerCommit(vault: Vault): Promise<void> {
  const verdicts = (await vault.candidates()).map(({ verdict }) => verdict);
  const accepted = verdicts.filter((verdict) => verdict === "accepted").length;
  if (verdicts.every((verdict) => verdict === "pending")) {
    return say(
      verdicts.length === 0
        ? "The inbox is empty."
        : `Left ${count(verdicts.length, "candidate")} in the inbox. Next: mem review`,
    );
  }
  if (accepted > 0 && !(await askYes(`Commit ${count(accepted, "accepted candidate")} now?`, true))) {
    return say("Your decisions are saved. Next: mem commit");
  }
  const result = commitResult(await vault.commit(), vault.path);
  showResult(result);
  if (result.failed) process.exitCode = 1;
}
