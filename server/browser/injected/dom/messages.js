// What a page says about how things went. A text counts as a message by its place (a live region, or a box styled as
// one), and as an error by its place or its words.
import { ERROR_WORDS } from '../words/errors.js';
import { STYLED_AS_ERROR, STYLED_AS_MESSAGE } from '../words/markup.js';
import {
  ERROR_CHILDREN_LIMIT,
  MAX_ERRORS,
  MAX_ERROR_BOXES,
  MAX_ERROR_LENGTH,
  MAX_RUNS_PER_ERROR,
  MESSAGE_BOX_LENGTH_LIMIT,
  MESSAGE_LENGTH_LIMIT,
  MIN_ERROR_LENGTH,
} from './limits.js';
import { columnOf } from './tables.js';
import { ownText, runsIn } from './text-runs.js';
import { closest, queryAll } from './tree.js';
import { isLegible, textOf } from './visibility.js';

const LIVE = '[role=status], [role=alert], [role=log], output, [aria-live=polite], [aria-live=assertive]';

/** @param {Element} element @param {string} selector */
function isInside(element, selector) {
  const box = closest(element, selector);
  return !!box && !box.matches('html, body, main, form') && (box.textContent ?? '').length < MESSAGE_BOX_LENGTH_LIMIT;
}

/** @param {Element} run */
export const isMessage = run => isInside(run, LIVE) || isInside(run, STYLED_AS_MESSAGE);

/** @param {string} text */
export const soundsLikeError = text => ERROR_WORDS.test(text);

/**
 * Whether a run of text reports an error: `sure` if both its words and its place say so.
 * @param {Element} run
 * @returns {{text: string, sure: boolean, placed: boolean} | null}
 */
export function errorIn(run) {
  const text = ownText(run);
  if (text.length < MIN_ERROR_LENGTH || text.length > MAX_ERROR_LENGTH) return null;
  const isInControl = closest(run, 'a, button, label, option, [role=option], [role=menuitem], [contenteditable]');
  if (isInControl) return null;
  // A status such as "Failed" in a table is data.
  if (columnOf(run) && !isInside(run, LIVE) && !closest(run, 'td')?.querySelector('input, select, textarea')) {
    return null;
  }
  const [styled, worded] = [isInside(run, STYLED_AS_ERROR), soundsLikeError(text)];
  const placed = styled || isMessage(run);
  return styled || worded ? { text, sure: worded && placed, placed } : null;
}

/** The errors that the page shows now. */
export function shownErrors() {
  const styled = queryAll(STYLED_AS_ERROR)
    .filter(box => box.childElementCount < ERROR_CHILDREN_LIMIT)
    .slice(0, MAX_ERROR_BOXES)
    .flatMap(box => runsIn(box, undefined, MAX_RUNS_PER_ERROR));
  return [...new Set([...runsIn(document, soundsLikeError), ...styled])]
    .filter(isLegible)
    .flatMap(run => errorIn(run) ?? [])
    .slice(0, MAX_ERRORS);
}

export const shownMessages = () =>
  queryAll(`${LIVE}, ${STYLED_AS_MESSAGE}`)
    .filter(isLegible)
    .map(box => textOf(box))
    .filter(text => text && text.length < MESSAGE_LENGTH_LIMIT);
