import { anyOf, around, inOrder, matches, type Span, spanOf } from "./spans.js";

export function findIdNumbers(text: string): Span[] {
  const valid = matches(text, ID_NUMBER).filter((match) => hasIdChecksum(match[0].replace(/[ -]/g, "")));
  return valid.map(spanOf).filter((span) => isPersonal(text, span));
}

export function findBankCards(text: string): Span[] {
  return matches(text, CARD).flatMap((match) => {
    // A short last group may be the card's own, or the expiry date after it.
    const card = [match[0], match[0].replace(/[ -]\d{1,3}$/, "")].find((one) => isCard(digitsOf(one)));
    const span = { start: match.index, end: match.index + (card?.length ?? 0) };
    return card && isPersonal(text, span) && !RECORD_ID.test(around(text, span).before) ? [span] : [];
  });
}

export function findPhones(text: string): Span[] {
  if (!/\d\d[ .-]?\d\d/.test(text)) return [];
  const labelled = matches(text, LABELLED_PHONE).map((match) => {
    const { end } = spanOf(match);
    return { start: end - (match[1] ?? "").length, end };
  });
  const shaped = matches(text, PHONE)
    .map(spanOf)
    .filter((span) => isPersonal(text, span));
  return [...shaped, ...labelled].filter((span) => {
    const number = text.slice(span.start, span.end);
    const { length } = digitsOf(number);
    return (
      length >= 7 &&
      length <= 15 &&
      !NOT_PHONE.test(number) &&
      !NO_PHONE_BEFORE.test(around(text, span).after)
    );
  });
}

export function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

const START = /(?<!\d)/;
const END = /(?![\dA-Za-z]|\.\d)/;

const ID_NUMBER = inOrder(
  [START, /[1-8]\d{5}[ -]?(?:19|20)\d\d ?(?:0[1-9]|1[0-2])[0-3]\d[ -]?\d{3}[\dXx]/, END],
  "g",
);

const CARD = inOrder(
  [
    START,
    /[2-69]\d{3}/,
    anyOf([/\d{10,15}|\d\d \d{10,13}/, /(?:[ -]\d{4}){3}(?:[ -]\d{1,3})?/, /[ -]\d{6}[ -]\d{4,5}/]),
    END,
  ],
  "g",
);

/** The first digits and lengths that card networks issue. One other number in ten passes Luhn's check too. */
const ISSUED = /^(?:(?:5\d|2[2-7]|35)\d{14}|4\d{15}(?:\d{3})?|3[47]\d{13}|3[068]\d{12}|[69]\d{15,18})$/;

const PHONE = inOrder(
  [
    START,
    anyOf([
      /(?:(?:\+|00)?86[ -]?|[(（]\+?86[)）] ?)?1[3-9]\d(?:[ -]?\d{4}[ -]?\d{4}|\d[ -]\d{3}[ -]\d{4})/, // China, mobile
      /(?:0[1-9]\d{1,2}[ -]|[(（]0[1-9]\d{1,2}[)）] ?)[2-9]\d{2,3}[ -]?\d{4}/, // China, landline
      /(?:\+?1[ .-]?)?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d-\d{3}-|[2-9]\d\d\.\d{3}\.)\d{4}/, // North America
      /\+1[ -]?[2-9]\d\d[ -]?\d{3}[ -]?\d{4}/,
      /\+[2-9]\d{9,13}|\+[2-9]\d{0,2}[ .-](?:\(\d{1,4}\) ?)?\d(?:[ .-]?\d){6,11}/,
    ]),
    END,
  ],
  "g",
);

const LINKING = /(?:[ \t:：=#"'*_.-]|numbers?|no|id|is|was|are|[号號码碼是为為]|[编編][号號]){0,10}/;

const LABELLED_PHONE = inOrder(
  [
    anyOf([
      /phone(?<!iphone)|\b(?:tel|mobile|cell|fax|whatsapp|wechat|[vw]x|my number)|(?:call|text|reach) \w{2,10} (?:at|on)/,
      /[电電][话話]|手[机機]|座[机機]|[传傳]真|微信|[联聯][系繫絡]方式/,
    ]),
    LINKING,
    /(\+?(?:\(\d{1,4}\) ?)?\d(?:[ .-]?\d){6,14})(?<!(?:\d{8}|\d{3}[ -]\d{4}) \d{1,14})/,
    END,
  ],
  "gi",
);

/** Dates, IP addresses, decimals and versions. */
const NOT_PHONE = /^(?:19|20)\d\d[.-]\d\d?[.-]\d|^\+?\d{1,3}(?:\.\d{1,3}){3}$|^\+?\d+\.\d+$|^\d\d?\.\d\d?\./;
/** An amount, or the first half of an e-mail address. */
const NO_PHONE_BEFORE =
  /^(?: ?(?:[元块塊円]|美元|字节|毫秒|(?:bytes|ms|ns|tokens|rows|usd)\b)|@[\w-]+\.[a-z])/i;

const REFERENCE = inOrder(
  [
    anyOf([
      /\b(?:orders?|tracking|invoice|ticket|transaction|shipment|waybill|serial|build|version|commit|ref(?:erence)?)/,
      /\b(?:timestamp|isbn|imei|sku|trace|request|confirmation|booking|seed)/,
      /[订訂运運工][单單]|[单單][号號]|流水|交易[号號]|[编編][号號]|序列[号號]|[发發]票|版本|[时時][间間]戳/,
    ]),
    LINKING,
    /(?:\d{6,24} ?(?:、|和|and) ?){0,3}\/?$/,
  ],
  "i",
);
const RECORD_ID = /(?:[a-z]\/|(?:\bid|_id|Id)["']? ?[:=]? ?["']?)$/;

/** Not part of a longer code, and not called something else. */
function isPersonal(text: string, span: Span): boolean {
  const { before, after } = around(text, span);
  if (/(?:[A-Za-z]|\d\.|[A-Z]{2}[_-]|\b[\da-f]{4}-)$/.test(before) || /^-[\da-f]{4}-/i.test(after)) {
    return /(?:card|id|[^a-z]no\.?)$/i.test(before) && !REFERENCE.test(before);
  }
  return !REFERENCE.test(before);
}

/** ISO 7064 MOD 11-2, as GB 11643 prescribes. */
function hasIdChecksum(id: string): boolean {
  const values = [...id].map((char) => (/x/i.test(char) ? 10 : Number(char)));
  return values.reduce((sum, value) => (sum * 2 + value) % 11) === 1;
}

function isCard(digits: string): boolean {
  const doubled = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 ? 2 : 1));
  return ISSUED.test(digits) && doubled.reduce((sum, n) => sum + (n > 9 ? n - 9 : n)) % 10 === 0;
}
