// Runs the whole pipeline on the example conversation, in a scratch vault with a scratch key.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "mem-demo-"));
const vault = join(scratch, "vault");
const env = { ...process.env, MEM_VAULT: vault, MEM_KEY_FILE: join(scratch, "key.txt") };

function mem(...args: string[]): void {
  console.log(`\n$ mem ${args.join(" ")}`);
  const { status } = spawnSync(process.execPath, ["bin/mem.js", ...args], {
    env,
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (status !== 0) throw new Error(`mem ${args[0]} exited with ${status}`);
}

try {
  mem("export", "templates/example-conversation.json");
  mem("extract", "--project", "project-x", "--extractor", "rules");
  mem("review", "--accept-all");
  mem("commit");

  const topic = join(vault, "projects", "project-x", "写作规范.md");
  const text = readFileSync(topic, "utf8");
  console.log(`\n$ cat ${topic}\n${text.trimEnd()}`);
  mem("recall", "写作规范", "--tags", "project-x");
  mem("recall", "我家猫最近不爱吃东西怎么办");

  console.log("\n# Change 三千字 to 四千字 in that file, as an editor would.");
  writeFileSync(topic, text.replace("三千字", "四千字"));
  mem("recall", "一章写多少字", "--limit", "1");
  mem("prune", "--older-than", "90d", "--yes");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
