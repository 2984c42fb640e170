import { Option } from "commander";
import { dayOf } from "../domain/dates.js";
import { type Conversation, MemError, type ReadOptions, type Transcript, type Vault } from "../index.js";
import { gitRoot, realFolder } from "../store/repository.js";
import { askMany, askOne, atTerminal } from "./ask.js";
import { clip, table } from "./columns.js";
import { count, oneLine } from "./output.js";

export interface ReadFlags {
  since?: string;
  match?: string;
  encoding?: string;
}

export interface Summary {
  id: string;
  title: string;
  /** The day of its last message. */
  date: string | null;
  /** How many the person typed. */
  messages: number;
}

export function readOptions(): Option[] {
  return [
    new Option("--since <age>", "only conversations active since then, such as 7d or 2026-03-01"),
    new Option("--match <words>", "only conversations whose title or typed text holds these words"),
    new Option("--encoding <name>", "for a file that is not UTF-8, such as gbk or utf-16le"),
  ];
}

export function readOptionsFrom({ since, match, encoding }: ReadFlags): ReadOptions {
  return { since, match, encoding };
}

export function inputsFrom(args: string[]): Transcript[] {
  return args.map((arg) => (arg === "-" ? process.stdin : arg));
}

/**
 * The logs of Claude Code's conversations in the working directory, else at the top of its repository, newest first.
 * Those with nothing typed are left out.
 */
export async function localSessions(vault: Vault, latestOnly: boolean): Promise<string[]> {
  const { findSessions } = await import("../transcripts/sessions.js");
  const here = realFolder(process.cwd());
  for (const cwd of new Set([here, gitRoot(here) ?? here])) {
    const paths: string[] = [];
    for (const { path } of await findSessions({ cwd })) {
      if (await holdsConversation(vault, path)) paths.push(path);
      if (latestOnly && paths.length > 0) break;
    }
    if (paths.length > 0) return paths;
  }
  throw new MemError(
    "not_found",
    `Claude Code has no conversation for ${process.cwd()}.`,
    "Run this in the project's folder, or name a transcript file.",
  );
}

export async function summarize(conversations: AsyncIterable<Conversation>): Promise<Summary[]> {
  const summaries: Summary[] = [];
  for await (const { id, title, messages } of conversations) {
    const typed = messages.filter(({ role }) => role === "user");
    const last = messages.findLast(({ at }) => at)?.at;
    const opening = [...(typed[0]?.text.slice(0, 200) ?? "")].slice(0, 80).join("");
    summaries.push({
      id,
      title: title || opening,
      date: last ? dayOf(new Date(last)) : null,
      messages: typed.length,
    });
  }
  return summaries;
}

export function summaryLines(summaries: Summary[], withIds = false): string[] {
  const rows = summaries.map(({ id, title, date, messages }) => [
    ...(withIds ? [id] : []),
    date ?? "no date",
    count(messages, "message"),
    clip(oneLine(title), 44),
  ]);
  return rows.length === 0 ? [] : table(rows).split("\n");
}

/** At a terminal, lets the person pick among several conversations. Nothing means all of them. */
export async function pickIds(
  vault: Vault,
  inputs: Transcript[],
  flags: ReadFlags & { json?: boolean },
): Promise<string[] | undefined> {
  if (!atTerminal(flags)) return undefined;
  const summaries = await summarize(vault.read(inputs, readOptionsFrom(flags)));
  if (summaries.length < 2) return undefined;
  const choices = [
    { name: "All of them", value: true },
    { name: "Choose…", value: false },
  ];
  if (await askOne(`There are ${count(summaries.length, "conversation")}. Which?`, choices)) return undefined;
  const lines = summaryLines(summaries);
  return askMany(
    "Which conversations?",
    summaries.map(({ id }, at) => ({ name: lines[at] ?? id, value: id, short: String(at + 1) })),
  );
}

async function holdsConversation(vault: Vault, path: string): Promise<boolean> {
  try {
    for await (const _ of vault.read(path)) return true;
  } catch (error) {
    if (!(error instanceof MemError && error.code === "bad_transcript")) throw error;
  }
  return false;
}
