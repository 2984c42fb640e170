import { existsSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import manifest from "../../package.json" with { type: "json" };
import { fillTemplate, readTemplate } from "../config/templates.js";
import { toMemError } from "../domain/errors.js";
import { Vault } from "../library/vault.js";
import type { Workspace } from "../workspace/workspace.js";
import { addTools } from "./tools.js";

const INSTRUCTIONS =
  "The user's long-term memory: facts, preferences, decisions and todos from earlier conversations, which they have approved. " +
  "`recall` helps when an answer may depend on something they said before. `remember` proposes a new memory for their review.";

/** Serves one person's memories on stdio, until the client goes. */
export async function serve(workspace: Workspace, fixedProject: string | undefined): Promise<void> {
  const vault = new Vault(workspace);
  const server = new McpServer({ name: "mem", version: manifest.version }, { instructions: INSTRUCTIONS });
  // Asked each time: a folder gets its project when its first conversation is extracted.
  const folder = process.env.CLAUDE_PROJECT_DIR || process.cwd();
  const calls = addTools(
    server,
    workspace,
    async () => fixedProject ?? (await vault.projectFor(folder)) ?? null,
  );
  server.registerPrompt(
    "save_memories",
    { title: "Save memories", description: "Propose this conversation's memories, for review in the inbox." },
    () => ({ messages: [{ role: "user", content: { type: "text", text: promptText(workspace) } }] }),
  );

  const closed = new Promise((resolve) => process.stdin.once("close", resolve).once("end", resolve));
  await server.connect(new StdioServerTransport());
  const leaving = new AbortController();
  const warming = warmUp(workspace, leaving.signal);
  await closed;
  leaving.abort();
  // A `remember` that was under way is finished first.
  await Promise.all([warming, ...calls]);
  await vault.close();
}

/** Loads the model and embeds what is new, so that the first recall is as quick as the rest. */
async function warmUp({ layout, index, notify }: Workspace, signal: AbortSignal): Promise<void> {
  if (!existsSync(layout.root)) return;
  await index.sync({ signal }).catch((error: unknown) => {
    if (!signal.aborted) notify({ type: "warning", message: toMemError(error).message });
  });
}

function promptText({ layout, settings }: Workspace): string {
  return fillTemplate(readTemplate("mcp-prompt.md", layout.vault), {
    max_items: settings.extraction.max_items_per_session,
    max_length: settings.summary.max_summary_length,
  });
}
