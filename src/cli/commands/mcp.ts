import { openRecorded } from "../../library/recorded.js";
import type { Command } from "../command.js";
import { showEvent } from "../events.js";

export default {
  details: "It speaks on stdin and stdout until the client closes them. `mem setup` registers it.",
  options: [
    ["-p, --project <name>", "the project; by default the one tied to the client's folder"],
    ["--found-config <file>", "a config that may not name an endpoint; `mem setup` adds this"],
  ],
  examples: ["mem mcp --vault ~/notes/mem", "mem mcp --user customer-17"],
  async run({ flags }) {
    const { serve } = await import("../../mcp/serve.js");
    await serve(await openRecorded(flags, { onEvent: showEvent }), flags.project);
    return undefined;
  },
} satisfies Command<{ project?: string; foundConfig?: string }>;
