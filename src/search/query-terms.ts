import { charactersAndPairs, formsOf, piecesOf, wordsOf } from "./terms.js";

export interface QueryTerm {
  text: string;
  /** How much of a word it is: a Chinese word of two characters is three terms. */
  weight: number;
  /** Two neighbouring characters, which may or may not be a word. */
  pair: boolean;
}

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can can't could
  did didn't do does doesn't doing don't during each for from had has have having he her here hers him his how i
  if in into is isn't it its just me might more most much must my no nor not of off on once only or other our ours
  out over own please same shall she should so some such than that the their theirs them then there these they
  this those through to too under until up us very was wasn't we were what when where which while who whom whose
  why will with won't would you your yours`.split(/\s+/),
);
const QUESTION_WORDS =
  /为什么|怎么样|怎么办|是不是|有没有|能不能|什么|怎么|怎样|如何|哪里|哪儿|哪个|哪些|多少|请问|帮我|一下|来着/;
const PARTICLES = "的了吗呢吧啊呀嘛啥咋么是在我你他她它们这那个有和与也都就还要";
const MAX_CHARACTERS = 4000;

/** The distinct terms of a query, less the words that only make it a sentence, unless it has no others. */
export function queryTerms(query: string): QueryTerm[] {
  const half = MAX_CHARACTERS / 2;
  const pieces = piecesOf(
    query.length > MAX_CHARACTERS ? `${query.slice(0, half)} ${query.slice(-half)}` : query,
  );
  const collect = (everyWord: boolean) =>
    pieces.flatMap((piece, at) => (at % 2 ? unspacedTerms(piece, everyWord) : spacedTerms(piece, everyWord)));
  const telling = collect(false);
  return [
    ...new Map((telling.length > 0 ? telling : collect(true)).map((term) => [term.text, term])).values(),
  ];
}

function spacedTerms(piece: string, everyWord: boolean): QueryTerm[] {
  return wordsOf(piece)
    .filter((word) => everyWord || !STOP_WORDS.has(word.toLowerCase()))
    .flatMap(formsOf)
    .map((text) => ({ text, weight: 1, pair: false }));
}

function unspacedTerms(run: string, everyWord: boolean): QueryTerm[] {
  return (everyWord ? [run] : run.split(QUESTION_WORDS))
    .flatMap(charactersAndPairs)
    .filter((text) => everyWord || [...text].some((character) => !PARTICLES.includes(character)))
    .map((text) => ({ text, weight: 0.5, pair: [...text].length === 2 }));
}
