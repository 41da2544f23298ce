// What a person would call an element: its name, the label beside it, and the section that it is in. What the markup
// states comes first, then the nearest text.
import { computeAccessibleName } from 'dom-accessibility-api';
import { cached } from './cache.js';
import { valueOf } from './control-state.js';
import { boxOf, labelsOf } from './hit-target.js';
import { DIALOG, isListOfOptions } from './layout.js';
import {
  ICON_PATH_LENGTH,
  LABEL_DEPTH,
  MAX_HEADER_CHILDREN,
  MAX_HEADING_SIBLINGS,
  MAX_ICON_PARTS,
  MAX_LABEL_RUNS,
  MAX_LABEL_SIBLINGS,
  MAX_NAME_LENGTH,
  NAMED_CHILDREN_LIMIT,
} from './limits.js';
import { CONTROLS, FIELDS, familyOf, isField, isInput, isRich } from './roles.js';
import { classesOf } from './selectors.js';
import { normalizeText } from './strings.js';
import { CELLS, columnOf } from './tables.js';
import { TEXTLESS_TAGS, ownText, runsIn } from './text-runs.js';
import { byId, holds, lineage } from './tree.js';
import { isShown, textOf } from './visibility.js';

export const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, summary';

/** @param {string} text */
const asLabel = text => (text.length > MAX_NAME_LENGTH ? '' : text.replace(/^[\s*]+|[\s:*]+$/g, ''));

/** @param {Element} element */
function labelledBy(element) {
  const parts = (element.getAttribute('aria-labelledby') ?? '').split(' ').map(id => byId(element, id));
  // The day, month and year of one field differ only in a label of their own.
  const own =
    element.matches('[role=spinbutton]') && parts.includes(/** @type {HTMLElement} */ (element))
      ? normalizeText(element.getAttribute('aria-label'))
      : '';
  // A custom list is often "labelled" by its own current value.
  return normalizeText(
    [
      own,
      ...parts.flatMap(part => (part && !holds(element, part) ? textOf(part, inner => inner === element) : [])),
    ].join(' '),
  );
}

/** @param {Element} element @param {string} selector */
const hasShown = (element, selector) =>
  [element, ...element.querySelectorAll(selector)].some(inner => inner.matches(selector) && isShown(inner));

/**
 * The first text beside a node, unless another field comes first.
 * @param {Node} from
 * @param {'previousSibling' | 'nextSibling'} side
 * @returns {string | null} null if a field was in the way
 */
function textBeside(from, side) {
  for (let node = from[side], seen = 0; node && seen < MAX_LABEL_SIBLINGS; node = node[side], seen++) {
    if (node instanceof Text && /[\p{L}\p{N}]/u.test(node.data)) return asLabel(normalizeText(node.data));
    if (!(node instanceof Element) || node.localName === 'br') continue;
    if (hasShown(node, FIELDS) || node.matches('h1')) return null;
    if (isListOfOptions(node) || node.matches('ul, ol')) continue;
    const isSection = runsIn(node, undefined, MAX_LABEL_RUNS + 1).filter(isShown).length > MAX_LABEL_RUNS;
    if (isSection) return null;
    const isHiddenPart = !isShown(node) && node.parentElement && isShown(node.parentElement);
    if (TEXTLESS_TAGS.has(node.localName) || node.matches(CONTROLS) || isHiddenPart) continue;
    const text = textOf(node, inner => inner.matches('button, [role=button]'));
    const isGutter = node.matches('[aria-hidden=true]') && /^[\d ]+$/.test(text);
    if (/[\p{L}\p{N}]/u.test(text) && !isGutter) return asLabel(text);
  }
  return '';
}

/** @param {Element} element */
function nearbyText(element) {
  const isBox = ['toggle', 'radio'].includes(familyOf(element));
  const line = lineage(boxOf(element)).slice(0, LABEL_DEPTH);
  // A field's own wrapper may show its value or hint; a real label nearby says more.
  for (const at of line.slice(1)) {
    if (
      Array.from(at.querySelectorAll(FIELDS)).filter(
        field => field !== element && !element.contains(field) && isShown(field),
      ).length
    ) {
      break;
    }
    const labels = at.querySelectorAll('label');
    const text =
      labels.length === 1 &&
      !labels[0].matches(':has(input[type=checkbox], input[type=radio])') &&
      asLabel(textOf(labels[0], inner => inner === line[0] || inner === element || isListOfOptions(inner)));
    if (text) return text;
    if (at.matches('form, body, tr')) break;
  }
  for (const at of line) {
    if (at.matches('body, form, fieldset, tr')) break;
    const column = at.matches(CELLS) && columnOf(at);
    const text =
      column || (isBox && !at.matches(CELLS) && textBeside(at, 'nextSibling')) || textBeside(at, 'previousSibling');
    // A bare number before a handle or a readout is another readout.
    if (text && !at.matches(`${CELLS}, dd`) && !isField(element) && !/\p{L}/u.test(text + textOf(element))) return '';
    // An instruction that happens to stand before a field is not its label.
    if (text !== '') return text && !/^(\S+ ){6,}.*[.!]$/.test(text) ? text : '';
  }
  return '';
}

