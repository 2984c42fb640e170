import type Anthropic from "@anthropic-ai/sdk";
import { loadConfig } from "../config/locate.js";
import type { SettingsPatch } from "../config/settings.js";
import { toMemError } from "../domain/errors.js";
import type { Notify } from "../domain/events.js";
import { MemoryIndex } from "../search/memory-index.js";
import { checkFormat } from "../store/format.js";
import { layoutOf } from "../store/layout.js";
import type { Workspace } from "../workspace/workspace.js";
import { Vault } from "./vault.js";

export interface OpenOptions {
  /** One user of an app, who gets a tree, an index and snapshots of their own. */
  user?: string;
  /** A config file to use instead of the vault's own. */
  config?: string;
  /** With no folder and no config: whether to look for a config upward from the working directory. True by default. */
  discover?: boolean;
  /** Settings that override the config's. */
  settings?: SettingsPatch;
  /** Used for extraction and conversations, instead of a client set up by the environment. */
  client?: Anthropic;
  /** Gets notices, warnings and progress. */
  onEvent?: Notify;
  now?: () => Date;
}

/** Opens the vault in `folder`, or the one that the CLI would use. Nothing is made until the first write. */
export async function openVault(folder?: string, options: OpenOptions = {}): Promise<Vault> {
  return new Vault(await openWorkspace(folder, options));
}

/** `foundConfig` is a config that was once found upward, and is trusted no more than it was then. */
export async function openWorkspace(
  folder: string | undefined,
  options: OpenOptions & { foundConfig?: string },
): Promise<Workspace> {
  const {
    user,
    config,
    discover = true,
    client,
    onEvent: notify = () => {},
    now = () => new Date(),
  } = options;
  try {
    const { settings, file, isDefault } = await loadConfig({
      vault: folder,
      config,
      discover,
      found: options.foundConfig,
      settings: options.settings,
      notify,
    });
    const layout = layoutOf(settings.storage, user);
    checkFormat(layout.vault);
    const index = new MemoryIndex({ layout, settings, now, notify, download: true });
    return { settings, layout, index, now, notify, user, configFile: file, isDefault, client };
  } catch (error) {
    throw toMemError(error);
  }
}
