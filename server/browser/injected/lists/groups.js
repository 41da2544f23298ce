// A list may be drawn in parts: the bodies of a table, the lines of a grid, or sections with a heading each. Parts with
// nothing to tell them apart are one list. Those under other headings may be other lists, so they are only offered.
import { groupOf, nameOf } from '../dom/names.js';
import { attrsOf, cssPath, shapeOf } from '../dom/selectors.js';
import { TABLES, headingsOf } from '../dom/tables.js';
import { ownText } from '../dom/text-runs.js';
import { lineage } from '../dom/tree.js';
import { isShown } from '../dom/visibility.js';
import { GROUP_DEPTH } from './limits.js';

/** @param {Element} element */
const isBlank = element => !element.textContent?.trim() || !element.checkVisibility();

/**
 * The holders that go on with the list of this one, with itself, in the page's order.
 * @param {Element} holder
 * @param {string} selector that of its rows
 */
export function partsWith(holder, selector) {
  if (holder.localName === 'tbody') return Array.from(holder.parentElement?.querySelectorAll(':scope > tbody') ?? []);
  /** @param {Element} part */
  const isPlain = part =>
    shapeOf(part) === shapeOf(holder) &&
    !attrsOf(part).id &&
    !part.matches('[aria-label], [aria-labelledby], [title]') &&
    !ownText(part) &&
    Array.from(part.children).every(child => child.matches(selector) || isBlank(child));
  const parts = [holder];
  if (!holder.parentElement || ownText(holder.parentElement) || !isPlain(holder)) return parts;
  for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
    for (let other = holder[side]; other && (isBlank(other) || isPlain(other)); other = other[side]) {
      if (isPlain(other)) parts[side === 'nextElementSibling' ? 'push' : 'unshift'](other);
    }
  }
  return parts;
}

/** @param {Element} row */
const buttonsOf = row => Array.from(row.querySelectorAll('button, [role=button], [type=submit]'), nameOf);

/** @param {Element} row */
function columnsOf(row) {
  const table = row.closest(TABLES);
  return table ? [...headingsOf(table).values()].join() : '';
}

/**
 * The same kind of rows under other headings, if there are any: a list that has them all, and those headings.
 * @param {Element} row
 * @param {Element[]} own the parts of its own list
 * @param {string} selector
 */
export function widerList(row, own, selector) {
  const [columns, buttons] = [columnsOf(row), buttonsOf(row)];
  /** @param {Element} other */
  const isLike = other =>
    !own.some(part => part.contains(other)) &&
    isShown(other) &&
    other.firstElementChild?.localName === row.firstElementChild?.localName &&
    columnsOf(other) === columns &&
    (!buttons.length || buttonsOf(other).some(name => buttons.includes(name)));
  let path = selector;
  for (const group of lineage(row).slice(1, GROUP_DEPTH + 1)) {
    const holder = group.parentElement;
    if (!holder || group.localName === 'body') break;
    path = `${shapeOf(group)} > ${path}`;
    const other = Array.from(holder.querySelectorAll(`:scope > ${path}`)).find(isLike);
    if (other) {
      return { holder: cssPath(holder), row: path, titles: [row, other].map(it => groupOf(it.parentElement ?? it)) };
    }
  }
  return null;
}
