// Repeated rows and cards, and the texts that tell one from another.
import { CONTROLS } from './controls.js';
import { closest, holds, isShown, lineage, ownText, queryAll, remembered, runsIn, runsNear, textOf } from './dom.js';
import { rowOf } from './lists.js';
import { CELLS, TABLES, columnOf, headingsOf } from './names.js';
import { classesOf, shapeOf } from './selectors.js';
import { matcher } from './words.js';

export const ROWS = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]';
/** A list with more entries than this is too slow to look at whole. */
export const LONG_LIST = 500;
const MOST_TEXTS = 60;

/** @param {Element} a @param {Element} b */
export function lookAlike(a, b) {
  if (a.localName !== b.localName || a.firstElementChild?.localName !== b.firstElementChild?.localName) return false;
  const [left, right] = [classesOf(a), classesOf(b)];
  const shared = left.filter(name => right.includes(name)).length;
  if (left.length + right.length === 0) return Math.abs(a.childElementCount - b.childElementCount) <= 1;
  return shared * 2 >= Math.max(left.length, right.length);
}

/** Up to six neighbours that look like this row. @param {Element} row */
export function neighboursOf(row) {
  const found = [];
  for (const side of /** @type {const} */ (['nextElementSibling', 'previousElementSibling'])) {
    for (let other = row[side], seen = 0; other && seen < 3; other = other[side], seen++) if (lookAlike(row, other)) found.push(other);
  }
  return found;
}

/** The shown runs of text in a row. */
const runsOfRow = remembered((/** @type {Element} */ row) =>
  partsOf(row).flatMap(part => runsIn(part, undefined, MOST_TEXTS + 1)).filter(isShown));

/** A grid with pinned columns draws each row in several pieces. @param {Element} row */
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
  if (runs.length > MOST_TEXTS || !runs.some(run => !run.closest('button, [role=button]') || element.matches(CONTROLS))) return false;
  return runs.length > 1 || Array.from(element.querySelectorAll('*')).some(part => !part.contains(runs[0]) && !runs[0].contains(part) || part.matches(CONTROLS) && !part.contains(runs[0]));
}

/** The rows around an element, itself included, innermost first. @param {Element} element @param {string[]} [shapes] */
export function rowsAround(element, shapes = []) {
  return lineage(element).filter(at => isRow(at, shapes)).slice(0, 3);
}

/** A line such as "Acme · 3 items" holds two facts. @param {Element} run */
const factsIn = run => ownText(run).split(/\s*[·•|]\s*/).filter(Boolean);

/** @param {Element} row */
export const cellsOf = row => runsOfRow(row).flatMap(run => factsIn(run).map(text => ({ run, text })));

/** @param {Element} run @param {RowKey} key */
function isInColumn(run, key) {
  const table = key.column && closest(run, TABLES);
  return !table || ![...headingsOf(table).values()].includes(key.column) || columnOf(run) === key.column;
}

/** The rows that hold a key's text, whole. @param {RowKey} key @param {string[]} shapes */
function rowsHolding(key, shapes) {
  const whole = matcher(key.pattern, 'whole');
  const longest = key.pattern.reduce((a, b) => (b.length > a.length ? b : a)).trim();
  /** @param {Element} run */
  const textsAt = run => [...factsIn(run), textOf(run), ...(run.parentElement && run.parentElement.childElementCount < 4 ? [textOf(run.parentElement)] : [])];
  const runs = runsNear(longest).filter(run => isShown(run) && textsAt(run).some(text => whole.test(text)) && isInColumn(run, key));
  const sameCase = runs.filter(run => textsAt(run).some(text => text.includes(longest)));
  return new Set((sameCase.length ? sameCase : runs).flatMap(run => rowsAround(run, shapes)).flatMap(partsOf));
}

/**
 * The part of the page that a query's keys leave.
 * @param {Query} query
 * @returns {{areas: (Element | Document)[], allows: (element: Element) => boolean}}
 */
export function scopeOf({ keys, print, item }) {
  if (item) {
    const row = rowOf(item);
    return { areas: row ? [row] : [], allows: element => !!row && holds(row, element) };
  }
  if (!keys.length) return { areas: [document], allows: () => true };
  const shapes = print?.rowShapes ?? [];
  const holders = keys.map(key => rowsHolding(key, shapes));
  return {
    areas: [...holders[0]],
    allows(element) {
      const rows = rowsAround(element, shapes);
      return keys.every((key, i) => rows.slice(0, key.level + 1).some(row => holders[i].has(row)));
    },
  };
}
