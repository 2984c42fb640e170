import { chmodSync, statSync } from "node:fs";
import { MemError, toMemError } from "../domain/errors.js";
import { inspectModel } from "../models/embedding/open.js";
import { keyPath } from "../privacy/key.js";
import { leftovers, readUnfinished, removeLeftovers } from "../store/erase.js";
import { Inbox } from "../store/inbox.js";
import type { Layout } from "../store/layout.js";
import { readErased, readRecord, recordIds } from "../store/ledger.js";
import { readLinks } from "../store/links.js";
import { readReviews } from "../store/reviews.js";
import { isScaffolded, lacksGitRules, scaffold } from "../store/scaffold.js";
import { hasSealedSnapshots, snapshotIds } from "../store/snapshots.js";
import { TopicEditor } from "../store/topic-editor.js";
import { Keyring } from "../workspace/keyring.js";
import { today, type Workspace } from "../workspace/workspace.js";
import { write } from "../workspace/write.js";
import { checkTopics } from "./check-topics.js";
import { type Check, type Finding, problemFrom } from "./finding.js";

/** Looks the vault over and changes nothing, unless `fix` is set: then it applies the fixes that lose nothing. */
export async function doctor(workspace: Workspace, fix = false): Promise<Finding[]> {
  const look = async (editor: TopicEditor): Promise<Check[]> => [
    ...(await checkTopics(workspace, editor)),
    ...checkBookkeeping(workspace),
    ...checkSearch(workspace),
    ...(await checkKey(workspace)),
  ];
  const checks = await look(new TopicEditor(workspace.layout.root, workspace.now()));
  if (!fix || !checks.some((check) => check.fix)) return checks.map((check) => findingOf(check, false));
  return write(workspace, async (editor) => {
    const current = await look(editor);
    for (const check of current) await check.fix?.();
    await editor.save();
    await workspace.index.sync({ embed: false });
    return current.map((check) => findingOf(check, check.fix !== undefined));
  });
}

function findingOf({ fix, ...finding }: Check, fixed: boolean): Finding {
  return { ...finding, fixable: fix !== undefined, fixed };
}

function checkBookkeeping(workspace: Workspace): Check[] {
  const { layout } = workspace;
  const checks = new Inbox(layout.root, today(workspace)).problems.map((error) =>
    problemFrom("files", error),
  );
  const reads = [
    readReviews,
    readErased,
    readLinks,
    checkForgetting,
    ...recordIds(layout).map((id) => () => readRecord(layout, id)),
  ];
  for (const read of reads) {
    try {
      read(layout);
    } catch (error) {
      checks.push(problemFrom("files", toMemError(error)));
    }
  }
  if (isScaffolded(layout.vault) && lacksGitRules(layout.vault)) {
    const message =
      "The vault's .gitignore or .gitattributes lacks mem's lines, so syncing through git may clash.";
    checks.push({
      area: "files",
      level: "note",
      message,
      hint: "Add them.",
      fix: () => scaffold(layout.vault),
    });
  }
  const count = leftovers(layout).length;
  if (count > 0) {
    const message = `A write that was cut short left ${count} temporary ${count === 1 ? "file" : "files"}.`;
    checks.push({
      area: "files",
      level: "note",
      message,
      hint: "Remove them.",
      fix: () => removeLeftovers(layout),
    });
  }
  return checks;
}

function checkForgetting(layout: Layout): void {
  if (!readUnfinished(layout)) return;
  const message = "A `mem forget` was cut short, so some of what it was erasing may remain.";
  throw new MemError("io", message, "Run the same command again.");
}

function checkSearch({ index, settings }: Workspace): Check[] {
  const checks: Check[] = [];
  if (index.inspect().state === "damaged") {
    const hint = "It rebuilds itself at the next recall, or run `mem index --rebuild`.";
    checks.push({
      area: "index",
      level: "note",
      message: "The index is damaged.",
      hint,
      fix: () => index.erase(),
    });
  }
  const model = settings.embedding.model === "none" ? undefined : inspectModel(settings.embedding);
  if (model && !model.ready)
    checks.push({
      area: "model",
      level: "note",
      message: `${model.problem} Recall uses keywords alone.`,
      hint: "Run `mem model`.",
    });
  return checks;
}

async function checkKey(workspace: Workspace): Promise<Check[]> {
  const { layout, settings } = workspace;
  const path = keyPath(settings.privacy);
  const keyring = new Keyring(workspace);
  const checks: Check[] = [];
  const report = (error: unknown) => void checks.push(problemFrom("key", toMemError(error)));
  const key = await (hasSealedSnapshots(layout) ? keyring.require() : keyring.existing()).catch(report);
  if (!key) return checks;
  for (const id of snapshotIds(layout)) if (checks.length < 5) await keyring.read(id).catch(report);
  if (process.platform !== "win32" && statSync(path).mode & 0o077) {
    const message = `Other users of this machine can read the key ${path}.`;
    checks.push({
      area: "key",
      level: "problem",
      message,
      hint: "Make it private with chmod 600.",
      fix: () => chmodSync(path, 0o600),
    });
  }
  return checks;
}
