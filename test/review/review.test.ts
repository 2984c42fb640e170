import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allFiles, read, write } from "../support/folders.js";
import { scratchVault, textsOf } from "../support/open.js";

const SAID = [
  "I live in Leeds.",
  "I am allergic to latex.",
  "We decided to use Redis for rate limiting.",
  "From now on, answer in British English.",
];

async function withInbox(options) {
  const setting = await scratchVault(options);
  const { candidates } = await setting.say(SAID);
  const file = join("inbox", readdirSync(join(setting.root, "inbox"))[0]);
  return { ...setting, candidates, file };
}

test("ticking, crossing, deleting and rewording in an editor is a review", async () => {
  const { vault, root, file, active } = await withInbox();
  const edited = read(root, file)
    .replace("[ ] I live in Leeds.", "[X] I live in north Leeds.")
    .replace("[ ] I am allergic", "[-] I am allergic")
    .replace(/- \[ \] We decided.*\n.*\n/, "");
  write(root, file, `\ufeff${edited}- [x] My bike is a Brompton\n`.replaceAll("\n", "\r\n"));
  expect(await vault.commit()).toMatchObject({ rejected: 2, pending: 1 });
  expect(await active()).toEqual(["I live in north Leeds.", "My bike is a Brompton"]);
  expect((await vault.status()).reviews).toMatchObject({ accepted: 1, edited: 1, rejected: 2 });
});

test("a decision changes the text and destination, and the project's tag follows", async () => {
  const { vault, candidates } = await withInbox();
  await vault.review({
    id: candidates[2].id.slice(0, 6),
    verdict: "accepted",
    text: "限流用 Redis",
    project: "shop",
    topic: "架构",
    layer: "short",
    tags: ["#Back End"],
  });
  const [memory] = (await vault.commit()).committed;
  expect(memory).toMatchObject({
    id: candidates[2].id,
    text: "限流用 Redis",
    file: "projects/shop/架构.md",
    layer: "short",
    tags: ["shop", "Back-End"],
  });
});

test("one wrong id saves none of the decisions", async () => {
  const { vault, root, candidates } = await withInbox();
  const before = allFiles(root);
  await expect(
    vault.review([
      { id: candidates[0].id, verdict: "accepted" },
      { id: "nope", verdict: "accepted" },
    ]),
  ).rejects.toMatchObject({ code: "not_found" });
  expect(allFiles(root)).toEqual(before);
});

test("committing twice changes nothing, and leaves the inbox empty", async () => {
  const { vault, root, acceptAll } = await withInbox();
  expect((await acceptAll()).committed).toHaveLength(4);
  const kept = () => Object.entries(allFiles(root)).filter(([path]) => !path.startsWith("index"));
  const before = kept();
  expect((await vault.commit()).committed).toEqual([]);
  expect(kept()).toEqual(before);
  expect(readdirSync(join(root, "inbox"))).toEqual([]);
});

test("a broken topic file keeps its candidate in the inbox and stops no other", async () => {
  const broken = "---\ntitle: a: b\n---\n- old\n";
  const { vault, root, candidates, acceptAll } = await withInbox({ files: { "global/Broken.md": broken } });
  await vault.review({ id: candidates[0].id, topic: "Broken" });
  const result = await acceptAll();
  expect(result.committed).toHaveLength(3);
  expect(result.failures).toMatchObject([
    { id: candidates[0].id, message: expect.stringContaining("global/Broken.md:2") },
  ]);
  expect(read(root, "global/Broken.md")).toBe(broken);
  expect(textsOf(await vault.candidates())).toEqual([SAID[0]]);
});

test("what was rejected is not proposed again from another conversation", async () => {
  const { vault, candidates, say } = await withInbox();
  await vault.review({ id: candidates[0].id, verdict: "rejected" });
  await vault.commit();
  expect((await say("I live in Leeds")).filtered).toEqual([
    { text: "I live in Leeds", reason: "you rejected it before" },
  ]);
});
