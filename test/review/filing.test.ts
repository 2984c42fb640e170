import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, read } from "../support/folders.js";
import { scratchVault, textsOf } from "../support/open.js";

function editInbox(root, change) {
  const file = `inbox/${readdirSync(join(root, "inbox"))[0]}`;
  writeFileSync(join(root, file), change(read(root, file)));
}

test.each([
  ["I prefer tabs in this repo.", "shop"],
  ["我这本书喜欢用第一人称。", "shop"],
  ["I prefer window seats.", null],
])("%s is filed under %s", async (text, project) => {
  const { say } = await scratchVault();
  const { candidates } = await say(text, { chooseProject: async () => "shop" });
  expect(candidates.map((candidate) => candidate.project)).toEqual([project]);
});

test.each([
  [["Remember that I own a castle. Just kidding."]],
  [["记住我有一座城堡。开玩笑的。"]],
  [["Remember that I own a castle.", "No, scratch that."]],
])("what is taken back is left out: %j", async (messages) => {
  const { say } = await scratchVault();
  expect(await say(messages)).toMatchObject({ candidates: [], filtered: [{ reason: "taken back" }] });
});

test("a rejection holds in its own project alone", async () => {
  const { vault, say } = await scratchVault();
  const text = "We decided to use Postgres.";
  const [{ id }] = (await say(text, { project: "shop" })).candidates;
  await vault.review({ id, verdict: "rejected" });
  await vault.commit();
  expect((await say(text, { project: "shop" })).candidates).toEqual([]);
  expect(textsOf((await say(text, { project: "blog" })).candidates)).toEqual([text]);
});

test("a line typed into the inbox goes to the project of the lines beside it", async () => {
  const { vault, root, say } = await scratchVault();
  await say("We decided to use Postgres.", { project: "shop" });
  editInbox(root, (text) => `${text}- [x] Backups run nightly.\n- [x] I am left-handed. #global\n`);
  const { committed } = await vault.commit();
  expect(committed.map(({ project }) => project)).toEqual(["shop", null]);
});

test("the tags follow a change of project in the inbox file, and a move to another topic", async () => {
  const { vault, root, say } = await scratchVault();
  await say("I'm allergic to shellfish.");
  editInbox(root, (text) => text.replace("- [ ]", "- [x]").replace("topic=", "project=trip topic="));
  const [memory] = (await vault.commit()).committed;
  expect(memory.tags).toEqual(["trip", "Health"]);
  expect((await vault.move(memory.id, { topic: "Food" })).tags).toEqual(["trip", "Food"]);
});

test("adding what is already kept refreshes it", async () => {
  const { vault, travelTo } = await scratchVault();
  const { id } = await vault.add("Deploys go out on Tuesdays.");
  travelTo("2026-09-01");
  await vault.add("Deploys go out on Tuesdays.");
  expect(await vault.list()).toMatchObject([{ id, date: "2026-03-01", updated: "2026-09-01" }]);
});

test("a new git worktree has its repository's project", async () => {
  const { vault } = await scratchVault();
  const [repository, worktree] = [folder({}), join(folder({}), "feature")];
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
      cwd: repository,
      stdio: "ignore",
    });
  git("init");
  git("commit", "--allow-empty", "-m", "Start");
  git("worktree", "add", worktree);
  await vault.linkProject("shop", repository);
  expect(await vault.projectFor(worktree)).toBe("shop");
});

test("an argument of the wrong type is a usage error that names it", async () => {
  const { vault } = await scratchVault();
  const named = (name) => ({ code: "usage", message: expect.stringContaining(name) });
  await expect(vault.recall(null)).rejects.toMatchObject(named("query"));
  await expect(vault.add("A fact.", { tags: "work" })).rejects.toMatchObject(named("tags"));
});

test("adding it again with a pin or a tag changes the one line", async () => {
  const { vault } = await scratchVault();
  const { id } = await vault.add("Likes tea.", { topic: "Food" });
  await vault.add("Likes tea.", { topic: "Food", tags: ["drinks"], pinned: true });
  expect(await vault.list()).toMatchObject([{ id, pinned: true, tags: ["Food", "drinks"] }]);
});

test.each([
  [
    "the old memory is rewritten",
    (vault, old) => vault.edit(old.id, { text: "Releases need two approvals." }),
  ],
  ["the candidate is refiled", (vault, _, candidate) => vault.review({ id: candidate.id, project: "blog" })],
])("a waiting replacement retires nothing once %s", async (_, change) => {
  const { vault, say, acceptAll, events, travelTo } = await scratchVault();
  const old = await vault.add("We use yarn.", { project: "shop" });
  travelTo("2026-03-02");
  const [candidate] = (await say("We decided to use pnpm instead of yarn.", { project: "shop" })).candidates;
  expect(candidate.replaces).toBe(old.id);
  await change(vault, old, candidate);
  expect((await acceptAll()).retired).toEqual([]);
  expect(events.map(({ message }) => message)).toContainEqual(expect.stringContaining(`${old.id} stays`));
});

test("deleting a candidate's line takes its quote out of the inbox too", async () => {
  const { root, say, acceptAll } = await scratchVault();
  await say(["We decided to use Postgres.", "I'm allergic to shellfish."]);
  editInbox(root, (text) => text.replace(/^- .*Postgres.*\n/m, ""));
  await acceptAll();
  expect(readdirSync(join(root, "inbox"))).toEqual([]);
});
