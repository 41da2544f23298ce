// The page for an agent: its controls in their sections and rows, each with a short id. One walk of the shown tree
// gives a flat list of lines with their depth.
import { isChecked, isDisabled, isSecret, valueOf } from '../dom/control-state.js';
import { isUsable } from '../dom/hit-target.js';
import { DIALOG } from '../dom/layout.js';
import { isMessage } from '../dom/messages.js';
import { groupOf, iconOf, nameOf } from '../dom/names.js';
import { CONTROLS, isField, roleOf } from '../dom/roles.js';
import { TEXTLESS_TAGS } from '../dom/text-runs.js';
import { childrenOf, parentOf } from '../dom/tree.js';
import { hasNoBox, isShown, textOf } from '../dom/visibility.js';
import { ROWS } from '../lists/rows.js';
import { locate } from '../locator/locate.js';
import { snapshotElement } from '../recorder/element-snapshot.js';
import { idOf } from './element-ids.js';
import { MAX_LINE_TEXT, MAX_LISTED_OPTIONS } from './limits.js';

const SECTIONS = `${DIALOG}, form, nav, fieldset, table, [role=menu], [role=listbox], [role=tablist], [role=grid], [role=navigation]`;
const HEADINGS = 'h1, h2, h3, h4, [role=heading]';
/**
 * How a value is written for each kind of field that is not typed in.
 * @type {Record<string, string>}
 */
const FORMATS = {
  date: 'YYYY-MM-DD',
  month: 'YYYY-MM',
  time: 'HH:MM',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  color: '#rrggbb',
};

/**
 * @typedef {{
 *   id: string, depth: number, role: string, name: string, value?: string, states?: string[], options?: string[],
 *   context: string, acts: boolean
 * }} Line
 */

/** @param {string} text */
const cut = text => (text.length > MAX_LINE_TEXT ? `${text.slice(0, 99)}…` : text);

/**
 * The outermost element of a run that looks as if it can be clicked.
 * @param {Element} element
 */
function isClickable(element) {
  const points = (/** @type {Element | null} */ at) => !!at && getComputedStyle(at).cursor === 'pointer';
  if (element.matches('label, body')) return false;
  const invitesClick = element.hasAttribute('onclick') || (points(element) && !points(parentOf(element)));
  return invitesClick && !element.querySelector(CONTROLS);
}

/**
 * A heading or a message, which an agent reads and does not act on.
 * @param {Element} element
 */
function isForReading(element) {
  const isLive = element.matches('[role=alert], [role=status], [aria-live]');
  return element.matches(HEADINGS) || isLive || (!element.firstElementChild && isMessage(element));
}

/** @param {Element} element */
function statesOf(element) {
  const stated = ['expanded', 'selected', 'pressed', 'invalid'].filter(
    name => element.getAttribute(`aria-${name}`) === 'true',
  );
  const own = {
    checked: isChecked(element),
    disabled: isDisabled(element),
    required: element.matches('[required]'),
    collapsed: element.getAttribute('aria-expanded') === 'false',
  };
  const format = FORMATS[element.getAttribute('type') ?? ''] ?? [];
  return [format, stated].flat().concat(Object.entries(own).flatMap(([name, holds]) => (holds ? name : [])));
}

/** @param {Element} element */
function describeControl(element) {
  const hasValue = isField(element) && !element.matches('[type=checkbox], [type=radio], [aria-checked]');
  const value = hasValue ? valueOf(element) : '';
  const options =
    element instanceof HTMLSelectElement
      ? Array.from(element.options, option => cut(option.label)).slice(0, MAX_LISTED_OPTIONS)
      : undefined;
  return {
    role: roleOf(element) || 'clickable',
    name: cut(nameOf(element) || iconOf(element)),
    value: value && isSecret(element) ? '•••' : cut(value),
    states: statesOf(element),
    options,
  };
}

/** @param {number} next the number for the next new id */
export function snapshot(next) {
  /** @type {Line[]} */
  const lines = [];
  const id = (/** @type {Element} */ element) => idOf(element, () => `e${next++}`);
  /** @param {Element} element @param {number} depth @param {string} row */
  function visit(element, depth, row) {
    if (element.matches(CONTROLS) ? isUsable(element) : isShown(element) && isClickable(element)) {
      lines.push({
        id: id(element),
        depth,
        ...describeControl(element),
        context: `${row} ${groupOf(element)}`,
        acts: true,
      });
      if (!element.querySelector(CONTROLS) && !element.shadowRoot) return;
    } else if (TEXTLESS_TAGS.has(element.localName) || (!element.checkVisibility() && !hasNoBox(element))) {
      return;
    } else if (isForReading(element) && isShown(element) && textOf(element)) {
      lines.push({
        id: id(element),
        depth,
        role: element.matches(HEADINGS) ? 'heading' : 'message',
        name: cut(textOf(element)),
        context: row,
        acts: false,
      });
    }
    const [isRow, start] = [element.matches(ROWS), lines.length];
    const name = isRow
      ? cut(textOf(element, inner => inner.matches(CONTROLS)))
      : (element.getAttribute('aria-label') ?? '');
    const groups = isRow ? !!name : element.matches(SECTIONS);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, depth + Number(groups), isRow && name ? name : row);
    }
    if (groups && lines.length > start) {
      lines.splice(start, 0, {
        id: id(element),
        depth,
        role: isRow ? 'row' : roleOf(element) || element.localName,
        name,
        context: '',
        acts: false,
      });
    }
  }
  if (document.body) visit(document.body, 0, '');
  return { lines, next };
}

/**
 * `null` if the query finds no one element.
 * @param {Query} query
 */
export function inspect(query) {
  const { element } = locate(query, () => true);
  if (!element) return null;
  const {
    fingerprint: { tag, label, group, attrs },
    locators,
    xpath,
    box,
    rows,
    column,
  } = snapshotElement(element);
  const texts = /** @type {{cells: {text: string}[]}[]} */ (rows).map(({ cells }) => cells.map(({ text }) => text));
  return {
    ...describeControl(element),
    tag,
    label,
    section: group,
    column,
    rows: texts,
    attrs,
    locators,
    xpath,
    box,
    isSecret: isSecret(element),
  };
}
