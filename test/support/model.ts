import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULTS } from "../../src/config/settings.js";
import { openEmbedder } from "../../src/models/embedding/open.js";

/** Outlives the scratch home, so that a model is downloaded once for all test runs. */
const CACHE = process.env.MEM_TEST_CACHE ?? join(tmpdir(), "mem-test-models");

/**
 * The variables that give the library and the CLI a real model, downloaded on first need. Nothing if it
 * cannot be had, which is an error when MEM_TEST_REQUIRE_MODEL=1.
 */
export async function realModelEnv(
  model = DEFAULTS.embedding.model,
): Promise<Record<string, string> | undefined> {
  const env = cacheVariables();
  const required = process.env.MEM_TEST_REQUIRE_MODEL === "1";
  const changes = { ...env, MEM_OFFLINE: "0" };
  const before = Object.keys(changes).map((name) => [name, process.env[name] ?? ""]);
  Object.assign(process.env, changes);
  try {
    const settings = { ...DEFAULTS.embedding, model };
    await (await openEmbedder(settings, { download: required ? "now" : "auto", notify() {} })).close();
    return env;
  } catch (error) {
    if (required || error.code !== "model_missing") throw error;
    return undefined;
  } finally {
    Object.assign(process.env, Object.fromEntries(before));
  }
}

function cacheVariables() {
  if (process.platform === "win32") return { LOCALAPPDATA: CACHE };
  if (process.platform === "darwin") linkCache();
  return { XDG_CACHE_HOME: CACHE };
}

/** No variable moves the cache on macOS, so the one in the scratch home becomes a link. */
function linkCache() {
  const library = join(process.env.HOME, "Library");
  for (const folder of [library, CACHE]) mkdirSync(folder, { recursive: true });
  if (!existsSync(join(library, "Caches"))) symlinkSync(CACHE, join(library, "Caches"));
}
