import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { packagePath, platformFolders } from "../config/folders.js";
import { MemError } from "../domain/errors.js";
import { isSmallTalk } from "../domain/small-talk.js";
import { Vault } from "../library/vault.js";
import { shellLine } from "../setup/shell.js";
import { type HookSession, readSession, writeSession } from "../store/hook-state.js";
import type { Workspace } from "../workspace/workspace.js";
import type { HookInput } from "./input.js";
import { logHookError } from "./log.js";

interface Call {
  workspace: Workspace;
  input: HookInput;
  project?: string;
  /** The arguments that start the worker on the same vault. */
  workerWords: string[];
}

export interface HookOutput {
  hookSpecificOutput?: { hookEventName: string; additionalContext: string };
  systemMessage?: string;
}

/** Past 10,000, Claude Code shows the model only a preview. */
const MOST_CHARACTERS = 9000;
const MODEL_DEADLINE_MS = 1000;
/** Of a long paste, only the two ends are searched for: that is where the question is. */
const QUERY_END = 1000;

export async function onSessionStart(call: Call): Promise<HookOutput | undefined> {
  const { workspace, input } = call;
  if (!hasVault(workspace)) return undefined;
  const old = sessionOf(call);
  // Only a resumed session still has what was injected. A compacted one may cite the old numbers.
  const session = { ...old, injected: input.source === "resume" ? old.injected : [] };
  const isMidway = input.source === "compact";
  // Not after `/clear`, where the end of the last session has just started one.
  if (!isMidway && input.source !== "clear") startWorker(call);
  const output = await inject(call, "SessionStart", "", session);
  const systemMessage = isMidway ? undefined : await waitingNotice(workspace);
  return systemMessage ? { ...output, systemMessage } : output;
}

export async function onPrompt(call: Call): Promise<HookOutput | undefined> {
  const { prompt = "", source = "user" } = call.input;
  if (!hasVault(call.workspace) || (source !== "user" && source !== "sdk")) return undefined;
  if (!prompt.trim() || isSmallTalk(prompt)) return void (await save(call, sessionOf(call)));
  const query =
    prompt.length > 2 * QUERY_END ? `${prompt.slice(0, QUERY_END)}\n${prompt.slice(-QUERY_END)}` : prompt;
  return inject(call, "UserPromptSubmit", query, sessionOf(call));
}

/** Has about a second, so it only leaves a note for the worker. */
export async function onSessionEnd(call: Call): Promise<undefined> {
  const { workspace } = call;
  const session = sessionOf(call);
  // Like any write it may make the vault, but not on a disk that is not mounted.
  if (!workspace.isDefault && !existsSync(dirname(workspace.layout.vault))) throw missingVault(workspace);
  if (!session.transcript || !(existsSync(workspace.layout.vault) || existsSync(session.transcript))) return;
  if (!existsSync(workspace.layout.vault))
    await (await import("../workspace/write.js")).write(workspace, async () => {});
  await writeSession(workspace.layout, { ...session, id: session.id || session.transcript, ended: true });
  startWorker(call);
}

async function inject(
  call: Call,
  hookEventName: string,
  query: string,
  session: HookSession,
): Promise<HookOutput | undefined> {
  const vault = new Vault(call.workspace);
  const folders = [call.input.cwd, process.env.CLAUDE_PROJECT_DIR].filter((folder) => folder !== undefined);
  let project = call.project;
  for (const folder of folders) project ??= await vault.projectFor(folder);
  const { text, memories } = await vault.context(query, {
    project: project ?? null,
    exclude: session.injected,
    firstNumber: session.nextNumber,
    maxCharacters: MOST_CHARACTERS,
    deadlineMs: MODEL_DEADLINE_MS,
  });
  await save(call, {
    ...session,
    injected: [...session.injected, ...memories.map(({ version }) => version)],
    nextNumber: session.nextNumber + memories.length,
  });
  return text ? { hookSpecificOutput: { hookEventName, additionalContext: text } } : undefined;
}

function sessionOf({ workspace, input: { session_id: id = "", transcript_path } }: Call): HookSession {
  const old = readSession(workspace.layout, id);
  return {
    id,
    transcript: transcript_path ? resolve(transcript_path) : old?.transcript,
    injected: old?.injected ?? [],
    nextNumber: old?.nextNumber ?? 1,
    seenAt: workspace.now().getTime(),
  };
}

/** A vault that cannot be written to still gives its memories. */
async function save({ workspace }: Call, session: HookSession): Promise<void> {
  if (session.id) await writeSession(workspace.layout, session).catch((error) => logHookError("", error));
}

/** A default vault or a user that does not exist yet is no fault. A named vault that is gone is one. */
function hasVault(workspace: Workspace): boolean {
  if (!workspace.isDefault && !existsSync(workspace.layout.vault)) throw missingVault(workspace);
  return existsSync(workspace.layout.root);
}

function missingVault({ layout }: Workspace): MemError {
  const hint = "If it has moved, run `mem setup claude-code --vault` with its new place.";
  return new MemError("not_found", `The vault ${layout.vault} does not exist.`, hint);
}

async function waitingNotice(workspace: Workspace): Promise<string | undefined> {
  const { layout, user } = workspace;
  const candidates = await new Vault(workspace).candidates();
  const waiting = candidates.filter(({ verdict }) => verdict === "pending").length;
  if (waiting === 0) return undefined;
  const words = [
    ...(dirname(layout.vault) === platformFolders().data ? [] : ["--vault", layout.vault]),
    ...(user === undefined ? [] : ["--user", user]),
  ];
  const command = shellLine(["mem", "review", ...words]);
  return `mem: ${waiting} ${waiting === 1 ? "candidate is" : "candidates are"} waiting. Run: ${command}`;
}

function startWorker({ workerWords }: Call): void {
  spawn(process.execPath, [packagePath("bin/mem.js"), ...workerWords], {
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  }).unref();
}
