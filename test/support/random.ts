/** Seeded numbers in [0, 1), from a linear congruential generator whose high bits are folded into the low ones. */
export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const random = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
  };
  const below = (bound: number) => Math.floor(random() * bound);
  return Object.assign(random, {
    below,
    chance: (probability: number) => random() < probability,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
  });
}
