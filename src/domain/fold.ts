import TRADITIONAL_TO_SIMPLIFIED from "opencc-js/dict/TSCharacters";

/** The spelling under which texts are compared: half-width, lower case, Simplified. Never shown or saved as text. */
export function fold(text: string): string {
  return simplify(text.normalize("NFKC").toLowerCase());
}

let simplified: Map<string, string> | undefined;

/** Traditional characters as Simplified ones, one for one. */
export function simplify(text: string): string {
  return text.replace(/[\u3400-\u9fff\u{20000}-\u{3ffff}]/gu, (character) => {
    simplified ??= new Map(
      TRADITIONAL_TO_SIMPLIFIED.split("|").map((pair) => pair.split(" ") as [string, string]),
    );
    return simplified.get(character) ?? character;
  });
}
