import { MemError } from "../domain/errors.js";
import { readText, removeFile, writeAtomic } from "./disk.js";

export function readJson<T>(path: string): T | undefined {
  const text = readText(path);
  return text === undefined ? undefined : parseJson(text, path);
}

export async function writeJson(path: string, value: unknown): Promise<void> {
  await writeAtomic(path, `${JSON.stringify(value)}\n`);
}

/** One value to a line, so that git can merge what two machines added. Of a conflict, both sides count. */
export function readJsonLines<T>(path: string): T[] {
  const lines = (readText(path) ?? "").split("\n");
  return lines.flatMap((line, at) =>
    line.trim() && !/^[<=>|]{7}/.test(line) ? [parseJson<T>(line, `${path}:${at + 1}`)] : [],
  );
}

export async function writeJsonLines(path: string, values: unknown[]): Promise<void> {
  if (values.length === 0) return removeFile(path);
  await writeAtomic(path, values.map((value) => `${JSON.stringify(value)}\n`).join(""));
}

export function parseJson<T>(text: string, place: string): T {
  try {
    return JSON.parse(text.trim()) as T;
  } catch (cause) {
    throw new MemError(
      "bad_file",
      `${place} is damaged.`,
      "Restore it from a backup or from git, or delete it.",
      { cause },
    );
  }
}
