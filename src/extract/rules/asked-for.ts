import { languageOf } from "./classify.js";
import { asksSomething } from "./judge.js";
import { findRequest, type Request } from "./request.js";
import type { Sentence } from "./sentences.js";

/** Sentences that another one asks to have remembered: "Remember this:" before them, "Remember that." after. */
export function sentencesAskedFor(sentences: Sentence[]): Map<Sentence, Sentence> {
  const askedFor = new Map<Sentence, Sentence>();
  let opener: Sentence | undefined;
  sentences.forEach((sentence, index) => {
    const previous = sentences[index - 1];
    const request = requestIn(sentence);
    const isBare = request?.end === 0;
    if (/:\s*$/.test(request?.words ?? "") || (isBare && !previous)) {
      opener = sentence;
    } else if (isBare && previous) {
      if (!sentence.plain.endsWith("?")) askedFor.set(previous, sentence);
    } else if (opener && previous && isListedUnder(opener, sentence, previous)) {
      askedFor.set(sentence, opener);
    } else {
      opener = undefined;
    }
  });
  return askedFor;
}

export function requestIn({ plain }: Sentence): Request | undefined {
  return findRequest(plain, languageOf(plain));
}

/** A request whose content is in other sentences. */
export function isBareRequest(sentence: Sentence): boolean {
  return requestIn(sentence)?.end === 0;
}

export function opensWithRequest(plain: string): boolean {
  return languageOf(plain).remember.test(plain);
}

function isListedUnder(opener: Sentence, sentence: Sentence, previous: Sentence): boolean {
  if (sentence.isListItem || (previous === opener && isBareRequest(opener))) return true;
  return sentence.line === previous.line && !asksSomething(sentence.plain);
}
