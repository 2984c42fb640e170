import type { ModelSpec } from "./model-spec.js";
import { OnnxGraph, type PerPass } from "./onnx-graph.js";
import { FILES } from "./prepared-model.js";
import { quantizeRows, transpose } from "./quantize.js";
import type { Weights } from "./safetensors.js";

/** Full 8-bit weights can overflow on x86 processors without VNNI. */
const WEIGHT_LIMIT = 63;

interface Build {
  graph: OnnxGraph;
  spec: ModelSpec;
  weights: Weights;
}

interface Layer extends Build {
  perPass: PerPass;
  /** The step and the zero that map -1 to 1 onto a byte. */
  step: string;
  zero: string;
}

/** Activations as bytes, with the factor for each token that restores them. */
interface Rounded {
  bytes: string;
  factors: string;
}

/**
 * Writes BERT, its pooling and its dense layers as an ONNX model. The input is the word rows of texts of
 * equal length, [texts, tokens, width], so there is no padding to mask. The output is a unit vector a text.
 */
export async function buildBertGraph(
  spec: ModelSpec,
  weights: Weights,
  dense: Weights[],
): Promise<{ encoder: Uint8Array; weights: Uint8Array[] }> {
  const graph = new OnnxGraph(FILES.layers);
  const build = { graph, spec, weights };
  const step = graph.constant(Float32Array.of(1 / 127), []);
  const zero = graph.constant(Uint8Array.of(128), []);
  // One layer in a loop loads many times faster than twelve in a row.
  const tokens = await graph.loop(
    await embed(build, "words"),
    ["texts", "tokens", "width"],
    (state, perPass) => encoderLayer({ ...build, perPass, step, zero }, state),
  );
  let vector = pool(build, tokens);
  for (const [index, layerWeights] of dense.entries()) {
    vector = await denseLayer(graph, layerWeights, vector);
    if (spec.dense[index]?.tanh) vector = graph.op("Tanh", [vector]);
  }
  const encoder = graph.encode("words", graph.op("LpNormalization", [vector]), "vectors");
  return { encoder, weights: graph.weights };
}

async function embed({ graph, spec, weights }: Build, words: string): Promise<string> {
  const positions = await weights.read("embeddings.position_embeddings.weight", 0, spec.window);
  const segment = await weights.read("embeddings.token_type_embeddings.weight", 0, 1);
  const summed = positions.map((value, at) => value + (segment[at % spec.width] ?? 0));
  const table = graph.weight([summed], [spec.window, spec.width]);
  const length = graph.op("Shape", [words], { start: 1n, end: 2n });
  const placed = graph.op("Add", [
    words,
    graph.op("Slice", [table, graph.constant(BigInt64Array.of(0n)), length]),
  ]);
  const gain = graph.constant(await weights.read("embeddings.LayerNorm.weight"));
  const bias = graph.constant(await weights.read("embeddings.LayerNorm.bias"));
  return graph.op("LayerNormalization", [placed, gain, bias], { epsilon: spec.epsilon });
}

async function encoderLayer(layer: Layer, input: string): Promise<string> {
  const { graph } = layer;
  const mixed = await linear(layer, "attention.output.dense", round(layer, await attend(layer, input)));
  const middle = await normalize(layer, "attention.output", graph.op("Add", [mixed, input]));
  const wide = await linear(layer, "intermediate.dense", round(layer, middle));
  const narrow = await linear(layer, "output.dense", round(layer, graph.runtimeOp("Gelu", [wide])));
  return normalize(layer, "output", graph.op("Add", [narrow, middle]));
}

async function attend(layer: Layer, input: string): Promise<string> {
  const rounded = round(layer, input);
  const parts: string[] = [];
  for (const part of ["query", "key", "value"])
    parts.push(await linear(layer, `attention.self.${part}`, rounded));
  return layer.graph.runtimeOp("MultiHeadAttention", parts, { num_heads: BigInt(layer.spec.heads) });
}

/**
 * Scales each token by its own largest value. The runtime's ready-made operator has one scale for the whole
 * batch, which is coarser and would make a text's vector depend on its neighbours.
 */
function round({ graph, step, zero }: Layer, input: string): Rounded {
  const factors = graph.op("ReduceMax", [graph.op("Abs", [input])], { axes: [-1n] });
  return { bytes: graph.op("QuantizeLinear", [graph.op("Div", [input, factors]), step, zero]), factors };
}

async function linear(layer: Layer, name: string, input: Rounded): Promise<string> {
  const { graph, perPass, step, zero } = layer;
  const [outputs = 0, inputs = 0] = layer.weights.shape(`encoder.layer.0.${name}.weight`);
  const rounded = (await ofEachLayer(layer, `${name}.weight`)).map((rows) =>
    quantizeRows(rows, inputs, WEIGHT_LIMIT),
  );
  const matrices = rounded.map(({ values }) => transpose(values, inputs));
  const matrix = perPass(matrices, [inputs, outputs]);
  const scales = perPass(rounded.map(({ scales }) => scales));
  const product = graph.runtimeOp("MatMulIntegerToFloat", [input.bytes, matrix, step, scales, zero]);
  const bias = perPass(await ofEachLayer(layer, `${name}.bias`));
  return graph.op("Add", [graph.op("Mul", [product, input.factors]), bias]);
}

async function normalize(layer: Layer, name: string, input: string): Promise<string> {
  const gain = layer.perPass(await ofEachLayer(layer, `${name}.LayerNorm.weight`));
  const bias = layer.perPass(await ofEachLayer(layer, `${name}.LayerNorm.bias`));
  return layer.graph.op("LayerNormalization", [input, gain, bias], { epsilon: layer.spec.epsilon });
}

function ofEachLayer({ spec, weights }: Build, name: string): Promise<Float32Array[]> {
  return Promise.all(
    Array.from({ length: spec.layers }, (_, at) => weights.read(`encoder.layer.${at}.${name}`)),
  );
}

function pool({ graph, spec }: Build, tokens: string): string {
  if (spec.pooling === "cls") {
    return graph.op("Gather", [tokens, graph.constant(BigInt64Array.of(0n), [])], { axis: 1n });
  }
  const reduce = spec.pooling === "max" ? "ReduceMax" : "ReduceMean";
  return graph.op(reduce, [tokens], { axes: [1n], keepdims: 0n });
}

async function denseLayer(graph: OnnxGraph, weights: Weights, input: string): Promise<string> {
  const matrix = graph.weight([await weights.read("linear.weight")], weights.shape("linear.weight"));
  const bias = weights.has("linear.bias") ? [graph.constant(await weights.read("linear.bias"))] : [];
  return graph.op("Gemm", [input, matrix, ...bias], { transB: 1n });
}
