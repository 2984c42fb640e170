import { fold } from "../domain/fold.js";

/** Whether any text holds any keyword, whatever its case, width, script or spacing. */
export function hasPrivateKeyword(texts: string[], keywords: string[]): boolean {
  const wanted = keywords.map(comparable).filter(Boolean);
  if (wanted.length === 0) return false;
  return texts.map(comparable).some((text) => wanted.some((keyword) => text.includes(keyword)));
}

/** Tags join words with dashes, and Chinese is typed with or without spaces around Latin words. */
function comparable(text: string): string {
  return fold(text)
    .replace(/[\s_-]+/g, " ")
    .replace(/(?<=\p{sc=Han}) | (?=\p{sc=Han})/gu, "")
    .trim();
}
