// Notices when the page undoes or rewrites what a step filled in. Each field's value before and after its step is kept,
// and compared again before anything is sent.
import { isChecked, valueOf } from '../dom/control-state.js';
import { nameOf } from '../dom/names.js';
import { FIELDS, familyOf } from '../dom/roles.js';
import { isReformatting, quoteList } from '../dom/strings.js';
import { heal } from '../locator/heal.js';
import { locate } from '../locator/locate.js';

/** @typedef {{step: string, element: Element, query: Query, before: string, after: string, kept: boolean}} Entry */
/** @type {Entry[]} */
let entries = [];

/** @param {Element} element */
export const stateOf = element =>
  ['toggle', 'radio'].includes(familyOf(element)) ? String(isChecked(element)) : valueOf(element);

/**
 * Remembers what a step put in a field.
 * @param {Omit<Entry, 'after'>} entry
 */
export function rememberFilled(entry) {
  const after = stateOf(entry.element);
  const isRadio = familyOf(entry.element) === 'radio';
  const name = entry.element.getAttribute('name');
  entries = entries.filter(
    ({ element, step }) =>
      element !== entry.element && step !== entry.step && !(isRadio && element.getAttribute('name') === name),
  );
  if (after !== entry.before && entry.element.matches(FIELDS)) entries.push({ ...entry, after });
}

/** @param {Entry} entry */
function isWiped(entry) {
  if (!entry.element.isConnected) {
    entry.element = locate(entry.query).element ?? heal(entry.query).element ?? entry.element;
  }
  const now = stateOf(entry.element);
  return entry.element.isConnected && now !== entry.after && (now === '' || now === entry.before);
}

/** The steps whose input the page has since undone. */
export const wipedSteps = () => entries.filter(isWiped).map(({ step }) => step);

/**
 * 1/2/2026 is 01/02/2026, and 7 is 7 kg.
 * @param {string} typed
 * @param {string} shown
 */
function meansTheSame(typed, shown) {
  const [wanted, found] = [typed, shown].map(text => text.match(/-?\d+/g)?.map(Number).join());
  return isReformatting(typed, shown) || (/^\d+(([/.-]\d+){2}|:\d+)?$/.test(typed) && wanted === found);
}

/** A field in which the page has put another value since it was filled in, in words. */
export function alteredField() {
  const altered = entries.find(({ element, before, after, kept }) => {
    const now = kept && element.isConnected ? stateOf(element) : after;
    return ![after, before, ''].includes(now) && !meansTheSame(after, now);
  });
  return altered
    ? `${quoteList([nameOf(altered.element)]) || 'a field'} was changed from “${altered.after}” to “${stateOf(altered.element)}”`
    : '';
}

/** After a click or a key, an emptied or altered field is that action's doing. */
export function forgetWiped() {
  entries = entries
    .filter(entry => entry.element.isConnected && !isWiped(entry))
    .map(entry => ({ ...entry, kept: false }));
}
