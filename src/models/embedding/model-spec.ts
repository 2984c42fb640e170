import { MemError } from "../../domain/errors.js";
import { type Prefixes, prefixesFor } from "./prefixes.js";

export type Pooling = "mean" | "cls" | "max";

/** What a sentence-transformers model's configuration files say about it. */
export interface ModelSpec {
  width: number;
  layers: number;
  heads: number;
  epsilon: number;
  pooling: Pooling;
  /** Linear layers after the pooling, each with its own weights file. */
  dense: { file: string; tanh: boolean }[];
  /** The most tokens that one vector stands for. */
  window: number;
  lowerCase: boolean;
  prefixes: Prefixes;
  /** For a model that has a `vocab.txt` and no `tokenizer.json`. */
  vocabularyOptions: { lowercase: boolean; strip_accents: boolean | null; handle_chinese_chars: boolean };
}

/** Gives the text of one of the model's files, or nothing if it has no such file. */
export type ReadModelFile = (file: string) => Promise<string | undefined>;

// biome-ignore lint/suspicious/noExplicitAny: other people's JSON, of which a few keys are checked and used
type Json = any;

const POOLINGS: Record<string, Pooling> = {
  mean: "mean",
  mean_tokens: "mean",
  // These differ from the mean by a factor, which a unit vector does not keep.
  mean_sqrt_len_tokens: "mean",
  cls: "cls",
  cls_token: "cls",
  max: "max",
  max_tokens: "max",
};

/** Reads only small files, so that a model that cannot run is refused before its weights are fetched. */
export async function readModelSpec(model: string, read: ReadModelFile): Promise<ModelSpec> {
  const json = async (file: string) => parseModelJson(model, file, await read(file));
  const config = await json("config.json");
  if (!config) {
    throw new MemError(
      "model_missing",
      `The model ${model} was not found: it has no config.json.`,
      "Check embedding.model in mem.config.yaml.",
    );
  }
  checkArchitecture(model, config);
  const [modules, sentence, prompts, tokenizer] = await Promise.all(
    [
      "modules.json",
      "sentence_bert_config.json",
      "config_sentence_transformers.json",
      "tokenizer_config.json",
    ].map(json),
  );
  const window = sentence?.max_seq_length ?? tokenizer?.model_max_length ?? Number.POSITIVE_INFINITY;
  return {
    width: config.hidden_size,
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    epsilon: config.layer_norm_eps ?? 1e-12,
    ...(await readModules(model, modules ?? [], json)),
    window: Math.min(window, config.max_position_embeddings ?? 512),
    lowerCase: sentence?.do_lower_case === true,
    prefixes: prefixesFor(model, prompts?.prompts),
    vocabularyOptions: {
      lowercase: tokenizer?.do_lower_case ?? true,
      strip_accents: tokenizer?.strip_accents ?? null,
      handle_chinese_chars: tokenizer?.tokenize_chinese_chars ?? true,
    },
  };
}

export function unsupported(model: string, reason: string): MemError {
  return new MemError(
    "model_unsupported",
    `The model ${model} cannot be used: ${reason}.`,
    "Set embedding.model to a sentence-transformers model of the BERT family, or serve this one through embedding.endpoint.",
  );
}

function parseModelJson(model: string, file: string, text: string | undefined): Json {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    throw unsupported(model, `its ${file} is not JSON`);
  }
}

function checkArchitecture(model: string, config: Json): void {
  const traits = [
    ["architecture", config.model_type, "bert"],
    ["activation", config.hidden_act ?? "gelu", "gelu"],
    ["position encoding", config.position_embedding_type ?? "absolute", "absolute"],
  ];
  for (const [trait, found, needed] of traits) {
    if (found !== needed) throw unsupported(model, `its ${trait} is ${found}, not ${needed}`);
  }
  for (const key of ["hidden_size", "num_hidden_layers", "num_attention_heads"]) {
    if (!Number.isInteger(config[key])) throw unsupported(model, `its config.json has no ${key}`);
  }
}

/** With no modules listed, sentence-transformers takes the mean too. */
async function readModules(
  model: string,
  modules: { type: string; path: string }[],
  json: (file: string) => Promise<Json>,
): Promise<Pick<ModelSpec, "pooling" | "dense">> {
  let pooling: Pooling = "mean";
  const dense: ModelSpec["dense"] = [];
  for (const { type, path } of modules) {
    const kind = type.split(".").at(-1);
    if (kind === "Normalize" || (kind === "Transformer" && path === "")) continue;
    // The path becomes part of a file name, so it may not lead out of the model's folder.
    if ((kind !== "Pooling" && kind !== "Dense") || !/^\w+$/.test(path)) {
      throw unsupported(model, `it needs the module ${type} in "${path}"`);
    }
    const config = await json(`${path}/config.json`);
    if (!config) throw unsupported(model, `it has no ${path}/config.json`);
    if (kind === "Pooling") pooling = poolingOf(model, config);
    else dense.push({ file: `${path}/model.safetensors`, tanh: usesTanh(model, config) });
  }
  return { pooling, dense };
}

function poolingOf(model: string, config: Json): Pooling {
  const flags = Object.keys(config).filter((key) => key.startsWith("pooling_mode_") && config[key]);
  const mode = String(config.pooling_mode ?? flags.map((key) => key.slice("pooling_mode_".length)));
  if (config.include_prompt === false) throw unsupported(model, "its pooling leaves out the prefix");
  const pooling = POOLINGS[mode];
  if (!pooling) throw unsupported(model, `its pooling is ${mode}, not mean, cls or max`);
  return pooling;
}

function usesTanh(model: string, config: Json): boolean {
  const activation = String(config.activation_function ?? "Tanh");
  if (/(Tanh|Identity)$/.test(activation)) return activation.endsWith("Tanh");
  throw unsupported(model, `a dense layer uses ${activation}`);
}
