import type { Settings } from "../config/settings.js";

/** Which kinds of private text are masked. */
export type Classes = Record<keyof Settings["privacy"]["redact"], boolean>;

export function classesFor(redact: Settings["privacy"]["redact"], isAppUser: boolean): Classes {
  const decide = (setting: boolean | "auto") => (setting === "auto" ? isAppUser : setting);
  return { ...redact, emails: decide(redact.emails), addresses: decide(redact.addresses) };
}
