import { Option } from "commander";
import { type Extracted, type ExtractionPlan, MemError, type Proposed, type Vault } from "../../index.js";
import { askProject, atTerminal, confirmed } from "../ask.js";
import { inputsFrom, type ReadFlags, readOptions, readOptionsFrom } from "../choose-conversations.js";
import { clip, table } from "../columns.js";
import type { Call, Command } from "../command.js";
import { listCandidates, listMemories } from "../lists.js";
import {
  currentProject,
  extractorOption,
  namedProject,
  numberOption,
  type ProjectFlags,
  projectOptions,
} from "../options.js";
import { count, memories, oneLine, paint, say, showError } from "../output.js";
import { reviewAtTerminal } from "../review/session.js";

interface Flags extends ReadFlags, ProjectFlags {
  extractor?: "rules" | "claude";
  notes?: string;
  maxTokens?: number;
  showFiltered?: boolean;
  archive: boolean;
  review: boolean;
  yes?: boolean;
}

// Below both of these, a run costs cents and goes ahead unasked.
const MANY_CONVERSATIONS = 10;
const MANY_TOKENS = 200_000;

export default {
  args: "[files...]",
  details:
    "Takes transcripts, zips, folders, - for stdin, or a snapshot's id. With no file, takes what is new in the snapshots.",
  options: [
    ...projectOptions("file the memories under this project", "file them under global/"),
    extractorOption("by default claude if a key is set, else rules"),
    new Option("--notes <file>", "take existing notes, such as a CLAUDE.md, instead of a conversation"),
    ...readOptions(),
    numberOption("--max-tokens <n>", "stop before the run would use more tokens than this"),
    ["--show-filtered", "show what was left out, and why"],
    ["--no-archive", "store no snapshot"],
    ["--no-review", "do not go on to review at a terminal"],
    ["-y, --yes", "do not ask before many paid requests"],
  ],
  examples: [
    "mem extract session.json",
    "mem extract conversations.zip --since 30d --max-tokens 500000",
    "mem extract --notes CLAUDE.md --project app",
  ],
  async run(call) {
    const { args, flags } = call;
    if (flags.notes && args.length > 0)
      throw new MemError(
        "usage",
        "--notes takes one file or folder, and no transcript.",
        "Run the two apart.",
      );
    const vault = await call.open();
    const result = flags.notes
      ? await vault.extractNotes(flags.notes, {
          project: await currentProject(vault, flags),
          encoding: flags.encoding,
        })
      : await fromConversations(vault, call);
    const failed = "failures" in result && (result as Extracted).failures.length > 0;
    if (flags.showFiltered && !flags.json)
      for (const { text, reason } of result.filtered)
        say(paint.dim(`Left out "${clip(oneLine(text), 100)}": ${reason}`));
    if (!flags.json) say(outcomeOf(result, flags));

    if (result.committed.length > 0) return { json: result, text: listMemories(result.committed), failed };
    if (result.candidates.length > 0 && flags.review && atTerminal(flags)) {
      await reviewAtTerminal(vault);
      return { json: result, text: "", failed };
    }
    return {
      json: result,
      text: listCandidates(result.candidates),
      next: result.candidates.length > 0 ? "Next: mem review" : undefined,
      failed,
    };
  },
} satisfies Command<Flags>;

async function fromConversations(vault: Vault, { args, flags }: Call<Flags>): Promise<Extracted> {
  const result = await vault.extract(args.length > 0 ? inputsFrom(args) : undefined, {
    ...readOptionsFrom(flags),
    extractor: flags.extractor,
    project: namedProject(flags),
    maxTokens: flags.maxTokens,
    archive: flags.archive,
    approve: (plan) => approve(plan, flags),
    chooseProject: atTerminal(flags)
      ? (projects) =>
          askProject("Which project is this about? One answer holds for every conversation here.", projects)
      : undefined,
  });
  const { extractor, usage, failures, remaining, conversations, messages } = result;
  if (extractor === "rules" && !flags.extractor && messages > 0) {
    say("Using the offline rules. Set ANTHROPIC_API_KEY to have Claude find more.");
  }
  if (usage.requests > 0)
    say(
      `Used ${count(usage.inputTokens, "input token")} and ${count(usage.outputTokens, "output token")} in ${count(usage.requests, "request")}.`,
    );
  const ignored = conversations.filter(({ snapshot }) => snapshot === "ignored").length;
  if (ignored > 0) say(`Kept nothing of ${count(ignored, "conversation")} marked off the record.`);
  for (const failure of new Map(failures.map((each) => [each.message, each])).values()) showError(failure);
  if (remaining > 0)
    say(
      `${count(remaining, "message is", "messages are")} not read yet. Run the command again to go on from here.`,
    );
  return result;
}

async function approve(
  { conversations, requests, tokens }: ExtractionPlan,
  flags: Flags & { json?: boolean },
): Promise<boolean> {
  const capped = Math.min(tokens, flags.maxTokens ?? Infinity);
  const isLarge =
    capped > MANY_TOKENS || (conversations.length >= MANY_CONVERSATIONS && flags.maxTokens === undefined);
  if (isLarge) {
    const largest = conversations.toSorted((a, b) => b.tokens - a.tokens).slice(0, 20);
    say(
      table(largest.map(({ id, title, tokens }) => [id, count(tokens, "token"), clip(oneLine(title), 44)])),
    );
    if (conversations.length > largest.length)
      say(`… and ${conversations.length - largest.length} smaller ones`);
  }
  const cap = capped < tokens ? `, stopping at ${count(capped, "token")}` : "";
  say(
    `Claude is to read ${count(conversations.length, "conversation")}: about ${count(tokens, "token")} in ${count(requests, "paid request")}${cap}.`,
  );
  return !isLarge || confirmed(flags, "Go ahead?");
}

const REFILE = " What was found before keeps its project; `mem review` or `mem move` changes that.";

function outcomeOf(result: Proposed | Extracted, { showFiltered, project }: Flags): string {
  const { candidates, filtered, confirmed: again, overflow, committed } = result;
  const nothingRead = "messages" in result && result.messages + filtered.length + candidates.length === 0;
  if (nothingRead) {
    if (result.remaining + result.failures.length > 0) return "";
    return result.conversations.length > 0
      ? `Nothing new to read.${project ? REFILE : ""}`
      : "Nothing to read. Name a transcript, or run `mem export` first.";
  }
  return [
    committed.length > 0
      ? `Filed ${memories(committed.length)} without review (review.auto_accept).`
      : `Found ${count(candidates.length, "candidate")}.`,
    again.length > 0 && `Confirmed ${memories(again.length)} already kept.`,
    filtered.length > 0 && !showFiltered && `Left out ${filtered.length} (--show-filtered says why).`,
    overflow > 0 && `${overflow} more are over the cap; run the command again for them.`,
  ]
    .filter(Boolean)
    .join(" ");
}
