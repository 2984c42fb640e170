const AFTER_SENTENCE = /(?<=[。！？；\n]|[.!?;]\s)/;

/**
 * Cuts a text that is over `window` into runs of whole sentences. A run gets half a window, since one
 * sentence counts for little in the vector of a full one.
 */
export function splitPassage(text: string, window: number, measure: (text: string) => number): string[] {
  const limit = window / 2;
  const runs: { text: string; size: number }[] = [];
  const add = (part: string): void => {
    const size = measure(part);
    const last = runs.at(-1);
    if (last && last.size + size <= limit) {
      last.text += part;
      last.size += size;
    } else if (size <= limit || part.length <= 2) runs.push({ text: part, size });
    else halve(part).forEach(add);
  };
  text.split(AFTER_SENTENCE).forEach(add);
  return runs.map((run) => run.text);
}

/** Keeps the start and the end: that is where the question stands when a prompt holds a long paste. */
export function bothEnds<T extends string | number[]>(whole: T, limit: number): T[] {
  if (whole.length <= limit) return [whole];
  const half = Math.floor(limit / 2);
  return [whole.slice(0, half), whole.slice(whole.length - half)] as T[];
}

/** Cuts near the middle: after a space or comma if one is near, and never inside a character. */
function halve(text: string): string[] {
  const middle = text.length >> 1;
  const pause = text.slice(middle, middle + (middle >> 1)).search(/[\s,，、]/);
  const insideCharacter = (text.codePointAt(middle - 1) ?? 0) > 0xffff;
  const cut = pause >= 0 ? middle + pause + 1 : middle + Number(insideCharacter);
  return [text.slice(0, cut), text.slice(cut)];
}
