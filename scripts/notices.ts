import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const LICENCE = /^(third.party.)?(licen[cs]e|notice|copying)/i;

/** The licence of every package from which one of these bundled files comes. */
export function noticesFor(bundled: string[]): string {
  const folders = new Set(bundled.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
      (file) => LICENCE.test(file) && statSync(join(folder, file)).isFile(),
    );
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
    const byLine = author ? `, by ${author.name ?? author}` : "";
    return [`${name} ${version} (${license})${byLine}`, ...texts].join("\n\n");
  });
  return `${["The files in this folder bundle these packages.", ...notices].join(`\n\n${"-".repeat(78)}\n\n`)}\n`;
}
