import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type GraphProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";

export type Values = Float32Array | Int8Array | Uint8Array | BigInt64Array;
type Graph = MessageInitShape<typeof GraphProtoSchema>;
type Attributes = Record<string, bigint | bigint[] | number | Graph>;

/** Gives the body of a loop a constant that has other values in each pass. */
export type PerPass = (values: Values[], shape?: number[]) => string;

const RUNTIME_DOMAIN = "com.microsoft";
const ALIGNMENT = 64;

/** Collects the steps of an ONNX graph. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  /** The content of the weights file. The runtime maps that file, where it would copy the model's own twice. */
  readonly weights: Uint8Array[] = [];
  readonly #weightsFile: string;
  readonly #constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  #names = 0;

  constructor(weightsFile: string) {
    this.#weightsFile = weightsFile;
  }

  constant(values: Values, shape: number[] = [values.length]): string {
    const name = this.#newName();
    this.#constants.push({
      name,
      dims: shape.map(BigInt),
      dataType: typeOf(values),
      rawData: bytesOf(values),
    });
    return name;
  }

  /** A large constant, made of `parts` and kept in the weights file. */
  weight(parts: Values[], shape: number[]): string {
    const name = this.#newName();
    const offset = totalBytes(this.weights);
    const length = totalBytes(parts);
    this.weights.push(...parts.map(bytesOf), new Uint8Array(ALIGNMENT - (length % ALIGNMENT)));
    const place = Object.entries({ location: this.#weightsFile, offset, length });
    this.#constants.push({
      name,
      dims: shape.map(BigInt),
      dataType: typeOf(parts[0]),
      dataLocation: DataLocation.EXTERNAL,
      externalData: place.map(([key, value]) => ({ key, value: String(value) })),
    });
    return name;
  }

  /** A standard operator. A bigint is an integer attribute, and a number a float. */
  op(opType: string, input: string[], attributes: Attributes = {}, domain = ""): string {
    const name = this.#newName();
    const attribute = Object.entries(attributes).map(([key, value]) => toAttribute(key, value));
    this.#nodes.push({ opType, domain, input, output: [name], attribute });
    return name;
  }

  /** One of onnxruntime's own operators. */
  runtimeOp(opType: string, input: string[], attributes: Attributes = {}): string {
    return this.op(opType, input, attributes, RUNTIME_DOMAIN);
  }

  /** Passes `start` through the steps that `body` adds, once for each of the values that it gives `perPass`. */
  async loop(
    start: string,
    axes: string[],
    body: (state: string, perPass: PerPass) => Promise<string>,
  ): Promise<string> {
    const outside = this.#nodes;
    this.#nodes = [];
    const state = this.#newName();
    const input = [described(state)];
    const stacks: string[] = [];
    const result = await body(state, (values, shape = [values[0]?.length ?? 0]) => {
      const name = this.#newName();
      stacks.push(this.weight(values, [values.length, ...shape]));
      input.push(described(name, typeOf(values[0])));
      return name;
    });
    const inside = {
      name: "pass",
      node: this.#nodes,
      input,
      output: [described(result, DataType.FLOAT, axes)],
    };
    this.#nodes = outside;
    return this.op("Scan", [start, ...stacks], { body: inside, num_scan_inputs: BigInt(stacks.length) });
  }

  /** The model file, with one float input and one float output. */
  encode(input: string, result: string, output: string): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: 8n,
      opsetImport: [
        { domain: "", version: 17n },
        { domain: RUNTIME_DOMAIN, version: 1n },
      ],
      graph: {
        name: "encoder",
        node: [...this.#nodes, { opType: "Identity", input: [result], output: [output] }],
        initializer: this.#constants,
        input: [described(input)],
        output: [described(output)],
      },
    });
    return toBinary(ModelProtoSchema, model);
  }

  #newName(): string {
    return `v${this.#names++}`;
  }
}

function described(
  name: string,
  elemType = DataType.FLOAT,
  axes?: string[],
): MessageInitShape<typeof ValueInfoProtoSchema> {
  const shape = axes && { dim: axes.map((value) => ({ value: { case: "dimParam" as const, value } })) };
  return { name, type: { value: { case: "tensorType", value: { elemType, shape } } } };
}

function typeOf(values: Values | undefined): DataType {
  if (values instanceof Float32Array) return DataType.FLOAT;
  if (values instanceof Int8Array) return DataType.INT8;
  return values instanceof Uint8Array ? DataType.UINT8 : DataType.INT64;
}

function bytesOf(values: Values): Uint8Array<ArrayBuffer> {
  return new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);
}

function totalBytes(parts: Values[]): number {
  return parts.reduce((sum, part) => sum + part.byteLength, 0);
}

function toAttribute(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  if (typeof value === "bigint") return { name, type: AttributeType.INT, i: value };
  if (typeof value === "number") return { name, type: AttributeType.FLOAT, f: value };
  return { name, type: AttributeType.GRAPH, g: value };
}
