import { readdirSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { MemError } from "../../domain/errors.js";
import { cachePath, digest } from "./cache.js";

/** Where a model that runs in this process comes from, and where its prepared form is kept. */
export interface ModelSource {
  model: string;
  /** The hub's address; absent when the model is a folder. */
  hub?: string;
  /** Changes when the files in the user's folder do; empty for a download. */
  origin: string;
  location: string;
}

const HINT = "Set embedding.model to a Hugging Face name (owner/model) or to a model's folder.";

export function modelSource(model: string): ModelSource {
  const location = cachePath(model);
  if (isAbsolute(model)) return { model, location, origin: folderState(model) };
  if (!/^(\w[\w.-]*\/)?\w[\w.-]*$/.test(model)) {
    throw new MemError("model_missing", `${JSON.stringify(model)} is not the name of a model.`, HINT);
  }
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  return { model, location, origin: "", hub };
}

/** The size and time of each file that a model is read from: those on top, and those of numbered modules. */
function folderState(folder: string): string {
  const stat = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false });
  if (!stat("")?.isDirectory()) throw new MemError("model_missing", `There is no folder ${folder}.`, HINT);
  const names = readdirSync(folder).flatMap((name) =>
    /^\d+_\w+$/.test(name) ? [`${name}/config.json`, `${name}/model.safetensors`] : name,
  );
  const files = names.filter((name) => /\.(json|txt|safetensors)$/.test(name)).sort();
  return digest(files.map((name) => [name, stat(name)?.size, stat(name)?.mtimeMs]));
}
