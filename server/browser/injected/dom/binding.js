// The two ways across to Rust. Messages go out as JSON through the `mynahSend` binding, and calls come in through the
// `mynah` object.
import { clearCache } from './cache.js';

/** @param {object} message */
export function send(message) {
  // Text cut in the middle of an emoji is not valid in JSON for Rust.
  if (typeof mynahSend === 'function') {
    mynahSend(JSON.stringify(message, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
  }
}

/** @type {Record<string, Function>} */
const offered = {};

/**
 * Makes functions callable from Rust, each with a fresh look at the page.
 * @param {Record<string, Function>} functions
 */
export function offer(functions) {
  globalThis.mynah = Object.assign(
    offered,
    Object.fromEntries(
      Object.entries(functions).map(([name, call]) => [
        name,
        (/** @type {unknown[]} */ ...args) => {
          clearCache();
          return call(...args);
        },
      ]),
    ),
  );
}
