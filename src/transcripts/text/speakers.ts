import type { Turn } from "../draft.js";

export interface Speaker {
  /** `other` is a system or a tool, whose text is dropped. */
  role: Turn["role"] | "other";
  /** Also an everyday word or a label inside answers, so it counts only in a file that opens with it. */
  weak: boolean;
}

const NAMES: [Speaker, string][] = [
  [{ role: "user", weak: false }, "user|human|you said|用户|用戶|使用者|人类|你说|您说|你說"],
  [{ role: "user", weak: true }, "me|you|q|question|prompt|我|我说|你|您|问|問|提问|问题|提問"],
  [
    { role: "assistant", weak: false },
    "assistant|ai|ai assistant|bot|chatbot|claude|claude code|chatgpt|gpt|gemini|bard|bing|deepseek|kimi|cursor|copilot|" +
      "github copilot|codex|grok|qwen|doubao|助手|助理|ai助手|ai 助手|机器人|豆包|通义千问|通义|千问|元宝|文心一言|智谱清言",
  ],
  [{ role: "assistant", weak: true }, "a|answer|response|agent|model|答|回答|回复|模型"],
  [
    { role: "other", weak: false },
    "system|developer|tool|system prompt|tool result|系统|系統|来自系统的消息",
  ],
];

const SPEAKERS = new Map(
  NAMES.flatMap(([speaker, names]) => names.split("|").map((name) => [name, speaker])),
);

/** A product's name with its version, or with "said": `GPT-4o`, `Claude Sonnet 4.5`, `ChatGPT 说`. */
const PRODUCT =
  /^(claude|chatgpt|gpt|gemini|deepseek|kimi|grok|qwen|copilot)(?:[ -]?(?:[vrk]?\d[\w.]{0,8}(?![\w.])|opus|sonnet|haiku|pro|flash|mini|chat|reasoner)){0,4} ?(?:said|说|說)?$/;

export function speakerNamed(name: string): Speaker | undefined {
  if (name.length > 40) return undefined;
  const known = SPEAKERS.get(name);
  if (known) return known;
  const plain = name.normalize("NFKC").trim().toLowerCase();
  return SPEAKERS.get(PRODUCT.exec(plain)?.[1] ?? plain);
}
