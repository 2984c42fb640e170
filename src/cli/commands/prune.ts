import type { Layer, Memory } from "../../index.js";
import { askMany, askOne, confirmed } from "../ask.js";
import { clip } from "../columns.js";
import type { Command } from "../command.js";
import { listMemories } from "../lists.js";
import {
  type ChangeFlags,
  changeOptions,
  layerOption,
  namedProject,
  type ProjectFlags,
  projectOptions,
} from "../options.js";
import { memories, oneLine, print } from "../output.js";

type Flags = ChangeFlags & ProjectFlags & { olderThan?: string; layer?: Layer };

export default {
  details:
    "Pinned memories stay. Stale long-layer ones are asked about separately, and stay under --yes unless --layer long is given.",
  options: [
    ["--older-than <age>", "such as 90d, 6m or 2026-03-01 (recall.stale_after_days by default)"],
    layerOption("only this layer"),
    ...projectOptions("only this project", "only global/"),
    ...changeOptions(),
  ],
  examples: ["mem prune --older-than 90d", "mem prune --older-than 1y --layer long --yes"],
  async run({ flags, open }) {
    const vault = await open();
    const plan = await vault.prune({
      olderThan: flags.olderThan,
      layer: flags.layer,
      project: namedProject(flags),
      dryRun: true,
    });
    const { archived: due, staleLong } = plan;
    if (due.length + staleLong.length === 0) return { json: plan, text: "", next: "Nothing is stale." };
    const section = (title: string, list: Memory[]) =>
      list.length > 0 ? [`${title}:\n${listMemories(list)}`] : [];
    if (!flags.json)
      print(
        [...section("To archive", due), ...section("Stale, but in the long layer", staleLong)].join("\n\n"),
      );
    if (flags.dryRun) return { json: plan, text: "", next: "Nothing was changed." };

    const agreed = await confirmed(flags, `Archive ${memories(due.length)}?`, due.length > 0);
    const chosen = [...(agreed ? due : []), ...(flags.yes ? [] : await chooseLong(staleLong))];
    const archived = await vault.archive(chosen.map(({ id }) => id));
    const staying = staleLong.filter((memory) => !chosen.includes(memory));
    const next = [
      `Archived ${memories(archived.length)}.`,
      archived.length > 0 && "`mem restore ID` brings one back.",
      flags.yes &&
        staying.length > 0 &&
        `Kept ${staying.length} in the long layer; --layer long archives those.`,
    ];
    return { json: { archived, staleLong: staying }, text: "", next: next.filter(Boolean).join(" ") };
  },
} satisfies Command<Flags>;

async function chooseLong(stale: Memory[]): Promise<Memory[]> {
  if (stale.length === 0) return [];
  const which = await askOne(`And the ${memories(stale.length)} in the long layer?`, [
    { name: "Keep them", value: "none" },
    { name: "Choose some to archive…", value: "some" },
    { name: "Archive them all", value: "all" },
  ]);
  if (which !== "some") return which === "all" ? stale : [];
  return askMany(
    "Archive which?",
    stale.map((memory) => ({ name: clip(oneLine(memory.text), 70), value: memory, short: memory.id })),
  );
}
