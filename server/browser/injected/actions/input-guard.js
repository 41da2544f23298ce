// The last line of defence: input that would land on anything but its element never reaches the page. The guard is told
// what to expect, hears each event first, and swallows those that miss.
import { changeCount, listen } from '../dom/events.js';
import { targetOf } from '../dom/hit-target.js';
import { nameOf } from '../dom/names.js';
import { holds, originOf } from '../dom/tree.js';
import { pressWasFor } from './actionability.js';
import { alteredField } from './filled-fields.js';

/**
 * @type {{
 *   element: Element, by: 'pointer' | 'keys', outcome: 'waiting' | 'landed' | 'blocked', changes: number,
 *   commits: boolean, key?: string
 * } | null}
 */
let expected = null;
/**
 * Why a form has not been sent since.
 * @type {{text: string, sure: boolean, placed: boolean}[]}
 */
let refusals = [];

/**
 * @param {Element} element
 * @param {'pointer' | 'keys'} by
 * @param {boolean} [commits] whether it may send what was filled in
 */
export function expectInput(element, by, commits = false) {
  expected = { element, by, outcome: 'waiting', changes: changeCount(), commits };
  refusals = [];
}

/** Ends the watch, so that the next input is let through. A new document means that the input landed. */
export function inputOutcome() {
  const outcome = expected?.outcome ?? 'landed';
  if (expected) expected = { ...expected, by: 'pointer', outcome: 'landed', commits: false };
  return outcome;
}

export const changedSinceInput = () => !expected || changeCount() > expected.changes;
export const formRefusals = () => refusals;

export const POINTER_EVENTS = /** @type {const} */ ([
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
]);

/** @param {Event} event */
export function block(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardInput() {
  for (const type of POINTER_EVENTS) {
    listen(type, event => {
      if (expected?.by !== 'pointer') return;
      if (expected.outcome === 'waiting' && type === 'pointerdown') {
        Object.assign(expected, {
          outcome: pressWasFor(expected.element, originOf(event)) ? 'landed' : 'blocked',
          changes: changeCount(),
        });
      }
      if (expected.outcome === 'blocked') block(event);
    });
  }
  for (const type of /** @type {const} */ (['keydown', 'beforeinput'])) {
    listen(type, event => {
      if (expected?.by !== 'keys') return;
      const origin = originOf(event);
      // A field that is drawn anew on each key is still the field.
      const isRight =
        holds(expected.element, origin) ||
        (!expected.element.isConnected &&
          nameOf(targetOf(origin)) !== '' &&
          origin.localName === expected.element.localName);
      if (event instanceof KeyboardEvent) expected.key = event.key;
      // A key that the field has received is never sent again, though the page moves the focus before its text goes in.
      if (!isRight && type === 'beforeinput' && expected.outcome === 'landed' && expected.commits) return block(event);
      if (expected.outcome !== 'blocked') expected.outcome = isRight ? 'landed' : 'blocked';
      if (expected.outcome === 'blocked') block(event);
    });
  }
  // Many a page rewrites a field as it is left, which the press or the key has only just brought about.
  for (const type of /** @type {const} */ (['click', 'submit'])) {
    listen(type, event => {
      // An Enter that a field has no use for would send its form, which is no part of entering a value.
      if (type === 'submit' && expected?.by === 'keys' && expected.key === 'Enter' && !expected.commits) {
        return block(event);
      }
      const text = expected?.commits && alteredField();
      if (!text) return;
      block(event);
      refusals.push({ text, sure: true, placed: true });
    });
  }
  listen('invalid', event => {
    const field = /** @type {HTMLInputElement} */ (originOf(event));
    refusals.push({ text: `${nameOf(field)}: ${field.validationMessage}`, sure: false, placed: true });
  });
}
