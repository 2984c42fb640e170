import { MemError } from "../domain/errors.js";

const TEXTS = ["query", "topic", "replaces"];
const LISTS = ["tags", "cues", "exclude"];

/** The options that callers without a type checker most often get wrong, as they were given. */
export function checked<T extends object>(options: T): T {
  if (typeof options !== "object" || options === null) refuse("The options", "an object", options);
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined && name !== "query") continue;
    const isText = TEXTS.includes(name) || (name === "project" && value !== null);
    if (isText && typeof value !== "string") refuse(`\`${name}\``, "a string", value);
    if (LISTS.includes(name) && !(Array.isArray(value) && value.every((item) => typeof item === "string")))
      refuse(`\`${name}\``, "an array of strings", value);
  }
  return options;
}

function refuse(what: string, type: string, value: unknown): never {
  const given = value === null ? "null" : typeof value;
  throw new MemError("usage", `${what} must be ${type}, not ${given}.`, "See docs/library.md.");
}
