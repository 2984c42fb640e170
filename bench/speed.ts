// npm run bench:speed. Takes a few minutes, most of it embedding 10,000 memories twice.
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { openVault } from "../dist/index.js";
import { DEFAULTS } from "../src/config/settings.js";
import { openEmbedder } from "../src/models/embedding/open.js";
import { MemoryIndex } from "../src/search/memory-index.js";
import { dot } from "../src/search/vector-math.js";
import { fileAt, sentenceAt, writeVault } from "./synthetic-vault.js";
import { fillVectors, layoutOf, stockVectra } from "./synthetic-vectors.js";
import { printTable } from "./table.js";
import { medians, peakMegabytes, runNode, timeOf } from "./timing.js";

const QUERIES = ["Who wants to simplify the database migrations?", "报税单据是谁在什么时候核对"];
const scratch = mkdtempSync(join(tmpdir(), "mem-bench-"));
const [small, medium, large] = [1000, 10_000, 100_000].map((size) => {
  writeVault(join(scratch, String(size)), size);
  return join(scratch, String(size));
});
const mem = (vault: string, ...args: string[]) => ["bin/mem.js", ...args, "--vault", vault];
const recallIn = (vault: string, round: number, ...flags: string[]) =>
  mem(vault, "recall", QUERIES[round % 2], ...flags);

const rows: string[][] = [];
function report(name: string, time: number, base: number, against: string, args?: string[]): void {
  const memory = args ? `${peakMegabytes(args)} MB` : "";
  rows.push([
    name,
    `${time.toFixed(time < 100 ? 1 : 0)} ms`,
    `${(time / base).toFixed(2)} × ${against}`,
    memory,
  ]);
}

const model = await openEmbedder(DEFAULTS.embedding, { download: "now", notify() {} });
const vectors = await firstIndex();
await cold();
await warm();
await nearPairs();
await model.close();
rmSync(scratch, { recursive: true });
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
printTable(["Case", "Time", "Ratio", "Peak memory"], rows);

async function firstIndex(): Promise<Float32Array[]> {
  const texts = Array.from({ length: 10_000 }, (_, at) => sentenceAt(at));
  const vectors: Float32Array[] = [];
  const alone = await timeOf(async () => vectors.push(...(await model.embedPassages(texts)).flat()));
  report("First index", await timeOf(() => runNode(mem(medium, "index"))), alone, "embedding alone");
  return vectors;
}

async function cold(): Promise<void> {
  runNode(recallIn(large, 0, "--keyword-only"));
  await fillVectors(large, model.id, vectors);
  const stock = stockVectra(join(scratch, "stock"), vectors);
  const config = join(scratch, "mem.config.yaml");
  copyFileSync("mem.config.yaml", config);
  for (const vault of [medium, large]) {
    if (!JSON.parse(runNode(recallIn(vault, 0, "--json")).stdout).semantic)
      throw new Error("No model was used.");
  }

  const time = await medians(21, {
    node: () => runNode(["-e", "0"]),
    keywords: (round) => runNode(recallIn(medium, round, "--keyword-only")),
    configured: (round) => runNode(recallIn(medium, round, "--keyword-only", "--config", config)),
    hybrid: (round) => runNode(recallIn(medium, round)),
    edited: (round) => {
      const file = fileAt(medium, round);
      writeFileSync(file, readFileSync(file, "utf8").replace(" says.", " puts it."));
      return runNode(recallIn(medium, round));
    },
    largeKeywords: (round) => runNode(recallIn(large, round, "--keyword-only")),
    largeHybrid: (round) => runNode(recallIn(large, round)),
    stock: () => runNode(stock),
  });
  const node = "`node -e 0`";
  report(node, time.node, time.node, node, ["-e", "0"]);
  report("Cold `--keyword-only`", time.keywords, time.node, node, recallIn(medium, 0, "--keyword-only"));
  report("– with a `mem.config.yaml`", time.configured, time.node, node);
  report("Cold hybrid", time.hybrid, time.node, node, recallIn(medium, 0));
  report("Cold hybrid after one line was edited", time.edited, time.node, node);
  report("Stock vectra: load and query, with no model", time.stock, time.node, node, stock);
  report(
    "100,000: cold `--keyword-only`",
    time.largeKeywords,
    time.keywords,
    "10,000",
    recallIn(large, 0, "--keyword-only"),
  );
  report("100,000: cold hybrid", time.largeHybrid, time.hybrid, "10,000", recallIn(large, 0));
}

async function warm(): Promise<void> {
  const vault = await openVault(medium);
  const time = await medians(201, {
    recall: (round) => vault.recall(QUERIES[round % 2]),
    floor: async (round) => {
      const query = await model.embedQuery(QUERIES[round % 2]);
      return vectors.reduce((best, vector) => Math.max(best, dot(query, vector)), -1);
    },
  });
  await vault.close();
  report("Warm hybrid, in the library", time.recall, time.floor, "(embedding + raw scan)");
}

async function nearPairs(): Promise<void> {
  runNode(mem(small, "index"));
  const pairsIn = async (root: string) => {
    const index = new MemoryIndex({
      layout: layoutOf(root),
      settings: DEFAULTS,
      now: () => new Date(),
      notify() {},
      download: false,
    });
    await index.nearPairs();
    await index.close();
  };
  const time = await medians(3, { small: () => pairsIn(small), medium: () => pairsIn(medium) });
  report("Near pairs for `mem consolidate`", time.medium, time.small, "1,000");
}
