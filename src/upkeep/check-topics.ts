import { newMemoryId } from "../domain/ids.js";
import { isRetired, type Memory } from "../domain/memory.js";
import { findSecrets } from "../privacy/secrets.js";
import type { TopicEditor } from "../store/topic-editor.js";
import { listMarkdown } from "../store/topics.js";
import type { Workspace } from "../workspace/workspace.js";
import { type Check, problemFrom } from "./finding.js";
import { everyLine } from "./shelves.js";

const at = ({ file, line }: Memory): string => `${file}:${line}`;

/** What is wrong in the topic files: what cannot be read, doubled ids, dead links and secrets. */
export async function checkTopics(workspace: Workspace, editor: TopicEditor): Promise<Check[]> {
  const live = everyLine(workspace, "live", editor);
  const archived = everyLine(workspace, "archive", editor);
  const drafts = [...editor.all("live"), ...editor.all("archive")];
  const errors = [...editor.broken.values(), ...drafts.flatMap(({ topic }) => topic.warnings)];
  const inConflict = new Set(
    drafts.filter(({ document }) => document.conflict).map(({ topic }) => topic.file),
  );
  const fixable = (line: Memory, fix: () => void) => (inConflict.has(line.file) ? undefined : fix);
  const copies = listMarkdown(workspace.layout.root, [
    "global",
    "projects",
    "archive",
    "inbox",
  ]).conflictCopies;
  return [
    ...errors
      .filter(({ message }) => !message.includes("has the id ^"))
      .map((error) => problemFrom("files", error)),
    ...copies.map(
      (file): Check => ({
        area: "files",
        level: "problem",
        message: `${file} is a sync tool's conflict copy, and is not read.`,
        hint: "Move any lines you want into the original, then delete it.",
      }),
    ),
    ...(await secretsIn(workspace, [...live, ...archived])),
    ...doubledIds(live, editor, fixable),
    ...deadLinks(live, new Set([...live, ...archived].map(({ id }) => id)), editor, fixable),
  ];
}

type Fixable = (line: Memory, fix: () => void) => Check["fix"];

async function secretsIn({ settings }: Workspace, lines: Memory[]): Promise<Check[]> {
  const texts = lines.map(({ text, cues, tags, quote = "" }) => [text, ...cues, ...tags, quote].join("\n"));
  const found = await findSecrets(texts, settings.privacy.redact);
  return lines
    .filter((_, index) => found[index])
    .map((line) => ({
      area: "files",
      level: "problem",
      message: `${at(line)} holds a key, token or password, so it is kept out of the index and of recall.`,
      hint: `Take the secret out of that line, or run \`mem forget ${line.id}\`.`,
    }));
}

function doubledIds(lines: Memory[], editor: TopicEditor, fixable: Fixable): Check[] {
  const counted = new Map<string, Memory>();
  for (const line of lines.toSorted((a, b) => Number(isRetired(b)) - Number(isRetired(a))))
    if (!counted.has(line.id)) counted.set(line.id, line);
  return lines.flatMap((line): Check[] => {
    const kept = counted.get(line.id) as Memory;
    if (kept === line) return [];
    const message = `${at(line)} has the same id as ${at(kept)}, and only that one is used.`;
    if (line.text === kept.text) {
      const fix = fixable(line, () => editor.removeLine(line));
      return [{ area: "ids", level: "note", message, hint: "They say the same; delete this one.", fix }];
    }
    // If one is retired, the other may be the same memory from before a merge, and must not come back unasked.
    const fix = isRetired(kept) ? undefined : fixable(line, () => editor.reidentify(line, newMemoryId()));
    return [
      {
        area: "ids",
        level: "problem",
        message,
        hint: "They differ; delete one, or take the id off one to keep both.",
        fix,
      },
    ];
  });
}

function deadLinks(lines: Memory[], ids: Set<string>, editor: TopicEditor, fixable: Fixable): Check[] {
  return lines.flatMap((line) =>
    (["replaces", "replacedBy"] as const)
      .filter((key) => line[key] !== undefined && !ids.has(line[key]))
      .map(
        (key): Check => ({
          area: "links",
          level: "note",
          message: `${at(line)} refers to ${line[key]}, which no file holds.`,
          hint: "Remove the reference from its comment.",
          // It may be in a file that cannot be read just now.
          fix:
            editor.broken.size > 0
              ? undefined
              : fixable(line, () => editor.holds(line) && editor.change(line, { [key]: undefined })),
        }),
      ),
  );
}
