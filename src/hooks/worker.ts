import { setTimeout as sleep } from "node:timers/promises";
import { MemError, toMemError } from "../domain/errors.js";
import type { Extracted } from "../library/pipeline.js";
import { Vault } from "../library/vault.js";
import { inspectModel } from "../models/embedding/open.js";
import { asOnlyWorker, readWork, type WorkRecord, writeWork } from "../store/hook-state.js";
import { hasApiKey } from "../workspace/claude-access.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { type Due, findDue } from "./due.js";
import { logHookError } from "./log.js";

/** Claude Code may still be writing the last messages when it says that a session has ended. */
const SETTLE_MS = 500;

/** Snapshots and extracts each session that is over, then readies the index for the next prompt. */
export async function work(workspace: Workspace, project: string | undefined): Promise<void> {
  const { layout, now } = workspace;
  await sleep(SETTLE_MS);
  await asOnlyWorker(layout, async () => {
    const record = readWork(layout);
    for (const due of await findDue(workspace, record)) {
      const { path, size } = due;
      const last = record.read[path];
      const failures = (last?.size === size ? (last.failures ?? 0) : 0) + 1;
      // Counted as failed until it is done, so that a transcript which kills the worker cannot do so for ever.
      record.read[path] = { size, failures, at: now().getTime() };
      await writeWork(layout, record);
      const outcome = await takeIn(workspace, record, due, project).catch((error: unknown) => {
        logHookError("work", error);
        return "failed";
      });
      if (outcome === "done") record.read[path] = { size };
      if (outcome === "postponed") delete record.read[path];
      await writeWork(layout, record);
    }
    await embedWhatIsNew(workspace);
  });
}

async function takeIn(
  workspace: Workspace,
  record: WorkRecord,
  { path, since }: Due,
  project: string | undefined,
): Promise<"done" | "postponed"> {
  const vault = new Vault(workspace);
  try {
    if (since !== undefined && !(await beganAfter(vault, path, since))) return "done";
    const { failures, remaining, overflow } =
      workspace.settings.hooks.extractor === "claude"
        ? await extractWithinCap(workspace, record, path, project)
        : await vault.extract(path, { extractor: "rules", project });
    const [failure] = failures;
    if (failure) throw new MemError(failure.code, failure.message, "`mem extract` reads what was left.");
    // What is over the cap comes with the next run.
    if (remaining === 0) return overflow > 0 ? "postponed" : "done";
    const message = "What is left of hooks.daily_tokens today is too little, so some messages wait.";
    const hint = "They are read on another day, or now by `mem extract`.";
    logHookError("work", new MemError("too_large", message, hint), "note");
    return "postponed";
  } catch (error) {
    // A session in which nothing was typed.
    if (toMemError(error).code === "bad_transcript") return "done";
    throw error;
  }
}

async function extractWithinCap(
  workspace: Workspace,
  record: WorkRecord,
  path: string,
  project: string | undefined,
): Promise<Extracted> {
  const vault = new Vault(workspace);
  if (!hasApiKey(workspace)) {
    await vault.export(path);
    const message = "hooks.extractor is claude, and Claude Code's environment has no ANTHROPIC_API_KEY.";
    throw new MemError("api_auth", message, "The snapshot is kept: `mem extract` reads it.");
  }
  const day = today(workspace);
  const before = record.spent.day === day ? record.spent.tokens : 0;
  const maxTokens = Math.max(0, workspace.settings.hooks.daily_tokens - before);
  let reserved = 0;
  const result = await vault.extract(path, {
    extractor: "claude",
    project,
    maxTokens,
    // Charged ahead, since a request that fails or is cut off reports no usage.
    async approve({ tokens }) {
      reserved = Math.min(tokens, maxTokens);
      record.spent = { day, tokens: before + reserved };
      await writeWork(workspace.layout, record);
      return true;
    },
  });
  const billed = result.usage.inputTokens + result.usage.outputTokens;
  record.spent = { day, tokens: before + Math.max(billed, result.failures.length > 0 ? reserved : 0) };
  return result;
}

async function beganAfter(vault: Vault, path: string, since: number): Promise<boolean> {
  for await (const { messages } of vault.read(path)) return Date.parse(messages[0]?.at ?? "") >= since;
  return false;
}

/** The prompt hook has no time to embed many memories. The model is loaded only if some lack a vector. */
async function embedWhatIsNew({ index, settings }: Workspace): Promise<void> {
  const active = (await index.memories()).filter(({ status }) => status === "active");
  const canEmbed = settings.embedding.model !== "none" && inspectModel(settings.embedding).ready;
  if (canEmbed && index.inspect().vectors < active.length) await index.sync();
  await index.close();
}
