import { existsSync } from "node:fs";
import { join } from "node:path";
import { readTemplate } from "../config/templates.js";
import { readText, writeAtomic } from "./disk.js";
import { FORMAT, FORMAT_FILE } from "./format.js";

const GIT_LINES = {
  ".gitignore": ["/index/", "/state/local/", "/users/*/index/", "/users/*/state/local/", ".mem-*.tmp"],
  // Lines that two machines added to one file are both kept.
  ".gitattributes": [
    ...["global", "projects", "inbox", "archive", "users"].map((folder) => `${folder}/**/*.md merge=union`),
    "**/state/*.jsonl merge=union",
    "**/state/conversations/*.json merge=union",
    // Git on Windows would otherwise change the line ends of one that happens to look like text.
    "*.json.age binary",
  ],
};

export function isScaffolded(vault: string): boolean {
  return existsSync(join(vault, FORMAT_FILE));
}

/** Adds whatever a vault's folder lacks, and says which files that took. What is there already stays. */
export async function scaffold(vault: string): Promise<string[]> {
  const wanted: [string, string | undefined][] = [
    ...Object.keys(GIT_LINES).map((name): [string, string | undefined] => [
      name,
      completed(vault, name as GitFile),
    ]),
    ["README.md", existsSync(join(vault, "README.md")) ? undefined : readTemplate("vault-readme.md")],
    // Last, so that a run which was cut short is taken up again.
    [FORMAT_FILE, isScaffolded(vault) ? undefined : `${FORMAT}\n`],
  ];
  const written: string[] = [];
  for (const [name, text] of wanted) {
    if (text === undefined) continue;
    await writeAtomic(join(vault, name), text);
    written.push(join(vault, name));
  }
  return written;
}

/** Writes the starter config unless there is a file at `path`. */
export async function writeStarterConfig(path: string, baseDir: string): Promise<boolean> {
  if (existsSync(path)) return false;
  await writeAtomic(path, readTemplate("starter-config.yaml").replace("base_dir: .", `base_dir: ${baseDir}`));
  return true;
}

export function lacksGitRules(vault: string): boolean {
  return Object.keys(GIT_LINES).some((name) => completed(vault, name as GitFile) !== undefined);
}

type GitFile = keyof typeof GIT_LINES;

function completed(vault: string, name: GitFile): string | undefined {
  const text = readText(join(vault, name)) ?? "";
  const present = new Set(text.split("\n").map((line) => line.trim()));
  const missing = GIT_LINES[name].filter((line) => !present.has(line));
  return missing.length === 0
    ? undefined
    : `${text}${/[^\n]$/.test(text) ? "\n" : ""}${missing.join("\n")}\n`;
}
