// Putting the caret in a field, setting native controls, and noticing when the page undoes either.
import { FIELDS, familyOf, isChecked, isInput, isPicked, isRich, setByPicker, valueOf } from './controls.js';
import { focused, holds, isShown, lineage, queryAll, tidy } from './dom.js';
import { nextFrame } from './events.js';
import { heal } from './heal.js';
import { locate } from './locate.js';
import { nameOf } from './names.js';
import { isReformatting, listed } from './words.js';

/** @param {Element} element */
export const hasFocus = element => holds(element, focused());

/** Focuses a field and places the caret or selection. @param {Element} element @param {string} mode */
export async function placeCaret(element, mode) {
  const hadFocus = hasFocus(element);
  /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  if (mode === 'insert' && hadFocus) return;
  const selection = getSelection();
  if (isRich(element)) {
    const paragraph = element.firstElementChild;
    if (valueOf(element)) selection?.selectAllChildren(element); else selection?.collapse(paragraph ?? element, 0);
    if (mode === 'prepend') selection?.collapseToStart(); else if (mode !== 'replace') selection?.collapseToEnd();
    // Editors learn of the selection from an event.
    await nextFrame();
  } else if (isInput(element) || element instanceof HTMLTextAreaElement) {
    element.select();
    const at = mode === 'prepend' ? 0 : element.value.length;
    if (mode === 'replace' || mode === 'spread') return;
    // Email and number fields have no selection range.
    if (element.selectionStart === null) selection?.modify('move', at ? 'forward' : 'backward', 'lineboundary'); else element.setSelectionRange(at, at);
  }
}

/** The boxes that a code is typed across, starting with `first`. @param {Element} first */
export function boxesFrom(first) {
  const boxes = lineage(first).slice(1, 5).map(at => queryAll('input', at).filter(isShown)).find(inputs => inputs.length > 1) ?? [first];
  return boxes.slice(boxes.indexOf(first));
}

/** @param {Element} element @returns {'select' | 'picked' | 'file' | 'text' | 'other'} */
export function kindOf(element) {
  if (element instanceof HTMLSelectElement) return 'select';
  if (isPicked(element)) return 'picked';
  if (familyOf(element) === 'file') return 'file';
  return familyOf(element) === 'text' ? 'text' : 'other';
}

/** Picks options of a native select, by label and else by value. @param {HTMLSelectElement} select @param {string} labels one a line */
export function pickOptions(select, labels) {
  const options = Array.from(select.options).filter(option => !option.matches(':disabled'));
  /** @type {HTMLOptionElement[]} */
  const picks = [];
  for (const label of select.multiple ? labels.split('\n').filter(Boolean) : [labels]) {
    const ways = [
      options.filter(option => tidy(option.label) === tidy(label)),
      options.filter(option => tidy(option.label).toLowerCase() === tidy(label).toLowerCase()),
      options.filter(option => option.value === label),
    ];
    const found = ways.find(way => way.length) ?? [];
    if (!found.length) return { problem: `its options are ${listed(options.map(option => option.label), 10) || 'none'}` };
    if (found.some(option => option.value !== found[0].value)) return { problem: `it has ${found.length} different options with that name` };
    picks.push(found[0]);
  }
  setByPicker(select, () => {
    for (const option of select.options) option.selected = picks.includes(option);
  });
  return { picked: picks.sort((a, b) => a.index - b.index).map(option => option.label.trim()).join('\n') };
}

/** @typedef {{step: string, element: Element, query: Query, before: string, after: string, kept: boolean}} Entry */
/** @type {Entry[]} */
let entries = [];

/** @param {Element} element */
export const stateOf = element => (['toggle', 'radio'].includes(familyOf(element)) ? String(isChecked(element)) : valueOf(element));

/** Remembers what a step put in a field. @param {Omit<Entry, 'after'>} entry */
export function remember(entry) {
  const after = stateOf(entry.element);
  const isRadio = familyOf(entry.element) === 'radio';
  const name = entry.element.getAttribute('name');
  entries = entries.filter(({ element, step }) => element !== entry.element && step !== entry.step && !(isRadio && element.getAttribute('name') === name));
  if (after !== entry.before && entry.element.matches(FIELDS)) entries.push({ ...entry, after });
}

/** @param {Entry} entry */
function isWiped(entry) {
  if (!entry.element.isConnected) entry.element = locate(entry.query).element ?? heal(entry.query).element ?? entry.element;
  const now = stateOf(entry.element);
  return entry.element.isConnected && now !== entry.after && (now === '' || now === entry.before);
}

/** The steps whose input the page has since undone. */
export const wipedSteps = () => entries.filter(isWiped).map(({ step }) => step);

/** 1/2/2026 is 01/02/2026, and 7 is 7 kg. @param {string} typed @param {string} shown */
function meansTheSame(typed, shown) {
  const [wanted, found] = [typed, shown].map(text => text.match(/-?\d+/g)?.map(Number).join());
  return isReformatting(typed, shown) || /^\d+(([/.-]\d+){2}|:\d+)?$/.test(typed) && wanted === found;
}

/** A field in which the page has put another value since it was filled in, in words. */
export function alteredField() {
  const altered = entries.find(({ element, before, after, kept }) => {
    const now = kept && element.isConnected ? stateOf(element) : after;
    return ![after, before, ''].includes(now) && !meansTheSame(after, now);
  });
  return altered ? `${listed([nameOf(altered.element)]) || 'a field'} was changed from “${altered.after}” to “${stateOf(altered.element)}”` : '';
}

/** After a click or a key, an emptied or altered field is that action's doing. */
export function forgetWiped() {
  entries = entries.filter(entry => entry.element.isConnected && !isWiped(entry)).map(entry => ({ ...entry, kept: false }));
}
