// CSS and XPath for an element, from only those of its marks that will last. Generated names, and classes that tell a
// state, are left out.
import { STATE_CLASS } from '../words/markup.js';
import { GENERATED_NAME_SEGMENTS, MAX_ATTRIBUTE_LENGTH, MAX_CLASSES } from './limits.js';

export const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

/**
 * Whether an id or class looks made by a program: a counter, or letters, digits and cases that alternate.
 * @param {string} token
 */
function isGenerated(token) {
  if (/\d{2}|[:«]|^_r_|[-_]\d+$|^(css|sc|jss)-/.test(token)) return true;
  const kinds = token
    .replace(/[A-Z][a-z]{2,}/g, 'a')
    .replace(/[^A-Za-z\d]/g, '')
    .replace(/[a-z]+/g, 'a')
    .replace(/[A-Z]+/g, 'A')
    .replace(/\d/g, '0');
  return /[aA]0[aA]/.test(kinds) || kinds.length >= GENERATED_NAME_SEGMENTS;
}

/** @param {Element} element */
export const classesOf = element =>
  Array.from(element.classList)
    .filter(name => !STATE_CLASS.test(name) && !isGenerated(name) && /^[\w-]+$/.test(name))
    .slice(0, MAX_CLASSES);

/**
 * A tag with its lasting classes, as CSS.
 * @param {Element} element
 */
export const shapeOf = element => [element.localName, ...classesOf(element)].map(part => CSS.escape(part)).join('.');

/**
 * The attributes that say what an element is.
 * @param {Element} element
 */
export function attrsOf(element) {
  /** @type {Record<string, string>} */
  const attrs = {};
  for (const name of ['id', 'name', 'type', 'placeholder', 'href', 'autocomplete', 'title', ...TEST_IDS]) {
    const value = element.getAttribute(name);
    if (!value || value.length > MAX_ATTRIBUTE_LENGTH || (/^(id|name)$/.test(name) && isGenerated(value))) continue;
    if (name === 'href' && /^(#?$|javascript:)|\d/.test(value)) continue;
    attrs[TEST_IDS.includes(name) ? 'testid' : name] = value;
  }
  return attrs;
}

/**
 * One link of a path: enough to tell the element from its siblings.
 * @param {Element} element
 */
function stepTo(element) {
  const shape = shapeOf(element);
  const siblings = Array.from(element.parentNode?.children ?? []);
  if (!siblings.some(other => other !== element && other.matches(shape))) return shape;
  return `${shape}:nth-child(${siblings.indexOf(element) + 1})`;
}

/**
 * A selector that finds this element alone.
 * @param {Element} element
 * @returns {string}
 */
export function cssPath(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const prefix = root instanceof ShadowRoot ? `${cssPath(root.host)} >>> ` : '';
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const { id, name } = attrsOf(at);
    const marks = [id && `#${CSS.escape(id)}`, name && `${CSS.escape(at.localName)}[name="${CSS.escape(name)}"]`];
    const mark = marks.find(selector => selector && root.querySelectorAll(selector).length === 1);
    steps.unshift(mark || stepTo(at));
    if (mark || at.localName === 'body') break;
  }
  return prefix + steps.join(' > ');
}

/**
 * A selector that finds this element in its row, and its likes in other rows.
 * @param {Element} row
 * @param {Element} element
 */
export function cssInRow(row, element) {
  const shape = shapeOf(element);
  if (element === row || !row.contains(element)) return shape;
  const isAloneInRow = element.classList.length && row.querySelectorAll(shape).length === 1;
  if (isAloneInRow) return shape;
  const steps = [];
  for (let at = element; at !== row; at = /** @type {Element} */ (at.parentElement)) steps.unshift(stepTo(at));
  return [CSS.escape(row.localName), ...steps].join(' > ');
}

/** @param {Element} element */
export function xpathOf(element) {
  let path = '';
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    let index = 1;
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) {
      if (before.localName === at.localName) index++;
    }
    path = `/${at.localName}[${index}]${path}`;
  }
  return path;
}
