// Runs before every test file: a scratch home, no keys, and no model hub.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const home = realpathSync(mkdtempSync(join(tmpdir(), "mem-test-")));

for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|CLAUDE|OPENAI_|MEM_(?!TEST_)|FORCE_COLOR)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  APPDATA: join(home, "appdata"),
  LOCALAPPDATA: join(home, "appdata"),
  XDG_CONFIG_HOME: join(home, "config"),
  XDG_CACHE_HOME: join(home, "cache"),
  XDG_DATA_HOME: join(home, "data"),
  XDG_STATE_HOME: join(home, "state"),
  MEM_OFFLINE: "1",
  NO_COLOR: "1",
  TZ: "UTC",
});

afterAll(() => rmSync(home, { recursive: true, force: true }));
