import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { toMemError } from "../domain/errors.js";
import type { Finding } from "../upkeep/finding.js";
import { installedIn } from "./entries.js";
import { claudeCodePlaces, claudeDesktopPlaces } from "./places.js";
import { readSettings } from "./settings-file.js";

/** Installed commands that name something which is gone, as after an upgrade of Node or a move of the vault. */
export function checkInstalled(folder: string): Finding[] {
  const setups = {
    "claude-code": claudeCodePlaces(),
    "claude-code --scope project": claudeCodePlaces(folder),
    "claude-desktop": claudeDesktopPlaces(),
  };
  return Object.entries(setups).flatMap(([setup, places]) =>
    Object.values(places).flatMap((file: string) => checkFile(file, setup)),
  );
}

function checkFile(file: string, setup: string): Finding[] {
  const finding = { area: "hooks" as const, fixable: false, fixed: false };
  try {
    const paths = new Set(installedIn(readSettings(file).settings).flat().filter(isAbsolute));
    return [...paths]
      .filter((path) => !existsSync(path))
      .map((path) => ({
        ...finding,
        level: "problem",
        message: `${file} runs mem with ${path}, which no longer exists.`,
        hint: `Run \`mem setup ${setup}\` again.`,
      }));
  } catch (error) {
    const hint = "Any hook or server of mem's in it could not be checked.";
    return [{ ...finding, level: "note", message: toMemError(error).message, hint }];
  }
}
