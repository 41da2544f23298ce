// What a person can see: whether an element is shown, by its styles and its box, and the text of its shown parts.
import { cached } from './cache.js';
import { OFF_PAGE_PX } from './limits.js';
import { normalizeText } from './strings.js';
import { TEXTLESS_TAGS, ownText } from './text-runs.js';
import { childrenOf, lineage } from './tree.js';

/** @param {Element} element */
export const hasNoBox = element => getComputedStyle(element).display === 'contents';

/**
 * Text for screen readers is kept in a one-pixel box, or far off the page.
 * @param {Element} element
 */
function hasRoom(element) {
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && box.right + scrollX > OFF_PAGE_PX;
}

/** @type {(element: Element) => boolean} */
export const isShown = cached(element => {
  const showsChild = () => Array.from(childrenOf(element)).some(node => node instanceof Element && isShown(node));
  if (!element.checkVisibility({ visibilityProperty: true })) {
    const boxed = hasNoBox(element) && lineage(element).find(at => !hasNoBox(at));
    if (!boxed || !boxed.checkVisibility({ visibilityProperty: true })) return false;
    return (hasRoom(boxed) && !!ownText(element)) || showsChild();
  }
  return (
    hasRoom(element) ||
    (element.getBoundingClientRect().right + scrollX > OFF_PAGE_PX &&
      getComputedStyle(element).overflow === 'visible' &&
      showsChild())
  );
});

/**
 * Shown, and not faded out.
 * @param {Element} element
 */
export const isLegible = element =>
  isShown(element) && (element.checkVisibility({ opacityProperty: true }) || hasNoBox(element));

/**
 * In a box that has no room for it, as a copy of typed text that a widget measures.
 * @param {Element} element
 */
export const isCutOff = element =>
  !!element.parentElement &&
  !hasRoom(element.parentElement) &&
  getComputedStyle(element.parentElement).overflow === 'hidden';

/**
 * The text in an element. Hidden parts are left out, unless the whole is hidden.
 * @param {Element} element
 * @param {(inner: Element) => boolean} [skip]
 */
export function textOf(element, skip) {
  if (!element.firstElementChild && !element.shadowRoot && element.localName !== 'slot') {
    return normalizeText(element.textContent);
  }
  const hidden = !isShown(element);
  /** @param {Element} at @returns {string} */
  function gather(at) {
    let text = '';
    for (const node of childrenOf(at)) {
      if (node instanceof Text) text += node.data;
      if (!(node instanceof Element) || TEXTLESS_TAGS.has(node.localName) || skip?.(node)) continue;
      if (node.localName === 'br') text += ' ';
      else if (hidden || isLegible(node)) {
        text += /^(inline|contents)$/.test(getComputedStyle(node).display) ? gather(node) : ` ${gather(node)} `;
      }
    }
    return text;
  }
  return normalizeText(gather(element));
}
