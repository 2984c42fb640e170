import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openPieceTable, packPieceTable } from "../../../src/models/embedding/piece-table.js";
import { readTokenizer } from "../../../src/models/embedding/read-tokenizer.js";
import { createTokenizer } from "../../../src/models/embedding/tokenizer.js";
import { folder } from "../../support/folders.js";

const SPECIAL = ["[UNK]", "[CLS]", "[SEP]"];
const PIECES = ["a", "b", "ab", "abc", "bc", "cab", "英", "英短", "😀", "[", "]"];
const common = {
  added_tokens: SPECIAL.map((content, id) => ({ content, id, special: true })),
  post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
  decoder: null,
};
const marked = (mark) => [...SPECIAL, ...PIECES, mark, ...PIECES.map((piece) => mark + piece)];

describe.each([
  {
    normalizer: { type: "Precompiled", precompiled_charsmap: "unused" },
    pre_tokenizer: { type: "Metaspace", replacement: "▁" },
    model: { type: "Unigram", unk_id: 0, vocab: marked("▁").map((piece, at) => [piece, -2 - Math.sin(at)]) },
  },
  {
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 6,
      vocab: Object.fromEntries(marked("##").map((piece, id) => [piece, id])),
    },
  },
])("$model.type", (parts) => {
  const file = { ...common, ...parts };
  const { tokenizer, pieces } = readTokenizer(folder({ "tokenizer.json": JSON.stringify(file) }), {});
  const tokenize = createTokenizer(tokenizer, openPieceTable(packPieceTable(pieces)));

  test("gives the ids of the library's whole tokenizer", () => {
    const whole = new Tokenizer(file, {});
    const texts = fc.string({
      unit: fc.constantFrom(..."abcabcAａé英短😀🐈 #\n"),
      minLength: 1,
      maxLength: 20,
    });
    const property = fc.property(texts, (text) => {
      expect([...tokenizer.before, ...tokenize(text), ...tokenizer.after]).toEqual(whole.encode(text).ids);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test("reads the name of a special token as text", () => {
    expect(tokenize("a [SEP] b")).not.toContain(2);
  });
});
