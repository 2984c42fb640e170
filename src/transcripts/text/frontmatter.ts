/**
 * A text's body, and the one-line values above it by lower-case key. No YAML parser is involved:
 * exporters write frontmatter that is not valid YAML, and `---js` must never run.
 */
export function splitFrontmatter(text: string): { fields: Map<string, string>; body: string } {
  const fields = new Map<string, string>();
  const opening = /^\s*---[a-z]* *\n(?=[^\n]*[:=]|\{|#|---)/.exec(text)?.[0];
  const closing = opening && /^(?:---|\.\.\.) *$/m.exec(text.slice(opening.length));
  if (!opening || !closing) return { fields, body: text };
  const end = opening.length + closing.index;
  for (const line of text.slice(opening.length, end).split("\n")) {
    const [, key, value = ""] = /^ *([\w-]+):(.*)$/.exec(line) ?? [];
    const plain = value.trim().replace(/^(["'])(.*)\1$/, "$2");
    if (key && plain && !/^[|>][+-]?$/.test(plain) && !fields.has(key.toLowerCase()))
      fields.set(key.toLowerCase(), plain);
  }
  return { fields, body: text.slice(end + closing[0].length) };
}
