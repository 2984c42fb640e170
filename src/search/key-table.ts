/**
 * Gives a function that finds the first row of each of many keys, or -1. Keys are hashes already, so
 * their low bits choose a slot. Filling a Map would be a large part of a cold recall.
 */
export function keyTable(keys: Float64Array): (wanted: Float64Array) => Int32Array {
  const mask = 2 ** Math.ceil(Math.log2(2 * keys.length + 1)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  function slotOf(key: number): number {
    let slot = key & mask;
    while (slots[slot] !== -1 && keys[slots[slot] as number] !== key) slot = (slot + 1) & mask;
    return slot;
  }
  for (let row = keys.length - 1; row >= 0; row--) slots[slotOf(keys[row] as number)] = row;

  return (wanted) => {
    const rows = new Int32Array(wanted.length);
    for (let at = 0; at < rows.length; at++) rows[at] = slots[slotOf(wanted[at] as number)] as number;
    return rows;
  };
}
