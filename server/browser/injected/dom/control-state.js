// What kind of control an element is, and what state it is in.
import { byId, closest, holds, isLegible, isShown, lineage, ownText, parentOf, queryAll, remembered, runsIn, textOf } from './dom.js';
import { getRole } from './vendor/accessible-name.js';

/** @type {Record<string, Family>} */
const FAMILY_OF_ROLE = {
  textbox: 'text', searchbox: 'text', spinbutton: 'text', combobox: 'choice', slider: 'slider',
  checkbox: 'toggle', switch: 'toggle', menuitemcheckbox: 'toggle', radio: 'radio',
  button: 'press', link: 'press', tab: 'press', option: 'press', menuitem: 'press', menuitemradio: 'press', treeitem: 'press',
};
const EDITABLE = '[contenteditable]:not([contenteditable=false])';
export const FIELDS = `input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), textarea, select, ${EDITABLE}, `
  + '[role=textbox], [role=combobox], [role=checkbox], [role=switch], [role=radio], [role=slider]';
export const CONTROLS = `a[href], button, summary, input:not([type=hidden]), textarea, select, ${EDITABLE}, ${Object.keys(FAMILY_OF_ROLE).map(role => `[role=${role}]`)}`;

/** The root of a rich-text editor. @param {Element} element */
export const isRich = element => element instanceof HTMLElement && element.isContentEditable
  && (element === document.body || !element.parentElement?.isContentEditable) && element !== document.documentElement;

/** @param {Element} element @returns {element is HTMLInputElement} */
export const isInput = element => element instanceof HTMLInputElement;

/** @param {Element} element */
export function roleOf(element) {
  const role = element.getAttribute('role')?.trim().split(' ')[0];
  if (role) return /^(none|presentation|generic)$/.test(role) ? '' : role;
  if (element.localName === 'button' || element.localName === 'summary') return 'button';
  if (element.localName === 'a') return element.hasAttribute('href') ? 'link' : '';
  if (isRich(element)) return 'textbox';
  if (isInput(element) && element.type === 'file') return 'button';
  return isInput(element) ? getRole(element) ?? 'textbox' : getRole(element) ?? '';
}

/** @param {Element} element @returns {Family} */
export function familyOf(element) {
  if (element.localName === 'select') return 'choice';
  if (element.localName === 'textarea' || isRich(element)) return 'text';
  if (isInput(element)) {
    /** @type {Record<string, Family>} */
    const byType = { checkbox: 'toggle', radio: 'radio', range: 'slider', file: 'file', submit: 'press', button: 'press', reset: 'press', image: 'press' };
    return byType[element.type] ?? 'text';
  }
  return FAMILY_OF_ROLE[roleOf(element)] ?? 'plain';
}

/** Code editors draw their own text, and take keys through a field that cannot be seen. @param {Element} element */
export const isConduit = element => element.localName === 'textarea' && lineage(element).slice(0, 2).some(at => {
  const { width, height } = at.getBoundingClientRect();
  return Math.min(width, height) <= 3 && (at === element || getComputedStyle(at).overflow === 'hidden') || getComputedStyle(at).opacity === '0';
});

/** @param {Element} element */
export const isField = element => !['press', 'plain'].includes(familyOf(element));

/** Fields whose value is picked, not spelled out. @param {Element} element @returns {element is HTMLInputElement} */
export const isPicked = element => isInput(element) && /^(date|time|datetime-local|month|week|color|range)$/.test(element.type);

/** `element.labels` searches the whole page each time. */
const labelsByControl = remembered((/** @type {Document} */ page) => Map.groupBy(
  /** @type {HTMLLabelElement[]} */ (queryAll('label', page)), label => /** @type {Element | null} */ (label.control)));

/** @param {Element} element */
export const labelsOf = element => labelsByControl(document).get(element) ?? [];

/** @param {Element} element */
function hasBorder(element) {
  const style = getComputedStyle(element);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none';
}

/** What a person sees as the field: a custom list draws a box, with its value in it, around a bare input. @param {Element} field */
export function boxOf(field) {
  if (!field.matches('input[role=combobox]') || hasBorder(field)) return field;
  const box = lineage(field).slice(1, 6).find(hasBorder);
  return box && box.getBoundingClientRect().height < 120 && Array.from(box.querySelectorAll(FIELDS)).filter(isShown).length === 1 ? box : field;
}

