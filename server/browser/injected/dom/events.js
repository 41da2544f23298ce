// Hears trusted events and changes of the page, and waits for them. Listeners capture on the window, and one observer
// watches the document and its shadow roots.
import { clearCache } from './cache.js';
import { FRAME_TIMEOUT_MS, POLL_INTERVAL_MS } from './limits.js';
import { rootsOf } from './tree.js';

/** @type {[string, (event: any) => void][]} */
const listeners = [];
/** @type {(() => void)[]} */
const watchers = [];
const observed = new WeakSet();
const home = document;
let page = document.documentElement;
let changedAt = performance.now();
let changes = 0;

const observer = new MutationObserver(() => {
  // `document.open` drops every listener, and editors build their frames with it.
  if (page !== document.documentElement) {
    for (const [type, listener] of listeners) addEventListener(type, listener, true);
  }
  page = document.documentElement;
  changedAt = performance.now();
  changes++;
  for (const watcher of [...watchers]) watcher();
});

/** @param {Node} root */
export function watchRoot(root) {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}
watchRoot(document);

/** An observer of the document does not hear its shadow roots. */
export function watchShadowRoots() {
  for (const root of rootsOf(document)) watchRoot(root);
}

/**
 * Hears trusted events before the page does.
 * @template {keyof WindowEventMap} T
 * @param {T} type
 * @param {(event: WindowEventMap[T]) => void} handle
 */
export function listen(type, handle) {
  /** @param {WindowEventMap[T]} event */
  const listener = event => {
    // A frame's window, with its listeners, outlives the blank document that it starts with.
    if (!event.isTrusted || document !== home) return;
    clearCache();
    handle(event);
  };
  listeners.push([type, listener]);
  addEventListener(type, listener, true);
}

/** @param {() => void} watcher */
export function onChange(watcher) {
  watchers.push(watcher);
  return () => void watchers.splice(watchers.indexOf(watcher), 1);
}

export const quietMs = () => performance.now() - changedAt;
export const changeCount = () => changes;

/**
 * Resolves at the page's next change, or after `ms`.
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function nextChange(ms) {
  return new Promise(resolve => {
    const finish = () => {
      stop();
      clearTimeout(timer);
      setTimeout(() => resolve(clearCache()));
    };
    const stop = onChange(finish);
    const timer = setTimeout(finish, ms);
  });
}

/**
 * A tab in the background draws no frames, hence the timer.
 * @returns {Promise<void>}
 */
export const nextFrame = () =>
  new Promise(resolve => {
    const timer = setTimeout(resolve, FRAME_TIMEOUT_MS);
    requestAnimationFrame(() => resolve(clearTimeout(timer)));
  }).then(clearCache);

/**
 * Asks until the answer is truthy or `ms` have passed, and gives the last answer.
 * @template T
 * @param {number} ms
 * @param {() => T} ask
 */
export async function until(ms, ask) {
  const end = performance.now() + ms;
  for (;;) {
    const answer = ask();
    const left = end - performance.now();
    if (answer || left <= 0) return answer;
    // Values and styles change without a mutation.
    await nextChange(Math.min(left, POLL_INTERVAL_MS));
  }
}

/**
 * Waits up to `ms` until the page has rested for `rest`, counted from now at the earliest.
 * @param {number} rest
 * @param {number} ms
 * @returns {Promise<boolean>} whether it has not changed at all
 */
export async function untilRested(rest, ms) {
  const [began, count] = [performance.now(), changes];
  const left = () => Math.min(Math.max(changedAt, began) + rest, began + ms) - performance.now();
  while (left() > 0) await nextChange(Math.ceil(left()));
  return changes === count;
}
