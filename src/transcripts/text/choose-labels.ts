import type { Label } from "./labels.js";
import { speakerNamed } from "./speakers.js";

/**
 * The labels that really start messages, or none if it is unclear who said what. Replies quote dialogues
 * and have headings of their own, so one style is chosen: the first in which a person is answered.
 */
export function chooseLabels(found: Label[], lines: string[]): Label[] {
  const labels = found.filter((label) => !isHeaderField(label, lines));
  const styles = [...new Set(labels.map((label) => label.style))].map((style) =>
    labels.filter((label) => label.style === style),
  );
  const candidates = styles.flatMap((style) => {
    const known = ownLabels(style);
    return isDialogue(known) ? [known] : withRenamedSpeaker(style, known);
  });
  const opening = (chosen: Label[]): number => chosen.find(isUser)?.line ?? 0;
  const best = candidates.sort((a, b) => opening(a) - opening(b))[0];
  if (best) return withStrayReplies(best, labels);
  const mixed = ownLabels(labels.filter((label) => label.style !== "" || !label.speaker?.weak));
  return isDialogue(mixed) || isMonologue(mixed, labels, lines) ? mixed : [];
}

const isUser = (label?: Label): boolean => label?.speaker?.role === "user";
const isAssistant = (label?: Label): boolean => label?.speaker?.role === "assistant";

/** Exporters list `User: Name (email)` or `Model: …` among the dates at the top. */
function isHeaderField({ line, name, rest }: Label, lines: string[]): boolean {
  if (line > 20 || !rest || rest.length > 100) return false;
  if (/^(?:model|assistant|模型)$/.test(name) && speakerNamed(rest)?.role === "assistant") return true;
  const next = lines.slice(line + 1, line + 3).find((text) => text.trim()) ?? "";
  return name === "user" && /^\*\*(?:Created|Updated|Exported|Link):\*\*/.test(next);
}

/** Known speakers, leaving out everyday words unless the transcript opens with them. */
function ownLabels(labels: Label[]): Label[] {
  const user = labels.find(isUser);
  const assistant = labels.find((label) => isAssistant(label) && label.line > (user?.line ?? 0));
  return labels.filter(
    ({ speaker, name }) => speaker && (!speaker.weak || name === user?.name || name === assistant?.name),
  );
}

function isDialogue(labels: Label[]): boolean {
  return labels.some(isUser) && labels.some(isAssistant);
}

/** When one side goes by a name of its own, that name takes strict turns with the side that is known. */
function withRenamedSpeaker(style: Label[], known: Label[]): Label[][] {
  const side = known.filter((label) => label.speaker?.role !== "other");
  const [first] = side;
  if (!first || (side.length < 2 && !first.style.startsWith("#"))) return [];
  const role = isUser(first) ? "assistant" : "user";
  const byName = new Map<string, Label[]>();
  for (const label of style) {
    if (!label.speaker)
      byName
        .set(label.name, byName.get(label.name) ?? [])
        .get(label.name)
        ?.push(label);
  }
  const fitting = [...byName.values()].flatMap((named) => {
    if (
      Math.abs(named.length - side.length) > 1 ||
      named.length + side.length < (first.style.startsWith("#") ? 2 : role === "user" ? 4 : 3)
    )
      return [];
    const renamed = named.map((label): Label => ({ ...label, speaker: { role, weak: false } }));
    const merged = [...side, ...renamed].sort((a, b) => a.line - b.line);
    return merged.every((label, index) => isUser(label) === (index % 2 === 0)) ? [merged] : [];
  });
  return fitting.length === 1 ? fitting : [];
}

/** A reply labelled in another style or by another name must not pass for the person's words. */
function withStrayReplies(chosen: Label[], all: Label[]): Label[] {
  const byLine = new Map(chosen.map((label) => [label.line, label]));
  const result: Label[] = [];
  let next = 0;
  for (const label of all) {
    const own = byLine.get(label.line);
    if (own) next++;
    const unanswered = isUser(result.at(-1)) && !isAssistant(chosen[next]);
    if (own || (unanswered && isAssistant(label) && label.style !== "")) result.push(own ?? label);
  }
  return result;
}

/** With no reply in sight, only single paragraphs with no other name among them are surely the person's. */
function isMonologue(chosen: Label[], all: Label[], lines: string[]): boolean {
  const [first] = chosen;
  if (
    !first?.style ||
    !chosen.every(isUser) ||
    (first.speaker?.weak && first.name !== "我" && first.name !== "me")
  )
    return false;
  if (all.some((label) => label.line > first.line && !isUser(label))) return false;
  return chosen.every(({ line, rest }, index) => {
    const body = [rest, ...lines.slice(line + 1, chosen[index + 1]?.line)].join("\n").trim();
    return !/\n[ \t]*\n/.test(body) && !/^#/m.test(body);
  });
}
