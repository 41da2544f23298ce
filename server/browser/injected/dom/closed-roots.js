// No script can look into a closed shadow root, but the browser's debugger can. Rust asks here for the elements that
// may have one, and hands each root back. Only this script's own view of the element gains it, and not the page's.
import { watchRoot } from './events.js';
import { queryAll } from './tree.js';

const asked = new WeakSet();

/**
 * A custom element that takes up room, with nothing in it to fill that.
 * @param {Element} element
 */
export const mayHideRoot = element =>
  element.localName.includes('-') &&
  !element.shadowRoot &&
  !element.firstElementChild &&
  !asked.has(element) &&
  !element.textContent?.trim() &&
  element.getBoundingClientRect().height > 0;

/** The next such element. Each is given once. */
export function closedHost() {
  const host = queryAll('*').find(mayHideRoot);
  if (host) asked.add(host);
  return host ?? null;
}

/** @param {ShadowRoot} root */
export function adoptRoot(root) {
  Object.defineProperty(root.host, 'shadowRoot', { value: root });
  watchRoot(root);
}