/** The field that a widget has painted over: a list's box, a slider's thumb, a switch. @param {Element} origin */
function fieldBehind(origin) {
  for (const at of lineage(origin).slice(0, 4)) {
    if (at.matches('tr, td, li, form, body') || at.getBoundingClientRect().height > 120 || at.querySelectorAll('*').length > 40) break;
    const fields = Array.from(at.querySelectorAll(FIELDS)).filter(field => field.checkVisibility() && !field.matches('[aria-hidden=true]'));
    if (!fields.length) continue;
    const [field] = fields;
    if (fields.length > 1) break;
    if (field.matches('[type=checkbox], [type=radio]')) return field.parentElement === at && !isLegible(field) && !textOf(at) ? field : null;
    if (!isShown(field) || !field.matches('[role=combobox], [type=range]')) break;
    return at === origin || /\p{L}/u.test(ownText(origin)) && boxOf(field).contains(origin) ? field : null;
  }
  return null;
}

/** The control that a click on `origin` is meant for. @param {Element} origin @returns {Element} */
export function targetOf(origin) {
  for (const at of lineage(origin)) {
    if (at instanceof HTMLLabelElement && at.control) return at.control;
    if (at.localName === 'option') return at.closest('select') ?? at;
    if (at.matches('[role=presentation], [role=none]') && at.parentElement?.matches(CONTROLS)) continue;
    if (isRich(at) || at.matches(CONTROLS) && !at.parentElement?.isContentEditable) {
      // A wrapper with a role, around a whole subtree or list, is not what was clicked.
      if (origin === at || !at.querySelector('[role=group], [role=listbox], [role=menu]')) return at;
      break;
    }
  }
  const field = fieldBehind(origin);
  if (field) return field;
  const drawing = origin.closest('svg');
  const isIcon = drawing && drawing.getBoundingClientRect().width <= 64;
  const inner = isIcon ? drawing : origin;
  const outer = parentOf(inner);
  const isOnlyChild = outer?.childElementCount === 1 && !outer.matches('td, body');
  if (outer && (isIcon && isOnlyChild || inner.localName === 'slot' || inner.matches('b, strong, em, mark, u'))) return outer;
  return inner;
}

/** A field of one pixel that takes the keys for the widget around it. @param {Element} element */
function isKeyTaker(element) {
  if (!element.matches('textarea, input[role=combobox]') || !element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height, right } = element.getBoundingClientRect();
  return Math.min(width, height) <= 1 && right >= 0 && !element.parentElement?.matches('body, form');
}

/** What a person clicks to work a control: a styled box hides its input behind a label. @param {Element} element */
export function faceOf(element) {
  if (isShown(element)) return element;
  if (isKeyTaker(element)) return lineage(element).slice(1, 3).find(isShown) ?? element;
  if (!isInput(element) || !/^(checkbox|radio)$/.test(element.type)) return element;
  const parent = parentOf(element);
  const labels = labelsOf(element).filter(isShown);
  const isPaintedOver = parent && element.checkVisibility() && (!labels.length || !textOf(parent) && !labels.some(label => parent.contains(label)));
  return isPaintedOver ? parent : labels[0] ?? element;
}

/** @param {Element} element */
export const isUsable = element => isShown(faceOf(element));

/** @param {Element} element */
export const isDisabled = element => element.matches(':disabled') || !!closest(element, '[aria-disabled=true]');

/** A switch that tells assistive tools nothing still says "On", or has a class for it. @param {Element} element */
function looksOn(element) {
  const classes = element.getAttribute('class') ?? '';
  const word = element.childElementCount < 4 && /^(on|off)$/i.exec(textOf(element))?.[0].toLowerCase();
  const state = /switch|toggle/i.test(classes) ? /(^|[\s_-])(on|checked|active|enabled)(\s|$)/i : /(^|[\s_-])(on|checked)(\s|$)/i;
  return word ? word === 'on' : state.test(classes) || !!markOn(element);
}

