import type Anthropic from "@anthropic-ai/sdk";
import type { Settings } from "../config/settings.js";
import { dayOf } from "../domain/dates.js";
import type { Notify } from "../domain/events.js";
import type { MemoryIndex } from "../search/memory-index.js";
import type { Layout } from "../store/layout.js";

/** One person's part of a vault, and all that a stage needs to work on it. */
export interface Workspace {
  readonly settings: Settings;
  readonly layout: Layout;
  readonly index: MemoryIndex;
  readonly now: () => Date;
  readonly notify: Notify;
  /** Set for a user of an app. */
  readonly user?: string;
  readonly configFile?: string;
  /** Whether this is the default vault, which nothing named. */
  readonly isDefault: boolean;
  /** The app's own client. Without one, the environment's key is used. */
  readonly client?: Anthropic;
}

export function today(workspace: Pick<Workspace, "now">): string {
  return dayOf(workspace.now());
}
