// Lets the person point at an element instead of using it. It is outlined under the pointer, and the click is reported
// to Mynah and kept from the page.
import { POINTER_EVENTS, block } from '../actions/input-guard.js';
import { send } from '../dom/binding.js';
import { isChecked, isSecret, valueOf } from '../dom/control-state.js';
import { listen } from '../dom/events.js';
import { targetOf } from '../dom/hit-target.js';
import { isField } from '../dom/roles.js';
import { originOf } from '../dom/tree.js';
import { describeList, rowAt } from '../lists/describe-list.js';
import { attributeOf } from '../lists/items.js';
import { numberOf, snapshotElement } from './element-snapshot.js';
import { MAX_VALUE_LENGTH } from './limits.js';

/** @typedef {{person: boolean, pointing: {purpose: string, name?: string} | null}} Mode */

/** @type {Mode} */
let mode = { person: false, pointing: null };
/** The rest of the click that pointed is kept from the page too. */
let isSwallowing = false;
/**
 * An animation leaves the page's own markup as it is.
 * @type {Animation | undefined}
 */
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
  if (name) {
    return (
      originOf(event).closest(`[${CSS.escape(name)}]`) ??
      originOf(event).querySelector(`[${CSS.escape(name)}]`) ??
      originOf(event)
    );
  }
  const control = targetOf(originOf(event));
  return ['target', 'pager'].includes(mode.pointing?.purpose ?? '') || isField(control) ? control : originOf(event);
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
  return isSecret(element) ? '' : valueOf(element).slice(0, MAX_VALUE_LENGTH);
}

/**
 * It must listen before the recorder does.
 * @param {(element: Element) => ElementSnapshot} describe
 */
export function watchPointing(describe = snapshotElement) {
  listen('pointermove', event => mode.pointing && outline(pointedBy(event)));
  for (const type of POINTER_EVENTS) {
    listen(type, event => {
      if (type === 'pointerdown') isSwallowing = !!mode.pointing;
      if (!isSwallowing) return;
      block(event);
      if (type === 'click') isSwallowing = false;
      if (type !== 'pointerdown') return;
      const element = pointedBy(event);
      send({
        type: 'pointed',
        ...mode.pointing,
        target: describe(element),
        text: textIn(element),
        listing: isForList() ? describeList(element, numberOf, true) : null,
      });
      setMode({ ...mode, pointing: null });
    });
  }
}
