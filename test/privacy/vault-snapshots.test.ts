import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Decrypter, generateX25519Identity } from "age-encryption";
import { expect, test } from "vitest";
import { acceptAll, chat, filesHolding, open, texts, vaultWith } from "../store/support.js";
import { mem } from "../support/cli.js";
import { allFiles, folder } from "../support/folders.js";

const CAT = "Remember that my cat is called Miso.";
const withKey = (key_file) => ({ settings: { privacy: { key_file } } });
const newKeyPath = () => join(folder(), "key.txt");

test("a snapshot is encrypted with a key that is announced once, and can be printed back", async () => {
  const path = newKeyPath();
  const { vault, root, events } = await vaultWith({}, withKey(path));
  const [{ id }] = await vault.export(chat("a", [CAT], { title: "Miso" }));
  await vault.export(chat("b", [CAT]));
  expect(events).toEqual([expect.stringContaining(path)]);
  expect(Buffer.concat(Object.values(allFiles(root))).toString()).not.toMatch(/Miso|AGE-SECRET/);
  const { stdout } = await mem(["export", id, "--stdout", "--vault", root], { env: { MEM_KEY_FILE: path } });
  expect(JSON.parse(stdout)).toMatchObject({ id, title: "Miso", messages: [{ role: "user", text: CAT }] });
});

test("an existing age key is used as it is", async () => {
  const [path, identity] = [newKeyPath(), await generateX25519Identity()];
  writeFileSync(path, `# mine\r\n${identity}\r\n`);
  const { vault, root } = await vaultWith({}, withKey(path));
  await vault.export(chat("a", [CAT]));
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  expect(await decrypter.decrypt(Object.values(allFiles(join(root, "raw")))[0], "text")).toContain(CAT);
});

test("without the key memories work, no new key takes its place, and what was forgotten stays out", async () => {
  const { vault, root } = await vaultWith();
  const talk = chat("a", [CAT, "We decided to use Postgres for billing."]);
  const [{ id }] = (await vault.extract(talk)).conversations;
  await vault.forget({ ids: [(await acceptAll(vault))[0].id] });
  const path = newKeyPath();
  const keyless = await open(root, withKey(path));
  expect((await keyless.vault.recall("Postgres")).memories).toHaveLength(1);
  await expect(keyless.vault.read(id).next()).rejects.toMatchObject({ code: "key_missing" });
  const { candidates } = await keyless.vault.extract([
    talk,
    chat("b", ["Remember that deploys run on Fridays."]),
  ]);
  expect(candidates).toMatchObject([{ text: expect.stringContaining("Fridays") }]);
  expect(keyless.events.join()).toContain(path);
  expect(existsSync(path)).toBe(false);
});

test("with no archive, only the candidates are kept", async () => {
  const { vault, root } = await vaultWith();
  await vault.extract(chat("a", [[CAT, "Purring"]]), { archive: false });
  expect(await vault.candidates()).toHaveLength(1);
  expect(await vault.snapshots()).toEqual([]);
  expect(await filesHolding(root, "Purring")).toEqual([]);
});

test.each([
  ["mem ignore", (vault) => vault.ignore("a")],
  ["off the record", (vault) => vault.extract(chat("a", [CAT, "This is off the record."]))],
  ["本次对话不存档", (vault) => vault.export(chat("a", [CAT, "本次对话不存档"]))],
])("%s takes back what is pending, and keeps out what follows and any fork", async (_, ask) => {
  const { vault, root } = await vaultWith();
  await vault.extract(chat("a", [CAT], { title: "Miso" }));
  await ask(vault);
  await vault.extract([
    chat("a", [CAT, "Remember that Miso eats only fish."]),
    chat("fork", [CAT], { title: "Miso" }),
  ]);
  expect(await filesHolding(root, "Miso")).toEqual([]);
  expect(await vault.snapshots()).toEqual([]);
});

const USERS = [
  "ann",
  "Ann",
  "ann ",
  "../x",
  "..",
  "a/b",
  "a\\b",
  "ann@example.org",
  "张三",
  "李四",
  "con",
  "x".repeat(300),
];

test("each user has a tree of their own, whatever their id", async () => {
  const home = folder();
  const root = join(home, "vault");
  const vaults = [];
  for (const [n, user] of [undefined, ...USERS].entries()) {
    vaults.push((await open(root, { user })).vault);
    await vaults[n].add(`Favourite number is ${n}`);
  }
  for (const [n, vault] of vaults.entries()) {
    const { memories } = await vault.recall("favourite number", { minRelevance: 0 });
    expect(memories).toMatchObject([{ text: `Favourite number is ${n}` }]);
  }
  expect(Object.keys(allFiles(home)).filter((path) => !path.startsWith("vault"))).toEqual([]);
  expect(() => Object.assign(vaults[1], { user: "Ann" })).toThrow();
  for (const user of ["", "  ", null, 7])
    await expect(open(root, { user })).rejects.toMatchObject({ code: "usage" });
});

test.each([true, false])(
  "shared raw and index folders lose only mem's own files (encrypt: %s)",
  async (encrypt) => {
    const theirs = {
      "components.json": "{}",
      "photo.jpg": "x",
      ".gitignore": "mine",
      "users/ann/diary.md": "- Mine",
    };
    const shared = folder(theirs);
    const before = allFiles(shared);
    const settings = { storage: { raw_logs_dir: shared, indexed_dir: shared }, privacy: { encrypt } };
    const root = folder();
    const vaults = [];
    for (const user of [undefined, "ann", "bob"]) {
      const { vault } = await open(root, { user, settings });
      await vault.extract(chat("a", [CAT]));
      await acceptAll(vault);
      vaults.push(vault);
    }
    for (const vault of vaults) {
      expect([(await vault.snapshots()).length, (await texts(vault)).length]).toEqual([1, 1]);
      await vault.forget({ all: true });
    }
    expect(allFiles(shared)).toEqual(before);
    expect(existsSync(join(shared, "users/bob"))).toBe(false);
  },
);
