import TRADITIONAL_TO_SIMPLIFIED from "opencc-js/dict/TSCharacters";

/** The spelling under which texts are compared: half-width, lower case, Simplified. Never shown or saved as text. */
export function fold(text: string): string {
  return simplify(text.normalize("NFKC").toLowerCase());
}

const simplified = new Map<string, string>();

/** Traditional characters as Simplified ones, one for one. */
export function simplify(text: string): string {
  return text.replace(/[\u3400-\u9fff\u{20000}-\u{3ffff}]/gu, (character) => {
    if (!simplified.has(character)) simplified.set(character, lookUp(character));
    return simplified.get(character) as string;
  });
}

/** A query needs a dozen characters, so the table is searched as it is and never parsed. */
function lookUp(character: string): string {
  const at = TRADITIONAL_TO_SIMPLIFIED.indexOf(`${character} `);
  if (at < 0) return character;
  return String.fromCodePoint(TRADITIONAL_TO_SIMPLIFIED.codePointAt(at + character.length + 1) as number);
}
