import { TextDecoder } from "node:util";
import { MemError } from "../../domain/errors.js";

/** Text from bytes, without its BOM. `onCut` hears of a last character that is only half there. */
export async function* decode(
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  name: string,
  encoding: string | undefined,
  onCut: () => void,
): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  for await (const chunk of bytes) {
    let text: string;
    try {
      text = decoder.decode(chunk, { stream: true });
    } catch {
      throw wrongEncoding(name, encoding);
    }
    yield text;
  }
  try {
    decoder.decode();
  } catch {
    onCut();
  }
}

export function decoderFor(encoding = "utf-8"): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    throw new MemError("usage", `"${encoding}" is not a known encoding.`, ENCODING_HINT, { cause });
  }
}

export function wrongEncoding(name: string, encoding = "UTF-8"): MemError {
  return new MemError("bad_transcript", `${name} is not ${encoding} text.`, ENCODING_HINT);
}

export const ENCODING_HINT =
  "Name the file's encoding with --encoding, such as gb18030, big5, utf-16le or windows-1252, or save it as UTF-8.";
