// What the page holds around an element just before a gesture: the controls of its form, and whatever may identify its
// row. The recorder and a run gather it alike, so that a request can be explained by one and checked by the other.

import { ROWS, cellsOf, rowsAround } from '../lists/rows.js';
import { cached } from './cache.js';
import { isChecked, isSecret, nameOfOption, setByPicker, valueOf } from './control-state.js';
import { isUsable } from './hit-target.js';
import { DIALOG } from './layout.js';
import { MAX_FORM_CONTROLS, MAX_MARKED_PARTS, MAX_MARK_LENGTH, MAX_OPTION_MARKS, MARKED_ROWS } from './limits.js';
import { groupOf, nameOf } from './names.js';
import { FIELDS, familyOf, isInput } from './roles.js';
import { attrsOf } from './selectors.js';
import { closest, holds, lineage, queryAll } from './tree.js';
import { isShown, textOf } from './visibility.js';

const FORM_CONTROLS = `${FIELDS}, input[type=hidden]`;
/** Attributes that say how an element looks or behaves, and never which record it stands for. */
const PRESENTATIONAL =
  /^(class|style|role|type|tabindex|width|height|(col|row)span|size|(min|max)(length)?|step|rows|cols|aria-.*|data-v-.*)$/;

/** @type {WeakMap<Element, string>} */
const firstShown = new WeakMap();
/** What a control held before it was shown. A record that is opened replaces that. @type {WeakMap<Element, string>} */
const whileHidden = new WeakMap();
const touched = new WeakSet();

const allControls = cached((/** @type {Document} */ page) =>
  queryAll(FORM_CONTROLS, page).filter(control => !isSecret(control)),
);

/** @param {Element} control @returns {control is HTMLInputElement} */
const isRadio = control => isInput(control) && control.type === 'radio' && !!control.name;

/**
 * The buttons of a radio group, or the control alone.
 * @param {Element} control
 */
const groupWith = control =>
  isRadio(control)
    ? allControls(document).filter(
        other => isRadio(other) && other.name === control.name && other.form === control.form,
      )
    : [control];

/** @param {Element} control */
const isBox = control => !isRadio(control) && ['toggle', 'radio'].includes(familyOf(control));

/** @param {Element} control */
const nameInForm = control => control.getAttribute('name') || attrsOf(control).id || '';

/** @param {Element} control */
function stemOf(control) {
  const name = nameInForm(control);
  return isBox(control) && control.hasAttribute('value')
    ? `${name}=${control.getAttribute('value')}`
    : name || nameOf(control);
}

/** Each control's key. A radio group is its first button. */
const keys = cached((/** @type {Document} */ page) => {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<Element, string>} */
  const found = new Map();
  for (const control of allControls(page).slice(0, MAX_FORM_CONTROLS)) {
    if (groupWith(control)[0] !== control) continue;
    const stem = stemOf(control);
    counts.set(stem, (counts.get(stem) ?? 0) + 1);
    found.set(control, counts.get(stem) === 1 ? stem : `${stem} ${counts.get(stem)}`);
  }
  return found;
});

/** @param {Element} control */
function shownIn(control) {
  if (isRadio(control)) return groupWith(control).filter(isChecked).map(nameOf).join();
  if (isBox(control)) return isChecked(control) ? 'on' : 'off';
  return valueOf(control);
}

/**
 * What its form would send for it.
 * @param {Element} control
 */
function sentFor(control) {
  if (control instanceof HTMLSelectElement) {
    return Array.from(control.selectedOptions, option => option.value).join('\n');
  }
  if (!isInput(control) || !(isRadio(control) || isBox(control))) return valueOf(control);
  return /** @type {HTMLInputElement | undefined} */ (groupWith(control).find(isChecked))?.value ?? '';
}

/** @param {Element} control */
function kindOf(control) {
  if (!groupWith(control).some(isUsable)) return 'hidden';
  if (isBox(control)) return 'box';
  return isRadio(control) || control.localName === 'select' ? 'choice' : 'text';
}

/** @param {Element} control @param {string} key */
function describe(control, key) {
  const [kind, shown, value, first] = [kindOf(control), shownIn(control), sentFor(control), firstShown.get(control)];
  const row = closest(control, ROWS);
  const label = isRadio(control) ? groupOf(control) : nameOf(control);
  /** A form that is laid out in a table or a list has a label in each row, and a list of records has none. */
  const isLayout = () =>
    kind !== 'hidden' && !!row?.querySelector('label, th') && !row.querySelector('a[href], button');
  return {
    key,
    kind,
    shown,
    name: nameInForm(control),
    label: kind === 'hidden' ? '' : label,
    value: value === shown ? undefined : value,
    inRow: !!row && !isLayout(),
    touched: touched.has(control),
    moved: first !== undefined && first !== shown,
    prefilled: kind === 'text' && /\p{L}{2}/u.test(first ?? shown) && whileHidden.get(control) !== first,
    preset: whileHidden.get(control) === shown,
  };
}

