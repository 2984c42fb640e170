import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { inspectModel } from "../../../src/models/embedding/open.js";
import { createWorkerPool } from "../../../src/models/embedding/worker-pool.js";
import { folder } from "../../support/folders.js";
import { dot, tinyBert, VOCABULARY } from "../../support/tiny-bert.js";
import { open, settings } from "./support.js";

const batches = () => Array.from({ length: 20 }, (_, at) => [[2, 4 + at, 3]]);

test.skipIf(availableParallelism() < 2)("workers from the build do every batch", async () => {
  const { files, embed } = tinyBert();
  const model = folder(files);
  await open(model);
  const pool = createWorkerPool(inspectModel(settings(model)).location, 32);
  const queue = batches();
  const cosines = [];
  await pool.drain(queue, ([ids], [vector]) => cosines.push(dot(vector, embed([VOCABULARY[ids[1]]]))));
  pool.close();
  expect(queue).toEqual([]);
  expect(cosines).toHaveLength(20);
  expect(Math.min(...cosines)).toBeGreaterThan(0.99);
});

test("workers that fail leave their batches in the queue", async () => {
  const queue = batches();
  await createWorkerPool(folder(), 32).drain(queue, () => {});
  expect(queue).toHaveLength(20);
  expect(queue).toEqual(expect.arrayContaining(batches()));
});
