// How well statements worth keeping are picked out, and repeats and replacements spotted, with default settings.
//   npx tsx bench/extraction.ts DATA
// DATA holds statements.jsonl ({text, keep, kind?}) and pairs.jsonl ({old, new, relation}).
// With ANTHROPIC_API_KEY set, each statement is also one paid request to Claude; run `npm run build` first.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DEFAULTS } from "../src/config/settings.js";
import { compare } from "../src/domain/compare.js";
import { density } from "../src/domain/density.js";
import { hasSignalWords } from "../src/domain/signals.js";
import { proposeByRules } from "../src/extract/rules/propose.js";

type Extractor = (text: string) => { kind: string }[];

const BIN = fileURLToPath(new URL("../bin/mem.js", import.meta.url));

function rowsOf<Row>(folder: string, name: string): Row[] {
  const lines = readFileSync(join(folder, name), "utf8").split("\n");
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

const byRules: Extractor = (message) => {
  const { extraction, summary } = DEFAULTS;
  return proposeByRules(message, { topics: [] }).proposals.filter(
    ({ text, quote, kind }) =>
      [...text].length >= extraction.min_length &&
      density(text) >= summary.min_information_density &&
      (kind !== "preference" || !extraction.require_signal_words || hasSignalWords(quote)),
  );
};

/** Each statement has a vault to itself, so that none is taken for a repeat of another. */
const byClaude: Extractor = (content) => {
  const folder = mkdtempSync(join(tmpdir(), "mem-bench-"));
  try {
    const file = join(folder, "chat.json");
    writeFileSync(file, JSON.stringify([{ role: "user", content }]));
    const args = [BIN, "extract", file, "--extractor", "claude", "--vault", join(folder, "vault"), "--json"];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })).candidates;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};

function scoreStatements(folder: string, extract: Extractor) {
  const rows = rowsOf<{ text: string; keep: boolean; kind?: string }>(folder, "statements.jsonl");
  const proposed = rows.map((row) => ({ ...row, first: extract(row.text)[0] })).filter(({ first }) => first);
  const right = proposed.filter(({ keep }) => keep);
  const share = (part: unknown[], whole: unknown[]) => Number((part.length / whole.length).toFixed(3));
  const worthKeeping = rows.filter(({ keep }) => keep);
  const rightKind = right.filter(({ kind, first }) => kind === first?.kind);
  return {
    statements: rows.length,
    precision: share(right, proposed),
    recall: share(right, worthKeeping),
    "right kind": share(rightKind, right),
  };
}

function scorePairs(folder: string) {
  const table: Record<string, Record<ReturnType<typeof compare>, number>> = {};
  for (const pair of rowsOf<{ old: string; new: string; relation: string }>(folder, "pairs.jsonl")) {
    const counts = table[pair.relation] ?? { repeat: 0, replaces: 0, similar: 0, unrelated: 0 };
    counts[compare(pair.old, pair.new)]++;
    table[pair.relation] = counts;
  }
  return table;
}

const folder = process.argv[2];
if (!folder) {
  console.error("Usage: npx tsx bench/extraction.ts DATA");
  process.exit(2);
}
const hasKey = Boolean(process.env.ANTHROPIC_API_KEY);
console.table({
  rules: scoreStatements(folder, byRules),
  ...(hasKey && { claude: scoreStatements(folder, byClaude) }),
});
if (!hasKey) console.log("Claude was not measured: ANTHROPIC_API_KEY is not set.");
console.log("\nPairs, offline and without embeddings. Rows are labels, columns are verdicts.");
console.table(scorePairs(folder));
