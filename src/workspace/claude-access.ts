import { MemError } from "../domain/errors.js";
import type { Claude } from "../models/claude.js";
import type { Workspace } from "./workspace.js";

export type Extractor = "rules" | "claude";

export function hasApiKey({ client }: Pick<Workspace, "client">): boolean {
  return Boolean(client || process.env.ANTHROPIC_API_KEY || process.env.ANTHROPIC_AUTH_TOKEN);
}

export function chooseExtractor(workspace: Workspace, asked?: Extractor): Extractor {
  const choice = asked ?? workspace.settings.extraction.extractor;
  return choice === "auto" ? (hasApiKey(workspace) ? "claude" : "rules") : choice;
}

/** Claude, or nothing if the rules are to be used. */
export async function openClaude(
  workspace: Workspace,
  asked?: Extractor,
  signal?: AbortSignal,
): Promise<Claude | undefined> {
  if (chooseExtractor(workspace, asked) === "rules") return undefined;
  if (!hasApiKey(workspace)) {
    throw new MemError(
      "api_auth",
      "The claude extractor needs an API key.",
      "Set ANTHROPIC_API_KEY, or use `--extractor rules`.",
    );
  }
  const { Claude, createClient } = await import("../models/claude.js");
  return new Claude(workspace.client ?? createClient(), workspace.settings.extraction.model, signal);
}
