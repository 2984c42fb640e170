import { z } from "zod";
import { readTemplate } from "../config/templates.js";
import { withHeading } from "../domain/compare/in-place.js";
import type { Claude } from "../models/claude.js";
import { isPrivate, Masker } from "../workspace/mask.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Pair } from "./consolidate.js";

const Verdict = z.object({
  n: z.number(),
  action: z.enum(["merge", "replace", "keep"]),
  text: z.string().default(""),
});
const PAIRS_PER_REQUEST = 40;
const MOST_PAIRS = 200;

/** Has Claude judge the likeliest pairs and word their merges. Plain repeats need no model. */
export async function wordMerges(workspace: Workspace, claude: Claude, pairs: Pair[]): Promise<Pair[]> {
  const system = readTemplate("consolidate-prompt.md", workspace.layout.vault);
  const masker = new Masker(workspace);
  const judged = new Map<Pair, Pair>();
  const mayLeave = ({ older, newer }: Pair) => !isPrivate(workspace, older) && !isPrivate(workspace, newer);
  const open = pairs.filter((pair) => pair.action !== "repeat" && mayLeave(pair)).slice(0, MOST_PAIRS);
  for (let from = 0; from < open.length; from += PAIRS_PER_REQUEST) {
    const batch = open.slice(from, from + PAIRS_PER_REQUEST);
    const older = await masker.texts(batch.map((pair) => withHeading(pair.older)));
    const newer = await masker.texts(batch.map((pair) => withHeading(pair.newer)));
    const data = { pairs: batch.map((_, n) => ({ n, older: older[n], newer: newer[n] })) };
    for (const { n, action, text } of (await claude.ask({ system, data, list: "pairs", item: Verdict }))
      .items) {
      const pair = batch[n];
      if (!pair) continue;
      const [wording] = action === "merge" ? await masker.texts([text.trim()]) : [];
      // A merge worded from masked text would lose what the person typed, and one across projects or headings has no home.
      const whole =
        older[n] === pair.older.text &&
        newer[n] === pair.newer.text &&
        pair.older.project === pair.newer.project;
      judged.set(
        pair,
        action !== "merge"
          ? { ...pair, action }
          : wording && whole
            ? { ...pair, action, text: wording }
            : { ...pair, action: "unsure" },
      );
    }
  }
  return pairs.map((pair) => judged.get(pair) ?? pair);
}
