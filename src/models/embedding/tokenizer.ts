import { Tokenizer } from "@huggingface/tokenizers";
import type { FindPieces } from "./piece-table.js";

/** A model's `tokenizer.json`, without its vocabulary. */
export interface TokenizerSpec {
  normalizer: object | null;
  preTokenizer: object | null;
  unknownId: number;
  /** The special tokens that go around every text. */
  before: number[];
  after: number[];
  splitter: Unigram | WordPiece;
}

type Unigram = { type: "Unigram"; unknownScore: number };
type WordPiece = { type: "WordPiece"; continuation: string; longestWord: number };

/** Gives a text's token ids. Text that spells a special token, such as `[SEP]`, stays text. */
export function createTokenizer(spec: TokenizerSpec, find: FindPieces): (text: string) => number[] {
  // The library cleans the text and cuts it into words; it gets no vocabulary.
  const { normalizer, pre_tokenizer } = new Tokenizer(
    {
      normalizer: spec.normalizer,
      pre_tokenizer: spec.preTokenizer,
      model: { type: "WordPiece", vocab: {} },
      added_tokens: [],
      post_processor: null,
      decoder: null,
    },
    {},
  );
  const { splitter, unknownId } = spec;
  return (text) => {
    const clean: string = normalizer?.(text) ?? text;
    const words: string[] = pre_tokenizer?.(clean, { section_index: 0 }) ?? [clean];
    const ids = words.flatMap((word) =>
      splitter.type === "Unigram"
        ? likeliestSplit(word, find, splitter, unknownId)
        : (greedySplit(word, find, splitter) ?? unknownId),
    );
    if (splitter.type === "WordPiece") return ids;
    return ids.filter((id, at) => id !== unknownId || ids[at - 1] !== unknownId);
  };
}

/** Viterbi: of all ways to spell the word in pieces, the one whose scores have the highest sum. */
function likeliestSplit(
  word: string,
  find: FindPieces,
  { unknownScore }: Unigram,
  unknownId: number,
): number[] {
  type Path = { total: number; id: number; previous?: Path };
  const best: (Path | undefined)[] = [{ total: 0, id: unknownId }];
  let start = 0;
  for (const character of word) {
    const previous = best[start] as Path;
    const extend = (end: number, id: number, score: number) => {
      const total = previous.total + score;
      if (total > (best[end]?.total ?? Number.NEGATIVE_INFINITY)) best[end] = { total, id, previous };
    };
    find(word, start, extend);
    start += character.length;
    extend(start, unknownId, unknownScore);
  }
  const ids: number[] = [];
  for (let path = best[word.length]; path?.previous; path = path.previous) ids.push(path.id);
  return ids.reverse();
}

/** The longest piece each time; nothing if some part of the word has no piece. */
function greedySplit(
  word: string,
  find: FindPieces,
  { continuation, longestWord }: WordPiece,
): number[] | undefined {
  if ([...word].length > longestWord) return undefined;
  const ids: number[] = [];
  for (let rest = word; rest !== ""; ) {
    const mark = ids.length > 0 ? continuation : "";
    let longest = { length: 0, id: 0 };
    find(mark + rest, 0, (end, id) => {
      longest = { length: end - mark.length, id };
    });
    if (longest.length <= 0) return undefined;
    ids.push(longest.id);
    rest = rest.slice(longest.length);
  }
  return ids;
}
