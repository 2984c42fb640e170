// Keys and passwords that only the words around them give away: "my password is …", `API_KEY=…`.
import { looksRandom } from "./key-shapes.js";
import { anyOf, around, inOrder, matches, type Span, spanOf } from "./spans.js";
import { isExpression, isPassphrase, isPassword, isPlaceholder, type Value } from "./values.js";

export function findStatedKeys(text: string): Span[] {
  return stated(text, KEY_LABEL, (value, label) => {
    const { before } = around(text, spanOf(label));
    if (/phrase|mnemonic|助[记記][词詞]/i.test(label[0])) return isPassphrase(value);
    if (NOT_SECRET.test(before) || /^[^\w+/]|\s/.test(value.text)) return false;
    // Any table has keys and any parser has tokens, so those two words need a longer value.
    const vague = /^(?:key|token)$/i.test(label[0]) && !SECRET_KIND.test(before);
    if (vague) return value.text.length >= (/key/i.test(label[0]) ? 16 : 12) && looksRandom(value.text);
    if (value.text.length < 8) return false;
    const assigned = value.link === "sign" && (value.quoted || /^[A-Z_]+$/.test(label[0]));
    return looksRandom(value.text) || (assigned && !/^\d+$/.test(value.text));
  });
}

export function findStatedPasswords(text: string): Span[] {
  const labelled = stated(text, PASSWORD_LABEL, (value, label) => {
    if (/^(?:pin|cv[vc])/i.test(label[0])) return /^\d{3,8}$/.test(value.text) && isPin(value, label);
    return isPassword(value) || isPassphrase(value);
  });
  const placed = matches(text, BY_PLACE).flatMap((match) => {
    const value = match.slice(1).find(Boolean) ?? "";
    const { end } = spanOf(match);
    return isPlaceholder(value) || /^pass(?:word)?$/i.test(value) ? [] : [{ start: end - value.length, end }];
  });
  const named = matches(text, NAMED_AFTER).flatMap(({ index }) => {
    const [all = "", value = ""] = LAST_WORD.exec(text.slice(Math.max(0, index - 64), index)) ?? [];
    const start = index - all.length;
    const found = { text: value, quoted: false, link: "none" as const, after: "" };
    return isPassword(found) && !isPlaceholder(value) && !isExpression(found)
      ? [{ start, end: start + value.length }]
      : [];
  });
  return [...labelled, ...placed, ...named];
}

const KEY_LABEL = anyOf(
  [
    /(?:key|token|secret|credential)(?:_base)?(?![a-z])/,
    /(?:seed|recovery) phrase|mnemonic/,
    /[密秘私][钥鑰]|金鑰|令牌|授[权權][码碼]|助[记記][词詞]/,
  ],
  "gi",
);
const SECRET_KIND =
  /(?:api|access|secret|private|auth|app|account|license|master|signing|encryption|refresh|bot)[ _-]?$/i;
const NOT_SECRET =
  /(?:primary|foreign|public|publishable|cache|sort|partition|idempotency|object|s3|page|next|host|mon|tur|hoc)[ _-]?$/i;

const PASSWORD_LABEL = anyOf(
  [
    /pass(?:word|wd|phrase|code)(?![a-z])|(?:pwd|_pass|\bpw)(?![a-z])/,
    /\bpin(?: code| number| ?[码碼])?(?![a-z])|\bcv[vc]\b/,
    /密[码碼]|口令/,
  ],
  "gi",
);

