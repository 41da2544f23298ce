// Recognises repeated rows and cards. An element is a row if its markup says so or its neighbours look like it, and it
// holds some text but not too much.
import { cached } from '../dom/cache.js';
import { isListOfOptions } from '../dom/layout.js';
import { groupOf } from '../dom/names.js';
import { CONTROLS } from '../dom/roles.js';
import { classesOf, shapeOf } from '../dom/selectors.js';
import { CELLS, TABLES } from '../dom/tables.js';
import { leadOf, ownText, runsIn } from '../dom/text-runs.js';
import { closest, holds, lineage, queryAll } from '../dom/tree.js';
import { isShown } from '../dom/visibility.js';
import { MAX_ROW_NESTING, MAX_ROW_TEXTS, NEIGHBOURS_PER_SIDE } from './limits.js';

export const ROWS = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]';

/** @param {Element} a @param {Element} b */
export function lookAlike(a, b) {
  if (a.localName !== b.localName || a.firstElementChild?.localName !== b.firstElementChild?.localName) return false;
  const [left, right] = [classesOf(a), classesOf(b)];
  const shared = left.filter(name => right.includes(name)).length;
  if (left.length + right.length === 0) return Math.abs(a.childElementCount - b.childElementCount) <= 1;
  return shared * 2 >= Math.max(left.length, right.length);
}

/**
 * Up to six neighbours that look like this row.
 * @param {Element} row
 */
export function neighboursOf(row) {
  const found = [];
  for (const side of /** @type {const} */ (['nextElementSibling', 'previousElementSibling'])) {
    for (let other = row[side], seen = 0; other && seen < NEIGHBOURS_PER_SIDE; other = other[side], seen++) {
      if (lookAlike(row, other)) found.push(other);
    }
  }
  return found;
}

/**
 * Whether a text is in a list that has dropped from one of the row's fields or menus.
 * @param {Element} run
 * @param {Element} row
 */
function isOnOffer(run, row) {
  const list = run.closest('ul, ol, [role=listbox], [role=menu], input ~ div');
  return !!list && list !== row && row.contains(list) && isListOfOptions(list);
}

/** The shown runs of text in a row. */
const runsOfRow = cached((/** @type {Element} */ row) =>
  partsOf(row)
    .flatMap(part => runsIn(part, undefined, MAX_ROW_TEXTS + 1))
    .filter(run => isShown(run) && !isOnOffer(run, row)),
);

/**
 * A grid with pinned columns draws each row in several pieces.
 * @param {Element} row
 */
export function partsOf(row) {
  const index = row.getAttribute('aria-rowindex');
  const grid = index && closest(row, TABLES);
  return grid ? queryAll(`[aria-rowindex="${CSS.escape(index)}"]:is(tr, [role=row])`, grid) : [row];
}

/** @param {Element} element @param {string[]} shapes those of the demonstrated rows, by which a lone one is known */
function isRow(element, shapes) {
  if (!element.firstElementChild || element.matches(`${CELLS}, fieldset, tbody, thead, body, html`)) return false;
  const isKnown = element.classList.length > 0 && shapes.includes(shapeOf(element));
  if (!element.matches(ROWS) && !isKnown && !neighboursOf(element).length) return false;
  const runs = runsOfRow(element);
  if (
    runs.length > MAX_ROW_TEXTS ||
    !runs.some(run => !run.closest('button, [role=button]') || element.matches(CONTROLS))
  ) {
    return false;
  }
  return (
    runs.length > 1 ||
    Array.from(element.querySelectorAll('*')).some(
      part =>
        (!part.contains(runs[0]) && !runs[0].contains(part)) || (part.matches(CONTROLS) && !part.contains(runs[0])),
    )
  );
}

/**
 * The rows around an element, itself included, innermost first.
 * @param {Element} element
 * @param {string[]} [shapes]
 */
export function rowsAround(element, shapes = []) {
  return lineage(element)
    .filter(at => isRow(at, shapes))
    .slice(0, MAX_ROW_NESTING);
}

/**
 * A line such as "Acme · 3 items" holds two facts.
 * @param {Element} run
 */
export function factsIn(run) {
  const [text, lead] = [ownText(run), leadOf(run)];
  const parts = lead && text.startsWith(lead) ? [lead, text.slice(lead.length).trim()] : [text];
  return parts.flatMap(part => part.split(/\s*[·•|]\s*/)).filter(Boolean);
}

/** @param {Element} row */
export const cellsOf = row => runsOfRow(row).flatMap(run => factsIn(run).map(text => ({ run, text })));

/**
 * What the list of a row is called, without a count of its rows.
 * @param {Element} row
 */
export const listTitleOf = row => groupOf(row.parentElement ?? row).replace(/\s*\(?\d+\)?$/, '');

/**
 * Whether the page has another list of such rows, under another title.
 * @param {Element} row
 */
export function hasTwinList(row) {
  const list = row.parentElement;
  if (!list || !listTitleOf(row)) return false;
  /** @param {Element} other */
  const isTwin = other =>
    lookAlike(row, other) &&
    other.childElementCount === row.childElementCount &&
    isShown(other) &&
    listTitleOf(other) !== listTitleOf(row);
  const others = queryAll(shapeOf(list)).filter(other => !holds(other, list) && !holds(list, other));
  return others.some(other => !!other.lastElementChild && isTwin(other.lastElementChild));
}
