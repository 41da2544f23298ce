// Finds the control that shows more of a list, searching outwards from its rows. A pager is known by its structure: the
// number after the current one, an address that differs in its page, or its place beside a count. Its words and its icon
// count too, unless the page shows that it is a wizard's or a calendar's.
import { isDisabled } from '../dom/control-state.js';
import { iconOf, nameOf } from '../dom/names.js';
import { CONTROLS, familyOf } from '../dom/roles.js';
import { shapeOf } from '../dom/selectors.js';
import { foldText } from '../dom/strings.js';
import { closest, holds, lineage, precedes, queryAll, withCss } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import {
  LAST_PAGE,
  NEXT_PAGE,
  NEXT_PAGE_ICON,
  PAGE_NUMBER,
  PREVIOUS_PAGE,
  WIZARD_EXIT,
  WIZARD_STEP,
} from '../words/lists.js';
import { NEXT_MARK, PAGE_PARAMETER, PAGINATION, WIZARD } from '../words/markup.js';
import { numbersIn, saysPlace } from './counts.js';
import { MAX_PAGER_CANDIDATES, MAX_PAGER_TEXT, PAGER_BOX_DEPTH, PAGER_DEPTH } from './limits.js';
import { countsOn, furtherBy, leadsOffList } from './page-addresses.js';
import { afterCurrentNumber, isAmongPageNumbers } from './page-numbers.js';
import { ROWS, lookAlike } from './rows.js';

/**
 * `isProven` says that more than its words show it to be a pager, so it may ask for its page by a POST.
 * @typedef {{control: Element, isProven: boolean}} Pager
 */

const PRESSES = `${CONTROLS}, a`;
const ARROW = /^[›→>❯▶►]$/;
const ENDS_IN_ARROW = /[›»→>❯▶►]$/;

/** @param {Element} element */
const submits = element => element.matches('form[method=post i] :is(button:not([type=button]), input[type=submit])');

/** @param {Element} element */
const isOff = element =>
  isDisabled(element) || !!element.closest('.disabled') || element.matches('a:not([href], [onclick])[class*=disabled]');

/** Its label may say "page" in any language. @param {Element} control */
const isPageNumber = control => PAGE_NUMBER.test(nameOf(control)) || PAGE_NUMBER.test(textOf(control));

/** @param {Element} element */
const signOf = element => `${nameOf(element)} ${iconOf(element)}`.trim();

/**
 * The largest box around a control that has little else.
 * @param {Element} control
 * @param {Element} row
 */
const boxOf = (control, row) =>
  lineage(control)
    .slice(0, PAGER_BOX_DEPTH + 1)
    .findLast(box => !holds(box, row) && textOf(box).length <= MAX_PAGER_TEXT) ?? control;

/** @param {Element} control */
function namesPage(control) {
  const form = submits(control) ? control.closest('form') : null;
  const fields =
    form && !form.querySelector('input:not([type=hidden], [type=submit]), textarea')
      ? form.querySelectorAll('input')
      : [];
  return !!form && [control, ...fields].some(field => PAGE_PARAMETER.test(field.getAttribute('name') ?? ''));
}

/** @param {Element} control @param {Element} row */
const isProven = (control, row) =>
  !!closest(control, PAGINATION) ||
  namesPage(control) ||
  furtherBy(control) !== undefined ||
  saysPlace(textOf(boxOf(control, row)));

/** @param {Element} control @param {Element} row */
function isOfWizard(control, row) {
  if (closest(control, PAGINATION) || namesPage(control) || furtherBy(control) !== undefined) return false;
  const hasExit = queryAll(PRESSES, boxOf(control, row)).some(other => WIZARD_EXIT.test(nameOf(other)));
  const saysStep = queryAll('h1, h2, h3, legend, p, small, span')
    .slice(0, MAX_PAGER_CANDIDATES)
    .some(part => WIZARD_STEP.test(part.textContent?.trim() ?? ''));
  return submits(control) || hasExit || saysStep || queryAll(WIZARD).some(isShown);
}

/**
 * It goes on to another period, or turns the pages of another list.
 * @param {Element} control
 * @param {Element} row
 */
function isForeign(control, row) {
  const text = textOf(boxOf(control, row));
  const hasOwnRows = lineage(control).some(
    area =>
      !holds(area, row) &&
      [...area.querySelectorAll('tbody > tr, article, img')].filter(
        other => !holds(other, control) && !closest(other, PRESSES),
      ).length > 1,
  );
  return hasOwnRows || (/\b(19|20)\d\d\b/.test(text) && !isProven(control, row));
}

/**
 * The control that says that it goes forward. A word is surer than an arrow, and a double arrow may lead to the end.
 * @param {Element[]} controls
 * @param {Element} row
 */
function bySign(controls, row) {
  /** @param {Element} control */
  const hasMirror = control => queryAll('*', boxOf(control, row)).some(other => PREVIOUS_PAGE.test(signOf(other)));
  const signed = controls.filter(control => !LAST_PAGE.test(signOf(control)) || NEXT_PAGE.test(nameOf(control)));
  /** @type {((control: Element) => boolean)[]} */
  const tests = [
    control => control.matches('[rel~=next]') || NEXT_PAGE.test(nameOf(control)),
    control => ARROW.test(nameOf(control)),
    control =>
      [
        control,
        ...lineage(control)
          .slice(1, 2)
          .filter(box => box.childElementCount === 1),
      ].some(it => NEXT_MARK.test(`${it.id} ${it.getAttribute('class')}`)),
    control =>
      (ARROW.test(textOf(control)) || (!textOf(control) && NEXT_PAGE_ICON.test(iconOf(control)))) &&
      (isProven(control, row) || hasMirror(control)),
    control =>
      ENDS_IN_ARROW.test(nameOf(control)) &&
      (isProven(control, row) || hasMirror(control) || !/\p{L}/u.test(nameOf(control))),
  ];
  for (const test of tests) {
    const found = signed.find(
      control => test(control) && !leadsOffList(control) && !isOfWizard(control, row) && !isForeign(control, row),
    );
    if (found) return found;
  }
  return undefined;
}

