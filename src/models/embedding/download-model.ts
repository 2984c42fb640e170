import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { MemError, systemCode } from "../../domain/errors.js";
import type { Notify } from "../../domain/events.js";
import { downloadFile } from "./download-file.js";
import { type HubFile, hubFiles, type LocateFile } from "./hub.js";
import { type ModelSpec, readModelSpec, unsupported } from "./model-spec.js";
import { networkReason, type Patience, shownAddress } from "./network.js";

interface Download {
  hub: string;
  model: string;
  folder: string;
  patience: Patience;
  notify: Notify;
}

const PROGRESS_STEPS = 200;
/** Once the hub has answered, a silence is more likely a slow line than a dead server. */
const LARGE_FILE_PATIENCE = 8;

/** Fetches a model's files into a folder: the configuration first, and the weights only if it can run. */
export async function downloadModel(job: Download): Promise<ModelSpec> {
  const { hub, model, folder, patience } = job;
  const locate = hubFiles(hub, model, patience);
  try {
    const spec = await readModelSpec(model, async (name) => {
      const file = await locate(name);
      if (!file) return undefined;
      await downloadFile(file, join(folder, name), patience);
      return readFile(join(folder, name), "utf8");
    });
    await downloadAll(job, await largeFiles(model, spec, locate));
    return spec;
  } catch (cause) {
    if (patience.signal?.aborted || cause instanceof MemError || systemCode(cause)) throw cause;
    throw new MemError(
      "model_missing",
      `The embedding model could not be downloaded from ${shownAddress(hub)}: ${networkReason(cause)}.`,
      "Run `mem model` to try again; HF_ENDPOINT names a mirror.",
      { cause },
    );
  }
}

async function largeFiles(model: string, spec: ModelSpec, locate: LocateFile): Promise<HubFile[]> {
  const tokenizer = (await locate("tokenizer.json")) ?? (await locate("vocab.txt"));
  if (!tokenizer) throw unsupported(model, "it has neither a tokenizer.json nor a vocab.txt");
  const files = [tokenizer];
  for (const name of ["model.safetensors", ...spec.dense.map(({ file }) => file)]) {
    const file = await locate(name);
    if (!file) throw unsupported(model, `it has no ${name}`);
    files.push(file);
  }
  return files;
}

async function downloadAll(
  { hub, model, folder, patience, notify }: Download,
  files: HubFile[],
): Promise<void> {
  const total = files.reduce((sum, file) => sum + (file.size ?? 0), 0);
  const size = total > 0 ? `${Math.ceil(total / 1e6)} MB, ` : "";
  notify({ type: "notice", message: `Downloading ${model} (${size}once) from ${shownAddress(hub)}.` });
  const longer = { ...patience, timeout: patience.timeout * LARGE_FILE_PATIENCE };
  let finished = 0;
  let lastStep = -1;
  for (const file of files) {
    await downloadFile(file, join(folder, file.name), longer, (bytes) => {
      const done = Math.min(finished + bytes, total);
      const step = Math.floor((done / total) * PROGRESS_STEPS);
      if (step === lastStep || total === 0) return;
      lastStep = step;
      notify({ type: "progress", task: "Downloading the model", done, total, unit: "bytes" });
    });
    finished += file.size ?? 0;
  }
}
