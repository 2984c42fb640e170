import type { ModelSpec } from "./model-spec.js";
import { OnnxGraph } from "./onnx-graph.js";
import { quantizeRows, transpose } from "./quantize.js";
import type { Weights } from "./safetensors.js";

/** Full 8-bit weights can overflow on x86 processors without VNNI. */
const WEIGHT_LIMIT = 63;

interface Build {
  graph: OnnxGraph;
  spec: ModelSpec;
  weights: Weights;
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
): Promise<Uint8Array> {
  const graph = new OnnxGraph();
  const build = { graph, spec, weights };
  let state = await normalize(build, "embeddings", await addPositions(build, "words"));
  for (let index = 0; index < spec.layers; index++)
    state = await layer(build, `encoder.layer.${index}`, state);
  state = pool(build, state);
  for (const [index, layerWeights] of dense.entries()) {
    state = await denseLayer(graph, layerWeights, state);
    if (spec.dense[index]?.tanh) state = graph.op("Tanh", [state]);
  }
  return graph.encode("words", graph.op("LpNormalization", [state]));
}

async function addPositions({ graph, spec, weights }: Build, words: string): Promise<string> {
  const positions = await weights.read("embeddings.position_embeddings.weight", 0, spec.window);
  const segment = await weights.read("embeddings.token_type_embeddings.weight", 0, 1);
  const summed = positions.map((value, at) => value + (segment[at % spec.width] ?? 0));
  const length = graph.op("Shape", [words], { start: 1n, end: 2n });
  const table = graph.constant(summed, [spec.window, spec.width]);
  return graph.op("Add", [words, graph.op("Slice", [table, graph.integers(0), length])]);
}

async function layer(build: Build, name: string, input: string): Promise<string> {
  const { graph } = build;
  const attended = await attend(build, `${name}.attention.self`, input);
  const mixed = await linear(build, `${name}.attention.output.dense`, round(graph, attended));
  const middle = await normalize(build, `${name}.attention.output`, graph.op("Add", [mixed, input]));
  const wide = await linear(build, `${name}.intermediate.dense`, round(graph, middle));
  const narrow = await linear(build, `${name}.output.dense`, round(graph, graph.runtimeOp("Gelu", [wide])));
  return normalize(build, `${name}.output`, graph.op("Add", [narrow, middle]));
}

async function attend(build: Build, name: string, input: string): Promise<string> {
  const rounded = round(build.graph, input);
  const parts: string[] = [];
  for (const part of ["query", "key", "value"]) parts.push(await linear(build, `${name}.${part}`, rounded));
  return build.graph.runtimeOp("MultiHeadAttention", parts, { num_heads: BigInt(build.spec.heads) });
}

/**
 * Scales each token by its own largest value. The runtime's ready-made operator has one scale for the whole
 * batch, which is coarser and would make a text's vector depend on its neighbours.
 */
function round(graph: OnnxGraph, input: string): Rounded {
  const factors = graph.op("ReduceMax", [graph.op("Abs", [input])], { axes: [-1n] });
  return {
    bytes: graph.op("QuantizeLinear", [graph.op("Div", [input, factors]), ...byteScale(graph)]),
    factors,
  };
}

/** The step and the zero that map -1 to 1 onto a byte. */
function byteScale(graph: OnnxGraph): [string, string] {
  return [graph.constant(Float32Array.of(1 / 127), []), graph.constant(Uint8Array.of(128), [])];
}

async function linear({ graph, weights }: Build, name: string, input: Rounded): Promise<string> {
  const [outputs = 0, inputs = 0] = weights.shape(`${name}.weight`);
  const { values, scales } = quantizeRows(await weights.read(`${name}.weight`), inputs, WEIGHT_LIMIT);
  const matrix = graph.constant(transpose(values, inputs), [inputs, outputs]);
  const [step, zero] = byteScale(graph);
  const product = graph.runtimeOp("MatMulIntegerToFloat", [
    input.bytes,
    matrix,
    step,
    graph.constant(scales),
    zero,
  ]);
  const bias = graph.constant(await weights.read(`${name}.bias`));
  return graph.op("Add", [graph.op("Mul", [product, input.factors]), bias]);
}

async function normalize({ graph, spec, weights }: Build, name: string, input: string): Promise<string> {
  const gain = graph.constant(await weights.read(`${name}.LayerNorm.weight`));
  const bias = graph.constant(await weights.read(`${name}.LayerNorm.bias`));
  return graph.op("LayerNormalization", [input, gain, bias], { epsilon: spec.epsilon });
}

function pool({ graph, spec }: Build, tokens: string): string {
  if (spec.pooling === "cls") {
    return graph.op("Gather", [tokens, graph.constant(BigInt64Array.of(0n), [])], { axis: 1n });
  }
  return graph.op(spec.pooling === "max" ? "ReduceMax" : "ReduceMean", [tokens], {
    axes: [1n],
    keepdims: 0n,
  });
}

async function denseLayer(graph: OnnxGraph, weights: Weights, input: string): Promise<string> {
  const matrix = graph.constant(await weights.read("linear.weight"), weights.shape("linear.weight"));
  const bias = weights.has("linear.bias") ? [graph.constant(await weights.read("linear.bias"))] : [];
  return graph.op("Gemm", [input, matrix, ...bias], { transB: 1n });
}