/**
 * Of the links to later pages, the one that goes the least far.
 * @param {Element[]} controls
 * @param {Element} row
 */
function byAddress(controls, row) {
  const links = controls.filter(
    control =>
      ((furtherBy(control) ?? 0) > 0 ||
        (countsOn(control) && !leadsOffList(control) && saysPlace(textOf(boxOf(control, row))))) &&
      !PREVIOUS_PAGE.test(signOf(control)) &&
      !closest(control, 'thead'),
  );
  // A cursor does not show which way it goes, and the way on stands last.
  return links
    .reverse()
    .sort((a, b) => (furtherBy(a) ?? 1) - (furtherBy(b) ?? 1))
    .find(link => !isForeign(link, row));
}

/**
 * The second of two controls, or the third of four, beside a text such as "1 / 3". Those before it are off on the first page.
 * @param {Element[]} controls
 * @param {Element} row
 */
function byPlace(controls, row) {
  for (const box of new Set(controls.map(control => boxOf(control, row)))) {
    const own = controls.filter(control => holds(box, control) && !isPageNumber(control));
    const isFirstPage = Math.min(...numbersIn(textOf(box))) === 1;
    const goesBack = [2, 4].includes(own.length) && saysPlace(textOf(box)) && isFirstPage && isOff(own[0]);
    const forward = own[own.length / 2];
    if (goesBack && !leadsOffList(forward) && !isOfWizard(forward, row) && !isForeign(forward, row)) return forward;
  }
  return undefined;
}

/**
 * @param {Element[]} rows
 * @param {Element} holder
 * @param {{known?: List['pager'], avoid?: string[]}} hints
 * @returns {Pager | null} null on the last page too
 */
export function findPager(rows, holder, { known, avoid = [] }) {
  const row = rows.at(-1) ?? holder;
  const inRows = new Set(rows);
  /** @param {Element} control */
  const isCandidate = control =>
    ['press', 'plain'].includes(familyOf(control)) &&
    !lineage(control).some(at => inRows.has(at)) &&
    !holds(control, row) &&
    isShown(control);
  /** @param {Element} control */
  const isKnown = control =>
    !!known?.name &&
    foldText(nameOf(control)).replace(/\d+/g, '') === foldText(known.name).replace(/\d+/g, '') &&
    !isPageNumber(control);
  const pointed = known?.css ? withCss(known.css, document).filter(isShown) : [];
  for (const area of lineage(row).slice(rows.length ? 1 : 0)) {
    const all = queryAll(PRESSES, area).filter(isCandidate);
    const sure =
      all.find(isKnown) ?? pointed.find(control => holds(area, control) && (!known?.name || isKnown(control)));
    const numbered = sure ? undefined : afterCurrentNumber(all.filter(isPageNumber));
    const controls = all.filter(control => !avoid.includes(nameOf(control)));
    const byNumber =
      numbered && !leadsOffList(numbered) && !isForeign(numbered, row) && !closest(numbered, WIZARD)
        ? numbered
        : undefined;
    const control = sure ?? byNumber ?? bySign(controls, row) ?? byAddress(controls, row) ?? byPlace(controls, row);
    if (!control) continue;
    const isAtEnd = isOff(control) || (furtherBy(control) ?? 1) <= 0;
    return isAtEnd ? null : { control, isProven: !!(sure ?? byNumber) || isProven(control, row) };
  }
  return null;
}

/**
 * A link just after the rows that may be their pager, though nothing proves it.
 * @param {Element[]} rows
 */
export function untriedPager(rows) {
  const row = rows.at(-1);
  const area =
    row &&
    lineage(row)
      .slice(1, PAGER_BOX_DEPTH + 1)
      .at(-1);
  if (!row || !area) return undefined;
  const follows = (/** @type {Element} */ link) => precedes(row, link) && !holds(row, link);
  return queryAll('a', area).find(
    link => follows(link) && isShown(link) && countsOn(link) && !leadsOffList(link) && !isForeign(link, row),
  );
}

/**
 * The control nearest to `row` that shows the next part of its list, and sends no form.
 * @param {Element} row
 */
export function nextPager(row) {
  const rows = Array.from(row.parentElement?.children ?? []).filter(other => other !== row && lookAlike(row, other));
  const control = findPager([...rows, row], row, {})?.control;
  return control && !submits(control) ? control : null;
}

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
  const name = nameOf(element);
  const isInPager = !!closest(element, PAGINATION);
  const goesForward =
    element.matches('[rel~=next]') ||
    (name ? NEXT_PAGE.test(name) || /^[›»→>❯]$/.test(name) : NEXT_PAGE_ICON.test(iconOf(element)) && isInPager);
  const isNumber =
    PAGE_NUMBER.test(name) &&
    (isInPager || !!closest(element, 'nav') || (isAmongPageNumbers(element) && furtherBy(element) !== undefined));
  const row = !submits(element) && (goesForward || isNumber) && rowNear(element);
  return row && !isOfWizard(element, row) ? shapeOf(row) : null;
}
