// What a control holds and whether it is on. Native state comes first, then ARIA, and last what a painted widget shows
// in its text and classes.
import { CHECKED_CLASS, CHOSEN, CODE_NAME, PASSWORD_NAME, SWITCH_CLASS, SWITCH_ON_CLASS } from '../words/markup.js';
import { SWITCH_TEXT } from '../words/widgets.js';
import { targetOf, visiblePartOf } from './hit-target.js';
import { MAX_WIDGET_RUNS, MAX_WIDGET_TEXTS, SWITCH_CHILDREN_LIMIT, WIDGET_DEPTH } from './limits.js';
import { CONTROLS, FIELDS, isField, isInput, isRich } from './roles.js';
import { ownText, runsIn } from './text-runs.js';
import { byId, closest, holds, lineage, queryAll } from './tree.js';
import { isLegible, isShown, textOf } from './visibility.js';

/** @param {Element} element */
export const isDisabled = element => element.matches(':disabled') || !!closest(element, '[aria-disabled=true]');

/**
 * A switch that tells assistive tools nothing still says "On", or has a class for it.
 * @param {Element} element
 */
function looksOn(element) {
  const classes = element.getAttribute('class') ?? '';
  const word =
    element.childElementCount < SWITCH_CHILDREN_LIMIT && SWITCH_TEXT.exec(textOf(element))?.[0].toLowerCase();
  const state = SWITCH_CLASS.test(classes) ? SWITCH_ON_CLASS : CHECKED_CLASS;
  return word ? word === 'on' : state.test(classes) || !!markOn(element);
}

/**
 * The chip or row that a class marks as chosen, if this is one or is in one.
 * @param {Element} element
 */
export const markOn = element =>
  [element, element.matches(`td, :not([class], ${CONTROLS})`) ? element.closest('tr, li') : null].find(at =>
    at?.matches(CHOSEN),
  );

/** @param {Element} element */
export function isChecked(element) {
  if (isInput(element)) return element.checked;
  return element.hasAttribute('aria-checked') ? element.getAttribute('aria-checked') === 'true' : looksOn(element);
}

/**
 * An attribute, where a column's order counts for whatever is in its heading.
 * @param {Element} element
 * @param {string} name
 */
export const stateAttribute = (element, name) =>
  ((name === 'aria-sort' && closest(element, 'th, [role=columnheader]')) || element).getAttribute(name);

/**
 * An option's label, after that of its group if another option has the same.
 * @param {HTMLOptionElement} option
 */
export function nameOfOption(option) {
  const [label, group] = [option.label.trim(), option.closest('optgroup')];
  const others = group ? Array.from(option.closest('select')?.options ?? []) : [];
  const hasTwin = others.some(other => other.label.trim() === label && other.value !== option.value);
  return hasTwin ? `${group?.label.trim()} › ${label}` : label;
}

/**
 * What a field holds, or what another element says.
 * @param {Element} element
 */
export function valueOf(element) {
  if (element instanceof HTMLSelectElement) {
    return Array.from(element.selectedOptions, nameOfOption).join('\n');
  }
  if (isInput(element) && element.type === 'file') return Array.from(element.files ?? [], file => file.name).join('\n');
  if (isInput(element) || element instanceof HTMLTextAreaElement) return element.value;
  if (isRich(element)) {
    // Editors draw their hint as a part that cannot be edited.
    return textOf(
      element,
      inner => inner.getAttribute('contenteditable') === 'false' && getComputedStyle(inner).pointerEvents === 'none',
    );
  }
  return element.getAttribute('aria-valuenow') ?? textOf(element);
}

/**
 * The largest wrapper, a few levels up, that holds this field and no other.
 * @param {Element} element
 */
