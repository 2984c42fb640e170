import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../bin/mem.js", import.meta.url));

/** Runs the built CLI. Asynchronous, so that a loopback server in the test can answer it. */
export function mem(args, { env = {}, cwd = process.env.HOME, input = "" } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
}

/** Runs a command with `--json`, and fails unless it succeeds. */
export async function memJson(args, options) {
  const { code, stdout, stderr } = await mem([...args, "--json"], options);
  if (code !== 0) throw new Error(`mem ${args.join(" ")} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
