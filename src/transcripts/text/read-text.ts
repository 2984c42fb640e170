import type { Notify } from "../../domain/events.js";
import { plainText } from "../clean.js";
import { notAConversation, whatMarkupIs, whatTextIs } from "../diagnose.js";
import type { Draft } from "../draft.js";
import { LIMITS, tooMany } from "../limits.js";
import { chooseLabels } from "./choose-labels.js";
import { splitFrontmatter } from "./frontmatter.js";
import { readLabelled } from "./labelled.js";
import { findLabels } from "./labels.js";
import { readNumbered } from "./numbered.js";
import { readScreen } from "./screen.js";
import { speakerNamed } from "./speakers.js";

/** The conversation in Markdown or plain text. Throws rather than credit unlabelled text to the person. */
export function readText(raw: string, name: string, notify?: Notify): Draft {
  // Copying from a web page turns spaces into no-break spaces.
  const text = plainText(raw).replaceAll("\u00a0", " ");
  const markup = whatMarkupIs(text);
  if (markup) throw notAConversation(name, markup);
  const { fields, body } = splitFrontmatter(text);
  // A rule above the first message and another below it look like frontmatter.
  const opensWithLabel = findLabels(text.slice(0, 200).split("\n").filter(Boolean).slice(1, 2))[0]?.speaker;
  const lines = (opensWithLabel?.role === "user" ? text : body).split("\n", LIMITS.textLines + 1);
  if (lines.length > LIMITS.textLines) throw tooMany(name, LIMITS.textLines, "lines");
  const labels = chooseLabels(findLabels(lines), lines);
  const firstLabel = labels[0]?.line ?? lines.length;
  const unlabelled = readNumbered(lines, firstLabel) ?? readScreen(lines, firstLabel);
  if (!unlabelled && labels.length === 0) throw notAConversation(name, whatTextIs(text));

  const renamed = labels.find((label) => label.speaker?.role === "user" && !speakerNamed(label.name));
  if (renamed && !unlabelled) {
    notify?.({ type: "notice", message: `In ${name}, "${renamed.name}" was taken to be you.` });
  }
  const top = lines.slice(0, Math.min(firstLabel, 30));
  const heading = top.find((line) => line.startsWith("# "))?.slice(2);
  return {
    id: idIn([fields.get("url"), fields.get("source"), ...top].join("\n")),
    title: fields.get("title") ?? heading,
    turns: unlabelled ?? readLabelled(lines, labels),
  };
}

/** The chat's own id, where an exporter has put it above the first message. */
function idIn(header: string): string | undefined {
  const session = /<!-- [\w ]{1,40} Session ([\w-]{8,})/.exec(header);
  const link = /https:\/\/(?:claude\.ai\/chat|chatgpt\.com\/c|chat\.openai\.com\/c)\/([\da-f-]{36})/.exec(
    header,
  );
  return (session ?? link)?.[1];
}
