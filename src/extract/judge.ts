import { z } from "zod";
import { readTemplate } from "../config/templates.js";
import type { Candidate } from "../domain/candidate.js";
import { withHeading } from "../domain/compare/in-place.js";
import { differInSubstance } from "../domain/compare/substance.js";
import { sameKey } from "../domain/compare.js";
import { MemError } from "../domain/errors.js";
import { tagKey } from "../domain/tags.js";
import { estimateTokens } from "../domain/tokens.js";
import type { Claude } from "../models/claude.js";
import { Masker } from "../workspace/mask.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Neighbour } from "./neighbours.js";

export interface Comparison {
  candidate: Candidate;
  neighbours: Neighbour[];
}

const Pair = z.object({ item: z.number(), other: z.number(), relation: z.enum(["repeat", "conflict"]) });
const ITEMS_PER_REQUEST = 20;
const NEAREST = 5;
const MOST_OTHERS = 12;

/** Has Claude judge the closest neighbours, in place of the rules. If it cannot, the rules' judgement stands. */
export async function judge(
  workspace: Workspace,
  claude: Claude,
  comparisons: Comparison[],
  reserve: (tokens: number) => boolean,
): Promise<void> {
  const system = readTemplate("compare-prompt.md", workspace.layout.vault);
  const masker = new Masker(workspace);
  const open = comparisons.map(worthAsking).filter(({ neighbours }) => neighbours.length > 0);
  for (let from = 0; from < open.length; from += ITEMS_PER_REQUEST) {
    const batch = open.slice(from, from + ITEMS_PER_REQUEST);
    const items = [];
    for (const [n, { candidate, neighbours }] of batch.entries()) {
      // Topic files are typed by hand too, so what leaves the machine is redacted again.
      const others = await masker.texts(neighbours.map(({ other }) => withHeading(other)));
      items.push({ n, text: candidate.text, others: others.map((text, at) => ({ n: at, text })) });
    }
    if (!reserve(estimateTokens(system + JSON.stringify(items)))) return;
    try {
      apply(batch, (await claude.ask({ system, data: { items }, list: "pairs", item: Pair })).items);
    } catch (error) {
      if (!(error instanceof MemError)) throw error;
      return workspace.notify({
        type: "warning",
        message: `Compared with existing memories by rules instead. ${error.message}`,
      });
    }
  }
}

function worthAsking({ candidate, neighbours }: Comparison): Comparison {
  const differing = neighbours.filter(({ other }) => sameKey(other.text) !== sameKey(candidate.text));
  const flagged = differing.filter(({ relation }) => relation !== "unrelated");
  const inTopic = differing.filter(({ other }) => tagKey(other.topic) === tagKey(candidate.topic));
  const nearest = differing.filter(({ other }) => "status" in other).slice(0, NEAREST);
  return { candidate, neighbours: [...new Set([...flagged, ...nearest, ...inTopic])].slice(0, MOST_OTHERS) };
}

function apply(batch: Comparison[], pairs: z.infer<typeof Pair>[]): void {
  for (const [item, { candidate, neighbours }] of batch.entries()) {
    for (const [other, neighbour] of neighbours.entries()) {
      const said = pairs.find((pair) => pair.item === item && pair.other === other)?.relation;
      // Dropping a correction as a repeat is the one mistake that nobody would see in review.
      const unsafe =
        said === "repeat" &&
        neighbour.relation !== "repeat" &&
        differInSubstance(neighbour.other.text, candidate.text);
      neighbour.relation = unsafe
        ? "similar"
        : (said ?? (neighbour.relation === "unrelated" ? "unrelated" : "similar"));
    }
  }
}