/** @param {Element} element */
function formOf(element) {
  const form = /** @type {HTMLInputElement} */ (element).form ?? closest(element, 'form');
  const dialog = closest(element, DIALOG);
  // A dialog that only asks whether to go on stands before the form that it sends.
  const area = form ?? (dialog && queryAll(FIELDS, dialog).length ? dialog : document.documentElement);
  return [...keys(document)].filter(
    ([control]) => holds(area, control) || (!!form && /** @type {HTMLInputElement} */ (control).form === form),
  );
}

/** @param {Element} element */
function marksOf(element) {
  /** @type {Record<string, string>} */
  const marks = {};
  /** @param {string} name @param {string} value */
  function add(name, value) {
    let free = name;
    for (let number = 2; free in marks; number++) free = `${name}:${number}`;
    if (value && value.length <= MAX_MARK_LENGTH) marks[free] = value;
  }
  /** @param {string} place @param {Element} part */
  function addAttributes(place, part) {
    const isTyped = familyOf(part) === 'text' && !part.matches('[type=hidden]');
    for (const { name, value } of part instanceof SVGElement ? [] : part.attributes) {
      if (!PRESENTATIONAL.test(name) && !(isTyped && name === 'value')) add(`${place}@${name}`, value);
    }
  }
  addAttributes('own', element);
  if (!element.matches(FIELDS)) add('own:text', textOf(element));
  else if (isBox(element) || isRadio(element)) add('own:text', nameOf(element));
  else if (element.matches('[type=submit]')) add('own:text', valueOf(element));
  const rows = rowsAround(element).slice(0, MARKED_ROWS);
  const lone = closest(element, ROWS);
  for (const [level, row] of (rows.length || !lone ? rows : [lone]).entries()) {
    const parts = [row, ...row.querySelectorAll('*')].filter(part => part !== element);
    for (const part of parts.slice(0, MAX_MARKED_PARTS)) addAttributes(`row${level}:${part.localName}`, part);
    const cells = cellsOf(row).slice(0, MAX_MARKED_PARTS);
    cells.forEach(({ text }, index) => add(`cell${level}:${index}`, text));
  }
  for (const outer of lineage(element).slice(1, -2)) {
    if (!rows.some(row => holds(row, outer))) addAttributes(`around:${outer.localName}`, outer);
  }
  for (const option of element instanceof HTMLSelectElement ? [...element.options].slice(0, MAX_OPTION_MARKS) : []) {
    add(`option:${nameOfOption(option)}`, option.value);
  }
  // Text that is selected inside a field does not count: the page's selection is collapsed then.
  const selection = getSelection();
  if (selection && !selection.isCollapsed) add('picked:selection@text', String(selection).trim());
  marks.address = location.href;
  return marks;
}

/** The page's labelled values: those of a description list, and of a table with one beside each heading. */
function termsOnPage() {
  const values = queryAll('dt + dd, th:first-child + td:last-child').slice(0, MAX_MARKED_PARTS).filter(isShown);
  const pairs = values.map(value => [textOf(value.previousElementSibling ?? value), textOf(value)]);
  return Object.fromEntries(pairs.filter(pair => pair.every(text => text && text.length <= MAX_MARK_LENGTH)));
}

/**
 * @param {Element} element that of a gesture which is about to be made
 * @param {boolean} withForm
 */
export function factsOf(element, withForm) {
  for (const control of keys(document).keys()) {
    if (firstShown.has(control)) continue;
    if (groupWith(control).some(isUsable)) firstShown.set(control, shownIn(control));
    else if (!whileHidden.has(control)) whileHidden.set(control, shownIn(control));
  }
  const [own] = groupWith(element);
  touched.add(own);
  const others = withForm ? formOf(element).filter(([control]) => control !== own) : [];
  return {
    own: keys(document).get(own),
    controls: others.map(([control, key]) => describe(control, key)),
    marks: marksOf(element),
    terms: withForm ? termsOnPage() : {},
  };
}

/**
 * Sets a list or a box as the demonstration showed it. False if it has no such choice.
 * @param {string} key
 * @param {string} shown
 */
export function putBack(key, shown) {
  const [control] = [...keys(document)].find(([, own]) => own === key) ?? [];
  if (control instanceof HTMLSelectElement) {
    const option = [...control.options].find(own => nameOfOption(own) === shown && !own.disabled);
    if (option) setByPicker(control, () => (control.selectedIndex = option.index));
  } else if (control) {
    const button = isRadio(control) ? groupWith(control).find(other => nameOf(other) === shown) : control;
    if (button instanceof HTMLElement) button.click();
  }
  return !!control && shownIn(control) === shown;
}
