// Joins the stages, which never import each other.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { capture } from "../capture/capture.js";
import { type Ignored, ignore } from "../capture/ignore.js";
import type { Conversation } from "../domain/conversation.js";
import { MemError } from "../domain/errors.js";
import { conversationId } from "../domain/ids.js";
import type { Memory } from "../domain/memory.js";
import type { Delivered } from "../extract/deliver.js";
import { extract } from "../extract/extract.js";
import type { Extraction, ExtractionOptions } from "../extract/options.js";
import { propose, proposeNotes, type Suggestion } from "../extract/propose.js";
import { type Committed, commit } from "../review/commit.js";
import { recordIds } from "../store/ledger.js";

import type { Captured, Extractable } from "../workspace/captured.js";
import { openClaude } from "../workspace/claude-access.js";
import { findConversation } from "../workspace/conversation-id.js";
import { Keyring } from "../workspace/keyring.js";
import type { Workspace } from "../workspace/workspace.js";
import { type ReadOptions, readAll, type Transcript } from "./transcripts.js";

export interface ExtractOptions extends ReadOptions, ExtractionOptions {
  /** False keeps no snapshot. */
  archive?: boolean;
}

/** With `review.auto_accept` on, `committed` has the memories that the candidates became. */
export type Proposed = Delivered & { committed: Memory[] };
export type Extracted = Extraction & Proposed & { conversations: Captured[] };

/** Conversations from transcripts and from the vault's own snapshots, storing nothing. */
export async function* read(
  workspace: Workspace,
  inputs: Transcript[],
  options: ReadOptions,
): AsyncGenerator<Conversation> {
  const { transcripts, snapshots } = sortInputs(workspace, inputs);
  const keyring = new Keyring(workspace);

  for (const id of snapshots) {
    let snapshot: Conversation | undefined;
    try {
      snapshot = await keyring.read(id);
    } catch (error) {
      if (snapshots.length === 1 || !(error instanceof MemError && error.code === "bad_file")) throw error;
      workspace.notify({ type: "warning", message: error.message, hint: error.hint });
      continue;
    }
    if (!snapshot)
      throw new MemError(
        "not_found",
        `No snapshot of ${id} is kept.`,
        "`mem export --snapshots` lists those that are.",
      );
    yield* readAll([snapshot], options, workspace.notify, workspace.now());
  }
  yield* readAll(transcripts, options, workspace.notify, workspace.now());
}

export async function exportAll(
  workspace: Workspace,
  inputs: Transcript[],
  options: ReadOptions,
): Promise<Captured[]> {
  const { transcripts, snapshots } = sortInputs(workspace, inputs);
  if (snapshots[0])
    throw new MemError("usage", `${snapshots[0]} is a snapshot already.`, "Add --stdout to print it.");
  return (await takeIn(workspace, transcripts, { ...options, archive: true }, false)).conversations;
}

/** With no input, reads every snapshot that has work left in it. */
export async function extractAll(
  workspace: Workspace,
  inputs: Transcript[] | undefined,
  options: ExtractOptions,
): Promise<Extracted> {
  const claude = await openClaude(workspace, options.extractor, options.signal);
  const { transcripts, snapshots } = inputs
    ? sortInputs(workspace, inputs)
    : { transcripts: [], snapshots: recordIds(workspace.layout) };
  const { conversations, sources } = await takeIn(workspace, transcripts, options, true);
  const extraction = await extract(workspace, claude, [...snapshots, ...sources], options);
  return { ...extraction, ...(await autoAccept(workspace, extraction)), conversations };
}

export async function extractNotes(
  workspace: Workspace,
  path: string,
  options: Parameters<typeof proposeNotes>[2],
): Promise<Proposed> {
  return autoAccept(workspace, await proposeNotes(workspace, path, options));
}

export async function proposeOne(workspace: Workspace, suggestion: Suggestion): Promise<Proposed> {
  return autoAccept(workspace, await propose(workspace, suggestion));
}

export async function commitAndIndex(workspace: Workspace): Promise<Committed> {
  if (!existsSync(workspace.layout.root))
    return { committed: [], retired: [], rejected: 0, pending: 0, failures: [] };
  const result = await commit(workspace);
  // After the lock is let go, since it may wait for a model.
  if (result.committed.length > 0) await workspace.index.sync();
  return result;
}

async function autoAccept(workspace: Workspace, delivered: Delivered): Promise<Proposed> {
  const ids = workspace.settings.review.auto_accept ? delivered.candidates.map(({ id }) => id) : [];
  if (ids.length === 0) return { ...delivered, committed: [] };
  const { committed, failures } = await commit(workspace, ids);
  for (const { message, hint } of failures) workspace.notify({ type: "warning", message, hint });
  return { ...delivered, committed };
}

/** A string that names neither a file nor a known conversation is taken for the id of one that is yet to come. */
export async function ignoreAll(
  workspace: Workspace,
  inputs: Transcript[],
  options: ReadOptions,
): Promise<Ignored[]> {
  const ignored: Ignored[] = [];
  for (const input of inputs) {
    const id =
      typeof input === "string" && !existsSync(input) && !/[./\\]/.test(input)
        ? (snapshotNamed(workspace, input) ?? conversationId(input))
        : undefined;
    if (id) ignored.push(await ignore(workspace, id));
    else
      for await (const conversation of read(workspace, [input], options))
        ignored.push(await ignore(workspace, conversation));
  }
  return ignored;
}

async function takeIn(
  workspace: Workspace,
  inputs: Transcript[],
  options: ExtractOptions,
  extracting: boolean,
) {
  const conversations: Captured[] = [];
  const sources: Extractable[] = [];
  const found = readAll(inputs, options, workspace.notify, workspace.now());
  const settings = { archive: options.archive !== false, keyOptional: extracting, signal: options.signal };
  for await (const { source, ...captured } of capture(workspace, found, settings)) {
    conversations.push(captured);
    if (extracting && source) sources.push(source);
    workspace.notify({
      type: "progress",
      task: "Reading conversations",
      done: conversations.length,
      total: 0,
      unit: "items",
    });
  }
  return { conversations, sources };
}

function sortInputs(
  workspace: Workspace,
  inputs: Transcript[],
): { transcripts: Transcript[]; snapshots: string[] } {
  const named = inputs.map((input) =>
    typeof input === "string" ? snapshotNamed(workspace, input) : undefined,
  );
  return {
    transcripts: inputs.filter((_, at) => !named[at]),
    snapshots: named.filter((id) => id !== undefined),
  };
}

/** The conversation meant by an id, or by the path of its encrypted file. */
function snapshotNamed({ layout }: Workspace, input: string): string | undefined {
  if (existsSync(input) && !input.endsWith(".json.age")) return undefined;
  try {
    return findConversation(layout, input.endsWith(".json.age") ? basename(input, ".json.age") : input);
  } catch (error) {
    if (error instanceof MemError && error.code === "not_found") return undefined;
    throw error;
  }
}
