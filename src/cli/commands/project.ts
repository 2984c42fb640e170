import { confirmed } from "../ask.js";
import { table } from "../columns.js";
import type { Call, Command, Result } from "../command.js";
import { listMemories } from "../lists.js";
import { type ChangeFlags, changeOptions } from "../options.js";
import { memories, oneLine, print } from "../output.js";

export default {
  examples: ["mem project link project-x", "mem project close project-x"],
  subcommands: {
    list: {
      summary: "List projects and the folders tied to them",
      examples: ["mem project list", "mem project list --json"],
      run: list,
    },
    link: {
      summary: "Tie a folder to a project; by default the working directory",
      args: "<name> [folder]",
      examples: ["mem project link project-x", "mem project link 长安夜 ~/novels/changan"],
      run: link,
    },
    close: {
      summary: "Archive a project's short and scratch memories",
      args: "<name>",
      options: changeOptions(),
      examples: ["mem project close project-x", "mem project close project-x --dry-run"],
      run: close,
    },
  },
  run: list,
} satisfies Command;

async function list({ open }: Call<object>): Promise<Result> {
  const projects = await (await open()).projects();
  const rows = projects.map(({ name, memories: active, short, folders }) => [
    oneLine(name),
    memories(active),
    `${short} short`,
    oneLine(folders.join(", ")),
  ]);
  return { json: { projects }, text: table(rows), next: projects.length === 0 ? "No projects." : undefined };
}

async function link({ args: [name = "", folder = "."], open }: Call<object>): Promise<Result> {
  const linked = await (await open()).linkProject(name, folder);
  return { json: linked, text: oneLine(`Tied ${linked.folder} to ${linked.project}.`) };
}

async function close({ args: [name = ""], flags, open }: Call<ChangeFlags>): Promise<Result> {
  const vault = await open();
  const due = await vault.closeProject(name, { dryRun: true });
  if (due.length === 0)
    return { json: { archived: [] }, text: "", next: "It has no short memories to archive." };
  if (!flags.json) print(listMemories(due));
  if (flags.dryRun || !(await confirmed(flags, `Archive ${memories(due.length)}?`))) {
    return { json: { archived: due }, text: "", next: "Nothing was changed." };
  }
  const archived = await vault.closeProject(name);
  return {
    json: { archived },
    text: "",
    next: `Archived ${memories(archived.length)}. Its long and pinned ones stay.`,
  };
}
