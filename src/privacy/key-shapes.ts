import { anyOf, inOrder, matches, type Span, spanOf } from "./spans.js";

/** Keys that their shape gives away, and that secretlint misses or knows only at one exact length. */
export function findKeyShapes(text: string): Span[] {
  if (!/\d|[\w-]{16}|PRIVATE KEY/.test(text)) return [];
  const prefixed = matches(text, PREFIXED).filter((match) => looksRandom(match[0]));
  const carried = matches(text, CARRIED).filter((match) => looksRandom(match[1] ?? ""));
  return [
    ...[...prefixed, ...matches(text, EXACT)].map(spanOf),
    ...carried.map((match) => ({ ...spanOf(match), start: spanOf(match).end - (match[1] ?? "").length })),
    ...(text.includes("PRIVATE KEY") ? matches(text, PRIVATE_KEY).map(spanOf) : []),
  ];
}

/** Whether some part of a value is unlike a word, a number or a name such as `deploy-key-v2`. */
export function looksRandom(value: string): boolean {
  return value.split(/[^A-Za-z\d]/, 12).some((part) => {
    if (/\d/.test(part)) return part.length >= (/[A-Za-z]/.test(part) ? 6 : 10);
    return part.length >= 16 && !/^[a-z]{0,14}(?:[A-Z][a-z]{1,14}){1,8}$/.test(part);
  });
}

// Lengths are bounded, since an open-ended count overflows the stack on a run of several megabytes.
const START = /(?<![A-Za-z\d])/;

const PREFIXED = inOrder(
  [
    START,
    anyOf([
      /sk-|[sr]k_(?:live|test)_|whsec_/, // Anthropic, OpenAI and their like; Stripe
      /gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt)-|xox[abceprs]-/, // GitHub, GitLab, Slack
      /xai-|pplx-|tvly-|nvapi-|gsk_|sbp_|do[opr]_v1_|GOCSPX-/,
    ]),
    /[\w-]{8,8000}/,
  ],
  "g",
);

const EXACT = inOrder(
  [
    START,
    anyOf([
      /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/, // AWS
      /LTAI[A-Za-z\d]{12,30}|AKID[A-Za-z\d]{32}/, // Alibaba Cloud, Tencent Cloud
      /AIza[\w-]{30,8000}|ya29\.[\w-]{20,8000}/, // Google
      /(?:hf|r8|npm)_[A-Za-z\d]{30,8000}|pypi-AgE[\w-]{30,8000}/,
      /SG\.[\w-]{22}\.[\w-]{43}/, // SendGrid
      /AGE-SECRET-KEY-(?:PQ-)?1[A-Z\d]{50,8000}/,
      /(?<![_-])eyJ[\w-]{8,8000}\.[\w-]{8,8000}(?:\.[\w-]+){0,3}/, // JWT
      /\d{8,10}:AA[\w-]{33}/, // Telegram
      /[\da-f]{32}\.[A-Za-z\d]{16}(?![A-Za-z\d])/, // Zhipu
    ]),
  ],
  "g",
);

/** A credential in a header, a webhook's address or a signed link. */
const CARRIED = inOrder(
  [
    anyOf([
      /[Bb]earer |BEARER |[Aa]uthorization["']?: ?["']?(?:Basic|Token|token) /,
      /discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/|\/open-apis\/bot\/v2\/hook\//,
      /[?&](?:sig|X-Amz-Signature)=/,
    ]),
    /([\w.~+/%-]{7,8000}[\w+/]=*)/,
  ],
  "g",
);

/** Also a block that was cut short, is encrypted, or has lost its line breaks. */
const PRIVATE_KEY = inOrder(
  [
    /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/,
    anyOf([
      /(?:[^-]|-(?!----)){16,16000}-----END [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/,
      /(?:\s{1,20}[A-Za-z\d+/=]{16,8000}){1,400}/,
    ]),
  ],
  "g",
);
