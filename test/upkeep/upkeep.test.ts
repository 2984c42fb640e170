import { describe, expect, test } from "vitest";
import { claudeServer } from "../support/claude-server.js";
import { allFiles, read } from "../support/folders.js";
import { scratchVault, textsOf } from "../support/open.js";

const markdown = (root) => Object.entries(allFiles(root)).filter(([path]) => /^(global|projects)/.test(path));

describe("prune", () => {
  const files = {
    "global/Old.md": [
      "---",
      "created: 2025-01-01",
      "layer: short",
      "tags: [trip]",
      "---",
      "## Lisbon",
      "- Stale ticket",
      "  - with a detail",
      "- Pinned ticket #pinned",
      "- Recalled heron",
      "- Long stale <!-- layer=long -->",
      "- Fresh <!-- date=2026-02-20 -->",
      "",
    ].join("\n"),
  };

  test("archives what was neither updated nor recalled, but no pin and nothing long", async () => {
    const { vault, active } = await scratchVault({ files });
    await vault.recall("heron");
    const { archived, staleLong } = await vault.prune({ olderThan: "90d" });
    expect([textsOf(archived), textsOf(staleLong)]).toEqual([
      ["Stale ticket\n- with a detail"],
      ["Long stale"],
    ]);
    expect(textsOf((await vault.recall("ticket", { minRelevance: 0 })).memories)).toEqual(["Pinned ticket"]);
    await vault.prune({ olderThan: "90d", layer: "long" });
    expect(await active()).toEqual(["Fresh", "Pinned ticket", "Recalled heron"]);
  });

  test("a dry run changes no Markdown", async () => {
    const { vault, root } = await scratchVault({ files });
    expect((await vault.prune({ dryRun: true })).archived).toHaveLength(2);
    expect(read(root, "global/Old.md")).toBe(files["global/Old.md"]);
  });

  test("restore brings one back whole, and fresh", async () => {
    const { vault } = await scratchVault({ files });
    const [before] = await vault.list();
    await vault.prune();
    await vault.restore(before.id.slice(0, 6));
    const { id, text, layer, tags, date, heading, file } = before;
    expect((await vault.show(id)).memory).toMatchObject({
      id,
      text,
      layer,
      tags,
      date,
      heading,
      file,
      updated: "2026-03-01",
    });
    expect((await vault.prune()).archived).toEqual([]);
  });
});

describe("layers", () => {
  test("scratch is recalled only when asked for, ends with its day, and the next write clears it", async () => {
    const { vault, root, travelTo } = await scratchVault();
    const { file } = await vault.add("Parked on level 3", { layer: "scratch" });
    const found = async (options) => (await vault.recall("parked", options)).memories.length;
    expect([await found({}), await found({ layer: "scratch" })]).toEqual([0, 1]);
    travelTo("2026-03-02");
    expect(await found({ layer: "scratch" })).toBe(0);
    expect(read(root, file)).toContain("Parked");
    await vault.add("Something else", { topic: "Other" });
    expect(read(root, file)).not.toContain("Parked");
  });

  test("closing a project archives its short memories alone", async () => {
    const { vault, active } = await scratchVault();
    await vault.add("short here", { project: "a", layer: "short" });
    await vault.add("long here", { project: "a" });
    await vault.add("short elsewhere", { project: "b", layer: "short" });
    expect(textsOf(await vault.closeProject("A"))).toEqual(["short here"]);
    expect(await active()).toEqual(["long here", "short elsewhere"]);
    await expect(vault.closeProject("c")).rejects.toMatchObject({ code: "not_found" });
  });
});

describe("everyday changes", () => {
  const files = {
    "projects/a/Notes.md":
      "---\ntags: [a, style]\nlayer: short\ncreated: 2026-01-01\n---\n- Use **tabs** <!-- mine -->\n- [ ] Ship it ^todo1\n- Other ^todo2\n",
  };

  test("a bare line keeps its id and date through edit, pin and move", async () => {
    const { vault, root } = await scratchVault({ files });
    const [{ id }] = await vault.list();
    await vault.pin(id);
    await vault.move(id, { project: "b", topic: "Style" });
    expect(read(root, "projects/b/Style.md")).toContain("- Use **tabs** <!-- mine --> #pinned <!--");
    await vault.edit(id, { text: "Use spaces", cues: ["indent"] });
    await vault.move(id, { layer: "long" });
    await vault.unpin(id);
    expect((await vault.show(id)).memory).toMatchObject({
      text: "Use spaces",
      date: "2026-01-01",
      updated: "2026-03-01",
      tags: ["b", "style"],
      layer: "long",
      pinned: false,
      cues: ["indent"],
    });
    expect(read(root, "projects/a/Notes.md")).not.toContain("Use");
  });

  test("retire and restore undo each other", async () => {
    const { vault, active } = await scratchVault({ files });
    const before = await active();
    expect(await vault.retire("todo1")).toMatchObject({ status: "obsolete", kind: "todo" });
    expect(await active()).not.toContain("Ship it");
    await vault.restore("todo1");
    expect(await active()).toEqual(before);
  });

  test("an ambiguous prefix names the choices", async () => {
    const { vault } = await scratchVault({ files });
    await expect(vault.pin("todo")).rejects.toMatchObject({
      code: "ambiguous",
      message: '"todo" could be todo1, todo2.',
    });
  });

  test("one memory's tags do not spread to the next in its topic", async () => {
    const { vault } = await scratchVault();
    await vault.add("first", { topic: "T", tags: ["urgent"] });
    expect((await vault.add("second", { topic: "T", tags: ["later"] })).tags).toEqual(["later"]);
  });

  test("adding the same thing twice stores it once", async () => {
    const { vault } = await scratchVault();
    expect((await vault.add("用户住在上海")).id).toBe((await vault.add("用户住在上海")).id);
  });
});

