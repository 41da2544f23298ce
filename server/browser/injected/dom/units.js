// The unit that a page writes after a field, outside its label. The same number means something else with another.
import { CONTROLS, FIELDS, familyOf } from './roles.js';
import { normalizeText } from './strings.js';
import { isShown, textOf } from './visibility.js';

const FOR_NUMBERS = '[type=number], [inputmode=numeric], [inputmode=decimal]';
const UNIT_WORD = /^\p{L}[\p{L}²³/]*$/u;
const UNIT_SIGN = /^(\p{Sc}|%|\p{Ll}{1,2}[²³]?|[A-Z]{3})$/u;

/**
 * The text just after a text field, unless that may be the next field's label.
 * @param {Element} field
 */
export function textAfter(field) {
  if (familyOf(field) !== 'text') return '';
  /** @type {string[]} */
  const texts = [];
  for (let node = field.nextSibling; node; node = node.nextSibling) {
    if (node instanceof Text) texts.push(normalizeText(node.data));
    if (!(node instanceof Element) || !isShown(node)) continue;
    if (node.matches(`${FIELDS}, label`) || node.querySelector(FIELDS)) return '';
    if (node.matches(`${CONTROLS}, br, p, div, script`) || node.querySelector(CONTROLS)) break;
    texts.push(textOf(node));
  }
  return texts.find(Boolean) ?? '';
}

/** @param {Element} field */
export function unitAfter(field) {
  const text = textAfter(field);
  return UNIT_SIGN.test(text) || (field.matches(FOR_NUMBERS) && UNIT_WORD.test(text)) ? text : '';
}

/**
 * Whether a field is now followed by other words than its unit.
 * @param {Element} field
 * @param {Fingerprint} print
 */
export function hasLostUnit(field, { unit }) {
  const words = unit ? textAfter(field).toLowerCase().split(' ').filter(Boolean) : [];
  return words.length > 0 && !words.includes(unit?.toLowerCase() ?? '');
}
