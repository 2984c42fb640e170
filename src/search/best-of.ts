/** The places of the highest scores above `floor`, best first. Among equals, the later place wins. */
export function bestOf(scores: Float32Array, limit: number, floor: number): number[] {
  const best: number[] = [];
  const trim = () => {
    best.sort((a, b) => (scores[b] as number) - (scores[a] as number) || b - a);
    best.length = Math.min(best.length, limit);
  };
  let least = floor;
  for (let at = scores.length - 1; at >= 0; at--) {
    if ((scores[at] as number) <= least || best.push(at) < 2 * limit) continue;
    trim();
    least = scores[best.at(-1) as number] as number;
  }
  trim();
  return best;
}
