// Sets a date in an open calendar, one click at a time. What each arrow does is guessed from its name, look and place,
// and corrected by how far it really moved the calendar.
import { nextChange, until } from '../dom/events.js';
import { targetOf } from '../dom/hit-target.js';
import { nameOf } from '../dom/names.js';
import { CONTROLS } from '../dom/roles.js';
import { holds, lineage, queryAll } from '../dom/tree.js';
import { isLegible, textOf } from '../dom/visibility.js';
import { NEXT_ARROW, PREVIOUS_ARROW, YEAR_ARROW } from '../words/widgets.js';
import { isAnimating } from './actionability.js';
import { dayOf, isMarked, openMonths } from './calendar.js';
import {
  ARROW_DEPTH,
  ARROW_PLACE_PX,
  CALENDAR_ANIMATION_TIMEOUT_MS,
  CALENDAR_REDRAW_TIMEOUT_MS,
  CALENDAR_TURN_TIMEOUT_MS,
  DAY_UNPICK_TIMEOUT_MS,
  MAX_ARROW_HINT_LENGTH,
  MAX_ARROW_WIDTH_PX,
} from './limits.js';
import { pointFor } from './slots.js';

/** @param {Element} element */
const dataOf = element =>
  Array.from(element.attributes).flatMap(({ name, value }) =>
    name.startsWith('data-') && value.length < MAX_ARROW_HINT_LENGTH ? value : [],
  );

/**
 * The controls that may turn a calendar's pages, with the number of months that each seems to move.
 * @param {import('./calendar.js').Month} shown
 */
function arrowsOf({ frame, days }) {
  const top = days[0].getBoundingClientRect().top;
  for (const area of lineage(frame).slice(0, ARROW_DEPTH)) {
    const middle = area.getBoundingClientRect().left + area.getBoundingClientRect().width / 2;
    const arrows = queryAll('*', area).flatMap(element => {
      const box = element.getBoundingClientRect();
      if (box.top >= top || box.width > MAX_ARROW_WIDTH_PX || element.matches('select, input') || !isLegible(element)) {
        return [];
      }
      const isClickable = element.matches(`${CONTROLS}, a`) || getComputedStyle(element).cursor === 'pointer';
      const hints = isClickable
        ? [nameOf(element), element.getAttribute('title'), element.getAttribute('class'), ...dataOf(element)].join(' ')
        : '';
      const sign = NEXT_ARROW.test(hints) ? 1 : PREVIOUS_ARROW.test(hints) ? -1 : 0;
      const isWordlessButton =
        (element.matches(CONTROLS) || (isClickable && element.querySelector('svg, i'))) && !textOf(element);
      const guess = sign || (isWordlessButton ? Math.sign(box.left - middle) : 0);
      return guess ? { element, months: guess * (YEAR_ARROW.test(hints) ? 12 : 1) } : [];
    });
    const outermost = arrows.filter(
      ({ element }) => !arrows.some(other => other.element !== element && holds(other.element, element)),
    );
    if (outermost.length) return outermost;
  }
  return [];
}

/**
 * How far each arrow really moved the calendar, by its place.
 * @type {Map<string, number>}
 */
const observed = new Map();
/** @type {{place: string, from: number} | null} */
let lastTurn = null;

/** The month that the last arrow was clicked in, until the calendar has moved on. */
const isTurning = () => !!lastTurn && (openMonths()[0]?.month ?? lastTurn.from) === lastTurn.from;

/**
 * The next thing to click on the way to a date.
 * @param {{year: number, month: number, day: number}} date
 * @returns {{element: Element, isDay: boolean} | string} or why there is none
 */
function nextCalendarClick({ year, month, day }) {
  const wanted = year * 12 + month - 1;
  const months = openMonths();
  if (!months.length) return 'no calendar is open';
  if (lastTurn) observed.set(lastTurn.place, months[0].month - lastTurn.from);
  lastTurn = null;
  const shown = months.find(each => each.month === wanted);
  if (shown) {
    return shown.days[day - 1]
      ? { element: targetOf(shown.days[day - 1]), isDay: true }
      : 'the calendar has no such day';
  }

  const gap = wanted - months[0].month;
  const moves = [...new Map(months.flatMap(arrowsOf).map(arrow => [arrow.element, arrow])).values()].map(
    ({ element, months: guess }) => {
      const place = `${Math.round(element.getBoundingClientRect().left / ARROW_PLACE_PX)} ${guess}`;
      return { element, place, left: Math.abs(gap - (observed.get(place) ?? guess)) };
    },
  );
  const [best] = moves.filter(move => move.left < Math.abs(gap)).sort((a, b) => a.left - b.left);
  if (!best) return 'the calendar does not go to that month';
  lastTurn = { place: best.place, from: months[0].month };
  return { element: best.element, isDay: false };
}

/**
 * The guarded point of the next click on the way to a date, once the calendar is at rest.
 * @param {{year: number, month: number, day: number}} date
 */
export async function calendarMove(date) {
  await until(CALENDAR_TURN_TIMEOUT_MS, () => !isTurning());
  await until(CALENDAR_ANIMATION_TIMEOUT_MS, () => !isAnimating());
  const move = nextCalendarClick(date);
  if (typeof move === 'string') return { problem: move };
  const point =
    (await pointFor(move.element)) ?? (await nextChange(CALENDAR_REDRAW_TIMEOUT_MS).then(() => pointFor(move.element)));
  return point
    ? { point, isDay: move.isDay, wasPicked: move.isDay && isMarked(move.element) }
    : { problem: move.isDay ? 'that day cannot be picked' : 'the calendar does not go to that month' };
}

/**
 * Whether the open calendar stops showing a day as picked.
 * @param {{year: number, month: number, day: number}} date
 */
export const dayIsUnpicked = date =>
  until(DAY_UNPICK_TIMEOUT_MS, () => {
    const day = dayOf(date);
    return !!day && !isMarked(day) && !isAnimating();
  });
