import { groupBy } from "./sets.js";
import { printTable } from "./table.js";

/** Ids, best first: `ranked` with the cut-off off, `shown` with it on. */
interface Result {
  ranked: string[];
  shown: string[];
}

export interface Answer {
  set: string;
  category: string;
  relevant: string[];
  results: Record<string, Result>;
}

/** One query's value, or nothing if the measure does not apply to it. */
type Measure = (result: Result, relevant: string[]) => number | undefined;

const found = (ids: string[], top: number, relevant: string[]) =>
  ids.slice(0, top).filter((id) => relevant.includes(id)).length;
const hitAt3: Measure = ({ ranked }, relevant) => Math.sign(found(ranked, 3, relevant));
const shownAt3: Measure = ({ shown }, relevant) => Math.sign(found(shown, 3, relevant));
const recallAt5: Measure = ({ ranked }, relevant) => found(ranked, 5, relevant) / relevant.length;
const survives: Measure = (result, relevant) =>
  hitAt3(result, relevant) ? shownAt3(result, relevant) : undefined;
const silent: Measure = ({ shown }) => Number(shown.length === 0);

export function printQuality(answers: Answer[]): void {
  const methods = Object.keys(answers[0].results);
  const onTopic = groupBy(
    answers.filter(({ relevant }) => relevant.length > 0),
    ({ set }) => set,
  );
  const offTopic = answers.filter(({ relevant }) => relevant.length === 0);
  const publicOffTopic = offTopic.filter(({ set }) => set !== "everyday");
  const everyday = (name: string) =>
    answers.filter(({ set, category }) => set === "everyday" && category === name);

  const rows: string[][] = [];
  /** The mean of the groups' means. */
  function row(title: string, measure: Measure, ...groups: Answer[][]): void {
    if (groups.flat().length === 0) return;
    const figureOf = (method: string) =>
      mean(
        groups.map((group) =>
          mean(group.flatMap(({ results, relevant }) => measure(results[method], relevant) ?? [])),
        ),
      );
    rows.push([title, String(groups.flat().length), ...methods.map((method) => figureOf(method).toFixed(3))]);
  }

  for (const [set, group] of onTopic) {
    if (set === "prefeval") row(`${set} hit@3`, hitAt3, group);
    else if (set !== "everyday") row(`${set} recall@5`, recallAt5, group);
  }
  for (const name of ["gap", "cross", "question"]) row(`everyday \`${name}\` hit@3`, hitAt3, everyday(name));
  row("everyday `keyword` hit@3, cut-off on", shownAt3, everyday("keyword"));
  row("Silent: public off-topic queries", silent, publicOffTopic);
  for (const [set, group] of groupBy(publicOffTopic, ({ set }) => set)) row(`– in ${set}`, silent, group);
  row("Silent: greetings and bare commands", silent, everyday("greeting"));
  row("Silent: hard negatives", silent, everyday("hard-negative"));
  row("Top-3 hits that survive the cut-off, mean of the sets", survives, ...onTopic.values());
  for (const [set, group] of onTopic) row(`– in ${set}`, survives, group);
  printTable(["Measure", "Queries", ...methods], rows);
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
