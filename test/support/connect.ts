import Anthropic from "@anthropic-ai/sdk";
import { claudeServer } from "./claude-server.js";
import { folder } from "./folders.js";

/** A vault that searches by keywords, holding `files`, with more YAML for its config. */
export const keywordVault = (files = {}, config = "") =>
  folder({ "mem.config.yaml": `embedding:\n  model: none\n${config}`, ...files });

/** A topic file with a line for each text. */
export const topicOf = (texts, fields = "kind=fact date=2026-03-01") =>
  texts.map((text) => `- ${text} <!-- ${fields} -->\n`).join("");

/**
 * A loopback Claude that chats, summarises and extracts. It proposes each new message that has "my" or "我的"
 * in it, word for word. `script` may answer any of the three instead.
 */
export async function chatServer(script = {}) {
  const kindOf = ({ list, body }) =>
    list ? "extract" : /running summary/.test(body.system) ? "summary" : "chat";
  const usual = {
    chat: () => ({ text: "Noted." }),
    summary: () => ({ text: "They talked." }),
    extract: extracted,
  };
  const server = await claudeServer(
    async (request) => (await script[kindOf(request)]?.(request)) ?? usual[kindOf(request)](request),
  );
  return {
    ...server,
    client: new Anthropic({ baseURL: server.url, apiKey: "test-key", maxRetries: 0 }),
    bodies: (kind) => server.requests.filter((request) => kindOf(request) === kind).map(({ body }) => body),
  };
}

function extracted({ list, data }) {
  if (list !== "memories") return { [list]: [] };
  const said = data.messages.filter(
    (message) => message.new && message.role === "user" && /\bmy\b|我的/i.test(message.text),
  );
  const fields = { kind: "fact", layer: "long", topic: "Facts", tag: "facts", cues: [], confidence: 0.95 };
  return {
    memories: said.map(({ n, text }) => ({
      ...fields,
      text,
      quote: text,
      message: n,
      adopted: false,
      personal: true,
    })),
  };
}
