// Caches what is slow to work out about the page. All of it is dropped at once, before each call from Rust, at each
// event and after each wait.

/** @type {Map<unknown, any>} */
let memo = new Map();

/** Forgets what was worked out about the page. Call it whenever the page may have changed. */
export function clearCache() {
  memo = new Map();
}

/**
 * Remembers a function's results until `clearCache`.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function cached(compute) {
  return key => {
    let results = memo.get(compute);
    if (!results) memo.set(compute, (results = new Map()));
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}