/** The chip or row that a class marks as chosen, if this is one or is in one. @param {Element} element */
export const markOn = element => [element, element.matches(`td, :not([class], ${CONTROLS})`) ? element.closest('tr, li') : null]
  .find(at => at?.matches('.selected, .active, .is-selected, .is-active, [class$="--selected"], [class$="--active"]'));

/** @param {Element} element */
export function isChecked(element) {
  if (isInput(element)) return element.checked;
  return element.hasAttribute('aria-checked') ? element.getAttribute('aria-checked') === 'true' : looksOn(element);
}

/** An attribute, where a column's order counts for whatever is in its heading. @param {Element} element @param {string} name */
export const stateAttribute = (element, name) => (name === 'aria-sort' && closest(element, 'th, [role=columnheader]') || element).getAttribute(name);

/** What a field holds, or what another element says. @param {Element} element */
export function valueOf(element) {
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, option => option.label.trim()).join('\n');
  if (isInput(element) && element.type === 'file') return Array.from(element.files ?? [], file => file.name).join('\n');
  if (isInput(element) || element instanceof HTMLTextAreaElement) return element.value;
  if (isRich(element)) {
    // Editors draw their hint as a part that cannot be edited.
    return textOf(element, inner => inner.getAttribute('contenteditable') === 'false' && getComputedStyle(inner).pointerEvents === 'none');
  }
  return element.getAttribute('aria-valuenow') ?? textOf(element);
}

/** The largest wrapper, a few levels up, that holds this field and no other. @param {Element} element */
function widgetOf(element) {
  let widget = element;
  for (const at of lineage(element).slice(1, 6)) {
    const others = queryAll(FIELDS, at).filter(field => !widget.contains(field) && !field.contains(element) && field !== element && isShown(field));
    if (others.length > (isField(element) ? 0 : 1) || at.matches('form, body, tr')) break;
    widget = at;
  }
  return widget;
}

/** Whether a text is in a list that drops from the element's widget, above or below it. @param {Element} run @param {Element} element */
export function dropsFrom(run, element) {
  const line = lineage(run);
  const shared = line.findIndex(at => holds(at, element));
  const own = faceOf(element).getBoundingClientRect();
  const middle = own.top + own.height / 2;
  return lineage(element).indexOf(line[shared]) < 6 && !line[shared].matches('form, body') && line.slice(1, shared).some(at => {
    const { top, bottom } = at.getBoundingClientRect();
    return (top > middle || bottom < middle) && /absolute|fixed/.test(getComputedStyle(at).position);
  });
}

/** What the widget around an element shows, the entries of its list aside. @param {Element} element */
export function textsAround(element) {
  const runs = runsIn(widgetOf(element), undefined, 200).filter(run => isLegible(run) && !closest(run, '[role=menuitem], [role=log], [aria-live]:not([role=button], button)'));
  /** @param {Element} run */
  const isOnOffer = run => (closest(run, '[role=option]') ? !closest(run, '[role=option][aria-selected=true]') : dropsFrom(run, element));
  const chosen = runs.filter(run => holds(element, run) || !isOnOffer(run));
  return chosen.slice(0, 30).map(ownText);
}

/** The entry of an open list that Enter would pick. @param {Element} field */
export function highlightedOption(field) {
  const named = byId(field, field.getAttribute('aria-activedescendant'));
  if (named && isShown(named)) return targetOf(named);
  const marked = queryAll('[role=option][aria-selected=true], [role=option][data-highlighted]').filter(isShown);
  return marked.length === 1 ? marked[0] : null;
}

const passwords = new WeakSet();

/** `new-password` is also how pages turn autofill off. @param {HTMLInputElement} input */
const isNamedPassword = input => input.autocomplete === 'current-password' || input.autocomplete === 'new-password' && /pass|pwd/i.test(input.name + input.id);

/** A password stays one when "show password" turns it into a text field. @param {Element} element */
export function isSecret(element) {
  if (isInput(element) && (element.type === 'password' || isNamedPassword(element))) passwords.add(element);
  return passwords.has(element);
}

/** Sets a value the way a picker of the browser does. @param {HTMLInputElement | HTMLSelectElement} field @param {() => void} change */
export function setByPicker(field, change) {
  field.focus({ preventScroll: true });
  change();
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
