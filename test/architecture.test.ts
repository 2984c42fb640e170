import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/config/folders.js";

const STAGES = ["capture", "extract", "review", "recall", "upkeep"];
const FLOORS = [
  ["domain"],
  ["store", "transcripts", "models", "privacy", "config"],
  ["search"],
  ["workspace"],
  STAGES,
  ["index", "library", "conversation"],
  ["cli", "mcp", "hooks", "chat", "setup"],
];

const SRC = packagePath("src");
const partOf = (path) => path.split(/[/\\.]/)[0];
const floorOf = (part) => FLOORS.findIndex((parts) => parts.includes(part));

const files = readdirSync(SRC, { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path, part: partOf(path), source: readFileSync(join(SRC, path), "utf8") }));

const imports = files.flatMap(({ path, part, source }) =>
  [...source.matchAll(/(?:from |import\()"(\.[^"]+\.js)"/g)].map(([, target]) => ({
    path,
    from: part,
    to: partOf(relative(SRC, join(SRC, dirname(path), target))),
  })),
);

test("every folder is on a floor, and imports point down", () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(files.filter(({ part }) => floorOf(part) < 0).map(({ path }) => path)).toEqual([]);
  expect(imports.filter(({ from, to }) => floorOf(to) > floorOf(from))).toEqual([]);
});

test("stages never import each other", () => {
  expect(
    imports.filter(({ from, to }) => from !== to && STAGES.includes(from) && STAGES.includes(to)),
  ).toEqual([]);
});

test("the ground does no I/O, and nothing below the front ends prints or exits", () => {
  const offenders = (parts, pattern) =>
    files.filter(({ part, source }) => parts.includes(part) && pattern.test(source)).map(({ path }) => path);
  expect(offenders(["domain"], /"node:(?!crypto)/)).toEqual([]);
  expect(offenders(FLOORS.slice(0, -1).flat(), /console\.|process\.(stdout|stderr|exit\()/)).toEqual([]);
});
