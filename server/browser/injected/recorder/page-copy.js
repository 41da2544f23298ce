// A still copy of the page: made while recording, and built again for a dry run. It keeps only listed attributes and a
// few styles, so it can load and run nothing.
import { send } from '../dom/binding.js';
import { isSecret } from '../dom/control-state.js';
import { isInput } from '../dom/roles.js';
import { MAX_COPIED_ATTRIBUTE_LENGTH, MAX_COPIED_ELEMENTS } from './limits.js';

const LEFT_OUT = /^(script|style|link|meta|base|noscript|template|object|embed|source|track)$/;
const KEPT =
  /^(id|class|name|type|role|for|href|title|alt|placeholder|label|lang|hidden|open|disabled|readonly|multiple|contenteditable|tabindex|scope|colspan|slot|inert|rel|autocomplete|d|data-.*|aria-.*)$/;

/**
 * @typedef {{
 *   tag: string, attrs: Record<string, string>, look: string, children: (Copy | string)[], shadow?: (Copy | string)[],
 *   value?: string, on?: boolean, svg?: boolean
 * }} Copy
 */

let lastSent = '';

/** A recording that starts now has none of the earlier copies. */
export function forgetCopy() {
  lastSent = '';
}

/**
 * What the page's own styles would say about whether and how it is shown.
 * @param {Element} element
 */
function lookOf(element) {
  const { display, visibility, opacity, cursor, position } = getComputedStyle(element);
  if (display === 'none') return 'display:none';
  const isTiny = position === 'absolute' && element.getBoundingClientRect().width <= 1;
  return [
    `display:${display}`,
    visibility !== 'visible' && 'visibility:hidden',
    opacity === '0' && 'opacity:0',
    cursor === 'pointer' && 'cursor:pointer',
    isTiny ? 'position:absolute;width:1px;height:1px;overflow:hidden' : !element.firstChild && 'padding:2px',
  ]
    .filter(Boolean)
    .join(';');
}

/** @param {ParentNode} parent @returns {(Copy | string)[]} */
const copiesIn = parent =>
  Array.from(parent.childNodes).flatMap(node => {
    if (node instanceof Text) return /** @type {(Copy | string)[]} */ ([node.data]);
    return node instanceof Element && !LEFT_OUT.test(node.localName) && !node.matches('input[type=hidden]')
      ? [copyOf(node)]
      : [];
  });

/** @param {Element} element @returns {Copy} */
function copyOf(element) {
  const attrs = Object.fromEntries(
    element
      .getAttributeNames()
      .filter(name => KEPT.test(name))
      .map(name => [name, (element.getAttribute(name) ?? '').slice(0, MAX_COPIED_ATTRIBUTE_LENGTH)]),
  );
  /** @type {Copy} */
  const copy = { tag: element.localName, attrs, look: lookOf(element), children: copiesIn(element) };
  if (element.shadowRoot) copy.shadow = copiesIn(element.shadowRoot);
  if (element instanceof SVGElement) copy.svg = true;
  if (((isInput(element) && element.type !== 'file') || element instanceof HTMLTextAreaElement) && !isSecret(element)) {
    copy.value = element.value;
  }
  if (element.matches(':checked')) copy.on = true;
  return copy;
}

/** Sends a copy, if the page has changed since the last. One that is too large is `null`. */
export function sendCopy() {
  const page =
    document.body && document.getElementsByTagName('*').length <= MAX_COPIED_ELEMENTS
      ? JSON.stringify(copyOf(document.body))
      : 'null';
  if (page !== lastSent) send({ type: 'copyOfPage', page });
  lastSent = page;
}

/** @param {Copy | string} copy @returns {Node} */
function build(copy) {
  if (typeof copy === 'string') return new Text(copy);
  const element = copy.svg
    ? document.createElementNS('http://www.w3.org/2000/svg', copy.tag)
    : document.createElement(LEFT_OUT.test(copy.tag) ? 'span' : copy.tag);
  for (const [name, value] of Object.entries(copy.attrs)) if (KEPT.test(name)) element.setAttribute(name, value);
  element.setAttribute('style', copy.look);
  element.append(...copy.children.map(build));
  if (copy.shadow) element.attachShadow({ mode: 'open' }).append(...copy.shadow.map(build));
  return Object.assign(
    element,
    copy.value === undefined ? {} : { value: copy.value },
    copy.on ? { checked: true, selected: true } : {},
  );
}

/** @param {Copy} copy */
export function showCopy(copy) {
  document.body.replaceWith(build(copy));
}
