import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { acceptAll, chat, expectHealthy, open, texts, vaultWith } from "../store/support.js";
import { folder, read } from "../support/folders.js";

const AUTHOR = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
const git = (cwd, ...args) =>
  execFileSync("git", [...AUTHOR, ...args], { cwd, encoding: "utf8", stdio: "pipe" });

function save({ root }) {
  git(root, "add", "-A");
  git(root, "commit", "--allow-empty", "-m", "Save");
}

/** Two clones of a vault, an hour apart. `sync` fails if git meets a conflict. */
async function clones() {
  const first = await vaultWith({}, { at: "2026-05-01T09:00:00Z" });
  const { id } = await first.vault.add("Likes tea", { topic: "drinks" });
  git(first.root, "init", "-b", "main");
  save(first);
  const there = folder();
  git(there, "clone", first.root, ".");
  const at = async (day) => [
    await open(first.root, { at: `${day}T09:00:00Z` }),
    await open(there, { at: `${day}T10:00:00Z` }),
  ];
  const [a, b] = await at("2026-06-01");
  const sync = () => {
    for (const side of [a, b]) save(side);
    git(a.root, "pull", "--no-rebase", "--no-edit", b.root, "main");
    git(b.root, "pull", "--ff-only", a.root, "main");
  };
  return { a, b, id, at, sync };
}

test("additions on both sides merge, time after time, and `updated` does not pile up", async () => {
  const { a, at, sync } = await clones();
  for (const day of ["2026-06-01", "2026-06-02", "2026-06-03"]) {
    for (const [n, { vault }] of (await at(day)).entries())
      await vault.add(`Drink ${n} of ${day}`, { topic: "drinks" });
    sync();
  }
  expect(await texts(a.vault)).toHaveLength(7);
  expect(read(a.root, "global/drinks.md").match(/^updated:/gm)).toHaveLength(2);
  await expectHealthy(a.vault);
  await a.vault.recall("tea");
  expect(git(a.root, "status", "--porcelain")).toBe("");
});

test.each([[[]], [["pets"]], [["pets", "global"]]])(
  "both sides can start the same topic (tags %j)",
  async (tags) => {
    const { a, b, sync } = await clones();
    await a.vault.add("Has a cat", { topic: "pets", tags });
    await b.vault.add("Has a dog", { topic: "pets", tags: ["dogs"] });
    sync();
    await b.vault.add("Has a fish", { topic: "pets" });
    expect(await texts(b.vault, { topic: "pets" })).toEqual(["Has a cat", "Has a dog", "Has a fish"]);
    await expectHealthy(b.vault);
  },
);

test("a memory retired on one side stays retired, though the merge doubles its line", async () => {
  const { a, b, id, sync } = await clones();
  await b.vault.retire(id);
  await a.vault.add("Likes coffee", { topic: "drinks" });
  sync();
  expect(await texts(a.vault)).toEqual(["Likes coffee"]);
  expect(await a.vault.doctor({ fix: true })).toMatchObject([{ area: "ids", fixed: true }]);
  expect(await texts(a.vault, { all: true })).toEqual(["Likes coffee", "Likes tea"]);
  expect(await texts(a.vault)).toEqual(["Likes coffee"]);
});

test("a memory edited on one side keeps its new words, and the old ones are reported", async () => {
  const { a, b, id, sync } = await clones();
  await b.vault.edit(id, { text: "Dislikes tea" });
  await a.vault.add("Likes coffee", { topic: "drinks" });
  sync();
  for (const { vault } of [a, b]) expect(await texts(vault)).toEqual(["Dislikes tea", "Likes coffee"]);
  expect(await a.vault.doctor({ fix: true })).toMatchObject([{ level: "problem", fixed: false }]);
});

test("a memory forgotten on one side, which a merge brings back, is reported", async () => {
  const { a, b, sync } = await clones();
  const { id } = await a.vault.add("Likes cocoa", { topic: "drinks" });
  sync();
  await a.vault.forget({ ids: [id] });
  await b.vault.add("Likes coffee", { topic: "drinks" });
  sync();
  expect(await b.vault.doctor()).toMatchObject([
    { level: "problem", hint: expect.stringContaining(`forget ${id}`) },
  ]);
  await b.vault.forget({ ids: [id] });
  await expectHealthy(b.vault);
});

test("inboxes, verdicts and the record of one conversation merge", async () => {
  const { a, b, sync } = await clones();
  const lines = ["Remember that my cat is called Miso.", "We decided to use Postgres for billing."];
  await a.vault.extract(chat("talk", lines.slice(0, 1)), { archive: false });
  await b.vault.extract(chat("talk", lines), { archive: false });
  await a.vault.propose("Deploys run on Fridays");
  await b.vault.propose("The editor is Helix");
  sync();
  expect(await acceptAll(a.vault)).toHaveLength(4);
  sync();
  expect((await b.vault.extract(chat("talk", lines))).messages).toBe(0);
  expect(await b.vault.candidates()).toEqual([]);
  await expectHealthy(b.vault);
});

test.each([
  "人物 (conflicted copy 2026-03-01).md",
  "人物.sync-conflict-20260301-101010-ABCDEFG.md",
  "人物 (冲突副本).md",
  "人物-冲突-laptop.md",
])("%s is reported, and nothing is recalled twice", async (name) => {
  const { vault, events } = await vaultWith({
    "global/人物.md": "- Likes tea\n",
    [`global/${name}`]: "- Likes tea\n",
  });
  expect((await vault.recall("tea")).memories).toHaveLength(1);
  expect(events.join()).toContain(name);
  expect(await vault.doctor()).toMatchObject([{ message: expect.stringContaining(name) }]);
});

test("a file about conflict is no conflict copy", async () => {
  const { vault } = await vaultWith({ "global/人物-冲突-设计.md": "- 每章一个冲突\n" });
  expect(await texts(vault)).toEqual(["每章一个冲突"]);
});
