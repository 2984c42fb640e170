import { dirname, join, resolve } from "node:path";
import { CONFIG_NAME, loadConfig } from "../config/locate.js";
import { MemError } from "../domain/errors.js";
import { inspectModel, openEmbedder } from "../models/embedding/open.js";
import { checkFormat } from "../store/format.js";
import { scaffold, writeStarterConfig } from "../store/scaffold.js";
import type { Workspace } from "../workspace/workspace.js";

/**
 * Makes a vault in `folder`, with its config inside. With no folder, the config goes in the working directory,
 * where commands find it, and the vault beside it. Whatever is there already stays.
 */
export async function initVault(
  folder?: string,
  configFile?: string,
): Promise<{ vault: string; config: string; created: string[] }> {
  const config = resolve(configFile ?? join(folder ?? ".", CONFIG_NAME));
  if (folder) checkFormat(folder);
  const isOwn = folder !== undefined && dirname(config) === resolve(folder);
  const isNew = await writeStarterConfig(config, isOwn ? "." : "./mem_store");
  const vault = folder
    ? resolve(folder)
    : (await loadConfig({ config, discover: false, notify: () => {} })).settings.storage.base_dir;
  checkFormat(vault);
  return { vault, config, created: [...(isNew ? [config] : []), ...(await scaffold(vault))] };
}

export async function prepareModel(
  { settings, notify }: Workspace,
  signal?: AbortSignal,
): Promise<{ model: string; location: string }> {
  if (settings.embedding.model === "none") {
    throw new MemError(
      "usage",
      "embedding.model is `none`, so there is no model to prepare.",
      "Remove that line from the config.",
    );
  }
  await (await openEmbedder(settings.embedding, { download: "now", notify, signal })).close();
  const { model, location } = inspectModel(settings.embedding);
  return { model, location };
}
