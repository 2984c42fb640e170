import { join } from "node:path";
import { MemError } from "../domain/errors.js";
import { readText } from "./disk.js";

export const FORMAT = 1;
export const FORMAT_FILE = "state/format";

/** A folder with no format file is a vault that was written by hand, in the first format. */
export function checkFormat(vault: string): void {
  const version = Number.parseInt(readText(join(vault, FORMAT_FILE))?.trim() ?? "", 10);
  if (version > FORMAT) {
    const message = `The vault ${vault} is in format ${version}, and this version of mem reads up to format ${FORMAT}.`;
    throw new MemError("newer_format", message, "Upgrade mem. The vault has not been changed.");
  }
}
