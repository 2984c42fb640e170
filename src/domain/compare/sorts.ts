/**
 * Values that stand in for one another. "The database is MySQL" gives way to "is Postgres" but not to
 * "is backed up nightly", and only knowing what sort of thing each value is can tell those two apart.
 */
const SORTS = {
  indentation: "tabs, spaces, 空格, 制表符",
  brightness: "dark mode, light mode, dark theme, light theme, 深色模式, 浅色模式, 深色主题, 浅色主题",
  quotes: "single quotes, double quotes, 单引号, 双引号",
  viewpoint: "first person, second person, third person, 第1人称, 第2人称, 第3人称",
  tense: "past tense, present tense",
  spelling: "british spelling, american spelling, british english, american english, 简体, 繁体",
  units: "metric, imperial, celsius, fahrenheit",
  naming: "camelcase, snake_case, kebab-case, pascalcase, 驼峰, 下划线",
  packages: "npm, pnpm, yarn, bun",
  pythonPackages: "pip, poetry, uv, pipenv, conda",
  database: "postgres, mysql, mariadb, sqlite, mongodb, dynamodb, oracle, sql server",
  queue: "kafka, rabbitmq, sqs, nats, rocketmq",
  tests: "jest, vitest, mocha, pytest, unittest",
  bundler: "webpack, vite, rollup, esbuild, parcel",
  framework: "react, vue, svelte, angular",
  server: "express, fastify, koa, django, flask, fastapi, rails",
  protocol: "graphql, grpc, rest",
  host: "aws, gcp, azure, heroku, vercel, netlify, cloudflare, fly.io, 阿里云, 腾讯云, 华为云",
  ci: "jenkins, github actions, gitlab ci, circleci, travis",
  editor: "vim, neovim, emacs, vs code, vscode, intellij, cursor, zed, sublime",
  system: "windows, macos, mac, linux, ubuntu",
  shell: "bash, zsh, powershell",
  code: "python, typescript, javascript, go, rust, java, kotlin, swift, ruby, php, c++, c#",
  language: "english, chinese, japanese, korean, french, german, spanish, 英文, 中文, 日文, 韩文, 法文, 德文",
  city: `london, paris, berlin, munich, madrid, barcelona, lisbon, rome, milan, amsterdam, dublin, vienna, zurich,
    stockholm, new york, boston, chicago, seattle, austin, denver, portland, san francisco, los angeles, toronto,
    vancouver, sydney, melbourne, tokyo, osaka, seoul, singapore, hong kong, taipei, beijing, shanghai, hangzhou,
    shenzhen, guangzhou, chengdu, nanjing, wuhan, suzhou, manchester, edinburgh, glasgow, bristol, birmingham,
    hamburg, frankfurt, lyon, brussels, copenhagen, oslo, helsinki, warsaw, prague, budapest, athens, istanbul,
    dubai, mumbai, delhi, bangalore, bangkok, jakarta, manila, auckland, brisbane, perth, montreal, ottawa,
    calgary, houston, dallas, atlanta, miami, philadelphia, san diego, mexico city, buenos aires, cairo, lagos,
    nairobi, cape town, leeds, liverpool, porto, valencia, rotterdam, geneva, kyoto, phoenix, nashville,
    温州, 常州, 徐州, 南通, 泉州, 烟台, 洛阳, 惠州, 桂林, 三亚, 拉萨, 西宁, 银川, 呼和浩特,
    乌鲁木齐, 台南, 新竹, 北京, 上海, 广州, 深圳, 杭州, 南京, 苏州, 成都, 重庆, 武汉, 西安, 天津, 长沙, 郑州,
    青岛, 济南, 厦门, 福州, 合肥, 宁波, 无锡, 昆明, 大连, 沈阳, 长春, 哈尔滨, 石家庄, 太原, 南昌, 南宁, 贵阳, 兰州,
    海口, 珠海, 东莞, 佛山, 香港, 澳门, 台北, 台中, 高雄, 东京, 大阪, 首尔, 新加坡, 纽约, 伦敦, 巴黎, 悉尼`,
  time: `monday, tuesday, wednesday, thursday, friday, saturday, sunday, january, february, march, april, may, june,
    july, august, september, october, november, december, morning, afternoon, evening, noon, 早上, 上午, 中午, 下午,
    晚上, 周1, 周2, 周3, 周4, 周5, 周6, 周日`,
};

export type Sort = keyof typeof SORTS | "amount";

/** Sorts of which one rules out the others even when nothing is said to have changed. */
export const EXCLUSIVE: Sort[] = [
  "indentation",
  "brightness",
  "quotes",
  "viewpoint",
  "tense",
  "spelling",
  "naming",
  "packages",
];

/** Each value as a single term, with no space in it. */
export const VALUES = new Map(
  Object.entries(SORTS).flatMap(([sort, values]) =>
    values.split(/,\s+/).map((value) => [value.replace(/[ -]/, "_"), sort as Sort] as const),
  ),
);

export const isNumber = (term: string) => /^-?\d/.test(term);

const CALENDAR = /^(?:pm|am|st|nd|rd|th|[年月日号点半])$/;
const DURATION = /^(?:second|minut|hour|day|week|month|year|[秒分钟小时天周个月年])$/;

/** Whether one value can stand in for the other. A weekday narrows a date or an hour, and replaces neither. */
export function isSameSort(was: string[], is: string[]): boolean {
  const sort = sortOf(was);
  if (!sort || sort !== sortOf(is)) return false;
  return (
    sort !== "time" ||
    TIME_UNITS.find((unit) => was.some((term) => unit.test(term))) ===
      TIME_UNITS.find((unit) => is.some((term) => unit.test(term)))
  );
}

/** Weekdays, parts of the day and hours. Any other time is a date. */
const TIME_UNITS = [/day$|^周./, /^(?:morning|evening|\w*noon|.午|[早晚]上)$/, /^(?:[ap]m|点)$/];

/** The one sort of all these terms, if they have one. */
export function sortOf(terms: string[]): Sort | undefined {
  const words = terms.filter((term) => !isNumber(term));
  if (terms.length === 0) return undefined;
  if (words.length === 0) return "amount";
  if (terms.length - words.length === 1 && words.every((word) => DURATION.test(word))) return "amount";
  const sorts = new Set(words.map((word) => VALUES.get(word) ?? (CALENDAR.test(word) ? "time" : undefined)));
  return sorts.size === 1 ? [...sorts][0] : undefined;
}
