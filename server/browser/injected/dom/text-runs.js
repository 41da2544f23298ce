// Finds text without asking for layout. A run is an element with text of its own, emphasis included; runs are found by
// walking the text nodes.
import { HIGHLIGHT_CLASS } from '../words/markup.js';
import { normalizeText } from './strings.js';
import { childrenOf, parentOf, rootsOf } from './tree.js';

export const TEXTLESS_TAGS = new Set([
  'script',
  'style',
  'noscript',
  'template',
  'select',
  'textarea',
  'title',
  'desc',
]);

/**
 * Emphasis inside a run of text, such as the matched part of a search result.
 * @param {Element} element
 */
const isEmphasis = element =>
  /^(b|strong|em|i|mark|u)$/.test(element.localName) ||
  (element.localName === 'span' && HIGHLIGHT_CLASS.test(element.className));

/**
 * An emphasised title that is set off from the rest of its run, as in `<b>Acme</b><br>Two chairs`.
 * @param {Element} run
 */
export function leadOf(run) {
  const lead = run.firstElementChild;
  const gap = lead?.nextSibling;
  const isSetOff = !!lead && isEmphasis(lead) && gap instanceof Element && !isEmphasis(gap) && !gap.textContent;
  return isSetOff ? normalizeText(lead.textContent) : '';
}

/**
 * An element's own run of text, without that of the elements in it.
 * @param {Element} element
 */
export function ownText(element) {
  let text = '';
  let hasWords = false;
  for (const node of childrenOf(element)) {
    if (node instanceof Text) {
      text += node.data;
      hasWords ||= /\S/.test(node.data);
    } else if (node instanceof Element) {
      text += isEmphasis(node) ? node.textContent : ' ';
    }
  }
  return hasWords ? normalizeText(text) : '';
}

/**
 * The element whose `ownText` this node is a part of.
 * @param {Text} node
 */
function runOf(node) {
  const parent = parentOf(node);
  const outer = parent && isEmphasis(parent) ? parentOf(parent) : null;
  return outer && ownText(outer) ? outer : parent;
}

/**
 * The elements in `within` that have text of their own, shown or not.
 * @param {Element | Document} within
 * @param {(text: string) => boolean} [wanted] a cheap test of each text node
 * @param {number} [limit]
 */
export function runsIn(within, wanted = text => /\S/.test(text), limit = Infinity) {
  /** @type {Set<Element>} */
  const runs = new Set();
  /** @param {Node} node */
  const consider = node => {
    const run = node instanceof Text && wanted(node.data) ? runOf(node) : null;
    if (run && !TEXTLESS_TAGS.has(run.localName) && run.localName !== 'option') runs.add(run);
  };
  for (const root of rootsOf(within)) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (runs.size < limit && walker.nextNode()) consider(walker.currentNode);
  }
  return [...runs];
}

/**
 * The runs that may be a part of `text`, or hold it.
 * @param {string} text
 * @param {Element | Document} [within]
 */
export function runsNear(text, within = document) {
  const whole = text.toLowerCase();
  const word = whole.split(' ').reduce((a, b) => (b.length > a.length ? b : a));
  return runsIn(within, data => {
    const piece = data.trim().toLowerCase();
    return piece !== '' && (piece.includes(word) || whole.startsWith(piece));
  });
}
