import { anyOf, around, inOrder, matches, type Span, spanOf } from "./spans.js";

export function findEmails(text: string): Span[] {
  if (!text.includes("@")) return [];
  return matches(text, EMAIL)
    .filter((match) => !NOT_EMAIL.test(match[0]))
    .map(spanOf)
    .filter((span) => !URL_LOGIN.test(around(text, span).before));
}

/** The street and the number. The city and the district are useful to remember, so they stay. */
export function findAddresses(text: string): Span[] {
  const english = matches(text, ENGLISH).filter((match) => !NOT_STREET.test(match[0]));
  const introduced = matches(text, INTRODUCED).map((match) => {
    const { end } = spanOf(match);
    return { start: end - (match[1] ?? "").length, end };
  });
  const chinese = matches(text, CHINESE).flatMap((match) => {
    const span = spanOf(match);
    const name = PLACE_NAME.exec(around(text, span).before.slice(-8))?.[0] ?? "";
    const isRoad = /^[路街巷弄]/.test(match[0]);
    if (isRoad && (!name || NOT_ROAD.test(name + match[0].charAt(0)))) return [];
    return [
      { start: span.start - (/^[\dA-Z]/.test(match[0]) && name.length < 3 ? 0 : name.length), end: span.end },
    ];
  });
  return [...english.map(spanOf), ...introduced, ...chinese];
}

const EMAIL = /(?<![\w.%+-])[\w.%+-]{1,64}@(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![A-Za-z])/g;
const URL_LOGIN = /:\/\/[^\s/]*$/;
const NOT_EMAIL = /^git@|\.(?:png|jpe?g|svg|webp|gif|js|css|service)$/;

const STREET =
  /(?:Street|Avenue|Road|Boulevard|Lane|Drive|Court|Place|Terrace|Way|Parkway|Highway|Circle|Square|Crescent|Loop|St|Ave|Rd|Blvd|Ln|Dr|Ct|Pl|Pkwy|Hwy)\b/;
const FLAT =
  /(?: [NS][EW]\b)?(?:\.?,? (?:(?:Apt|Apartment|Suite|Ste|Unit|Flat|Floor|Room)\.? #?|#)[A-Z]?\d{1,5}[A-Z]?\b)?/;

const ENGLISH = anyOf(
  [
    inOrder([
      /(?<![\w.,:$-]|(?:Chapter|Part|Step|Episode) )\d{1,5}[A-Za-z]? /,
      /(?:(?:[A-Z][A-Za-z'’]{1,20}|[NSEW]\.?|\d{1,3}(?:st|nd|rd|th)) ){1,4}/,
      STREET,
      /(?! Journal|(?<=Dr|St)\.? [A-Z][a-z]+ [a-z])/,
      FLAT,
    ]),
    /P\.? ?O\.? Box \d{1,6}/,
  ],
  "g",
);
const NOT_STREET =
  /(?:Google|Hard|Test|Flash|USB|Disk|Wheel) Drive|(?:Supreme|High|District) Court|(?:For|While|Event) Loop/;

/** Without capitals, only the words before it mark an address. */
const INTRODUCED = new RegExp(
  `(?:lives? at|address is|address:|(?:ship|deliver|moved?)(?: it)? to) ` +
    `(\\d{1,5}[a-z]? (?:[a-z\\d'’]{1,20} ){1,3}${STREET.source}${FLAT.source})`,
  "gi",
);

const NUMBER = /(?: ?(?:[A-Z]?\d{1,5}|[A-Z]|[一二三四五六七八九十百零]{1,5}) ?)/.source;
const PART = `${NUMBER}(?:[号號][楼樓院]?|[弄巷栋棟幢座层層楼樓室]|[单單]元)`;
const ESTATE = "(?:小[区區]|花[园園]|家[园園]|公寓|大[厦廈]|[广廣][场場]|新村|苑)";
const ROOM = "(?: ?\\d{3,4}(?![\\d年元个]))?";

const CHINESE = new RegExp(
  [
    `(?:大道|胡同|[路街巷弄村])(?:[一二三四五六七八九]段)?[甲乙]?${NUMBER}(?:-\\d{1,3})?[号號弄巷](?![线線])[楼樓院]?` +
      `(?:[\\u4e00-\\u9fff]{0,6}${ESTATE})?(?:${PART}){0,5}${ROOM}`,
    `${ESTATE}(?:${NUMBER}[期区區])?${NUMBER}(?:[号號][楼樓]|[栋棟幢座]|[单單]元)(?:${PART}){0,4}${ROOM}`,
    `\\d{1,3}(?:[号號][楼樓]|[栋棟幢])${NUMBER}(?:[单單]元|室)(?:${PART}){0,2}${ROOM}`,
  ].join("|"),
  "g",
);

/** Chinese has no spaces, so a name runs back to the nearest district, verb or particle. */
const PLACE_NAME =
  /(?:(?![在是到于於住去往址的了为為给給寄搬从從至省市区區县縣镇鎮我你他她])[\u4e00-\u9fff])+$/;
const NOT_ROAD = /(?:[思线線电電走套链鏈网網回跑铁鐵迷带帶]路|[逛]街)$/;
