// What kind of control an element is. Its tag and ARIA role give a family, whose members can do each other's job.
import { getRole } from 'dom-accessibility-api';
import { cached } from './cache.js';
import { MAX_KEY_INPUT_PX } from './limits.js';
import { lineage, queryAll } from './tree.js';

/** @type {Record<string, Family>} */
const FAMILY_OF_ROLE = {
  textbox: 'text',
  searchbox: 'text',
  spinbutton: 'text',
  combobox: 'choice',
  slider: 'slider',
  checkbox: 'toggle',
  switch: 'toggle',
  menuitemcheckbox: 'toggle',
  radio: 'radio',
  button: 'press',
  link: 'press',
  tab: 'press',
  option: 'press',
  menuitem: 'press',
  menuitemradio: 'press',
  treeitem: 'press',
};
const EDITABLE = '[contenteditable]:not([contenteditable=false])';
export const FIELDS =
  `input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), textarea, select, ${EDITABLE}, ` +
  '[role=textbox], [role=combobox], [role=checkbox], [role=switch], [role=radio], [role=slider]';
export const CONTROLS = `a[href], button, summary, input:not([type=hidden]), textarea, select, ${EDITABLE}, ${Object.keys(FAMILY_OF_ROLE).map(role => `[role=${role}]`)}`;

/**
 * The root of a rich-text editor.
 * @param {Element} element
 */
export const isRich = element =>
  element instanceof HTMLElement &&
  element.isContentEditable &&
  (element === document.body || !element.parentElement?.isContentEditable) &&
  element !== document.documentElement;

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
  return isInput(element) ? (getRole(element) ?? 'textbox') : (getRole(element) ?? '');
}

/** @param {Element} element @returns {Family} */
export function familyOf(element) {
  if (element.localName === 'select') return 'choice';
  if (element.localName === 'textarea' || isRich(element)) return 'text';
  if (isInput(element)) {
    /** @type {Record<string, Family>} */
    const byType = {
      checkbox: 'toggle',
      radio: 'radio',
      range: 'slider',
      file: 'file',
      submit: 'press',
      button: 'press',
      reset: 'press',
      image: 'press',
    };
    return byType[element.type] ?? 'text';
  }
  return FAMILY_OF_ROLE[roleOf(element)] ?? 'plain';
}

/**
 * Code editors draw their own text, and take keys through a field that cannot be seen.
 * @param {Element} element
 */
export const isEditorKeyInput = element =>
  element.localName === 'textarea' &&
  lineage(element)
    .slice(0, 2)
    .some(at => {
      const { width, height } = at.getBoundingClientRect();
      return (
        (Math.min(width, height) <= MAX_KEY_INPUT_PX &&
          (at === element || getComputedStyle(at).overflow === 'hidden')) ||
        getComputedStyle(at).opacity === '0'
      );
    });

/** @param {Element} element */
export const isField = element => !['press', 'plain'].includes(familyOf(element));

/**
 * Fields whose value is picked, not spelled out.
 * @param {Element} element
 * @returns {element is HTMLInputElement}
 */
export const isPicked = element =>
  isInput(element) && /^(date|time|datetime-local|month|week|color|range)$/.test(element.type);

/** @type {(area: Element | Document) => readonly Element[]} */
export const controlsIn = cached(area => queryAll(CONTROLS, area));
