// Scrolls for an agent, by a distance or to an element. It moves the page, or else the outermost box in the middle of
// the view that can scroll.
import { locate } from '../locator/locate.js';
import { SCROLL_SHARE } from './limits.js';

/**
 * `null` if `locator` finds no one element.
 * @param {string} to
 * @param {Locator | null} locator
 */
export function scrollPage(to, locator) {
  const root = document.scrollingElement ?? document.documentElement;
  // An app often scrolls in a box of its own.
  const scrolls = (/** @type {Element} */ box) =>
    box.scrollHeight > box.clientHeight + 1 && (box === root || /auto|scroll/.test(getComputedStyle(box).overflowY));
  const box = [root, ...document.elementsFromPoint(innerWidth / 2, innerHeight / 2).reverse()].find(scrolls) ?? root;
  if (locator) {
    const { element } = locate({ locators: [locator], keys: [] });
    if (!element) return null;
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
  } else {
    const named = /** @type {Record<string, number>} */ ({
      up: -SCROLL_SHARE * box.clientHeight,
      down: SCROLL_SHARE * box.clientHeight,
      top: -box.scrollHeight,
      bottom: box.scrollHeight,
    });
    box.scrollBy({ top: named[to] ?? Number(to), behavior: 'instant' });
  }
  return { top: Math.round(box.scrollTop), below: Math.round(box.scrollHeight - box.clientHeight - box.scrollTop) };
}
