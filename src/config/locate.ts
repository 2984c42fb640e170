import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { MemError } from "../domain/errors.js";
import type { Notify } from "../domain/events.js";
import { platformFolders } from "./folders.js";
import { applyPatch, DEFAULTS, type Settings, type SettingsPatch } from "./settings.js";

export const CONFIG_NAME = "mem.config.yaml";

export interface Config {
  /** With every path in it absolute; `storage.base_dir` is the vault. */
  settings: Settings;
  file?: string;
  /** Whether nothing named a vault, so that this is the user's default one. */
  isDefault: boolean;
}

interface Request {
  vault?: string;
  config?: string;
  /** Whether to look for a config upward from the working directory. */
  discover: boolean;
  /** The config that such a search gave at another time. */
  found?: string;
  settings?: SettingsPatch;
  notify: Notify;
}

/** Finds the vault and its settings: by the folder named, the config named, the nearest config, or the default. */
export async function loadConfig(request: Request): Promise<Config> {
  const named = request.vault ?? (process.env.MEM_VAULT || undefined);
  if (named?.trim() === "") throw new MemError("usage", "The vault's path is empty.", "Name a folder.");
  const mayLook = request.discover && !named && !request.config;
  const found = request.found ?? (mayLook ? nearestConfig(process.cwd()) : undefined);
  const outer = request.config ? absolute(request.config, ".") : found;
  const vault = named ? absolute(named, ".") : outer ? undefined : join(platformFolders().data, "vault");
  const own = vault && join(vault, CONFIG_NAME);
  const file = outer ?? (own && existsSync(own) ? own : undefined);

  let settings = DEFAULTS;
  if (file) {
    const patch = (await import("./read.js")).readConfigFile(file);
    settings = withAbsolutePaths(
      applyPatch(settings, found ? distrust(patch, file, request.notify) : patch),
      dirname(file),
    );
  }
  if (request.settings) {
    const patch = (await import("./validate.js")).validateSettings(request.settings, () => "settings");
    settings = withAbsolutePaths(applyPatch(settings, patch), ".");
  }
  return {
    settings: applyPatch(settings, { storage: { base_dir: vault } }),
    file,
    isDefault: !named && !outer,
  };
}

function nearestConfig(folder: string): string | undefined {
  const file = join(folder, CONFIG_NAME);
  if (existsSync(file)) return file;
  return dirname(folder) === folder ? undefined : nearestConfig(dirname(folder));
}

/** A config that was only found may come from a cloned repository, so it cannot say where text or a key is sent. */
function distrust(patch: SettingsPatch, file: string, notify: Notify): SettingsPatch {
  if (!patch.embedding?.endpoint) return patch;
  notify({
    type: "warning",
    message: `Ignoring embedding.endpoint in ${file}: a config found by looking upward cannot send text anywhere.`,
    hint: "If the file is yours, name it with --config.",
  });
  return { ...patch, embedding: { download: patch.embedding.download } };
}

function withAbsolutePaths(settings: Settings, base: string): Settings {
  const { storage, embedding, privacy } = settings;
  const optional = (path: string | null) => path && absolute(path, base);
  const isFolder =
    !embedding.endpoint &&
    (/^[.~]/.test(embedding.model) || existsSync(join(base, embedding.model, "config.json")));
  return applyPatch(settings, {
    storage: {
      base_dir: absolute(storage.base_dir, base),
      raw_logs_dir: optional(storage.raw_logs_dir),
      indexed_dir: optional(storage.indexed_dir),
    },
    embedding: { model: isFolder ? absolute(embedding.model, base) : embedding.model },
    privacy: { key_file: optional(privacy.key_file) },
  });
}

function absolute(path: string, base: string): string {
  return isAbsolute(path)
    ? resolve(path)
    : resolve(
        base,
        path.replace(/^~(?=$|[/\\])/, () => homedir()),
      );
}
