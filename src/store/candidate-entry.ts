import type { Candidate } from "../domain/candidate.js";
import { shortId } from "../domain/ids.js";
import { defaultTopic } from "../domain/input.js";
import { tagList } from "../domain/tags.js";
import type { Entry } from "./markdown/entry.js";
import type { EntryEdit } from "./markdown/entry-edit.js";
import { getField, getList } from "./markdown/fields.js";
import { type Complain, readConfidence, readDate, readKind, readLayer } from "./properties.js";

/** A line in the inbox. One that a person added by hand needs nothing but its tick box. */
export function candidateOf(entry: Entry, file: string, today: string, complain: Complain): Candidate {
  const field = (key: string) => getField(entry.fields, key);
  const list = (key: string) => (entry.fields.has(key) ? getList(entry.fields, key) : undefined);
  return {
    id: entry.id ?? shortId("m", file, entry.text),
    text: entry.text,
    kind: readKind(field("kind"), complain) ?? "fact",
    layer: readLayer(field("layer"), complain) ?? "long",
    topic: field("topic") ?? defaultTopic(entry.text),
    project: field("project") ?? null,
    heading: field("heading"),
    tags: tagList(entry.tags),
    confidence: readConfidence(field("confidence"), complain) ?? 1,
    quote: entry.quote ?? "",
    cues: list("cues") ?? [],
    date: readDate(field("date"), complain) ?? today,
    time: field("time"),
    sources: list("source") ?? [],
    verdict:
      entry.struck || entry.box === "crossed" ? "rejected" : entry.box === "ticked" ? "accepted" : "pending",
    replaces: field("replaces"),
    replacedBy: field("replaced-by"),
    similar: list("similar"),
    merges: list("merges"),
    retires: field("retires"),
    note: entry.note,
  };
}

export function entryEditOf(candidate: Candidate): EntryEdit & { text: string } {
  const {
    id,
    text,
    tags,
    topic,
    kind,
    layer,
    confidence,
    date,
    time,
    cues,
    replaces,
    similar,
    merges,
    retires,
  } = candidate;
  return {
    id,
    text,
    tags,
    box: BOXES[candidate.verdict],
    struck: false,
    quote: candidate.quote || null,
    note: candidate.note ?? null,
    fields: {
      project: candidate.project ?? undefined,
      topic,
      heading: candidate.heading,
      ...{ kind, layer, confidence, date, time, cues },
      source: candidate.sources,
      "replaced-by": candidate.replacedBy,
      ...{ replaces, similar, merges, retires },
    },
  };
}

const BOXES = { pending: "open", accepted: "ticked", rejected: "crossed" } as const;
