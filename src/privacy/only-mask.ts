/** Whether a statement's point was a key or password that is now masked: "my password is [redacted]". */
export function isOnlyMask(text: string): boolean {
  if (!MASK.test(text)) return false;
  const clauses = text.split(/[,;!?\n，。；！？]|\. | (?:and|but|so|because) /);
  return clauses.every((clause) => {
    const words = clause.replace(ASIDE, " ").match(WORD)?.length ?? 0;
    return MASK.test(clause) ? words <= LONGEST_INTRODUCTION && !RULE.test(clause) : words < 2;
  });
}

/** An address is still worth knowing without the password in it. */
const MASK = /\[redacted\](?!@)/;
/** Two Chinese characters make about one word. */
const WORD = /\p{sc=Han}{1,2}|[\w'’-]+|\p{L}+/gu;
const LONGEST_INTRODUCTION = 14;
const RULE = /\b(?:never|must|rotates?|expires?|leaked|revoked)\b|不要|必须|轮换|过期|泄露/i;
const ASIDE =
  /\b(?:please|remember|note|save|keep|use|don['’]t (?:forget|tell|share)|this|that|it|anyone|safe|secret|in mind|by the way|for (?:later|next time)|from now on|thanks?(?: you)?)\b|[请請]|[帮幫]我|[记記](?:住|一下|下来|好|得)|[别別]忘了?|(?:[别別]|不要)告[诉訴](?:[别別]人|任何人)|以后|下次|就?用这个|[谢謝]{2}/gi;
