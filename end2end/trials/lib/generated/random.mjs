// Seeded choices.
import { createHash } from 'node:crypto';

/** @typedef {ReturnType<typeof randomFrom>} Random */

/** @param {string} seed */
export function randomFrom(seed) {
  let drawn = 0;
  const next = () => createHash('sha256').update(`${seed}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  /** Both ends are included. @type {(low: number, high: number) => number} */
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return {
    between,
    /** @type {(odds?: number) => boolean} */
    chance: (odds = 0.5) => next() < odds,
    /** @type {<T>(list: readonly T[]) => T} */
    pick: list => list[between(0, list.length - 1)],
    /** @type {<T>(list: readonly T[]) => T[]} */
    shuffle: list => list.map(item => ({ item, place: next() })).sort((a, b) => a.place - b.place).map(({ item }) => item),
  };
}
