import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
} from "onnx-buf";

type Values = Float32Array | Int8Array | Uint8Array | BigInt64Array;
type Attributes = Record<string, bigint | bigint[] | number>;

const RUNTIME_DOMAIN = "com.microsoft";

/** Collects the steps of an ONNX graph. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #constants: MessageInitShape<typeof TensorProtoSchema>[] = [];

  constant(values: Values, shape: number[] = [values.length]): string {
    const name = `c${this.#constants.length}`;
    const rawData = new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);
    this.#constants.push({ name, dims: shape.map(BigInt), dataType: typeOf(values), rawData });
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** A standard operator. A bigint is an integer attribute, and a number a float. */
  op(opType: string, input: string[], attributes: Attributes = {}, domain = ""): string {
    const name = `v${this.#nodes.length}`;
    const attribute = Object.entries(attributes).map(([key, value]) => toAttribute(key, value));
    this.#nodes.push({ opType, domain, input, output: [name], attribute });
    return name;
  }

  /** One of onnxruntime's own operators. */
  runtimeOp(opType: string, input: string[], attributes: Attributes = {}): string {
    return this.op(opType, input, attributes, RUNTIME_DOMAIN);
  }

  /** The model file, with one float input and one float output. */
  encode(input: string, output: string): Uint8Array {
    const floats = { value: { case: "tensorType", value: { elemType: DataType.FLOAT } } } as const;
    const model = create(ModelProtoSchema, {
      irVersion: 8n,
      opsetImport: [
        { domain: "", version: 17n },
        { domain: RUNTIME_DOMAIN, version: 1n },
      ],
      graph: {
        name: "encoder",
        node: this.#nodes,
        initializer: this.#constants,
        input: [{ name: input, type: floats }],
        output: [{ name: output, type: floats }],
      },
    });
    return toBinary(ModelProtoSchema, model);
  }
}

function typeOf(values: Values): DataType {
  if (values instanceof Float32Array) return DataType.FLOAT;
  if (values instanceof Int8Array) return DataType.INT8;
  return values instanceof Uint8Array ? DataType.UINT8 : DataType.INT64;
}

function toAttribute(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  if (typeof value === "bigint") return { name, type: AttributeType.INT, i: value };
  return { name, type: AttributeType.FLOAT, f: value };
}
