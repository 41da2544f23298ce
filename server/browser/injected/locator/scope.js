// Limits a search to a row: the one that a loop is at, or those that hold the texts of the query's keys.
import { computeAccessibleName } from 'dom-accessibility-api';
import { nameOf } from '../dom/names.js';
import { foldText, matcher, normalizeText } from '../dom/strings.js';
import { TABLES, columnOf, headingsOf } from '../dom/tables.js';
import { ownText, runsNear } from '../dom/text-runs.js';
import { closest, holds, lineage, withCss } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import { rowOf } from '../lists/items.js';
import { factsIn, listTitleOf, partsOf, rowsAround } from '../lists/rows.js';
import { KEY_PARTS_LIMIT, SIMILARITY_FLOOR } from './limits.js';
import { similarity } from './similarity.js';
import { matches } from './strategies.js';

/**
 * What a key's column is called now. After a renaming, the same text in another column means something else.
 * @param {string[]} headings
 * @param {RowKey} key
 */
function columnFor(headings, { column, headings: shown = [] }) {
  if (headings.includes(column)) return column;
  const renamed = headings.filter(heading => heading && !shown.includes(heading));
  const alike = renamed.filter(heading => similarity(heading, column) >= SIMILARITY_FLOOR);
  const inPlace = headings[Math.max(0, shown.indexOf(column))];
  return [alike, renamed, renamed.filter(heading => heading === inPlace)].find(found => found.length === 1)?.[0];
}

/** @param {Element} run @param {RowKey} key */
function isInColumn(run, key) {
  const table = key.column && closest(run, TABLES);
  const headings = table ? [...headingsOf(table).values()] : [];
  return headings.filter(Boolean).length < 2 || columnOf(run) === columnFor(headings, key);
}

/**
 * The rows that hold a key's text, whole.
 * @param {RowKey} key
 * @param {string[]} shapes
 */
function rowsHolding(key, shapes) {
  const whole = matcher(key.pattern, 'words');
  const longest = key.pattern.reduce((a, b) => (b.length > a.length ? b : a)).trim();
  /** @param {Element} run */
  const textsAt = run => [
    ...factsIn(run),
    ownText(run),
    textOf(run),
    ...(run.parentElement && run.parentElement.childElementCount < KEY_PARTS_LIMIT ? [textOf(run.parentElement)] : []),
  ];
  /** @param {string} text */
  const isKey = text =>
    whole.test(text) || (!!key.respelled && !!foldText(text) && foldText(text) === foldText(longest));
  const runs = runsNear(key.respelled ? longest.replace(/[^\p{L}\p{N}]+/gu, ' ') : longest).filter(
    run => isShown(run) && textsAt(run).some(isKey) && isInColumn(run, key),
  );
  const sameCase = runs.filter(run => textsAt(run).some(text => text.includes(longest)));
  const rows = (sameCase.length ? sameCase : runs).flatMap(run => rowsAround(run, shapes));
  return new Set(rows.filter(row => !key.list || foldText(listTitleOf(row)) === foldText(key.list)).flatMap(partsOf));
}

/**
 * Whether an element's ancestors have these among them, in this order. A name is the one that Chrome's Recorder sees.
 * @param {Element} element
 * @param {Locator[]} outer the outermost first
 */
function isInside(element, outer) {
  /** @param {Element} ancestor @param {Locator} locator */
  const fits = (ancestor, locator) =>
    locator.strategy === 'role' && locator.name
      ? [nameOf(ancestor), computeAccessibleName(ancestor)].some(
          name => normalizeText(name) === normalizeText(locator.name),
        )
      : matches(locator, document, null).includes(ancestor);
  const left = [...outer];
  for (const ancestor of lineage(element).slice(1)) {
    if (left.length && fits(ancestor, left[left.length - 1])) left.pop();
  }
  return !left.length;
}

/**
 * The part of the page that a query's keys leave.
 * @param {Query} query
 * @returns {{areas: (Element | Document)[], allows: (element: Element) => boolean}}
 */
export function scopeOf({ keys, print, item, within, inside }) {
  if (inside?.length) return { areas: [document], allows: element => isInside(element, inside) };
  if (within) return { areas: withCss(within, document), allows: () => true };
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
