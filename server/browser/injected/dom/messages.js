// What a page says about how things went. A text counts as a message by its place (a live region, or a box styled as
// one), and as an error by its place or its words.
import { columnOf } from './tables.js';
import { ownText, runsIn } from './text-runs.js';
import { closest, queryAll } from './tree.js';
import { isLegible, textOf } from './visibility.js';

const LIVE = '[role=status], [role=alert], [role=log], output, [aria-live=polite], [aria-live=assertive]';
const STYLED_AS_MESSAGE = ['toast', 'snack', 'notif', 'notice', 'flash', 'alert', 'success', 'messagelist']
  .map(word => `[class*=${word} i]`)
  .join();
const STYLED_AS_ERROR = ['error', 'danger', 'invalid'].map(word => `[class*=${word} i]`).join();
const ERROR_WORDS = new RegExp(
  [
    'errors?',
    'fail(ed|ure|s)?',
    'invalid',
    'incorrect',
    'denied',
    'declined',
    'refused',
    'forbidden',
    'unable',
    'unavailable',
    'unauthori[sz]ed',
    'wrong',
    'sorry',
    'oops',
    'expired',
    'exceeded',
    'insufficient',
    'conflict',
    'try again',
    'cannot',
    "(can|could|was|did)n?['’]t",
    'could not',
    'not (be )?(saved|sent|allowed|permitted|found|valid|possible)',
    'is required',
    'must (be|not)',
    'already (exists|taken|in use)',
    '(^0( \\w+){1,3}|nothing( \\w+){0,2}) (updated|saved|changed|deleted|added|created|sent|imported|posted|affected)(?=[.!]?$)',
    'fehler',
    'fehlgeschlagen',
    'ungültig',
    'erreur',
    'échec',
    'impossible',
    'errore',
    'erro',
    'fout',
  ]
    .map(words => `\\b${words}\\b`)
    .join('|'),
  'i',
);

/** @param {Element} element @param {string} selector */
function isInside(element, selector) {
  const box = closest(element, selector);
  return !!box && !box.matches('html, body, main, form') && (box.textContent ?? '').length < 600;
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
  if (
    text.length < 4 ||
    text.length > 400 ||
    closest(run, 'a, button, label, option, [role=option], [role=menuitem], [contenteditable]')
  )
    return null;
  // A status such as "Failed" in a table is data.
  if (columnOf(run) && !isInside(run, LIVE) && !closest(run, 'td')?.querySelector('input, select, textarea'))
    return null;
  const [styled, worded] = [isInside(run, STYLED_AS_ERROR), soundsLikeError(text)];
  const placed = styled || isMessage(run);
  return styled || worded ? { text, sure: worded && placed, placed } : null;
}

/** The errors that the page shows now. */
export function shownErrors() {
  const styled = queryAll(STYLED_AS_ERROR)
    .filter(box => box.childElementCount < 12)
    .slice(0, 30)
    .flatMap(box => runsIn(box, undefined, 4));
  return [...new Set([...runsIn(document, soundsLikeError), ...styled])]
    .filter(isLegible)
    .flatMap(run => errorIn(run) ?? [])
    .slice(0, 200);
}

export const shownMessages = () =>
  queryAll(`${LIVE}, ${STYLED_AS_MESSAGE}`)
    .filter(isLegible)
    .map(box => textOf(box))
    .filter(text => text && text.length < 300);
