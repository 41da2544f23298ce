// Walks and searches the page as one tree, through slots and open shadow roots, where the DOM's own methods stop.
import { cached } from './cache.js';

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const slot = /** @type {Element} */ (node).assignedSlot;
  return slot ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

/** @param {Element} element @returns {Iterable<Node>} */
export function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned =
    element.localName === 'slot' ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : undefined;
  return assigned?.length ? assigned : element.childNodes;
}

/**
 * The element, then its ancestors.
 * @param {Element | null} element
 */
export function lineage(element) {
  const line = [];
  for (let at = element; at; at = parentOf(at)) line.push(at);
  return line;
}

/** @param {Element} element @param {string} selector */
export const closest = (element, selector) => lineage(element).find(at => at.matches(selector));

/** @param {Element} outer @param {Element | null} inner */
export const holds = (outer, inner) => outer.contains(inner) || lineage(inner).includes(outer);

let isFlat = false;

/**
 * Spares the search for shadow roots, for one who has just walked the page and seen none.
 * @param {boolean} flat
 */
export function assumeFlat(flat) {
  isFlat = flat;
}

/** `within`, then every shadow root below it. */
export const rootsOf = cached((/** @type {Element | Document} */ within) => {
  /** @type {ParentNode[]} */
  const roots = within instanceof Element && within.shadowRoot ? [within, within.shadowRoot] : [within];
  for (const root of isFlat ? [] : roots) {
    const all = root.querySelectorAll('*');
    for (let i = 0, count = all.length; i < count; i++) {
      if (all[i].shadowRoot) roots.push(/** @type {ShadowRoot} */ (all[i].shadowRoot));
    }
  }
  return roots;
});

/**
 * The matches in and below `within`.
 * @param {string} selector
 * @param {Element | Document} [within]
 */
export function queryAll(selector, within = document) {
  const found = rootsOf(within).flatMap(root => Array.from(root.querySelectorAll(selector)));
  return within instanceof Element && within.matches(selector) ? [within, ...found] : found;
}

/**
 * The innermost element at a point.
 * @param {Point} point
 */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit?.shadowRoot && (inner = hit.shadowRoot.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/**
 * The innermost element that an event is about.
 * @param {Event} event
 */
export function originOf(event) {
  const origin = event.composedPath().find(node => node instanceof Element) ?? document.documentElement;
  if (origin.shadowRoot?.mode !== 'closed') return origin;
  // An event's path leaves out what is in a closed root.
  return (event instanceof MouseEvent ? elementAt({ x: event.clientX, y: event.clientY }) : focused()) ?? origin;
}

/**
 * The element of this id, seen from `from`.
 * @param {Element} from
 * @param {string | null} id
 */
export const byId = (from, id) => (id ? /** @type {Document} */ (from.getRootNode()).getElementById?.(id) : null);

/** @param {string} selector @param {Element | Document} area */
export function withCss(selector, area) {
  const [first, ...inner] = selector.split(' >>> ');
  try {
    return inner.reduce(
      (hosts, part) => hosts.flatMap(host => Array.from(host.shadowRoot?.querySelectorAll(part) ?? [])),
      queryAll(first, area),
    );
  } catch {
    return [];
  }
}

/** @param {Element} first @param {Element} second */
export const precedes = (first, second) => !!(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);
