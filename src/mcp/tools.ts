import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { toMemError } from "../domain/errors.js";
import { KINDS, LAYERS, placeOf } from "../domain/memory.js";
import type { ContextOptions, Proposed } from "../index.js";
import { Vault } from "../library/vault.js";
import { takingTurns } from "../search/turns.js";
import { isPrivate, Masker } from "../workspace/mask.js";
import type { Workspace } from "../workspace/workspace.js";

/** While the model is still being downloaded or loaded, a recall goes by keywords after this long. */
const MODEL_DEADLINE_MS = 5000;
const MOST_TOPICS = 200;
const READS = { readOnlyHint: true, openWorldHint: false };

const project = z
  .string()
  .optional()
  .describe("Only when the user names a project other than the current one.");

/** Gives the calls that are under way. No tool takes a user: that is fixed when the server starts. */
export function addTools(
  server: McpServer,
  workspace: Workspace,
  currentProject: () => Promise<string | null>,
): Set<Promise<unknown>> {
  const vault = new Vault(workspace);
  const calls = new Set<Promise<CallToolResult>>();
  const answer = (work: (scope: string | null) => Promise<string>, named?: string) => {
    const call = resultOf(async () => work(named?.trim() || (await currentProject())));
    calls.add(call);
    return call.finally(() => calls.delete(call));
  };
  // Numbers run on from call to call, so that a citation means one memory.
  let firstNumber = 1;
  const inTurn = takingTurns();
  const block = (query: string, options: ContextOptions, ifNone: string) =>
    inTurn(async () => {
      const { text, memories, omitted } = await vault.context(query, { ...options, firstNumber });
      firstNumber += memories.length;
      return text || (omitted > 0 ? `${omitted} matched, but none fits in recall.context_tokens.` : ifNone);
    });

  server.registerTool(
    "recall",
    {
      description:
        "Search the user's saved memories by meaning and by keywords, in any language. Gives the few that are relevant, or none.",
      inputSchema: {
        query: z.string().trim().min(1).describe("A question or a few words."),
        tags: z.array(z.string()).optional().describe("Only memories with all of these tags."),
        limit: z.number().int().min(1).max(50).optional(),
        project,
      },
      annotations: READS,
    },
    ({ query, tags, limit, project: named }, { signal }) =>
      answer((scope) => {
        const options = { project: scope, tags, limit, signal, deadlineMs: MODEL_DEADLINE_MS };
        return block(query, options, "No saved memory is relevant to that.");
      }, named),
  );

  server.registerTool(
    "remember",
    {
      description:
        "Propose one lasting fact, preference, decision or todo that the user stated. It goes to their inbox for review. Not for passing details or secrets.",
      inputSchema: {
        text: z.string().describe("One sentence in the user's language that makes sense with no context."),
        kind: z.enum(KINDS).optional(),
        layer: z
          .enum(LAYERS)
          .optional()
          .describe("long stays true, short ends with this work, scratch is for today."),
        topic: z.string().optional().describe("A short name for the file it belongs in."),
        cues: z
          .array(z.string())
          .optional()
          .describe("A few words, not in the text, by which it may be asked for."),
        quote: z.string().optional().describe("The user's own words."),
        personal: z
          .boolean()
          .optional()
          .describe("True if it is about the person and holds in every project."),
        project,
      },
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    ({ text, personal, project: named, ...details }) =>
      answer(
        async (scope) =>
          outcomeOf(await vault.propose(text, { ...details, project: personal ? null : scope })),
        named,
      ),
  );

  server.registerTool(
    "list_topics",
    {
      description: "List the topics of the user's memories, with how many each holds.",
      inputSchema: { project },
      annotations: READS,
    },
    ({ project: named }) => answer((scope) => listTopics(workspace, scope), named),
  );

  server.registerTool(
    "read_topic",
    {
      description: "Read all of one topic, such as a style guide.",
      inputSchema: { topic: z.string().describe("Its name, as list_topics gives it."), project },
      annotations: READS,
    },
    ({ topic, project: named }) =>
      answer(async (scope) => {
        const listed = (await topicsIn(workspace, scope)).find(({ shown }) => shown === topic);
        return block(
          "",
          { project: scope, topic: listed?.topic ?? topic },
          "There is no such topic. list_topics names them.",
        );
      }, named),
  );
  return calls;
}

async function resultOf(work: () => Promise<string>): Promise<CallToolResult> {
  try {
    return { content: [{ type: "text", text: await work() }] };
  } catch (error) {
    const { message, hint } = toMemError(error);
    return { content: [{ type: "text", text: `${message} ${hint}` }], isError: true };
  }
}

function outcomeOf({ candidates: [candidate], committed: [memory], filtered: [refused] }: Proposed): string {
  if (memory)
    return `Saved in ${placeOf(memory)}${memory.status === "active" ? "" : `, as ${memory.status}`}.`;
  if (!candidate) return `Not added: ${refused?.reason ?? "it is known already"}.`;
  return `In the inbox, for ${placeOf(candidate)}. It can be recalled once the user accepts it with \`mem review\`.`;
}

/** A file that was named by hand has not been through redaction, so `shown` is its name for the model. */
async function topicsIn(workspace: Workspace, scope: string | null) {
  const sizes = new Map<string, number>();
  for (const memory of await new Vault(workspace).list({ project: scope }))
    if (!isPrivate(workspace, memory)) sizes.set(memory.topic, (sizes.get(memory.topic) ?? 0) + 1);
  const shown = await new Masker(workspace).texts([...sizes.keys()]);
  return [...sizes].map(([topic, size], at) => ({ topic, size, shown: shown[at] }));
}

async function listTopics(workspace: Workspace, scope: string | null): Promise<string> {
  const lines = (await topicsIn(workspace, scope))
    .sort((a, b) => b.size - a.size)
    .map(({ shown, size }) => `${JSON.stringify(shown)}: ${size}`);
  const more = lines.length > MOST_TOPICS ? [`and ${lines.length - MOST_TOPICS} smaller ones`] : [];
  return [...lines.slice(0, MOST_TOPICS), ...more].join("\n") || "There are no memories yet.";
}
