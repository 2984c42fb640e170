import { basename } from "node:path";
import type { MemError } from "../domain/errors.js";
import { shortId } from "../domain/ids.js";
import { isRetired, type Kind, type Layer, type Status, type StoredMemory } from "../domain/memory.js";
import { tagKey, tagList } from "../domain/tags.js";
import type { Heading } from "./markdown/blocks.js";
import { type Document, readDocument } from "./markdown/document.js";
import type { Entry } from "./markdown/entry.js";
import { unescapeText } from "./markdown/escape.js";
import { getField, getList } from "./markdown/fields.js";
import { originalName } from "./names.js";
import {
  type Complain,
  complainTo,
  readConfidence,
  readDate,
  readKind,
  readLayer,
  readStatus,
} from "./properties.js";
import { MARKDOWN, projectOf } from "./topics.js";

/** What a file's frontmatter says for every memory in it. */
export interface Header {
  file: string;
  topic: string;
  project: string | null;
  tags: string[];
  cues: string[];
  kind?: Kind;
  layer: Layer;
  status: Status;
  confidence?: number;
  created?: string;
  updated?: string;
}

export interface Topic extends Header {
  /** One for each entry of the document, in order. */
  memories: StoredMemory[];
  warnings: MemError[];
}

/** Reads a topic file; one that has just been deleted is empty. Throws if it is broken. */
export function readTopic(root: string, path: string): Topic {
  const document = readDocument(root, path);
  return topicOf(document ?? { file: path, text: "", lines: [], headings: [], entries: [], unread: [] });
}

export function topicOf(document: Document): Topic {
  const warnings = document.conflict ? [document.conflict] : [];
  const header = headerOf(document, warnings);
  const contexts = contextHeadings(document, header.topic);
  const texts = new Map<string, string>();
  let next = 0;
  const placed = document.entries.map((entry) => {
    while ((contexts[next]?.line ?? Infinity) < entry.block.start) next++;
    return { entry, heading: contexts[next - 1]?.text ?? "" };
  });
  const lastHeading = new Map(placed.map(({ entry, heading }) => [entry.text, heading]));
  const underSeveral = new Set(
    placed.flatMap(({ entry: { text }, heading }) => (heading === lastHeading.get(text) ? [] : text)),
  );
  const memories = placed.map(({ entry, heading }) => {
    const complain = complainTo(warnings, document.file, entry.block.start);
    const memory = memoryOf(entry, header, complain, heading);
    // "Left-handed" under one name and under another are two memories.
    if (!entry.id && underSeveral.has(entry.text)) memory.id = shortId("m", header.file, entry.text, heading);
    if ((texts.get(memory.id) ?? memory.text) !== memory.text) {
      complain(
        `another line has the id ^${memory.id}, so only one is used.`,
        "Delete the id from one of them.",
      );
    }
    texts.set(memory.id, memory.text);
    return memory;
  });
  return { ...header, memories, warnings };
}

/** Each heading with those that it stands under, as `Mara > Looks`, leaving out any that only repeats the topic. */
export function contextHeadings({ headings }: Document, topic: string): Heading[] {
  const path: string[] = [];
  return headings.map((heading) => {
    const text = unescapeText(heading.text);
    path.length = heading.level;
    path[heading.level] = tagKey(text) === tagKey(topic) ? "" : text;
    return { ...heading, text: path.filter(Boolean).join(" > ") };
  });
}

export function memoryOf(entry: Entry, header: Header, complain: Complain, heading?: string): StoredMemory {
  const field = (key: string) => getField(entry.fields, key);
  const tags = tagList([...header.tags, ...entry.tags]);
  const status = readStatus(field("status"), complain) ?? header.status;
  const crossedOut = entry.struck || entry.box === "ticked" || entry.box === "crossed";
  return {
    id: entry.id ?? shortId("m", header.file, entry.text),
    text: entry.text,
    kind: readKind(field("kind"), complain) ?? (entry.box ? "todo" : (header.kind ?? "fact")),
    layer: readLayer(field("layer"), complain) ?? header.layer,
    status: crossedOut && !isRetired({ status }) ? "obsolete" : status,
    topic: header.topic,
    project: header.project,
    tags: tags.filter((tag) => !isPin(tag)),
    date: readDate(field("date"), complain),
    time: field("time"),
    updated: readDate(field("updated"), complain),
    pinned: tags.some(isPin),
    cues: [...new Set([...header.cues, ...getList(entry.fields, "cues")])],
    heading: field("heading") ?? (heading || undefined),
    confidence: readConfidence(field("confidence"), complain) ?? header.confidence,
    sources: getList(entry.fields, "source"),
    replaces: field("replaces"),
    replacedBy: field("replaced-by"),
    quote: entry.quote,
    file: header.file,
    line: entry.block.start + 1,
  };
}

export function isPin(tag: string): boolean {
  return tag.toLowerCase() === "pinned";
}

function headerOf({ file, frontmatter }: Document, warnings: MemError[]): Header {
  const all = (key: string) =>
    (frontmatter?.properties ?? []).filter((p) => p.key === key && p.values.length > 0);
  const list = (key: string) => all(key).flatMap((property) => property.values);
  const read = <T>(
    key: string,
    reader: (value: string | undefined, complain: Complain) => T | undefined,
  ): T[] => all(key).flatMap(({ values, line }) => reader(values[0], complainTo(warnings, file, line)) ?? []);
  return {
    file,
    topic: list("topic").at(-1) ?? originalName(basename(file).replace(MARKDOWN, "")),
    project: projectOf(file),
    tags: tagList([...list("tags"), ...list("tag")]),
    cues: list("cues").flatMap((cues) => cues.split(/ ?[,，、] ?/)),
    kind: read("kind", readKind).at(-1),
    layer: read("layer", readLayer).at(-1) ?? "long",
    status: read("status", readStatus).at(-1) ?? "active",
    confidence: read("confidence", readConfidence).at(-1),
    created: read("created", readDate).sort()[0],
    updated: read("updated", readDate).sort().at(-1),
  };
}
