// Finds the controls that show more of a list, by their words, their icon or their page number, searching outwards from
// a row.
import { isDisabled } from '../dom/control-state.js';
import { iconOf, nameOf } from '../dom/names.js';
import { CONTROLS, familyOf } from '../dom/roles.js';
import { shapeOf } from '../dom/selectors.js';
import { closest, holds, lineage, queryAll } from '../dom/tree.js';
import { isShown } from '../dom/visibility.js';
import { NEXT_PAGE, NEXT_PAGE_ICON, PAGE_NUMBER } from '../words/lists.js';
import { PAGINATION } from '../words/markup.js';
import { MAX_PAGER_CANDIDATES, PAGER_DEPTH } from './limits.js';
import { ROWS, lookAlike } from './rows.js';

/**
 * Submitting a form is never just turning a page.
 * @param {Element} element
 */
const submits = element => element.matches('form[method=post i] :is(button:not([type=button]), input[type=submit])');

/** @param {Element} element */
function goesForward(element) {
  const name = nameOf(element);
  return (
    element.matches('[rel~=next]') ||
    (name ? NEXT_PAGE.test(name) : NEXT_PAGE_ICON.test(iconOf(element)) && !!closest(element, PAGINATION))
  );
}

/** @param {Element} element */
const isPageNumber = element => PAGE_NUMBER.test(nameOf(element)) && !!closest(element, `${PAGINATION}, nav`);

/**
 * A row of the list that a pager belongs to.
 * @param {Element} pager
 */
function rowNear(pager) {
  for (const area of lineage(pager).slice(1, PAGER_DEPTH)) {
    const rows = queryAll(`${ROWS}, div, a`, area)
      .slice(0, MAX_PAGER_CANDIDATES)
      .filter(row => {
        const next = row.nextElementSibling;
        const repeats = next && row.firstElementChild && lookAlike(row, next);
        if (!repeats) return false;
        const isNavigation = holds(row, pager) || holds(next, pager) || closest(row, `${PAGINATION}, nav`);
        const isHeading = row.querySelector('th[scope=col], [role=columnheader]');
        return !isNavigation && !isHeading && isShown(row);
      });
    if (rows.length) return rows[0];
  }
  return null;
}

/**
 * If this element turns the pages of a list, the shape of that list's rows.
 * @param {Element} element
 */
export function pagesOver(element) {
  const row = !submits(element) && (goesForward(element) || isPageNumber(element)) && rowNear(element);
  return row ? shapeOf(row) : null;
}

/**
 * The control nearest to `row` that shows the next part of its list.
 * @param {Element} row
 * @param {(control: Element) => boolean} [isOutside] the rows
 */
export function nextPager(row, isOutside = () => true) {
  for (const area of lineage(row).slice(1)) {
    const controls = queryAll(`${CONTROLS}, a`, area).filter(
      control =>
        ['press', 'plain'].includes(familyOf(control)) &&
        !holds(row, control) &&
        !submits(control) &&
        isOutside(control),
    );
    const current = controls.length
      ? queryAll(`[aria-current], :is(${PAGINATION}) :is(.active, .current)`, area).find(isPageNumber)
      : undefined;
    const pageOf = (/** @type {Element} */ control) => parseInt(nameOf(control).replace(/\D/g, ''));
    const forward = controls.find(control => goesForward(control) && isShown(control));
    const pager =
      forward ??
      (current && controls.find(control => isPageNumber(control) && pageOf(control) === pageOf(current) + 1));
    if (pager) return isDisabled(pager) || pager.closest('.disabled') ? null : pager;
  }
  return null;
}