/** In a URL, or after the flag of a well-known command. */
const BY_PLACE = anyOf(
  [
    /:\/\/[\w.%+@-]{0,64}:(?!\d{1,5}[?#,"'])([^\s/"<>\u0080-\uffff]{1,200})(?=@[\w[])/,
    /curl [^\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,64}:([^\s"']{1,200})/,
    /mysql(?:dump|admin)? (?:[^\n]{0,100}? )?-p["']?([^\s"'`\u0080-\uffff]{3,200})/,
  ],
  "g",
);

const NAMED_AFTER = / (?:is|as) (?:my|the|our) (?:[\w-]{1,20} )?password|(?:是我的|作为|当作?)密码/g;
const LAST_WORD = /(?<![!-~])([!-~]+) ?$/;

const OWNER = anyOf([
  / (?:for|of|to|on|at|in) (?:[\w.@'’/-]{1,40} ){0,4}?[\w.@'’/-]{1,40}(?= is | was | to |:)/,
  / ?[(（][^()（）\n]{1,30}[)）]/,
]);
const VERB = anyOf([
  /(?: (?:is|was|are|will be|should be|has been)|['’]s)(?: (?:now|still|just|always|currently|actually))?/,
  /(?: (?:is|was|has been))?(?: (?:set|reset|changed|updated))? to/,
  / ?(?:我|已经?|现在|目前|[还還就都也]|一直|默认|统一){0,3}(?:[是为為叫]|用的?是?|设置?的是|(?:[改换換设設]|[修更]改|设置|重置)[成为為]?了?)/,
]);
const SIGN = /[ \t]{0,20}(?::=|=>|[:：=])/;
const QUOTED = /"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[“‘「『][^”’」』\n]{1,200}[”’」』]/;

/** From the end of a label to the start of its value. A value on the next line needs "is:" or a full-width colon. */
const LINK = new RegExp(
  `(?:["'\`](?!s )\\]?|\\*\\*)?(?:${OWNER.source})?(?:(?<verb>${VERB.source})(?=[^a-z]|(?<![a-z])))?` +
    `(?<sign>${SIGN.source})?(?:\\*\\*(?= ))?(?<gap>(?<=is:|：)\\s{1,4}|[ \\t]{0,20})`,
  "iy",
);
const VALUE = inOrder([/^/, anyOf([QUOTED, /[!-~]+/])]);
/** In "账号密码是 admin / …" the user's name comes first. */
const LOGIN_LABEL = /(?:[账帐]号|用户名|user(?:name)?|login)(?: and | ?[和与/] ?)?(?:密码|password)$/i;
const LOGIN_NAME = /^[\w.@-]{1,40}(?: ?[/，和] ?|, | and )(?=[!-~]*\d)/;

/** The values that follow a label and pass a test. */
function stated(text: string, labels: RegExp, accept: (value: Value, label: RegExpExecArray) => boolean) {
  const spans: Span[] = [];
  for (const label of matches(text, labels)) {
    if (label.index < (spans.at(-1)?.end ?? 0)) continue;
    const value = valueAfter(text, spanOf(label).end);
    if (!value || isPlaceholder(value.text) || isExpression(value) || !accept(value, label)) continue;
    const words = !value.quoted && isPassphrase(value) ? (/^(?: [a-z]+)+/.exec(value.after)?.[0] ?? "") : "";
    spans.push({ start: value.start, end: value.start + value.text.length + words.length });
  }
  return spans;
}

/** Enough for the longest tokens, and a bound on the work done for each label. */
const LONGEST_VALUE = 2000;

function valueAfter(text: string, from: number): (Value & { start: number }) | undefined {
  LINK.lastIndex = from;
  const { verb, sign, gap } = LINK.exec(text)?.groups ?? {};
  const before = text.slice(Math.max(0, from - 40), from);
  const rest = text.slice(LINK.lastIndex, LINK.lastIndex + LONGEST_VALUE);
  const skipped = LOGIN_LABEL.test(before) ? (LOGIN_NAME.exec(rest)?.[0].length ?? 0) : 0;
  const start = LINK.lastIndex + skipped;
  // `password_hash` and `token2` are other words; Chinese needs no space.
  if (!verb && !sign && !gap && text.charCodeAt(from - 1) < 128) return undefined;
  const raw = VALUE.exec(rest.slice(skipped))?.[0];
  if (!raw) return undefined;
  const quoted = /^(["'`]).+\1$|^[“‘「『]/.test(raw);
  const inUrl = sign === "=" && /[?&][\w-]*$/.test(before);
  const value = quoted ? raw.slice(1, -1) : withoutTail(inUrl ? (raw.split(/[&#]/, 1)[0] ?? "") : raw);
  const end = start + (quoted ? raw : value).length;
  // "Send the password to Ann" sets nothing.
  const sent = verb === " to" && !/set|chang|updat/i.test(before);
  const link = verb && !sent ? "verb" : sign ? "sign" : "none";
  return { text: value, start: quoted ? start + 1 : start, quoted, link, after: text.slice(end, end + 240) };
}

/** Drops the sentence's own punctuation, and the next setting of a connection string. */
function withoutTail(raw: string): string {
  const value = raw.split(/[;,](?=\w{2,20}=)|["'],["']|\]\(/, 1)[0] ?? "";
  let end = value.length;
  const tail = `.,;:?"'\`${value.includes("(") ? "" : ")"}`;
  while (end > 0 && tail.includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}

/** "Pin 2024" and "pin 101" are about versions and circuit boards. */
function isPin(value: Value, label: RegExpExecArray): boolean {
  if (/^cv/i.test(label[0])) return true;
  return value.text.length > 3 && (value.link !== "none" || !/^[Pp]in$/.test(label[0]));
}
