import { crc32 } from "node:zlib";
import { readTemplate } from "../config/templates.js";
import { MemError } from "../domain/errors.js";
import type { Filter, Memory } from "../domain/memory.js";
import { recordRecalls } from "../store/recall-log.js";
import { isPrivate, Masker } from "../workspace/mask.js";
import type { Workspace } from "../workspace/workspace.js";
import { fillBlock, type Numbered } from "./context-block.js";
import { briefOf, inScope, mostNeededFirst } from "./context-choice.js";
import { type RecallOptions, recall } from "./recall.js";

export interface ContextOptions
  extends Filter,
    Pick<RecallOptions, "limit" | "minRelevance" | "keywordOnly" | "deadlineMs" | "signal"> {
  /** Adds the opening brief after what the query finds. */
  brief?: boolean;
  /** Hard limits on the whole block. */
  maxTokens?: number;
  maxCharacters?: number;
  /** The model's context window, of which the block takes 4% unless a budget is set. */
  window?: number;
  /** The ids or versions that the model has been given already. Nothing weaker takes their place. */
  exclude?: string[];
  /** Where numbering starts, so that it can run on through a conversation. */
  firstNumber?: number;
}

export interface Context {
  /** Ready to put before a message. Empty when there is nothing to say. */
  text: string;
  memories: Numbered[];
  /** How many did not fit. */
  omitted: number;
  /** An estimate that errs high. */
  tokens: number;
}

const MOST_TOKENS = 8000;
const SHARE_OF_WINDOW = 0.04;

/** What a query finds; with no query, the whole of `topic`, or else the opening brief. */
export async function context(
  workspace: Workspace,
  query: string,
  options: ContextOptions,
): Promise<Context> {
  const { settings, layout, now } = workspace;
  checkCounts(options);
  const { maxCharacters = Infinity, window = Infinity, firstNumber = 1 } = options;
  const maxTokens =
    options.maxTokens ?? settings.recall.context_tokens ?? Math.min(MOST_TOKENS, window * SHARE_OF_WINDOW);

  const seen = new Set(options.exclude);
  const wanted = (await choose(workspace, query, options))
    .map((memory) => ({ ...memory, version: `${memory.id}@${crc32(memory.text).toString(36)}` }))
    .filter(({ id, version }) => !seen.has(version) && seen.size < seen.add(id).size)
    .filter((memory) => !isPrivate(workspace, memory));
  const masker = new Masker(workspace);
  const block = await fillBlock(wanted, {
    template: readTemplate("context-block.md", layout.vault),
    maxTokens,
    maxCharacters,
    firstNumber,
    inFileOrder: !query.trim() && options.topic !== undefined,
    // A line typed into a file by hand has not been through redaction.
    mask: (texts) => masker.texts(texts),
  });
  const ids = block.memories.map(({ id }) => id);
  await recordRecalls(layout, ids, now());
  return block;
}

async function choose(workspace: Workspace, query: string, options: ContextOptions): Promise<Memory[]> {
  if (!query.trim()) {
    const { memories, project } = await inScope(workspace, options);
    return options.topic === undefined ? briefOf(memories, project) : mostNeededFirst(memories);
  }
  // Were the excluded left out of the search, each message on one subject would bring three weaker memories.
  const found = await recall(workspace, query, { ...options, exclude: [], count: false });
  return [...found.memories, ...(options.brief ? await choose(workspace, "", options) : [])];
}

function checkCounts({ maxTokens, maxCharacters, window, firstNumber }: ContextOptions): void {
  for (const [name, value] of Object.entries({ maxTokens, maxCharacters, window, firstNumber })) {
    if (value !== undefined && !(Number.isInteger(value) && value >= 1))
      throw new MemError("usage", `${name} is ${value}.`, "Give a whole number, 1 or more.");
  }
}