test("show leads back to the passage that a memory came from", async () => {
  const { vault, learn } = await scratchVault();
  const [{ id }] = (await learn(["hello", "By the way, I am allergic to latex."])).committed;
  await vault.recall("latex");
  const { recalls, passages } = await vault.show(id);
  expect(recalls).toBe(1);
  expect(textsOf(passages[0].messages)).toEqual(["OK.", "By the way, I am allergic to latex."]);
});

describe("tags", () => {
  const files = {
    "projects/shop/A.md": "---\ntags: '#Shop, Database'\n---\n- one #databases\n- two #database/sql\n",
    "projects/shop/B.md": "- three #写作规范\n- four #寫作規範\n- five\n",
  };

  test("are counted whatever their case, with twins and gaps flagged", async () => {
    const report = await (await scratchVault({ files })).vault.tags();
    expect(report.tags.slice(0, 2)).toEqual([
      { name: "Database", count: 2 },
      { name: "Shop", count: 2 },
    ]);
    expect(report.twins.map((pair) => pair.toSorted())).toEqual([
      ["Database", "databases"],
      ["写作规范", "寫作規範"],
    ]);
    expect([textsOf(report.withoutProjectTag), textsOf(report.withoutTypeTag)]).toEqual([
      ["three", "four", "five"],
      ["five"],
    ]);
  });

  test("are merged in frontmatter and on lines, nested ones too", async () => {
    const { vault, root } = await scratchVault({ files });
    await vault.renameTags(["#DATABASE", "databases"], "data store");
    expect((await vault.list({ tags: ["data-store"] })).map(({ tags }) => tags)).toEqual([
      ["Shop", "data-store"],
      ["Shop", "data-store", "data-store/sql"],
    ]);
    expect(read(root, "projects/shop/B.md")).toBe(files["projects/shop/B.md"]);
  });
});

describe("consolidate", () => {
  const line = (text, date) => `- ${text} <!-- date=${date} -->\n`;
  const files = {
    "global/A.md":
      line("每章五千字。", "2026-01-01") +
      line("The deploy day is Tuesday.", "2026-01-01") +
      line("The fax is in the basement", "2024-01-01"),
    "global/B.md":
      line("每章三千字。", "2026-02-01") +
      line("the deploy day is Tuesday", "2026-02-01") +
      line("I am allergic to latex", "2026-02-01"),
  };

  test("proposes through the inbox, and changes nothing until a person accepts", async () => {
    const { vault, root, acceptAll, active } = await scratchVault({ files });
    const before = markdown(root);
    expect(textsOf((await vault.consolidate()).candidates).sort()).toEqual([
      "The deploy day is Tuesday.",
      "The fax is in the basement",
      "每章五千字。",
    ]);
    expect(markdown(root)).toEqual(before);
    expect((await vault.consolidate()).candidates).toEqual([]);
    await acceptAll();
    expect(await active()).toEqual(["I am allergic to latex", "the deploy day is Tuesday", "每章三千字。"]);
  });

  test("does not ask again about what was turned down", async () => {
    const { vault, active } = await scratchVault({ files });
    await vault.review((await vault.consolidate()).candidates.map(({ id }) => ({ id, verdict: "rejected" })));
    await vault.commit();
    expect((await vault.consolidate()).candidates).toEqual([]);
    expect(await active()).toHaveLength(6);
  });

  test("has Claude word a merge", async () => {
    const merged = "The cat Miso is a tabby and is three years old";
    const server = await claudeServer(({ data }) => ({
      pairs: data.pairs.map(({ n }) => ({ n, action: "merge", text: merged })),
    }));
    const pets =
      line("The cat Miso is a tabby", "2026-01-01") +
      line("The tabby cat Miso is three years old", "2026-02-01");
    const { vault, acceptAll, active } = await scratchVault({ server, files: { "global/Pets.md": pets } });
    await vault.consolidate();
    const [memory] = (await acceptAll()).committed;
    expect(await active()).toEqual([merged]);
    expect((await vault.show(memory.id)).versions).toHaveLength(3);
  });
});

test("the digest has the week's decisions, changes, todos, inbox and what is going stale", async () => {
  const { vault, travelTo } = await scratchVault({ day: "2025-12-01" });
  const old = await vault.add("每章五千字");
  await vault.add("An old *decision*", { kind: "decision" });
  await vault.add("Send the draft", { kind: "todo", pinned: true });
  travelTo("2026-03-01");
  await vault.add("每章三千字", { replaces: old.id });
  await vault.add("Chose SQLite because it needs no server", { kind: "decision" });
  await vault.propose("The editor is called Quill");
  const sections = (await vault.digest()).markdown.split("\n## ").slice(1);
  expect(sections.map((section) => section.replace(/\n\n/, ": ").replace(/ \(.*\n?/g, ""))).toEqual([
    "Decisions: - Chose SQLite because it needs no server",
    "Changes: - ~~每章五千字~~ → 每章三千字",
    "Open todos: - [ ] Send the draft",
    "Awaiting review: - The editor is called Quill",
    "Going stale: - An old \\*decision\\*",
  ]);
});
