import { KINDS, LAYERS } from "../../domain/memory.js";
import type { Candidate, Decision, Vault } from "../../index.js";
import { askOne, askProject, askText } from "../ask.js";
import { clip } from "../columns.js";
import { splitList } from "../options.js";
import { oneLine } from "../output.js";

type Change = (candidate: Candidate, vault: Vault) => Promise<Omit<Decision, "id">>;

const named = <T extends string>(values: readonly T[]) => values.map((value) => ({ name: value, value }));

/** The ways to change a candidate, by their names in the menu. Each asks for the new value. */
export const CHANGES: Record<string, Change> = {
  "Edit the text": async ({ text }) => {
    const typed = await askText("Text", oneLine(text));
    return typed && typed !== oneLine(text) ? { text: typed } : {};
  },
  "Topic…": async ({ topic, project }, vault) => {
    const inUse = (await vault.list({ project }))
      .filter((memory) => memory.project === project)
      .map((memory) => memory.topic);
    const choices = [...new Set([topic, ...inUse])].map((value) => ({ name: oneLine(value), value }));
    return {
      topic:
        (await askOne("Topic", [...choices, { name: "a new topic…", value: "" }])) ||
        (await askText("Its name")) ||
        topic,
    };
  },
  "Project…": async ({ project }, vault) => ({
    project: await askProject(
      "Project",
      (await vault.projects()).map(({ name }) => name),
      project,
    ),
  }),
  "Tags…": async ({ tags }) => ({
    tags: splitList(await askText("Tags, with commas between", tags.join(", "))),
  }),
  "Layer…": async ({ layer }) => ({ layer: await askOne("Layer", named(LAYERS), layer) }),
  "Kind…": async ({ kind }) => ({ kind: await askOne("Kind", named(KINDS), kind) }),
  "Choose what it replaces…": chooseReplaced,
};

async function chooseReplaced(
  { text, project, replaces, similar = [] }: Candidate,
  vault: Vault,
): ReturnType<Change> {
  const near = (
    await vault.recall(text, { project: project ?? undefined, limit: 8, minRelevance: 0, count: false })
  ).memories;
  const flagged = [...(await vault.list()), ...(await vault.candidates())].filter(
    ({ id }) => id === replaces || similar.includes(id),
  );
  const choices = [...new Map([...flagged, ...near].map((other) => [other.id, other])).values()].map(
    (other) => ({
      name: `${other.date}  ${clip(oneLine(other.text), 60)}`,
      value: other.id,
    }),
  );
  const others = [
    { name: "another, by its id…", value: "" },
    { name: "nothing", value: null },
  ];
  const chosen = await askOne<string | null>("It replaces", [...choices, ...others]);
  return { replaces: chosen === "" ? (await askText("Its id")) || undefined : chosen };
}
