import { join, resolve } from "node:path";
import { packagePath } from "../config/folders.js";
import { CONFIG_NAME } from "../config/locate.js";
import { readInstalls, writeInstalls } from "../store/hook-state.js";
import type { Workspace } from "../workspace/workspace.js";
import { editHooks, editServer, type Launch } from "./entries.js";
import type { Places } from "./places.js";
import { type Edit, editSettings, type Json, readSettings } from "./settings-file.js";

export interface Change extends Omit<Edit, "settings"> {
  file: string;
  apply(): Promise<void>;
}

/** What installing `launch` would change or, without it, uninstalling. Every file is checked before any is written. */
export function planSetup({ hooks, servers }: Places, launch?: Launch): Change[] {
  const change = (file: string, editor: typeof editHooks): Change => {
    const edit = (settings: Json) => editor(settings, file, launch);
    const { added, removed } = edit(readSettings(file).settings);
    return { file, added, removed, apply: () => editSettings(file, edit) };
  };
  return [...(hooks ? [change(hooks, editHooks)] : []), change(servers, editServer)].filter(
    ({ added, removed }) => added.length + removed.length > 0,
  );
}

/** Whole paths, since an app started from the desktop has neither the shell's PATH nor its folder. */
export function launchFor(
  { layout, configFile, user, isDefault }: Workspace,
  given: { vault?: string; config?: string; project?: string },
): Launch {
  const wasFound = !given.config && !given.vault && !process.env.MEM_VAULT && !isDefault;
  const isOwn = configFile === join(layout.vault, CONFIG_NAME);
  // A found config is marked even when it is the vault's own, which `--vault` alone would come to trust.
  const config = wasFound ? "--found-config" : isOwn ? undefined : "--config";
  return {
    program: [process.execPath, packagePath("bin/mem.js")],
    flags: [
      "--vault",
      layout.vault,
      ...(config && configFile ? [config, resolve(configFile)] : []),
      ...(user === undefined ? [] : [`--user=${user}`]),
      ...(given.project === undefined ? [] : [`--project=${given.project}`]),
    ],
  };
}

/**
 * Notes from when the sessions in `folder`, or in any, are to be caught up. New hooks start that afresh,
 * so that the time during which there were none is never read.
 */
export async function markInstalled(
  workspace: Workspace,
  folder: string | undefined,
  isNew: boolean,
): Promise<void> {
  const { layout, now } = workspace;
  const installs = readInstalls(layout);
  const since = (isNew ? undefined : installs[folder ?? ""]) ?? now().getTime();
  await writeInstalls(layout, { ...installs, [folder ?? ""]: since });
}

export async function markUninstalled({ layout }: Workspace, folder = ""): Promise<void> {
  const { [folder]: since, ...others } = readInstalls(layout);
  if (since !== undefined) await writeInstalls(layout, others);
}
