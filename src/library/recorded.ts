import type { Workspace } from "../workspace/workspace.js";
import { type OpenOptions, openWorkspace } from "./open.js";

/** The flags with which `mem setup` ties a hook or a server to a vault. */
export interface Recorded {
  vault?: string;
  config?: string;
  foundConfig?: string;
  user?: string;
}

/** Never looks upward for a config: these run in whatever repository Claude has open. */
export function openRecorded(
  { vault, config, foundConfig, user }: Recorded,
  options: Pick<OpenOptions, "onEvent" | "settings"> = {},
): Promise<Workspace> {
  return openWorkspace(vault, { config, foundConfig, user, discover: false, ...options });
}
