import { readdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allFiles, folder, write } from "../support/folders.js";
import { lines, openIndex } from "./open-index.js";
import { wordServer } from "./word-server.js";

const THREE = lines("Tea without sugar", "The bicycle is green", "The lamp is brass");
const shelves = (count) => lines(...Array.from({ length: count }, (_, at) => `Shelf ${at} holds jars`));

async function indexed(files = { "global/home.md": THREE }) {
  const server = await wordServer();
  const root = folder(files);
  const opened = openIndex(root, server.settings());
  await opened.index.sync();
  server.inputs.length = 0;
  return { server, root, ...opened };
}

test("an edit embeds that memory alone, and a move embeds only the new topic's name", async () => {
  const { server, root, index } = await indexed();
  write(root, "global/home.md", THREE.replace("green", "red"));
  expect(await index.sync()).toEqual({ memories: 3, embedded: 1, semantic: true });
  write(root, "global/home.md", lines("Tea without sugar", "The bicycle is red"));
  write(root, "projects/flat/study.md", lines("The lamp is brass"));
  await openIndex(root, server.settings()).index.sync();
  expect(server.inputs).toEqual(["The bicycle is red", "study"]);
});

test("another model of the same width, a rebuild and a cut-short file each make the vectors again", async () => {
  const { server, root, index } = await indexed();
  expect((await index.sync({ rebuild: true })).embedded).toBe(3);
  truncateSync(join(root, "index/vectors.idx"), 100);
  expect(index.inspect().state).toBe("damaged");
  expect((await index.sync()).embedded).toBe(3);
  const other = openIndex(root, server.settings("other")).index;
  expect((await other.sync()).embedded).toBe(3);
  expect(other.inspect()).toMatchObject({ state: "fresh", vectors: 3 });
});

test("after a sync without the model, the folder is as if the memory had never been there", async () => {
  const { root } = await indexed();
  const never = await indexed({ "global/home.md": lines("Tea without sugar", "The lamp is brass") });
  write(root, "global/home.md", lines("Tea without sugar", "The lamp is brass"));
  writeFileSync(join(root, `index/.mem-${crypto.randomUUID()}.tmp`), "The bicycle is green");
  await openIndex(root).index.sync({ embed: false });
  const [files, expected] = [root, never.root].map((vault) => allFiles(join(vault, "index")));
  expect(Object.keys(files)).toEqual(Object.keys(expected));
  expect(files["memories.idx"].includes("bicycle")).toBe(false);
  expect(files["vectors.idx"].subarray(-1024)).toEqual(expected["vectors.idx"].subarray(-1024));
  expect(files["vectors.idx"].length).toBe(expected["vectors.idx"].length);
});

test("a memory removed while it is being embedded leaves no vector", async () => {
  const { server, root, index } = await indexed();
  const before = allFiles(join(root, "index"))["vectors.idx"];
  write(root, "global/late.md", lines("A passing thought"));
  server.onRequest = () => rmSync(join(root, "global/late.md"), { force: true });
  await index.sync();
  expect(allFiles(join(root, "index"))["vectors.idx"]).toEqual(before);
});

test("a first index shows progress, and resumes after it is cancelled", async () => {
  const server = await wordServer();
  const root = folder({ "global/cellar.md": shelves(700) });
  const first = openIndex(root, server.settings());
  const cancel = new AbortController();
  server.onRequest = () => first.events.some(({ done }) => done > 0) && cancel.abort();
  await expect(first.index.sync({ signal: cancel.signal })).rejects.toThrow(/abort/i);
  const { embedded } = await openIndex(root, server.settings()).index.sync();
  expect(embedded).toBeGreaterThan(0);
  expect(embedded).toBeLessThan(700);
  expect(first.index.inspect().vectors).toBe(700);
});

test("a failing endpoint leaves keywords, with one warning", async () => {
  const { server, recall, warnings } = await indexed();
  expect((await recall("tea")).semantic).toBe(true);
  server.status = 401;
  await recall("tea");
  expect(await recall("tea")).toMatchObject({ semantic: false, memories: [{ text: "Tea without sugar" }] });
  expect(warnings()).toMatchObject([{ message: expect.stringContaining("keywords only") }]);
});

test("past its deadline a recall answers by keywords", async () => {
  const { server, recall } = await indexed();
  server.hang = true;
  expect(await recall("tea", { deadlineMs: 50 })).toMatchObject({ semantic: false, memories: [{ line: 1 }] });
});

test("a missing model is told once with its fix, and `none` is not told at all", async () => {
  const root = folder({ "global/home.md": THREE });
  const [missing, none] = [openIndex(root, {}), openIndex(root)];
  for (const { texts } of [missing, missing, none])
    expect(await texts("lamp")).toEqual(["The lamp is brass"]);
  expect(missing.warnings()).toMatchObject([{ hint: expect.stringContaining("mem model") }]);
  expect(none.warnings()).toEqual([]);
  expect(readdirSync(join(root, "index"))).not.toContain("vectors.idx");
});

test.each([true, false])(
  "nearest sees tentative and global memories, not other projects (model: %s)",
  async (model) => {
    const server = await wordServer();
    const root = folder({
      "global/a.md": lines("Tea with lemon <!-- status=tentative -->", "~~Tea with honey~~"),
      "projects/one/a.md": lines("Tea with lemon and mint"),
      "projects/two/a.md": lines("Tea with lemon and ice"),
    });
    const { index } = openIndex(root, model ? server.settings() : undefined);
    const [near] = await index.nearest(["Tea with lemon and mint"], { project: "one", limit: 5 });
    expect(near.map(({ memory }) => memory.text)).toEqual(["Tea with lemon and mint", "Tea with lemon"]);
    expect(near[0].cosine).toEqual(model ? expect.closeTo(1, 2) : undefined);
  },
);

test.each([true, false])("nearPairs finds repeats that can meet in a recall (model: %s)", async (model) => {
  const server = await wordServer();
  const noise = Array.from({ length: 300 }, (_, at) => `${at + 1000} ${at + 2000} ${at + 3000}`);
  const root = folder({
    "global/a.md": lines("The standup starts at nine every morning", ...noise),
    "projects/one/a.md": lines("The standup starts at ten every morning", "周报每周五下午发给组长"),
    "projects/two/a.md": lines("周报每周五下午发给组长"),
  });
  const pairs = await openIndex(root, model ? server.settings() : undefined).index.nearPairs();
  const worded = pairs.filter(({ a }) => !/^\d/.test(a.text));
  expect(worded.map(({ a, b }) => [a.project, b.project])).toEqual([[null, "one"]]);
});
