import { matches, type Span } from "./spans.js";

interface Rule {
  meta: { id: string; type: string };
  create(context: object, options: object): { file?(source: object): void | Promise<void> };
}

/** With no `@` or space, a run never sets off the rules that would mask a whole URL for its password. */
const LONG_RUN = /(?<![\w+/=.:-])[\w+/=.:-]{24}[\w+/=.:-]*/g;

/**
 * Where secretlint's recommended rules find keys in each text.
 * They see only long ASCII runs: that is faster, and they would miss a key that touches a Chinese character.
 */
export async function findWithSecretlint(texts: string[]): Promise<Span[][]> {
  const spans = texts.map((): Span[] => []);
  const runs = texts.flatMap((text, owner) => matches(text, LONG_RUN).map((match) => ({ owner, match })));
  if (runs.length === 0) return spans;
  const reports = await scan(runs.map(({ match }) => match[0]).join("\n"));
  reports.sort((a, b) => b.start - a.start);
  let offset = 0;
  for (const { owner, match } of runs) {
    const shift = match.index - offset;
    offset += match[0].length + 1;
    for (let report = reports.at(-1); report && report.start < offset; report = reports.at(-1)) {
      spans[owner]?.push({ start: report.start + shift, end: report.end + shift });
      reports.pop();
    }
  }
  return spans;
}

/**
 * Calls the rules directly. Secretlint's own runner keeps a profile of every call for the life of the process,
 * and obeys `secretlint-disable` in the text.
 */
async function scan(content: string): Promise<Span[]> {
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  const reports: Span[] = [];
  const context = {
    createTranslator: () => () => "",
    report: ({ range: [start, end] }: { range: [number, number] }) => reports.push({ start, end }),
  };
  for (const rule of preset.rules as Rule[]) {
    // The AWS rule reports a range that ends inside the key; key-shapes.ts and stated.ts cover those keys.
    if (rule.meta.type !== "scanner" || rule.meta.id.endsWith("-aws")) continue;
    await rule.create(context, {}).file?.({ content, filePath: "text.txt", ext: ".txt" });
  }
  return reports;
}
