import { findById } from "../../domain/lookup.js";
import { MemError, type Verdict } from "../../index.js";
import { atTerminal } from "../ask.js";
import type { Command } from "../command.js";
import { listCandidates } from "../lists.js";
import { splitList } from "../options.js";
import { reviewAtTerminal } from "../review/session.js";

interface Flags {
  acceptAll?: boolean;
  accept?: string[];
  reject?: string[];
  list?: boolean;
}

export default {
  details:
    "At a terminal it shows them one at a time. Ticking and editing the files in inbox/ does the same.",
  options: [
    ["--accept <ids...>", "accept these"],
    ["--reject <ids...>", "reject these"],
    ["--accept-all", "accept all that are not rejected"],
    ["--list", "only list them"],
  ],
  examples: ["mem review", "mem review --reject m7k2 --accept-all"],
  async run({ flags, open }) {
    const vault = await open();
    const candidates = await vault.candidates();
    if (!flags.acceptAll && !flags.accept && !flags.reject) {
      const listing = {
        json: { candidates },
        text: listCandidates(candidates),
        next: candidates.length > 0 ? undefined : "The inbox is empty.",
      };
      if (flags.list || flags.json || candidates.length === 0) return listing;
      if (atTerminal(flags)) return void (await reviewAtTerminal(vault));
      throw new MemError(
        "usage",
        "There is no terminal to review at.",
        "Use --list, then --accept, --reject or --accept-all.",
      );
    }
    const idsOf = (typed: string[] = []) =>
      typed.flatMap(splitList).map((id) => findById("candidate", id, candidates).id);
    const [accept, reject] = [idsOf(flags.accept), idsOf(flags.reject)];
    const both = accept.find((id) => reject.includes(id));
    if (both) throw new MemError("usage", `${both} is both accepted and rejected.`, "Name it once.");
    const rest = flags.acceptAll
      ? candidates
          .filter(({ id, verdict }) => verdict === "pending" && !reject.includes(id))
          .map(({ id }) => id)
      : [];
    const accepted = [...new Set([...accept, ...rest])];
    const decisions = (ids: string[], verdict: Verdict) => ids.map((id) => ({ id, verdict }));
    await vault.review([...decisions(accepted, "accepted"), ...decisions(reject, "rejected")]);
    const next = candidates.length > 0 ? "Next: mem commit" : undefined;
    return {
      json: { accepted, rejected: reject },
      text: `Accepted ${accepted.length}, rejected ${reject.length}.`,
      next,
    };
  },
} satisfies Command<Flags>;