/**
 * The label that the page gives a field outright.
 * @param {Element} element
 */
function statedLabel(element) {
  const fromLabels = () =>
    labelsOf(element)
      .map(label =>
        textOf(
          label,
          inner =>
            inner === element ||
            inner === boxOf(element) ||
            inner.matches('button, [aria-live]') ||
            isListOfOptions(inner),
        ),
      )
      .find(Boolean);
  return asLabel(labelledBy(element) || normalizeText(element.getAttribute('aria-label')) || fromLabels() || '');
}

/** The text that says what an element is for, as opposed to what it holds. */
export const labelOf = cached((/** @type {Element} */ element) => statedLabel(element) || nearbyText(element));

/** @param {Element} element */
function fieldName(element) {
  const stated = statedLabel(element);
  if (stated && (isInput(element) || isRich(element) || stated !== valueOf(element))) return stated;
  const ownWords = ['toggle', 'radio'].includes(familyOf(element)) && textOf(element);
  const hint = normalizeText(element.getAttribute('placeholder') ?? element.getAttribute('title'));
  // The heading of a form stands before its first field, and is not about that one.
  const nearby = hint && nearbyText(element) === groupOf(element) ? '' : nearbyText(element);
  return asLabel(ownWords || '') || nearby || asLabel(hint);
}

export const nameOf = cached((/** @type {Element} */ element) => {
  const family = familyOf(element);
  if (isField(element)) return fieldName(element);
  const stated = normalizeText(element.getAttribute('aria-label'));
  if (family === 'plain') {
    // A board's column is called by its title, whatever is in it.
    const title =
      element.firstElementChild?.matches(`${HEADINGS}, header`) &&
      !element.matches('body, main, form') &&
      textOf(element.firstElementChild);
    const isNamedByContent = element.childElementCount < NAMED_CHILDREN_LIMIT && element.localName !== 'canvas';
    const text = title || ownText(element) || (isNamedByContent ? textOf(element) : '');
    const name = stated || text || normalizeText(element.getAttribute('alt') ?? element.getAttribute('title'));
    return name.length > MAX_NAME_LENGTH ? '' : name;
  }
  if (element.hasAttribute('aria-labelledby')) {
    return normalizeText(computeAccessibleName(element, { hidden: !isShown(element) }));
  }
  // The full algorithm is too slow for a list of thousands, and agrees wherever there is plain text.
  return stated || textOf(element) || normalizeText(computeAccessibleName(element, { hidden: !isShown(element) }));
});

/** @param {Element} element */
function headingIn(element) {
  if (element.matches(HEADINGS)) return element;
  return element.childElementCount <= MAX_HEADER_CHILDREN && !element.querySelector(`${FIELDS}, table, li`)
    ? element.querySelector(HEADINGS)
    : null;
}

/** The title of the section that an element is in. */
export const groupOf = cached((/** @type {Element} */ element) => {
  const line = lineage(element);
  for (const [depth, at] of line.entries()) {
    const isSection =
      depth > 0 &&
      at.matches(
        `${DIALOG}, fieldset, form, section, nav, [role=group], [role=radiogroup], [role=region], [role=tabpanel]`,
      );
    const stated = isSection && (labelledBy(at) || normalizeText(at.getAttribute('aria-label')));
    if (stated) return asLabel(stated);
    if (depth > 0 && at.matches(DIALOG)) return 'dialog';
    for (
      let before = at.previousElementSibling, seen = 0;
      before && seen < MAX_HEADING_SIBLINGS;
      before = before.previousElementSibling, seen++
    ) {
      const heading = headingIn(before);
      if (heading && (isShown(heading) || !isShown(at))) return asLabel(textOf(heading));
    }
  }
  return '';
});

/**
 * What the picture on a wordless element is called.
 * @param {Element} element
 */
export function iconOf(element) {
  const parts = [element, ...Array.from(element.querySelectorAll('svg, use, img, i, span')).slice(0, MAX_ICON_PARTS)];
  for (const part of parts) {
    const address = part.getAttribute('href') ?? part.getAttribute('xlink:href') ?? part.getAttribute('src');
    const source = part.getAttribute('data-icon') ?? (part.matches('use, img') ? address : null);
    if (source && !source.startsWith('data:')) {
      return source
        .replace(/\?.*/, '')
        .replace(/.*[/#]/, '')
        .replace(/\..*/, '');
    }
  }
  if (element.childElementCount > 2) return classesOf(element).join(' ');
  return (
    parts.flatMap(classesOf).join(' ') ||
    (element.querySelector('path')?.getAttribute('d') ?? '').slice(0, ICON_PATH_LENGTH)
  );
}

/** What tells this frame from others with the same address. Only a frame of the page's own origin can see its tag. */
export function frameTitle() {
  if (window === top) return '';
  const heading = !document.body?.isContentEditable && document.querySelector(HEADINGS);
  const stated = frameElement?.getAttribute('title') || frameElement?.getAttribute('aria-label');
  const before = frameElement?.previousElementSibling;
  const above = before?.matches(HEADINGS) && before.textContent;
  return normalizeText(stated || above || (heading && textOf(heading)) || document.title);
}
