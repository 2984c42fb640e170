const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
// "May" is also a verb, so it needs a number or a preposition beside it.
const MONTH_NAME = new RegExp(
  `\\b(?:${MONTHS.filter((month) => month !== "may").join("|")}|may(?=,? \\d)|(?<=(?:\\d|in|of) )may)\\b`,
  "g",
);
const CHINESE_MONTHS = "一 二 三 四 五 六 七 八 九 十 十一 十二".split(" ");

/** Gives a test of whether a day lies in the month or year that the query names. False if it names none. */
export function namesPeriodOf(query: string): (day: string) => boolean {
  const text = query.normalize("NFKC").toLowerCase();
  const years = Array.from(text.matchAll(/\b20\d\d\b/g), Number);
  const months = [
    ...Array.from(text.matchAll(MONTH_NAME), ([name]) => MONTHS.indexOf(name) + 1),
    ...Array.from(text.matchAll(/\b20\d\d[-/](\d\d?)\b/g), ([, month]) => Number(month)),
    ...Array.from(
      text.matchAll(/(\d\d?|十[一二]?|[一二三四五六七八九]) ?月/g),
      ([, month = ""]) => CHINESE_MONTHS.indexOf(month) + 1 || Number(month),
    ),
  ];
  const allows = (named: number[], part: string) => named.length === 0 || named.includes(Number(part));
  return (day) =>
    years.length + months.length > 0 && allows(years, day.slice(0, 4)) && allows(months, day.slice(5, 7));
}
