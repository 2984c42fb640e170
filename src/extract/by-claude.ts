import { z } from "zod";
import type { Filtered } from "../domain/candidate.js";
import { fold } from "../domain/fold.js";
import { KINDS, LAYERS } from "../domain/memory.js";
import type { Claude } from "../models/claude.js";
import type { Unit } from "./chunks.js";
import type { Supported } from "./proposal.js";

// Defaults cover servers that ignore the schema and leave out what they think optional.
const Item = z.object({
  text: z.string(),
  kind: z.enum(KINDS),
  layer: z.enum(LAYERS).default("long"),
  topic: z.string().default(""),
  tag: z.string().default(""),
  cues: z.array(z.string()).default([]),
  confidence: z.number().default(0.5),
  message: z.number().default(-1),
  quote: z.string(),
  adopted: z.boolean().default(false),
  personal: z.boolean().default(false),
});

const Opinion = z.object({ n: z.number(), lasting: z.boolean(), text: z.string().default("") });

export interface Briefing {
  system: string;
  project: string | null;
  topics: string[];
  tags: string[];
  pastReviews: { proposed: string; verdict: string; rewritten?: string }[];
  dayOf(message: number): string;
}

/** Asks Claude what in these messages is worth keeping, and keeps only what the person's own words support. */
export async function proposeByClaude(
  claude: Claude,
  units: Unit[],
  briefing: Briefing,
): Promise<{ proposals: Supported[]; filtered: Filtered[] }> {
  const { system, project, topics, tags, pastReviews } = briefing;
  const data = { project, topics, tags, past_reviews: pastReviews, messages: messagesOf(units, briefing) };
  const { items, malformed } = await claude.ask({ system, data, list: "memories", item: Item });
  const proposals: Supported[] = [];
  const filtered = malformed.map((item) => ({
    text: JSON.stringify(item).slice(0, 200),
    reason: "the model left it incomplete",
  }));
  for (const { tag, confidence, ...item } of items) {
    const supporting = units.filter((unit) => supports(unit.text, item.quote));
    const unit = supporting.find(({ message }) => message === item.message) ?? supporting.at(-1);
    if (!unit) filtered.push({ text: item.text, reason: "its quote is not in what the person said" });
    else
      proposals.push({
        ...item,
        typeTag: tag,
        message: unit.message,
        confidence: Math.min(1, Math.max(0, confidence)),
      });
  }
  return { proposals, filtered };
}

/** Asks again about each proposal: does it last, and can it be said within the length? */
export async function secondOpinions(
  claude: Claude,
  system: string,
  proposals: Supported[],
): Promise<Map<Supported, z.infer<typeof Opinion>>> {
  if (proposals.length === 0) return new Map();
  const data = { items: proposals.map(({ text, quote }, n) => ({ n, text, quote })) };
  const { items } = await claude.ask({ system, data, list: "items", item: Opinion });
  return new Map(
    items.flatMap((item) => (proposals[item.n] ? [[proposals[item.n] as Supported, item]] : [])),
  );
}

function messagesOf(units: Unit[], { dayOf }: Briefing): object[] {
  const listed = new Set<number>();
  return units.flatMap((unit) => {
    const context = unit.context.filter(({ message }) => !listed.has(message));
    for (const { message } of [...context, unit]) listed.add(message);
    return [
      ...context.map(({ message, role, text }) => ({ n: message, role, text })),
      { n: unit.message, role: "user", new: true, date: dayOf(unit.message), text: unit.text },
    ];
  });
}

/** Models tidy spacing, width and punctuation as they copy, so only the words are compared. */
function supports(message: string, quote: string): boolean {
  const words = (text: string) => fold(text).replace(/[^\p{L}\p{N}]/gu, "");
  return (
    words(quote).length >= Math.min(2, words(message).length || 1) && words(message).includes(words(quote))
  );
}