function widgetOf(element) {
  let widget = element;
  for (const at of lineage(element).slice(1, WIDGET_DEPTH)) {
    const others = queryAll(FIELDS, at).filter(
      field => !widget.contains(field) && !field.contains(element) && field !== element && isShown(field),
    );
    if (others.length > (isField(element) ? 0 : 1) || at.matches('form, body, tr')) break;
    widget = at;
  }
  return widget;
}

/**
 * Whether a text is in a list that drops from the element's widget, above or below it.
 * @param {Element} run
 * @param {Element} element
 */
export function dropsFrom(run, element) {
  const line = lineage(run);
  const shared = line.findIndex(at => holds(at, element));
  const own = visiblePartOf(element).getBoundingClientRect();
  const middle = own.top + own.height / 2;
  const sharesWidget = lineage(element).indexOf(line[shared]) < WIDGET_DEPTH && !line[shared].matches('form, body');
  /** @param {Element} at */
  const floatsAboveOrBelow = at => {
    const { top, bottom } = at.getBoundingClientRect();
    return (top > middle || bottom < middle) && /absolute|fixed/.test(getComputedStyle(at).position);
  };
  return sharesWidget && line.slice(1, shared).some(floatsAboveOrBelow);
}

/**
 * What the widget around an element shows, the entries of its list aside.
 * @param {Element} element
 */
export function textsAround(element) {
  const runs = runsIn(widgetOf(element), undefined, MAX_WIDGET_RUNS).filter(
    run => isLegible(run) && !closest(run, '[role=menuitem], [role=log], [aria-live]:not([role=button], button)'),
  );
  /** @param {Element} run */
  const isOnOffer = run =>
    closest(run, '[role=option]') ? !closest(run, '[role=option][aria-selected=true]') : dropsFrom(run, element);
  const chosen = runs.filter(run => holds(element, run) || !isOnOffer(run));
  return chosen.slice(0, MAX_WIDGET_TEXTS).map(ownText);
}

/**
 * The entry of an open list that Enter would pick.
 * @param {Element} field
 */
export function highlightedOption(field) {
  const named = byId(field, field.getAttribute('aria-activedescendant'));
  if (named && isShown(named)) return targetOf(named);
  const marked = queryAll('[role=option][aria-selected=true], [role=option][data-highlighted]').filter(isShown);
  return marked.length === 1 ? marked[0] : null;
}

const passwords = new WeakSet();

/**
 * `new-password` is also how pages turn autofill off.
 * @param {HTMLInputElement} input
 */
const isNamedPassword = input =>
  input.autocomplete === 'current-password' ||
  (input.autocomplete === 'new-password' && PASSWORD_NAME.test(input.name + input.id));

/**
 * A password stays one when "show password" turns it into a text field.
 * @param {Element} element
 */
export function isSecret(element) {
  if (isInput(element) && (element.type === 'password' || isNamedPassword(element))) passwords.add(element);
  return passwords.has(element);
}

/**
 * The fields that hold one text between them: a row of boxes for one character each, or else the field alone.
 * @param {HTMLInputElement} field
 */
export function boxesOf(field) {
  const row = field.maxLength === 1 ? (field.closest('fieldset, [role=group], form') ?? field.parentElement) : null;
  return row ? [...row.querySelectorAll('input')].filter(box => box.maxLength === 1) : [field];
}

/**
 * `marked` if the page says that a field takes a one-time code, and `named` if only its words suggest that.
 * @param {Element} element
 */
export function codeKindOf(element) {
  if (!isInput(element)) return undefined;
  // Of a row of boxes for one digit each, often only the first is marked.
  if (boxesOf(element).some(box => box.matches('[autocomplete~=one-time-code]'))) return 'marked';
  const words = [element.name, element.id, element.placeholder, element.ariaLabel, element.labels?.[0]?.textContent];
  return CODE_NAME.test(words.join(' ')) ? 'named' : undefined;
}

/**
 * Sets a value the way a picker of the browser does.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {() => void} change
 */
export function setByPicker(field, change) {
  field.focus({ preventScroll: true });
  change();
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
