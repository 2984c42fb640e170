import type { VaultStatus } from "../../index.js";
import { table } from "../columns.js";
import type { Command } from "../command.js";
import { count, oneLine, paint } from "../output.js";

export default {
  examples: ["mem status", "mem status --user customer-17 --json"],
  async run({ open }) {
    const status = await (await open()).status();
    const rows = Object.entries(factsOf(status)).flatMap(([label, value]) =>
      value ? [[paint.dim(label), oneLine(value)]] : [],
    );
    return { json: status, text: table(rows), next: nextStep(status) };
  },
} satisfies Command;

function factsOf({
  vault,
  config,
  user,
  memories,
  layers,
  projects,
  inbox,
  conversations,
  reviews,
  extractor,
  model,
}: VaultStatus) {
  const { acceptanceRate, ...outcomes } = reviews;
  return {
    vault,
    config: config ?? "none; the defaults apply",
    user,
    memories: tally(memories) || "none",
    layers: tally(layers),
    projects: projects.join(", "),
    inbox: tally(inbox) || "empty",
    snapshots:
      conversations.snapshots +
      (conversations.waiting > 0 ? `, ${count(conversations.waiting, "conversation")} still to extract` : ""),
    acceptance: acceptanceRate === null ? null : `${Math.round(acceptanceRate * 100)}% (${tally(outcomes)})`,
    extractor,
    model: model.ready || model.name === "none" ? model.name : `${model.name}, not ready: run \`mem model\``,
  };
}

function tally(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([name, amount]) => (amount > 0 ? `${amount} ${name}` : []))
    .join(", ");
}

function nextStep({ inbox, conversations }: VaultStatus): string | undefined {
  if (inbox.pending > 0) return "Next: mem review";
  if (inbox.accepted + inbox.rejected > 0) return "Next: mem commit";
  return conversations.waiting > 0 ? "Next: mem extract" : undefined;
}
