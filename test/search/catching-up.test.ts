import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { indexFileStamp } from "../../src/store/index-files.js";
import { allFiles, folder, write } from "../support/folders.js";
import { layoutOf, lines, openIndex } from "./open-index.js";

test("an edit, a deletion and a rename show in the next recall, warm or cold", async () => {
  const root = folder({
    "global/food.md": lines("Breakfast is porridge"),
    "global/bike.md": lines("The bicycle is green"),
    "global/desk.md": lines("The lamp is brass"),
  });
  const warm = openIndex(root);
  expect(await warm.texts("porridge")).toEqual(["Breakfast is porridge"]);
  write(root, "global/food.md", lines("Breakfast is pancakes"));
  rmSync(join(root, "global/bike.md"));
  renameSync(join(root, "global/desk.md"), join(root, "global/study.md"));
  for (const { texts, recall } of [warm, openIndex(root)]) {
    expect(await texts("porridge")).toEqual([]);
    expect(await texts("pancakes")).toEqual(["Breakfast is pancakes"]);
    expect(await texts("bicycle")).toEqual([]);
    expect((await recall("lamp")).memories).toMatchObject([{ topic: "study" }]);
  }
});

test("edits of the same size in quick succession are all seen", async () => {
  const root = folder();
  const { index } = openIndex(root);
  for (let count = 10; count < 60; count++) {
    utimesSync(write(root, "global/a.md", lines(`Locker ${count}`)), 1e9, 1e9);
    expect((await index.memories())[0].text).toBe(`Locker ${count}`);
  }
});

test("a read of settled files writes nothing", async () => {
  const root = folder({ "global/a.md": lines("Tea without sugar") });
  await new Promise((resolve) => setTimeout(resolve, 100));
  await openIndex(root).index.memories();
  const stamp = indexFileStamp(layoutOf(root), "memories.idx");
  await openIndex(root).index.memories();
  expect(stamp).not.toBe("");
  expect(indexFileStamp(layoutOf(root), "memories.idx")).toBe(stamp);
});

test.each([
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["empty", () => ""],
  ["changed inside", (bytes) => Buffer.from(bytes.toString("latin1").replace("sugar", "syrup"), "latin1")],
])("an index that is %s rebuilds itself", async (_, damage) => {
  const root = folder({ "global/a.md": lines("Tea without sugar") });
  await openIndex(root).index.sync();
  const path = join(root, "index/memories.idx");
  writeFileSync(path, damage(readFileSync(path)));
  const { index, texts } = openIndex(root);
  expect(index.inspect().state).toBe("damaged");
  expect(await texts("tea")).toEqual(["Tea without sugar"]);
  expect(index.inspect().state).toBe("fresh");
});

test("inspect tells missing from behind, and changes nothing", async () => {
  const root = folder({ "global/a.md": lines("Tea without sugar") });
  const { index } = openIndex(root);
  expect(index.inspect()).toEqual({ state: "missing", vectors: 0 });
  await index.sync();
  write(root, "global/b.md", lines("Coffee with milk"));
  const before = allFiles(root);
  expect(index.inspect().state).toBe("behind");
  expect(allFiles(root)).toEqual(before);
});

test("reading a vault that does not exist creates nothing", async () => {
  const root = join(folder(), "absent");
  const { index, texts } = openIndex(root, {});
  expect(await texts("tea")).toEqual([]);
  expect(await index.sync()).toEqual({ memories: 0, embedded: 0, semantic: false });
  expect(existsSync(root)).toBe(false);
});

test("recall works where nothing can be saved, and sync says that it cannot", async () => {
  const root = folder({ "global/a.md": lines("Tea without sugar"), index: "a file", ".local": "a file" });
  const { index, texts } = openIndex(root);
  expect(await texts("tea")).toEqual(["Tea without sugar"]);
  await expect(index.sync()).rejects.toThrow(/ENOTDIR|EEXIST/);
});

test("a broken file and a conflict copy are told once to each reader, and stop nothing", async () => {
  const root = folder({
    "global/bad.md": "---\ntitle: a: b\n---\n- Lost for now\n",
    "global/good.md": lines("Tea without sugar"),
    "global/good.sync-conflict-20260101-120000-ABCDEFG.md": lines("Tea with sugar"),
  });
  for (const { texts, warnings } of [openIndex(root), openIndex(root)]) {
    await texts("tea");
    expect(await texts("tea")).toEqual(["Tea without sugar"]);
    expect(warnings().map(({ message }) => message)).toEqual([
      expect.stringContaining("global/bad.md"),
      expect.stringContaining("conflict copy"),
    ]);
  }
});

test("a secret typed by hand is reported, and reaches neither the index nor a recall", async () => {
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const root = folder({ "global/a.md": lines("Deploys run on Fridays", `Deploys use ${token}`) });
  const { texts, warnings } = openIndex(root);
  expect(await texts("deploys")).toEqual(["Deploys run on Fridays"]);
  expect(warnings()[0].message).toContain("global/a.md:2");
  expect(Buffer.concat(Object.values(allFiles(join(root, "index")))).includes(token)).toBe(false);
});

test("a doubled id counts once, and the retired line wins", async () => {
  const root = folder({
    "global/a.md": lines("Lives in Porto ^home", "Plays the cello ^hobby"),
    "global/b.md": lines("~~Lives in Porto~~ ^home", "Plays the cello ^hobby"),
  });
  const { index, texts } = openIndex(root);
  expect(await texts("Porto")).toEqual([]);
  expect((await index.memories()).map(({ id }) => id)).toEqual(["hobby", "home"]);
});

test("dates come from the file in a fresh index, then from what the index sees", async () => {
  const header = "---\ncreated: 2025-01-02T10:00:00\n---\n";
  const root = folder({ "global/a.md": header + lines("Old bare", "Runs 5k <!-- date=2025-02-03 --> ^run") });
  utimesSync(write(root, "global/b.md", lines("No header")), new Date("2024-04-05"), new Date("2024-04-05"));
  const { index, clock } = openIndex(root);
  await index.memories();
  write(
    root,
    "global/a.md",
    header + lines("Old bare", "Runs 10k <!-- date=2025-02-03 --> ^run", "New bare"),
  );
  await index.memories();
  clock.day = "2026-07-01";
  renameSync(join(root, "global/b.md"), join(root, "global/c.md"));
  await index.sync({ rebuild: true });
  expect((await index.memories()).map(({ text, date, updated }) => [text, date, updated])).toEqual([
    ["Old bare", "2025-01-02", "2025-01-02"],
    ["Runs 10k", "2025-02-03", "2026-06-01"],
    ["New bare", "2026-06-01", "2026-06-01"],
    ["No header", "2024-04-05", "2024-04-05"],
  ]);
});

test("erase removes only its own files", async () => {
  const root = folder({ "global/a.md": lines("Tea without sugar"), "index/notes.txt": "mine" });
  const { index } = openIndex(root);
  await index.sync();
  await index.erase();
  expect(readdirSync(join(root, "index"))).toEqual(["notes.txt"]);
});

test("readers that overlap with each other and with edits all end up right", async () => {
  const root = folder();
  const readers = [openIndex(root), openIndex(root), openIndex(root)];
  const reads = [];
  for (let count = 1; count <= 15; count++) {
    write(root, `global/t${count}.md`, lines(`Shelf ${count}`));
    reads.push(...readers.map(async ({ index }) => (await index.memories()).length >= count));
    await new Promise((resolve) => setImmediate(resolve));
  }
  expect(await Promise.all(reads)).not.toContain(false);
});
