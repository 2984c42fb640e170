import { rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inspectModel } from "../../../src/models/embedding/open.js";
import { allFiles, folder, write } from "../../support/folders.js";
import { dot, tinyBert } from "../../support/tiny-bert.js";
import { inProcess, open, settings } from "./support.js";

const tiny = tinyBert();
const MANY = Array.from(
  { length: 300 },
  (_, at) => `${"cat ".repeat(at % 7)}dog ${at.toString(26).replace(/\d/g, "z")}`,
);

describe("vectors", () => {
  test.each([
    {},
    { pooling: "cls_token" },
    { pooling: "max_tokens" },
    { pooling: "cls_token", dense: true },
    { dtype: "F16" },
    { dtype: "BF16" },
  ])("agree with float arithmetic: %j", async (options) => {
    const { files, embed } = tinyBert(options);
    const vector = await (await open(folder(files))).embedQuery("Cats, dog.");
    expect(dot(vector, vector)).toBeCloseTo(1, 5);
    expect(dot(vector, embed(["cat", "##s", "[UNK]", "dog", "."]))).toBeGreaterThan(0.998);
    expect(dot(vector, embed(["x", "y"]))).toBeLessThan(0.99);
  });

  test("are the same alone and in a big batch", async () => {
    const embedder = await open(folder(tiny.files));
    const together = await embedder.embedPassages(MANY);
    for (const [at, text] of MANY.entries()) {
      const [[alone]] = await embedder.embedPassages([text]);
      expect(dot(alone, together[at][0])).toBeCloseTo(1, 5);
    }
  });

  test("exist for empty and odd texts", async () => {
    const embedder = await open(folder(tiny.files));
    expect(await embedder.embedPassages([])).toEqual([]);
    for (const [vector] of await embedder.embedPassages(["", " \n", "\ud83d", "\0"])) {
      expect(dot(vector, vector)).toBeCloseTo(1, 5);
    }
  });

  test("use the model's own prefixes", async () => {
    const prompts = JSON.stringify({ prompts: { query: "query: ", document: "passage: " } });
    const embedder = await open(folder({ ...tiny.files, "config_sentence_transformers.json": prompts }));
    const plain = await open(folder(tiny.files));
    expect(await embedder.embedQuery("cat")).toEqual(await plain.embedQuery("query: cat"));
    expect(await embedder.embedPassages(["cat"])).toEqual(await plain.embedPassages(["passage: cat"]));
    expect(embedder.id).not.toBe(plain.id);
  });

  test("of a huge query stand for its two ends", async () => {
    const embedder = await open(folder(tiny.files));
    const query = `${"cat ".repeat(20)}${"x ".repeat(5_000_000)}${"dog ".repeat(20)}`;
    expect(await embedder.embedQuery(query)).toEqual(
      await embedder.embedQuery("cat ".repeat(15) + "dog ".repeat(15)),
    );
  });

  test("stop coming when the signal aborts, and the model stays usable", async () => {
    const embedder = await open(folder(tiny.files));
    const stop = new AbortController();
    const pending = embedder.embedPassages(MANY, stop.signal);
    stop.abort();
    await expect(pending).rejects.toMatchObject({ name: "AbortError" });
    expect(await embedder.embedPassages(MANY)).toHaveLength(MANY.length);
  });
});

describe("a folder", () => {
  test("is prepared only when allowed, and is left as it was", async () => {
    const model = folder(tiny.files);
    const before = allFiles(model);
    await expect(open(model, { download: "never" })).rejects.toMatchObject({ code: "model_missing" });
    expect(inspectModel(settings(model))).toMatchObject({ ready: false, problem: expect.any(String) });
    const { id } = await open(model);
    expect(inspectModel(settings(model)).ready).toBe(true);
    expect((await open(model, { download: "never" })).id).toBe(id);
    expect(allFiles(model)).toEqual(before);
  });

  test("gets a new id with new weights, and the same id in another place", async () => {
    const model = folder(tiny.files);
    const { id } = await open(model);
    expect((await open(folder(tiny.files))).id).toBe(id);
    write(model, "model.safetensors", tinyBert({ seed: 2 }).files["model.safetensors"]);
    expect((await open(model)).id).not.toBe(id);
  });

  test("is prepared again when the cache was damaged", async () => {
    const model = folder(tiny.files);
    await (await open(model)).close();
    truncateSync(join(inspectModel(settings(model)).location, "words.bin"), 10);
    expect(inspectModel(settings(model)).ready).toBe(false);
    expect(dot(await (await open(model)).embedQuery("cat"), tiny.embed(["cat"]))).toBeGreaterThan(0.998);
  });

  test.each([
    ["config.json", '{"model_type": "mpnet"}', "its architecture is mpnet"],
    ["config.json", "{", "config.json is not JSON"],
    ["1_Pooling/config.json", '{"pooling_mode": "lasttoken"}', "its pooling is lasttoken"],
    ["modules.json", '[{"type": "Pooling", "path": "../up"}]', "needs the module"],
    ["tokenizer.json", '{"model": {"type": "BPE", "vocab": {}}}', "its tokenizer is BPE"],
    ["model.safetensors", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"],
    ["model.safetensors", tiny.files["model.safetensors"].subarray(0, 50_000), "cut short"],
  ])("is refused for its %s (%#), and works once that is put right", async (file, content, reason) => {
    const model = folder({ ...tiny.files, [file]: content });
    await expect(open(model)).rejects.toMatchObject({
      code: "model_unsupported",
      message: expect.stringContaining(reason),
    });
    if (tiny.files[file]) write(model, file, tiny.files[file]);
    else rmSync(join(model, file));
    await open(model);
  });

  test("that is missing or empty is named", async () => {
    for (const model of [join(folder(), "nothing"), folder()]) {
      await expect(open(model)).rejects.toMatchObject({
        code: "model_missing",
        message: expect.stringContaining(model),
      });
    }
  });
});

describe("handles", () => {
  test("share one model, which outlives all but the last", async () => {
    const model = folder(tinyBert({ seed: 3 }).files);
    const events = [];
    const handles = await Promise.all(
      Array.from({ length: 200 }, () => open(model, { notify: (event) => events.push(event) })),
    );
    expect(events.filter(({ message }) => message.startsWith("Preparing"))).toHaveLength(1);
    const [last, ...others] = handles;
    await Promise.all([...others, ...others].map((handle) => handle.close()));
    const running = last.embedPassages(MANY);
    await last.close();
    expect(await running).toHaveLength(MANY.length);
    await expect(last.embedQuery("cat")).rejects.toMatchObject({ code: "usage" });
  });

  test("do not keep a process alive, nor let it end early", async () => {
    const code = `const texts = ${JSON.stringify(MANY)};
      await embedder.embedPassages(texts);
      console.log((await embedder.embedPassages(texts)).length, process.getActiveResourcesInfo().includes("ProcessWrap"));`;
    expect(await inProcess(folder(tiny.files), code)).toBe("300 false");
  });
});
