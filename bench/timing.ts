import { spawnSync } from "node:child_process";

/** Node reads extra certificates at every start, which would flatter each ratio. */
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

export function runNode(args: string[]): { stdout: string; stderr: string } {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
  return { stdout, stderr };
}

export function peakMegabytes(args: string[]): number {
  const report = `process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;
  const { stderr } = runNode(["--import", `data:text/javascript,${report}`, ...args]);
  return Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024);
}

export async function timeOf(job: () => unknown): Promise<number> {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

/** Each job's median time in milliseconds. They take turns, so that other load on the machine falls on all alike. */
export async function medians<Name extends string>(
  rounds: number,
  jobs: Record<Name, (round: number) => unknown>,
): Promise<Record<Name, number>> {
  const names = Object.keys(jobs) as Name[];
  const times = names.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, name] of names.entries()) times[at].push(await timeOf(() => jobs[name](round)));
  }
  const entries = names.map((name, at) => [name, times[at].sort((a, b) => a - b)[rounds >> 1]]);
  return Object.fromEntries(entries);
}
