// Bundles the library into dist/ and the CLI into dist/cli/, as chunks that are each loaded on demand.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { type BuildOptions, build, type Plugin, transform } from "esbuild";
import { noticesFor } from "./notices.js";

/** Replaces what a package imports at load and `mem` never calls. */
function leaveOut(importer: RegExp, imports: RegExp, contents = ""): Plugin {
  const namespace = `unused by ${importer.source}`;
  return {
    name: namespace,
    setup(bundler) {
      bundler.onResolve({ filter: imports }, (request) =>
        importer.test(request.importer) ? { path: "stub", namespace } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace }, () => ({ contents }));
    },
  };
}

const shared = {
  metafile: true,
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Native code, and large packages that no recall needs.
  external: ["onnxruntime-node", "@anthropic-ai/sdk", "@modelcontextprotocol/sdk", "inquirer"],
  plugins: [
    // vectra's English keyword search, document store and file access.
    leaveOut(/vectra.lib/, /^(wink-|uuid$|fs\/promises$|\.\/LocalDocument$)/),
    // gray-matter's own YAML engine: it is always given the `yaml` package in its place.
    leaveOut(
      /gray-matter/,
      /^js-yaml$/,
      "exports.safeLoad = exports.safeDump = () => { throw Error('Pass a YAML engine.'); };",
    ),
  ],
  logLevel: "warning",
} satisfies BuildOptions;

rmSync("dist", { recursive: true, force: true });

const library = await build({
  ...shared,
  entryPoints: { index: "src/index.ts", "embedding-worker": "src/models/embedding/worker.ts" },
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});

// Recall runs before every prompt, so the CLI's chunks become plain functions with their bytecode beside them,
// for bin/mem.js to load. esbuild splits only ES modules, hence the second step.
const { outputFiles, metafile } = await build({
  ...shared,
  entryPoints: { main: "src/cli/main.ts" },
  write: false,
});
const bytecodeFolder = `dist/cli/${process.version}-${process.platform}-${process.arch}`;
mkdirSync(bytecodeFolder, { recursive: true });
for (const { path, text } of outputFiles) {
  const { code } = await transform(text, {
    format: "cjs",
    define: { "import.meta.url": "importMetaUrl" },
    supported: { "dynamic-import": false },
  });
  const source = `(function (module, require, importMetaUrl) {"use strict";${code}\n})`;
  writeFileSync(`dist/cli/${basename(path)}`, source);
  writeFileSync(`${bytecodeFolder}/${basename(path)}.bin`, bytecodeOf(source, basename(path)));
}

writeFileSync(
  "dist/THIRD-PARTY-NOTICES.txt",
  noticesFor(Object.keys({ ...library.metafile.inputs, ...metafile.inputs })),
);

function bytecodeOf(source: string, filename: string): Buffer {
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  // V8 accepts bytecode only under the flags that it was saved with.
  setFlagsFromString("--lazy");
  return script.createCachedData();
}
