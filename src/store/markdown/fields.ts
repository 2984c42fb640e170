/** The `key=value` pairs of an entry's comment. Values stay as written until they are read. */
export type Fields = Map<string, string>;

export type FieldValue = string | number | readonly string[] | undefined;

const KEY = /(?<=^|\s)([A-Za-z][\w-]*) ?[=＝] ?(?![A-Za-z][\w-]*=)/g;

/** The fields in a comment, or nothing if it is prose. A value runs up to the next key, so it may hold spaces. */
export function parseFields(comment: string): Fields | undefined {
  const [before, ...rest] = comment.slice(4, -3).trim().split(KEY);
  if (before !== "" || rest.length === 0) return undefined;
  const fields: Fields = new Map();
  for (let at = 0; at < rest.length; at += 2)
    fields.set(rest[at]?.toLowerCase() ?? "", rest[at + 1]?.trim() ?? "");
  return fields;
}

export function formatFields(fields: Fields): string {
  return fields.size === 0
    ? ""
    : `<!-- ${[...fields].map(([key, value]) => `${key}=${value}`).join(" ")} -->`;
}

export function getField(fields: Fields, key: string): string | undefined {
  return decode(fields.get(key) ?? "") || undefined;
}

export function getList(fields: Fields, key: string): string[] {
  return (fields.get(key) ?? "")
    .split(/[,，、]/)
    .map(decode)
    .filter(Boolean);
}

/** A copy with these values set. Nothing, or an empty list, removes a key. */
export function withFields(fields: Fields, values: Record<string, FieldValue>): Fields {
  const changed = new Map(fields);
  for (const [key, value] of Object.entries(values)) {
    const written = [value ?? []]
      .flat()
      .map((item) => encode(String(item)))
      .join(",");
    if (written) changed.set(key, written);
    else changed.delete(key);
  }
  return changed;
}

function encode(value: string): string {
  return value.replace(/[%=＝,，、<>`"'\p{Cc}\u2028\u2029]|-(?=-)|^\s|\s$/gu, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

function decode(value: string): string {
  return value
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2")
    .replace(/(?:%[\dA-F]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}
