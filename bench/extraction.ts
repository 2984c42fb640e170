// npm run bench:extraction -- DATA_FOLDER [--model NAME or none]
// The folder holds statements.jsonl ({text, keep, kind?}) and pairs.jsonl ({old, new, relation}).
// With ANTHROPIC_API_KEY set, Claude is measured too, at one or two paid requests for each statement.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DEFAULTS } from "../src/config/settings.js";
import { openVault, type SettingsPatch, type Vault } from "../src/index.js";
import { printTable } from "./table.js";

type Statement = { text: string; keep: boolean; kind?: string };
type Pair = { old: string; new: string; relation: string };

const OUTCOMES = [
  "Dropped as a repeat",
  "Old one retired",
  "Both kept, shown as similar",
  "Both kept",
] as const;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string", default: DEFAULTS.embedding.model } },
});
const [folder] = positionals;
if (!folder) {
  console.error("Usage: npm run bench:extraction -- DATA_FOLDER [--model NAME or none]");
  process.exit(2);
}

const statements = readRows<Statement>(join(folder, "statements.jsonl"));
const scores = [await scoreStatements(statements, "rules")];
if (process.env.ANTHROPIC_API_KEY) scores.push(await scoreStatements(statements, "claude"));
else console.error("Claude was not measured: ANTHROPIC_API_KEY is not set.");
printTable(["Extractor", "Statements", "Precision", "Recall", "Right kind"], scores);

// Both sides of a pair are memories already, however short.
const forPairs = { embedding: { model: values.model }, extraction: { min_length: 1 } };
if (values.model !== "none") await inFreshVault(forPairs, (vault) => vault.prepareModel());
console.log(`Pairs, with no Claude. Embedding model: ${values.model}.\n`);
printTable(["Label", "Pairs", ...OUTCOMES], await scorePairs(readRows(join(folder, "pairs.jsonl"))));

function readRows<Row>(file: string): Row[] {
  const lines = readFileSync(file, "utf8").split("\n");
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** Each row has a vault to itself, so that none is taken for a repeat of another. */
async function inFreshVault<T>(settings: SettingsPatch, work: (vault: Vault) => Promise<T>): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), "mem-bench-"));
  const vault = await openVault(root, { settings });
  try {
    return await work(vault);
  } finally {
    await vault.close();
    rmSync(root, { recursive: true });
  }
}

/** An empty vault has nothing to compare with, so no embedding model is loaded. */
async function scoreStatements(rows: Statement[], extractor: "rules" | "claude"): Promise<string[]> {
  const proposed: (Statement & { proposedAs: string })[] = [];
  for (const row of rows) {
    const { candidates } = await inFreshVault({ embedding: { model: "none" } }, (vault) =>
      vault.extract(
        { id: "row", messages: [{ role: "user", text: row.text }] },
        { extractor, archive: false },
      ),
    );
    if (candidates[0]) proposed.push({ ...row, proposedAs: candidates[0].kind });
  }
  const share = (part: unknown[], whole: unknown[]) =>
    whole.length > 0 ? (part.length / whole.length).toFixed(3) : "n/a";
  const worthKeeping = rows.filter(({ keep }) => keep);
  const right = proposed.filter(({ keep }) => keep);
  const withKind = right.filter(({ kind }) => kind);
  const rightKind = withKind.filter(({ kind, proposedAs }) => kind === proposedAs);
  return [
    extractor,
    `${rows.length}`,
    share(right, proposed),
    share(right, worthKeeping),
    share(rightKind, withKind),
  ];
}

async function scorePairs(pairs: Pair[]): Promise<string[][]> {
  const byLabel = new Map<string, string[]>();
  for (const pair of pairs) {
    const outcome = await inFreshVault(forPairs, (vault) => outcomeOf(pair, vault));
    byLabel.set(pair.relation, [...(byLabel.get(pair.relation) ?? []), outcome]);
  }
  return [...byLabel.keys()].sort().map((label) => {
    const outcomes = byLabel.get(label) ?? [];
    const counts = OUTCOMES.map((wanted) => outcomes.filter((outcome) => outcome === wanted).length);
    return [label, outcomes.length, ...counts].map(String);
  });
}

/** What becomes of the two when a reviewer accepts whatever is proposed. */
async function outcomeOf(pair: Pair, vault: Vault): Promise<(typeof OUTCOMES)[number]> {
  const old = await vault.add(pair.old);
  const { candidates, filtered } = await vault.propose(pair.new);
  const [candidate] = candidates;
  if (!candidate) {
    if (filtered.some(({ reason }) => reason.includes(old.id))) return "Dropped as a repeat";
    throw new Error(`"${pair.new}" was not proposed: ${filtered[0]?.reason}`);
  }
  await vault.review({ id: candidate.id, verdict: "accepted" });
  await vault.commit();
  if (!(await vault.list()).some(({ id }) => id === old.id)) return "Old one retired";
  return candidate.similar?.includes(old.id) ? "Both kept, shown as similar" : "Both kept";
}
