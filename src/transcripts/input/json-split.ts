import { LIMITS, tooLong, tooMany } from "../limits.js";

/** The text of one JSON value, small enough to parse. */
export interface Piece {
  /**
   * `item`: an element of a list that was split up. `rest`: the value around that list, once it has ended.
   * `whole`: any other value. `cut`: the file ended inside a value.
   */
  kind: "item" | "rest" | "whole" | "cut";
  text: string;
  line: number;
}

export interface Splitter {
  push(chunk: string): Piece[];
  end(): Piece[];
}

/** One piece for each line. A bad line spoils no other. */
export function lineSplitter(name: string): Splitter {
  let pending = "";
  let line = 1;

  function take(kind: Piece["kind"]): Piece[] {
    const trimmed = pending.trim();
    const text = trimmed.endsWith("},") ? trimmed.slice(0, -1) : trimmed;
    pending = "";
    if (text.length > LIMITS.nesting) checkLine(text, name, line);
    return text ? [{ kind, text, line }] : [];
  }

  function append(text: string): void {
    pending += text;
    if (pending.length > LIMITS.record) throw tooLong(`${name}:${line}`, LIMITS.record);
  }

  return {
    push(chunk) {
      const pieces: Piece[] = [];
      let from = 0;
      for (let end = chunk.indexOf("\n"); end !== -1; end = chunk.indexOf("\n", from)) {
        append(chunk.slice(from, end));
        pieces.push(...take("whole"));
        line++;
        from = end + 1;
      }
      append(chunk.slice(from));
      return pieces;
    },
    end: () => take("cut"),
  };
}

const [NEWLINE, QUOTE, OPEN_LIST, BACKSLASH, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [
  10, 34, 91, 92, 93, 123, 125,
];

/**
 * One piece for each element of a top-level list, or of a top-level object's `conversations`. It only finds
 * where values begin and end, and leaves the rest to JSON.parse, which is several times faster than any
 * parser written in JavaScript.
 */
export function documentSplitter(name: string): Splitter {
  let depth = 0;
  let parts = 0;
  let line = 1;
  let inString = false;
  /** A backslash that ended the last chunk, kept back so that no chunk starts inside an escape. */
  let carried = "";
  /** The depth inside the list that is being split, or 0. */
  let listDepth = 0;
  let wasSplit = false;
  const outer = { text: "", line };
  const item = { text: "", line };
  let open: typeof item | undefined;
  let recent = "";

  function push(text: string): Piece[] {
    const joined = carried + text;
    carried = backslashesBefore(joined, joined.length) % 2 ? "\\" : "";
    const chunk = carried ? joined.slice(0, -1) : joined;
    const pieces: Piece[] = [];
    let from = 0;
    const moveTo = (next: typeof open, at: number): void => {
      if (open) open.text += chunk.slice(from, at);
      if (open && open.text.length > LIMITS.record)
        throw tooLong(`The value at ${name}:${open.line}`, LIMITS.record);
      if (next && !next.text) next.line = line;
      open = next;
      from = at;
    };
    const emit = (kind: Piece["kind"], value: typeof item, at: number): void => {
      moveTo(undefined, at + 1);
      pieces.push({ kind, ...value });
      value.text = "";
      parts = 0;
    };

    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (inString || code === QUOTE) {
        at = closingQuote(chunk, inString ? at : at + 1);
        inString = at === chunk.length;
      } else if (code === NEWLINE) line++;
      else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (depth === listDepth) moveTo(depth === 0 ? outer : item, at);
        checkShape(++depth, ++parts, name, line);
        if (code !== OPEN_LIST || listDepth > 0 || depth > 2) continue;
        if (depth === 2 && !WRAPPER_KEY.test(recent + chunk.slice(Math.max(0, at - 40), at))) continue;
        listDepth = depth;
        wasSplit = true;
        moveTo(undefined, at + 1);
      } else if ((code === CLOSE_OBJECT || code === CLOSE_LIST) && depth > 0) {
        if (depth-- === listDepth) {
          listDepth = 0;
          moveTo(outer, at);
        }
        if (depth === 0) emit(wasSplit ? "rest" : "whole", outer, at);
        else if (depth === listDepth) emit("item", item, at);
        wasSplit &&= depth > 0;
      }
    }
    moveTo(open, chunk.length);
    recent = (recent + chunk.slice(-40)).slice(-40);
    return pieces;
  }

  return {
    push,
    end: () => (depth > 0 ? [{ kind: "cut", text: "", line: open === item ? item.line : line }] : []),
  };
}

const WRAPPER_KEY = /"conversations"\s*:\s*$/;

/** Where the string that continues at `from` ends, or the text's length if it does not. */
function closingQuote(text: string, from: number): number {
  for (let at = text.indexOf('"', from); at !== -1; at = text.indexOf('"', at + 1)) {
    if (backslashesBefore(text, at) % 2 === 0) return at;
  }
  return text.length;
}

function backslashesBefore(text: string, end: number): number {
  let at = end;
  while (at > 0 && text.charCodeAt(at - 1) === BACKSLASH) at--;
  return end - at;
}

function checkLine(text: string, name: string, line: number): void {
  for (let at = 0, depth = 0, parts = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(text, at + 1);
    else if (code === CLOSE_OBJECT || code === CLOSE_LIST) depth--;
    else if (code === OPEN_OBJECT || code === OPEN_LIST) checkShape(++depth, ++parts, name, line);
  }
}

function checkShape(depth: number, parts: number, name: string, line: number): void {
  if (depth > LIMITS.nesting) throw tooMany(`${name}:${line}`, LIMITS.nesting, "levels of nesting");
  if (parts > LIMITS.recordParts)
    throw tooMany(`${name}:${line}`, LIMITS.recordParts, "objects in one value");
}
