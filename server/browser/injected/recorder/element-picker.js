// When the person points at an element instead of using it: it is outlined, and the page gets no click.
import { isChecked, isField, isSecret, targetOf, valueOf } from './controls.js';
import { originOf } from './dom.js';
import { listen, send } from './events.js';
import { POINTER_EVENTS, block } from './guard.js';
import { listingOf, rowAt } from './listing.js';
import { attributeOf } from './lists.js';
import { numberOf, probe } from './probe.js';

/** @typedef {{person: boolean, pointing: {purpose: string, name?: string} | null}} Mode */

/** @type {Mode} */
let mode = { person: false, pointing: null };
/** The rest of the click that pointed is kept from the page too. */
let isSwallowing = false;
/** An animation leaves the page's own markup as it is. @type {Animation | undefined} */
let highlight;

/** @param {Mode} next */
export function setMode(next) {
  mode = next;
  highlight?.cancel();
}

export const isPersonThere = () => mode.person;

const isForList = () => ['list', 'each'].includes(mode.pointing?.purpose ?? '');

/** @param {Event} event */
function pointedBy(event) {
  if (isForList()) return rowAt(originOf(event));
  const name = mode.pointing?.name;
  if (name) return originOf(event).closest(`[${CSS.escape(name)}]`) ?? originOf(event).querySelector(`[${CSS.escape(name)}]`) ?? originOf(event);
  const control = targetOf(originOf(event));
  return mode.pointing?.purpose === 'target' || isField(control) ? control : originOf(event);
}

/** @param {Element} element */
function outline(element) {
  highlight?.cancel();
  const look = { outline: '3px solid #2f55d4', outlineOffset: '-1px' };
  highlight = element.animate([look, look], { duration: 1e9 });
}

/** @param {Element} element */
function textIn(element) {
  if (mode.pointing?.name) return attributeOf(element, mode.pointing.name);
  if (element.matches('[type=checkbox], [type=radio], [aria-checked]')) return String(isChecked(element));
  return isSecret(element) ? '' : valueOf(element).slice(0, 2000);
}

/** It must listen before the recorder does. @param {(element: Element) => Probe} describe */
export function watchPointing(describe = probe) {
  listen('pointermove', event => mode.pointing && outline(pointedBy(event)));
  for (const type of POINTER_EVENTS) {
    listen(type, event => {
      if (type === 'pointerdown') isSwallowing = !!mode.pointing;
      if (!isSwallowing) return;
      block(event);
      if (type === 'click') isSwallowing = false;
      if (type !== 'pointerdown') return;
      const element = pointedBy(event);
      send({ type: 'pointed', ...mode.pointing, target: describe(element), text: textIn(element), listing: isForList() ? listingOf(element, numberOf, true) : null });
      setMode({ ...mode, pointing: null });
    });
  }
}
