// Reading any month view by its structure: a run of numbers from 1, under a month and a year.
import { CONTROLS, targetOf, valueOf } from './controls.js';
import { holds, isLegible, lineage, ownText, queryAll, runsIn, textOf } from './dom.js';
import { nameOf } from './names.js';

/** @typedef {{month: number, days: Element[], frame: Element}} Month `month` counts from the year 0 */

/** @param {Element | Document} within */
const numbersIn = within => runsIn(within, text => /^\s*\d{1,2}\s*$/.test(text)).filter(run => /^\d{1,2}$/.test(ownText(run)) && isLegible(run));

/** @type {RegExp[][]} */
let monthNames = [];

/** The months that a text names, as 0 to 11, in its order. @param {string} text */
function monthsIn(text) {
  if (!monthNames.length) {
    const languages = ['en', document.documentElement.lang, navigator.language].filter(language => /^[a-z]{2,3}(-[A-Za-z]{2})?$/.test(language));
    monthNames = /** @type {const} */ (['long', 'short']).map(month => Array.from({ length: 12 }, (_, index) => {
      const names = languages.map(language => new Date(2001, index, 15).toLocaleString(language, { month }).replace(/[^\p{L}\p{N} ]/gu, ''));
      return new RegExp(`(?<![\\p{L}\\p{N}])(${names.join('|')})(?!\\p{L})`, 'iu');
    }));
  }
  for (const names of monthNames) {
    const found = names.map((name, month) => ({ month, at: text.replace(/年/g, ' ').search(name) })).filter(({ at }) => at >= 0);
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

/** The days of the grid around a number. @param {Element} cell */
function gridAround(cell) {
  const grid = lineage(cell).slice(1, 8).find(at => numbersIn(at).length >= 28);
  let numbers = grid ? numbersIn(grid) : [];
  const middles = numbers.map(number => number.getBoundingClientRect()).map(box => box.left + box.width / 2);
  const columns = middles.toSorted((a, b) => a - b).filter((x, i, all) => !i || x - all[i - 1] > 10);
  // An eighth column numbers the weeks.
  if (columns.length === 8) numbers = numbers.filter((_, i) => middles[i] >= columns[1]);
  /** @type {Element[]} */
  const days = [];
  for (const number of numbers) if (Number(ownText(number)) === days.length + 1 && days.length < 31) days.push(number);
  return grid && days.length >= 28 && columns.length >= 7 && columns.length <= 8 ? { grid, days } : null;
}

/** @param {Element} cell @returns {Month | null} */
function monthAround(cell) {
  const found = gridAround(cell);
  if (!found) return null;
  const { grid, days } = found;
  const stated = lineage(days[14]).slice(0, 3).flatMap(at => Array.from(at.attributes, ({ value }) => (/(?<!\d)15(?!\d)/.test(value) ? monthFrom(value) : null)));
  for (const frame of lineage(grid).slice(0, 6)) {
    const heading = [...queryAll('select, input:not([type=hidden])', frame).filter(isLegible).map(valueOf), textOf(frame)].join(' ');
    const nth = numbersIn(frame).filter(number => ownText(number) === '15').indexOf(days[14]);
    const month = monthFrom(heading.replace(/\b\d{4}-\d\d\b/g, ''), Math.max(nth, 0));
    if (month !== null) return { month: stated.find(Boolean) ?? month, days, frame };
  }
  const month = stated.find(Boolean);
  return month ? { month, days, frame: lineage(grid)[2] ?? grid } : null;
}

/** The date that a click on this element picks, if it is a day in a calendar. @param {Element} element */
export function dateOf(element) {
  const text = textOf(element);
  const shown = /^\d{1,2}$/.test(text) && monthAround(element);
  if (!shown) return null;
  const day = Number(text);
  const own = shown.days[day - 1];
  const spill = own && (holds(element, own) || holds(own, element)) ? 0 : day > 15 ? -1 : 1;
  const month = shown.month + spill;
  return [Math.floor(month / 12), month % 12 + 1, day].map(part => String(part).padStart(2, '0')).join('-');
}

/** Whether a calendar shows this day as picked. @param {Element} day */
export const isMarked = day => lineage(day).slice(0, 2).some(at => at.matches('[aria-selected=true], [aria-pressed=true]')
  || /(^|[\s_-])selected(\s|$)/i.test(at.getAttribute('class') ?? ''));

export const openMonths = () => runsIn(document, text => text.trim() === '15').filter(isLegible).flatMap(cell => monthAround(cell) ?? []);

/** The day of an open calendar that stands for a date. @param {{year: number, month: number, day: number}} date */
export function dayOf({ year, month, day }) {
  const number = openMonths().find(each => each.month === year * 12 + month - 1)?.days[day - 1];
  return number ? targetOf(number) : null;
}

/** @param {Element} element */
const dataOf = element => Array.from(element.attributes).flatMap(({ name, value }) => (name.startsWith('data-') && value.length < 20 ? value : []));

/** The controls that may turn a calendar's pages, with the number of months that each seems to move. @param {Month} shown */
function arrowsOf({ frame, days }) {
  const top = days[0].getBoundingClientRect().top;
  for (const area of lineage(frame).slice(0, 3)) {
    const middle = area.getBoundingClientRect().left + area.getBoundingClientRect().width / 2;
    const arrows = queryAll('*', area).flatMap(element => {
      const box = element.getBoundingClientRect();
      if (box.top >= top || box.width > 120 || element.matches('select, input') || !isLegible(element)) return [];
      const isClickable = element.matches(`${CONTROLS}, a`) || getComputedStyle(element).cursor === 'pointer';
      const hints = isClickable ? [nameOf(element), element.getAttribute('title'), element.getAttribute('class'), ...dataOf(element)].join(' ') : '';
      const sign = /next|forward|[›»→>▶]/i.test(hints) ? 1 : /prev|back|[‹«←<◀]/i.test(hints) ? -1 : 0;
      const guess = sign || ((element.matches(CONTROLS) || isClickable && element.querySelector('svg, i')) && !textOf(element) ? Math.sign(box.left - middle) : 0);
      return guess ? { element, months: guess * (/year|super|double/i.test(hints) ? 12 : 1) } : [];
    });
    const outermost = arrows.filter(({ element }) => !arrows.some(other => other.element !== element && holds(other.element, element)));
    if (outermost.length) return outermost;
  }
  return [];
}

/** How far each arrow really moved the calendar, by its place. @type {Map<string, number>} */
const observed = new Map();
/** @type {{place: string, from: number} | null} */
let lastTurn = null;

/** The month that the last arrow was clicked in, until the calendar has moved on. */
export const isTurning = () => !!lastTurn && (openMonths()[0]?.month ?? lastTurn.from) === lastTurn.from;

/**
 * The next thing to click on the way to a date.
 * @param {{year: number, month: number, day: number}} date
 * @returns {{element: Element, isDay: boolean} | string} or why there is none
 */
export function towards({ year, month, day }) {
  const wanted = year * 12 + month - 1;
  const months = openMonths();
  if (!months.length) return 'no calendar is open';
  if (lastTurn) observed.set(lastTurn.place, months[0].month - lastTurn.from);
  lastTurn = null;
  const shown = months.find(each => each.month === wanted);
  if (shown) return shown.days[day - 1] ? { element: targetOf(shown.days[day - 1]), isDay: true } : 'the calendar has no such day';

  const gap = wanted - months[0].month;
  const moves = [...new Map(months.flatMap(arrowsOf).map(arrow => [arrow.element, arrow])).values()].map(({ element, months: guess }) => {
    const place = `${Math.round(element.getBoundingClientRect().left / 12)} ${guess}`;
    return { element, place, left: Math.abs(gap - (observed.get(place) ?? guess)) };
  });
  const [best] = moves.filter(move => move.left < Math.abs(gap)).sort((a, b) => a.left - b.left);
  if (!best) return 'the calendar does not go to that month';
  lastTurn = { place: best.place, from: months[0].month };
  return { element: best.element, isDay: false };
}
