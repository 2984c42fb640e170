/** The first chunks of a stream, `size` long or more if there is that much, and the whole stream again. */
export async function peek<T extends { length: number }>(
  stream: AsyncIterable<T>,
  size: number,
): Promise<{ head: T[]; all: AsyncIterable<T> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: T[] = [];
  for (let length = 0; length < size; ) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
    length += next.value.length;
  }
  async function* all(): AsyncGenerator<T> {
    yield* head;
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
  }
  return { head, all: all() };
}
