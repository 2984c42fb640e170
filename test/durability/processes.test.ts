import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { expectHealthy, open, texts, vaultWith } from "../store/support.js";
import { mem } from "../support/cli.js";
import { allFiles, folder, write } from "../support/folders.js";
import { ageLock } from "./faults.js";

const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

/** A process of its own, with `vault` open and `promises` from node:fs in scope. */
function start(root, script) {
  const source = `
    import { promises } from "node:fs";
    import { openVault } from ${JSON.stringify(LIBRARY)};
    const vault = await openVault(process.argv[1], { settings: { embedding: { model: "none" } } });
    ${script}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", source, root], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => child.kill("SIGKILL"));
  return { child, spoke: once(child.stdout, "data"), ended: once(child, "close") };
}

/** Stops for good, lock in hand, just before its `n`th change to a Markdown file. */
const stallAt = (n) => `
  let changes = 0;
  for (const name of ["rename", "rm"]) {
    const real = promises[name];
    promises[name] = (...args) => {
      if (!args.some((arg) => String(arg).endsWith(".md")) || ++changes < ${n}) return real(...args);
      console.log("stalled");
      return new Promise(() => setInterval(() => {}, 1000));
    };
  }`;

async function kill({ child, spoke, ended }) {
  await spoke;
  child.kill("SIGKILL");
  await ended;
}

const TWELVE = Array.from({ length: 12 }, (_, n) => `Fact number ${n}`).sort();

test("twelve commands at once make one vault and one topic", async () => {
  const root = join(folder(), "new");
  const results = await Promise.all(
    TWELVE.map((text) => mem(["add", text, "--topic", "shared", "--vault", root])),
  );
  expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  const { vault } = await open(root);
  expect(await texts(vault)).toEqual(TWELVE);
  await expectHealthy(vault);
});

test("readers pass a held lock; when its holder is killed, twelve waiting writers all get through", async () => {
  const { vault, root } = await vaultWith({ "README.md": "", "global/shared.md": "- Tea\n" });
  const holder = start(root, `${stallAt(1)} await vault.add("Lost", { topic: "shared" });`);
  await holder.spoke;
  const writers = TWELVE.map((text) =>
    start(root, `console.log(); await vault.add("${text}", { topic: "shared" });`),
  );
  await Promise.all(writers.map(({ spoke }) => spoke));
  expect((await vault.recall("tea")).memories).toHaveLength(1);
  expect(await texts(vault)).toEqual(["Tea"]);
  await expectHealthy(vault);

  await kill(holder);
  expect(await Promise.all(writers.map(async ({ ended }) => (await ended)[0]))).toEqual(TWELVE.map(() => 0));
  expect(await texts(vault)).toEqual([...TWELVE, "Tea"]);
});

test("a silent lock is kept while its process runs", async () => {
  const { vault, root } = await vaultWith();
  const ticket = write(root, `state/local/lock/${process.pid}-stalled`, "");
  utimesSync(ticket, new Date(Date.now() - 5000), new Date(Date.now() - 5000));
  const adding = vault.add("Tea");
  expect(await Promise.race([adding, sleep(500, "waiting")])).toBe("waiting");
  ageLock(root);
  await adding;
});

test.each([
  ["move", (vault) => vault.move("a", { topic: "c" }), ["Green tea", "Black coffee"], []],
  ["prune", (vault) => vault.prune({ layer: "long" }), [], ["Green tea", "Black coffee"]],
  ["forget", (vault) => vault.forget({ ids: ["a", "b"] }), [], []],
  ["commit", (vault) => vault.commit(), ["Black coffee", "White tea"], []],
])("%s, killed between two files, is finished by running it again", async (_, job, live, archived) => {
  const { vault, root } = await vaultWith({
    "README.md": "",
    "global/a.md": "- Green tea <!-- date=2020-01-01 --> ^a\n",
    "global/b.md": "- Black coffee <!-- date=2020-01-01 --> ^b\n",
    "inbox/c.md": "- [x] White tea <!-- topic=c replaces=a --> ^c\n",
  });
  await kill(start(root, `${stallAt(2)} await (${job})(vault);`));
  ageLock(root);
  await job(vault);
  expect(await texts(vault)).toEqual(live.sort());
  expect(await texts(vault, { archived: true })).toEqual(archived.sort());
  await expectHealthy(vault);
});

test.skipIf(process.platform === "win32")(
  "recall works on a read-only vault, and a write says why not",
  async () => {
    const source = await vaultWith({ "global/a.md": "- Likes green tea\n" });
    await source.vault.add("Likes black coffee");
    const root = folder();
    cpSync(source.root, root, { recursive: true });
    write(root, "global/locked.md", "- Unreadable\n");
    const paths = [root, ...readdirSync(root, { recursive: true }).map((path) => join(root, path))];
    const before = allFiles(root);
    for (const path of [...paths, process.env.HOME])
      chmodSync(path, path === process.env.HOME ? 0o755 : 0o555);
    chmodSync(join(root, "global/locked.md"), 0);
    onTestFinished(() => spawnSync("chmod", ["-R", "u+rwX", root]));

    // Permissions mean nothing to root. The code is loaded first, since another user may not be able to read it.
    const reader = start(
      root,
      `const other = await openVault(${JSON.stringify(source.root)}, { settings: { embedding: { model: "none" } } });
     await other.add("Likes cocoa");
     await other.recall("cocoa");
     if (process.getuid() === 0) process.setuid(65534);
     const { memories } = await vault.recall("green tea");
     console.log(JSON.stringify([memories[0].text, await vault.add("More").catch((error) => error.hint)]));`,
    );
    expect(JSON.parse(await reader.spoke)).toEqual([
      "Likes green tea",
      expect.stringContaining("permissions"),
    ]);
    await reader.ended;
    chmodSync(join(root, "global/locked.md"), 0o444);
    expect(allFiles(root)).toEqual(before);
  },
);
