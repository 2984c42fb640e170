/** What a model was trained to see in front of a query and in front of a stored text. */
export interface Prefixes {
  query: string;
  passage: string;
}

/** Families that give their prefixes in a model card only. */
const BY_NAME: [RegExp, Prefixes][] = [
  [/\be5-(small|base|large)(?!-instruct)/i, { query: "query: ", passage: "passage: " }],
  [/\bnomic-embed-text/i, { query: "search_query: ", passage: "search_document: " }],
  [/\bbge-(small|base|large)-zh/i, { query: "为这个句子生成表示以用于检索相关文章：", passage: "" }],
  [
    /\b(bge-(small|base|large)-en|mxbai-embed-large)/i,
    { query: "Represent this sentence for searching relevant passages: ", passage: "" },
  ],
];

/** The prompts that the model's own configuration gives, or else those of its family. */
export function prefixesFor(model: string, prompts?: Record<string, string> | null): Prefixes {
  const own = { query: prompts?.query || "", passage: prompts?.document || prompts?.passage || "" };
  if (own.query || own.passage) return own;
  return BY_NAME.find(([family]) => family.test(model))?.[1] ?? own;
}
