// A real BERT with seeded random weights, small enough to prepare in a moment, and a plain float version of
// its arithmetic to compare with.
const WIDTH = 32;
const HEADS = 2;
const LAYERS = 2;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

export const VOCABULARY = [
  ...["[PAD]", "[UNK]", "[CLS]", "[SEP]", "cat", "dog", "query", "passage", "##s", ".", ":"],
  ...LETTERS,
  ...LETTERS.filter((letter) => letter !== "s").map((letter) => `##${letter}`),
];

/** `files` are those of a sentence-transformers model; `embed` gives the float vector of some pieces. */
export function tinyBert({
  seed = 1,
  pooling = "mean_tokens",
  dense = false,
  dtype = "F32",
  config = {},
} = {}) {
  const random = randomNumbers(seed);
  const weights = bertWeights(random);
  const head = { "linear.weight": matrix(random, 8, WIDTH), "linear.bias": matrix(random, 1, 8)[0] };
  const module = (type, path) => ({ type: `sentence_transformers.models.${type}`, path });
  const json = {
    "config.json": {
      model_type: "bert",
      hidden_size: WIDTH,
      num_hidden_layers: LAYERS,
      num_attention_heads: HEADS,
      max_position_embeddings: 64,
      ...config,
    },
    "modules.json": [
      module("Transformer", ""),
      module("Pooling", "1_Pooling"),
      ...(dense ? [module("Dense", "2_Dense")] : []),
    ],
    "sentence_bert_config.json": { max_seq_length: 32 },
    "1_Pooling/config.json": { [`pooling_mode_${pooling}`]: true },
    ...(dense && { "2_Dense/config.json": { activation_function: "torch.nn.modules.activation.Tanh" } }),
  };
  const files = {
    ...Object.fromEntries(Object.entries(json).map(([name, value]) => [name, JSON.stringify(value)])),
    "vocab.txt": `${VOCABULARY.join("\n")}\n`,
    "model.safetensors": safetensors(weights, dtype),
    ...(dense && { "2_Dense/model.safetensors": safetensors(head, dtype) }),
  };
  function embed(pieces) {
    const tokens = forward(
      weights,
      ["[CLS]", ...pieces, "[SEP]"].map((piece) => VOCABULARY.indexOf(piece)),
    );
    const pool = { mean_tokens: sum, cls_token: ([first]) => first, max_tokens: (all) => Math.max(...all) }[
      pooling
    ];
    const pooled = tokens[0].map((_, at) => pool(tokens.map((token) => token[at])));
    const vector = dense ? linear(head, "linear", pooled).map(Math.tanh) : pooled;
    return vector.map((value) => value / Math.hypot(...vector));
  }
  return { files, embed };
}

export const dot = (a, b) => sum([...a].map((value, at) => value * b[at]));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const add = (a, b) => a.map((value, at) => value + b[at]);

function randomNumbers(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return (state / 2_147_483_647 - 0.5) * 0.8;
  };
}

function matrix(random, rows, columns) {
  return Array.from({ length: rows }, () => Array.from({ length: columns }, random));
}

function bertWeights(random) {
  const weights = {};
  const addNorm = (name) => {
    weights[`${name}.LayerNorm.weight`] = matrix(random, 1, WIDTH)[0].map((value) => value + 1);
    weights[`${name}.LayerNorm.bias`] = matrix(random, 1, WIDTH)[0];
  };
  const addLinear = (name, outputs = WIDTH, inputs = WIDTH) => {
    weights[`${name}.weight`] = matrix(random, outputs, inputs);
    weights[`${name}.bias`] = matrix(random, 1, outputs)[0];
  };
  for (const [name, rows] of Object.entries({ word: VOCABULARY.length, position: 64, token_type: 2 })) {
    weights[`embeddings.${name}_embeddings.weight`] = matrix(random, rows, WIDTH);
  }
  addNorm("embeddings");
  for (let layer = 0; layer < LAYERS; layer++) {
    const name = `encoder.layer.${layer}`;
    for (const part of ["self.query", "self.key", "self.value", "output.dense"])
      addLinear(`${name}.attention.${part}`);
    addLinear(`${name}.intermediate.dense`, 2 * WIDTH);
    addLinear(`${name}.output.dense`, WIDTH, 2 * WIDTH);
    addNorm(`${name}.attention.output`);
    addNorm(`${name}.output`);
  }
  return weights;
}

function safetensors(tensors, dtype) {
  const header = {};
  const chunks = [];
  for (const [name, rows] of Object.entries(tensors)) {
    const bits = new Uint32Array(Float32Array.from(rows.flat()).buffer);
    const data =
      dtype === "F32" ? bits : Uint16Array.from(bits, dtype === "F16" ? toHalf : (word) => word >>> 16);
    const start = sum(chunks.map((chunk) => chunk.length));
    const shape = Array.isArray(rows[0]) ? [rows.length, rows[0].length] : [rows.length];
    header[name] = { dtype, shape, data_offsets: [start, start + data.byteLength] };
    chunks.push(Buffer.from(data.buffer));
  }
  const text = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, ...chunks]);
}

function toHalf(word) {
  const exponent = ((word >>> 23) & 255) - 112;
  return exponent <= 0 ? 0 : ((word >>> 31) << 15) | (exponent << 10) | ((word >>> 13) & 1023);
}

function forward(weights, ids) {
  const row = (table, at) => weights[`embeddings.${table}_embeddings.weight`][at];
  const gelu = (x) => (x / 2) * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));
  let tokens = ids.map((id, at) =>
    normalize(weights, "embeddings", add(add(row("word", id), row("position", at)), row("token_type", 0))),
  );
  for (let layer = 0; layer < LAYERS; layer++) {
    const name = `encoder.layer.${layer}`;
    const residual = (part, input, skipped) =>
      normalize(weights, `${name}.${part}`, add(linear(weights, `${name}.${part}.dense`, input), skipped));
    tokens = attention(weights, `${name}.attention.self`, tokens)
      .map((attended, at) => residual("attention.output", attended, tokens[at]))
      .map((token) =>
        residual("output", linear(weights, `${name}.intermediate.dense`, token).map(gelu), token),
      );
  }
  return tokens;
}

function attention(weights, name, tokens) {
  const [queries, keys, values] = ["query", "key", "value"].map((part) =>
    tokens.map((token) => linear(weights, `${name}.${part}`, token)),
  );
  const size = WIDTH / HEADS;
  return queries.map((query) =>
    query.map((_, at) => {
      const head = (vector) => vector.slice(at - (at % size), at - (at % size) + size);
      const shares = keys.map((key) => Math.exp(dot(head(query), head(key)) / Math.sqrt(size)));
      return (
        dot(
          shares,
          values.map((value) => value[at]),
        ) / sum(shares)
      );
    }),
  );
}

function linear(weights, name, input) {
  return add(
    weights[`${name}.weight`].map((row) => dot(row, input)),
    weights[`${name}.bias`],
  );
}

function normalize(weights, name, input) {
  const centred = input.map((value) => value - sum(input) / WIDTH);
  const deviation = Math.sqrt(dot(centred, centred) / WIDTH);
  const scaled = centred.map((value, at) => (value / deviation) * weights[`${name}.LayerNorm.weight`][at]);
  return add(scaled, weights[`${name}.LayerNorm.bias`]);
}
