// Maps between a control and what is painted for it. `targetOf` goes from what a click hits to the control that is
// meant, and `visiblePartOf` goes back.
import { cached } from './cache.js';
import {
  KEY_TAKER_DEPTH,
  MAX_ICON_WIDTH_PX,
  MAX_WIDGET_ELEMENTS,
  MAX_WIDGET_HEIGHT_PX,
  PAINTED_OVER_DEPTH,
  WIDGET_DEPTH,
} from './limits.js';
import { CONTROLS, FIELDS, isInput, isRich } from './roles.js';
import { ownText } from './text-runs.js';
import { lineage, parentOf, queryAll } from './tree.js';
import { isLegible, isShown, textOf } from './visibility.js';

/** `element.labels` searches the whole page each time. */
const labelsByControl = cached((/** @type {Document} */ page) =>
  Map.groupBy(
    /** @type {HTMLLabelElement[]} */ (queryAll('label', page)),
    label => /** @type {Element | null} */ (label.control),
  ),
);

/** @param {Element} element */
export const labelsOf = element => labelsByControl(document).get(element) ?? [];

/** @param {Element} element */
function hasBorder(element) {
  const style = getComputedStyle(element);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none';
}

/**
 * What a person sees as the field: a custom list draws a box, with its value in it, around a bare input.
 * @param {Element} field
 */
export function boxOf(field) {
  if (!field.matches('input[role=combobox]') || hasBorder(field)) return field;
  const box = lineage(field).slice(1, WIDGET_DEPTH).find(hasBorder);
  const isSmall = box && box.getBoundingClientRect().height < MAX_WIDGET_HEIGHT_PX;
  return isSmall && Array.from(box.querySelectorAll(FIELDS)).filter(isShown).length === 1 ? box : field;
}

/**
 * The field that a widget has painted over: a list's box, a slider's thumb, a switch.
 * @param {Element} origin
 */
function fieldBehind(origin) {
  for (const at of lineage(origin).slice(0, PAINTED_OVER_DEPTH)) {
    if (at.matches('tr, td, li, form, body')) break;
    const isTooLarge =
      at.getBoundingClientRect().height > MAX_WIDGET_HEIGHT_PX || at.querySelectorAll('*').length > MAX_WIDGET_ELEMENTS;
    if (isTooLarge) break;
    const fields = Array.from(at.querySelectorAll(FIELDS)).filter(
      field => field.checkVisibility() && !field.matches('[aria-hidden=true]'),
    );
    if (!fields.length) continue;
    const [field] = fields;
    if (fields.length > 1) break;
    if (field.matches('[type=checkbox], [type=radio]')) {
      return field.parentElement === at && !isLegible(field) && !textOf(at) ? field : null;
    }
    if (!isShown(field) || !field.matches('[role=combobox], [type=range]')) break;
    return at === origin || (/\p{L}/u.test(ownText(origin)) && boxOf(field).contains(origin)) ? field : null;
  }
  return null;
}

/**
 * The control that a click on `origin` is meant for.
 * @param {Element} origin
 * @returns {Element}
 */
export function targetOf(origin) {
  for (const at of lineage(origin)) {
    if (at instanceof HTMLLabelElement && at.control) return at.control;
    if (at.localName === 'option') return at.closest('select') ?? at;
    if (at.matches('[role=presentation], [role=none]') && at.parentElement?.matches(CONTROLS)) continue;
    if (isRich(at) || (at.matches(CONTROLS) && !at.parentElement?.isContentEditable)) {
      // A wrapper with a role, around a whole subtree or list, is not what was clicked.
      if (origin === at || !at.querySelector('[role=group], [role=listbox], [role=menu]')) return at;
      break;
    }
  }
  const field = fieldBehind(origin);
  if (field) return field;
  const drawing = origin.closest('svg');
  const isIcon = drawing && drawing.getBoundingClientRect().width <= MAX_ICON_WIDTH_PX;
  const inner = isIcon ? drawing : origin;
  const outer = parentOf(inner);
  const isOnlyChild = outer?.childElementCount === 1 && !outer.matches('td, body');
  if (outer && ((isIcon && isOnlyChild) || inner.localName === 'slot' || inner.matches('b, strong, em, mark, u'))) {
    return outer;
  }
  return inner;
}

/**
 * A field of one pixel that takes the keys for the widget around it.
 * @param {Element} element
 */
function isKeyTaker(element) {
  if (!element.matches('textarea, input[role=combobox]') || !element.checkVisibility({ visibilityProperty: true })) {
    return false;
  }
  const { width, height, right } = element.getBoundingClientRect();
  return Math.min(width, height) <= 1 && right >= 0 && !element.parentElement?.matches('body, form');
}

/**
 * What a person clicks to work a control: a styled box hides its input behind a label.
 * @param {Element} element
 */
export function visiblePartOf(element) {
  if (isShown(element)) return element;
  if (isKeyTaker(element)) return lineage(element).slice(1, KEY_TAKER_DEPTH).find(isShown) ?? element;
  if (!isInput(element) || !/^(checkbox|radio)$/.test(element.type)) return element;
  const parent = parentOf(element);
  const labels = labelsOf(element).filter(isShown);
  const isPaintedOver =
    parent &&
    element.checkVisibility() &&
    (!labels.length || (!textOf(parent) && !labels.some(label => parent.contains(label))));
  return isPaintedOver ? parent : (labels[0] ?? element);
}

/** @param {Element} element */
export const isUsable = element => isShown(visiblePartOf(element));
