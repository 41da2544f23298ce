// Reads any month view by its structure: a run of numbers from 1 in seven columns, under a month and a year.
import { valueOf } from '../dom/control-state.js';
import { targetOf } from '../dom/hit-target.js';
import { ownText, runsIn } from '../dom/text-runs.js';
import { holds, lineage, queryAll } from '../dom/tree.js';
import { isLegible, textOf } from '../dom/visibility.js';
import { SELECTED_CLASS } from '../words/markup.js';
import {
  COLUMN_GAP_PX,
  DAY_CELL_DEPTH,
  DAY_GRID_DEPTH,
  MAX_MONTH_DAYS,
  MIN_MONTH_DAYS,
  MONTH_HEADING_DEPTH,
} from './limits.js';

/** @typedef {{month: number, days: Element[], frame: Element}} Month `month` counts from the year 0 */

/** @param {Element | Document} within */
const numbersIn = within =>
  runsIn(within, text => /^\s*\d{1,2}\s*$/.test(text)).filter(run => /^\d{1,2}$/.test(ownText(run)) && isLegible(run));

/** @type {RegExp[][]} */
let monthNames = [];

/**
 * The months that a text names, as 0 to 11, in its order.
 * @param {string} text
 */
function monthsIn(text) {
  if (!monthNames.length) {
    const languages = ['en', document.documentElement.lang, navigator.language].filter(language =>
      /^[a-z]{2,3}(-[A-Za-z]{2})?$/.test(language),
    );
    monthNames = /** @type {const} */ (['long', 'short']).map(month =>
      Array.from({ length: 12 }, (_, index) => {
        const names = languages.map(language =>
          new Date(2001, index, 15).toLocaleString(language, { month }).replace(/[^\p{L}\p{N} ]/gu, ''),
        );
        return new RegExp(`(?<![\\p{L}\\p{N}])(${names.join('|')})(?!\\p{L})`, 'iu');
      }),
    );
  }
  for (const names of monthNames) {
    const found = names
      .map((name, month) => ({ month, at: text.replace(/年/g, ' ').search(name) }))
      .filter(({ at }) => at >= 0);
    if (found.length) return found.sort((a, b) => a.at - b.at).map(({ month }) => month);
  }
  return [];
}

/** @param {string} text @param {number} [nth] which of several months side by side */
function monthFrom(text, nth = 0) {
  const iso = text.match(/\b(\d{4})-(\d\d)\b/);
  if (iso) return Number(iso[1]) * 12 + Number(iso[2]) - 1;
  const years = text.match(/(?<!\d)(19|20|21)\d\d(?!\d)/g);
  const month = monthsIn(text)[nth];
  return years && month !== undefined ? Number(years[nth] ?? years[0]) * 12 + month : null;
}

/**
 * The days of the grid around a number.
 * @param {Element} cell
 */
function gridAround(cell) {
  const grid = lineage(cell)
    .slice(1, DAY_GRID_DEPTH)
    .find(at => numbersIn(at).length >= MIN_MONTH_DAYS);
  let numbers = grid ? numbersIn(grid) : [];
  const middles = numbers.map(number => number.getBoundingClientRect()).map(box => box.left + box.width / 2);
  const columns = middles.toSorted((a, b) => a - b).filter((x, i, all) => !i || x - all[i - 1] > COLUMN_GAP_PX);
  // An eighth column numbers the weeks.
  if (columns.length === 8) numbers = numbers.filter((_, i) => middles[i] >= columns[1]);
  /** @type {Element[]} */
  const days = [];
  for (const number of numbers) {
    if (Number(ownText(number)) === days.length + 1 && days.length < MAX_MONTH_DAYS) days.push(number);
  }
  return grid && days.length >= MIN_MONTH_DAYS && columns.length >= 7 && columns.length <= 8 ? { grid, days } : null;
}

/** @param {Element} cell @returns {Month | null} */
function monthAround(cell) {
  const found = gridAround(cell);
  if (!found) return null;
  const { grid, days } = found;
  const stated = lineage(days[14])
    .slice(0, DAY_CELL_DEPTH)
    .flatMap(at => Array.from(at.attributes, ({ value }) => (/(?<!\d)15(?!\d)/.test(value) ? monthFrom(value) : null)));
  for (const frame of lineage(grid).slice(0, MONTH_HEADING_DEPTH)) {
    const heading = [
      ...queryAll('select, input:not([type=hidden])', frame).filter(isLegible).map(valueOf),
      textOf(frame),
    ].join(' ');
    const nth = numbersIn(frame)
      .filter(number => ownText(number) === '15')
      .indexOf(days[14]);
    const month = monthFrom(heading.replace(/\b\d{4}-\d\d\b/g, ''), Math.max(nth, 0));
    if (month !== null) return { month: stated.find(Boolean) ?? month, days, frame };
  }
  const month = stated.find(Boolean);
  return month ? { month, days, frame: lineage(grid)[2] ?? grid } : null;
}

/**
 * The date that a click on this element picks, if it is a day in a calendar.
 * @param {Element} element
 */
export function dateOf(element) {
  const text = textOf(element);
  const shown = /^\d{1,2}$/.test(text) && monthAround(element);
  if (!shown) return null;
  const day = Number(text);
  const own = shown.days[day - 1];
  const spill = own && (holds(element, own) || holds(own, element)) ? 0 : day > 15 ? -1 : 1;
  const month = shown.month + spill;
  return [Math.floor(month / 12), (month % 12) + 1, day].map(part => String(part).padStart(2, '0')).join('-');
}

/**
 * Whether a calendar shows this day as picked.
 * @param {Element} day
 */
export const isMarked = day =>
  lineage(day)
    .slice(0, 2)
    .some(
      at =>
        at.matches('[aria-selected=true], [aria-pressed=true]') || SELECTED_CLASS.test(at.getAttribute('class') ?? ''),
    );

export const openMonths = () =>
  runsIn(document, text => text.trim() === '15')
    .filter(isLegible)
    .flatMap(cell => monthAround(cell) ?? []);

/**
 * The day of an open calendar that stands for a date.
 * @param {{year: number, month: number, day: number}} date
 */
export function dayOf({ year, month, day }) {
  const number = openMonths().find(each => each.month === year * 12 + month - 1)?.days[day - 1];
  return number ? targetOf(number) : null;
}
