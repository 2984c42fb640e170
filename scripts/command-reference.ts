// Writes docs/commands.md from the CLI's own definitions. With --check, fails if that file is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import type { Command } from "commander";
import { buildProgram } from "../src/cli/program.js";

const FILE = "docs/commands.md";

function sectionsOf(command: Command, path: string): string[] {
  let help = "";
  command.configureHelp({ ...command.configureHelp(), showGlobalOptions: false, helpWidth: 100 });
  command.configureOutput({
    writeOut(text) {
      help += text;
    },
    getOutHasColors: () => false,
  });
  command.outputHelp();
  const below = command.commands.flatMap((child) => sectionsOf(child, `${path} ${child.name()}`));
  return [`## ${path}\n\n\`\`\`text\n${help.trimEnd()}\n\`\`\``, ...below];
}

const reference = `# Commands

Generated from the CLI by \`npm run docs\`.

\`--vault\`, \`--config\`, \`--user\` and \`--json\` work on every command. Results go to stdout; prompts, progress and warnings go to stderr. The exit code is 0 on success (an empty recall too), 1 on failure and 2 on wrong usage. Under \`--json\` a failure prints \`{"error": {"code", "message", "hint"}}\`.

${sectionsOf(await buildProgram(() => true), "mem").join("\n\n")}
`;

if (!process.argv.includes("--check")) writeFileSync(FILE, reference);
else if (readFileSync(FILE, "utf8") !== reference) {
  console.error(`${FILE} is out of date. Run \`npm run docs\`.`);
  process.exitCode = 1;
}
