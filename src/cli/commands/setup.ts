import { realpathSync } from "node:fs";
import { MemError } from "../../index.js";
import { openWorkspace } from "../../library/open.js";
import { claudeCodePlaces, claudeDesktopPlaces } from "../../setup/places.js";
import { type Change, launchFor, markInstalled, markUninstalled, planSetup } from "../../setup/plan.js";
import { write } from "../../workspace/write.js";
import { confirmed } from "../ask.js";
import type { Call, Command, Result } from "../command.js";
import { showEvent } from "../events.js";
import { type ChangeFlags, changeOptions, choiceOption } from "../options.js";
import { paint, plain, print } from "../output.js";

type Flags = ChangeFlags & { scope?: string; project?: string; uninstall?: boolean };

const options: Command["options"] = [
  ["-p, --project <name>", "always use this project, whatever the folder"],
  ["--uninstall", "take out what this command put in"],
  ...changeOptions(),
];

export default {
  examples: ["mem setup claude-code", "mem setup claude-desktop --dry-run"],
  subcommands: {
    "claude-code": {
      summary: "Install the hooks and the MCP server",
      options: [
        choiceOption("--scope <scope>", "for all your work (the default), or this folder", [
          "user",
          "project",
        ]),
        ...options,
      ],
      examples: ["mem setup claude-code", "mem setup claude-code --scope project --uninstall"],
      run: (call: Call<Flags>) => setUp("Claude Code", call),
    },
    "claude-desktop": {
      summary: "Install the MCP server",
      options,
      examples: ["mem setup claude-desktop", "mem setup claude-desktop --project novel --yes"],
      run: (call: Call<Flags>) => setUp("Claude Desktop", call),
    },
  },
} satisfies Command;

async function setUp(app: "Claude Code" | "Claude Desktop", { flags }: Call<Flags>): Promise<Result> {
  const folder = flags.scope === "project" ? realpathSync(process.cwd()) : undefined;
  const places = app === "Claude Code" ? claudeCodePlaces(folder) : claudeDesktopPlaces();
  const { vault, config, user, uninstall } = flags;
  const workspace = await openWorkspace(vault, { config, user, onEvent: showEvent }).catch((error) => {
    // A vault that cannot be opened is no reason to keep its hooks.
    if (!(uninstall && error instanceof MemError)) throw error;
  });
  const changes = planSetup(places, workspace && !uninstall ? launchFor(workspace, flags) : undefined);
  const result = (applied: boolean, next: string) => ({ json: { changes, applied }, text: "", next });

  if (!flags.json) print(changes.map(describe).join("\n"));
  if (flags.dryRun || (changes.length > 0 && !(await confirmed(flags, "Make these changes?"))))
    return result(false, "Nothing was changed.");
  // Made now, so that a vault which is missing later is known to have moved.
  if (workspace && !uninstall) await write(workspace, async () => {});
  if (workspace && places.hooks) {
    const hasNewHooks = changes.some(({ file }) => file === places.hooks);
    await (uninstall ? markUninstalled(workspace, folder) : markInstalled(workspace, folder, hasNewHooks));
  }
  for (const change of changes) await change.apply();
  if (changes.length === 0)
    return result(false, uninstall ? "Nothing of mem's is there." : `${app} is set up already.`);
  if (uninstall) return result(true, "Removed. The vault is as it was.");
  const shared = folder ? " .mcp.json now names paths on this machine, so do not commit that entry." : "";
  return result(true, `Done. Restart ${app} to use it.${shared}`);
}

function describe({ file, added, removed }: Change): string {
  return [
    paint.bold(plain(file)),
    ...removed.map((line) => paint.red(`  - ${plain(line)}`)),
    ...added.map((line) => paint.green(`  + ${plain(line)}`)),
  ].join("\n");
}
