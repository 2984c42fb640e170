import { homedir } from "node:os";
import { join } from "node:path";

/** The files in which an app keeps its hooks and its MCP servers. */
export interface Places {
  hooks?: string;
  servers: string;
}

/** The user's own files, or those of the project in `folder`. */
export function claudeCodePlaces(folder?: string): Required<Places> {
  // The hooks name paths on this machine, so they go in the settings that are not committed.
  if (folder)
    return { hooks: join(folder, ".claude", "settings.local.json"), servers: join(folder, ".mcp.json") };
  const moved = process.env.CLAUDE_CONFIG_DIR;
  return {
    hooks: join(moved || join(homedir(), ".claude"), "settings.json"),
    servers: join(moved || homedir(), ".claude.json"),
  };
}

export function claudeDesktopPlaces(): Places {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(homedir(), "Library", "Application Support"),
    win32: APPDATA || join(homedir(), "AppData", "Roaming"),
  };
  const folder = folders[process.platform] ?? (XDG_CONFIG_HOME || join(homedir(), ".config"));
  return { servers: join(folder, "Claude", "claude_desktop_config.json") };
}
