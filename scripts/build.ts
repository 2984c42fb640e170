// Bundles the product into dist/. One flat folder of chunks, each loaded on demand, keeps start-up short.
import { rmSync } from "node:fs";
import { build, type Plugin } from "esbuild";

// vectra's index class imports an English keyword search and a document store that `mem` never calls.
const slimVectra: Plugin = {
  name: "slim-vectra",
  setup(bundler) {
    bundler.onResolve({ filter: /^(wink-|uuid$|\.\/LocalDocument$)/ }, ({ importer }) =>
      /vectra[\\/]lib/.test(importer) ? { path: "unused", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

rmSync("dist", { recursive: true, force: true });

await build({
  entryPoints: {
    index: "src/index.ts",
    cli: "src/cli/main.ts",
    "embedding-worker": "src/models/embedding/worker.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Native code, and large packages that no recall needs.
  external: ["onnxruntime-node", "@anthropic-ai/sdk", "@modelcontextprotocol/sdk", "inquirer"],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  plugins: [slimVectra],
  logLevel: "warning",
});
