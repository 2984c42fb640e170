/**
 * A token count that errs high, since budgets are hard limits and Claude's tokenizer is not public.
 * Letters cost a third, other ASCII one, and any other character two thirds of its UTF-8 bytes (two for Chinese).
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(/ ?[a-z]+| ?[A-Z][a-z]*|./gsu)) {
    if (/[a-z]$/i.test(piece)) tokens += Math.ceil(piece.trimStart().length / 3);
    else tokens += Math.ceil((Buffer.byteLength(piece) * 2) / 3);
  }
  return tokens;
}
