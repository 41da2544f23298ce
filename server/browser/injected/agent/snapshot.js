// The page for an agent: its controls in their sections and rows, each with a short id.
import { CONTROLS, faceOf, isChecked, isDisabled, isField, isSecret, isUsable, roleOf, valueOf } from './controls.js';
import { DIALOG, WORDLESS, childrenOf, hasNoBox, isShown, parentOf, textOf } from './dom.js';
import { idOf, withId } from './ids.js';
import { locate } from './locate.js';
import { isMessage } from './messages.js';
import { groupOf, iconOf, nameOf } from './names.js';
import { probe } from './probe.js';
import { ROWS } from './rows.js';

const SECTIONS = `${DIALOG}, form, nav, fieldset, table, [role=menu], [role=listbox], [role=tablist], [role=grid], [role=navigation]`;
const HEADINGS = 'h1, h2, h3, h4, [role=heading]';
/** How a value is written for each kind of field that is not typed in. @type {Record<string, string>} */
const FORMATS = { date: 'YYYY-MM-DD', month: 'YYYY-MM', time: 'HH:MM', 'datetime-local': 'YYYY-MM-DDTHH:MM', color: '#rrggbb' };

/** @typedef {{id: string, depth: number, role: string, name: string, value?: string, states?: string[], options?: string[], context: string, acts: boolean}} Line */

/** @param {string} text */
const cut = text => (text.length > 100 ? `${text.slice(0, 99)}…` : text);

/** The outermost element of a run that looks as if it can be clicked. @param {Element} element */
function isClickable(element) {
  const points = (/** @type {Element | null} */ at) => !!at && getComputedStyle(at).cursor === 'pointer';
  return !element.matches('label, body') && (element.hasAttribute('onclick') || points(element) && !points(parentOf(element))) && !element.querySelector(CONTROLS);
}

/** @param {Element} element */
function statesOf(element) {
  const stated = ['expanded', 'selected', 'pressed', 'invalid'].filter(name => element.getAttribute(`aria-${name}`) === 'true');
  const own = { checked: isChecked(element), disabled: isDisabled(element), required: element.matches('[required]'), collapsed: element.getAttribute('aria-expanded') === 'false' };
  const format = FORMATS[element.getAttribute('type') ?? ''] ?? [];
  return [format, stated].flat().concat(Object.entries(own).flatMap(([name, holds]) => (holds ? name : [])));
}

/** @param {Element} element */
function describeControl(element) {
  const hasValue = isField(element) && !element.matches('[type=checkbox], [type=radio], [aria-checked]');
  const value = hasValue ? valueOf(element) : '';
  const options = element instanceof HTMLSelectElement ? Array.from(element.options, option => cut(option.label)).slice(0, 30) : undefined;
  return { role: roleOf(element) || 'clickable', name: cut(nameOf(element) || iconOf(element)), value: value && isSecret(element) ? '•••' : cut(value), states: statesOf(element), options };
}

/** @param {number} next the number for the next new id */
export function snapshot(next) {
  /** @type {Line[]} */
  const lines = [];
  const id = (/** @type {Element} */ element) => idOf(element, () => `e${next++}`);
  /** @param {Element} element @param {number} depth @param {string} row */
  function visit(element, depth, row) {
    if (element.matches(CONTROLS) ? isUsable(element) : isShown(element) && isClickable(element)) {
      lines.push({ id: id(element), depth, ...describeControl(element), context: `${row} ${groupOf(element)}`, acts: true });
      if (!element.querySelector(CONTROLS) && !element.shadowRoot) return;
    } else if (WORDLESS.has(element.localName) || !element.checkVisibility() && !hasNoBox(element)) {
      return;
    } else if ((element.matches(HEADINGS) || element.matches('[role=alert], [role=status], [aria-live]') || !element.firstElementChild && isMessage(element)) && isShown(element) && textOf(element)) {
      lines.push({ id: id(element), depth, role: element.matches(HEADINGS) ? 'heading' : 'message', name: cut(textOf(element)), context: row, acts: false });
    }
    const [isRow, start] = [element.matches(ROWS), lines.length];
    const name = isRow ? cut(textOf(element, inner => inner.matches(CONTROLS))) : element.getAttribute('aria-label') ?? '';
    const groups = isRow ? !!name : element.matches(SECTIONS);
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child, depth + Number(groups), isRow && name ? name : row);
    if (groups && lines.length > start) lines.splice(start, 0, { id: id(element), depth, role: isRow ? 'row' : roleOf(element) || element.localName, name, context: '', acts: false });
  }
  if (document.body) visit(document.body, 0, '');
  return { lines, next };
}

/** `null` if the query finds no one element. @param {Query} query */
export function inspect(query) {
  const { element } = locate(query, () => true);
  if (!element) return null;
  const { fingerprint: { tag, label, group, attrs }, locators, xpath, box, rows, column } = probe(element);
  const texts = /** @type {{cells: {text: string}[]}[]} */ (rows).map(({ cells }) => cells.map(({ text }) => text));
  return { ...describeControl(element), tag, label, section: group, column, rows: texts, attrs, locators, xpath, box, isSecret: isSecret(element) };
}

/** `null` if `locator` finds no one element. @param {string} to @param {Locator | null} locator */
export function scrollPage(to, locator) {
  const root = document.scrollingElement ?? document.documentElement;
  // An app often scrolls in a box of its own.
  const scrolls = (/** @type {Element} */ box) => box.scrollHeight > box.clientHeight + 1 && (box === root || /auto|scroll/.test(getComputedStyle(box).overflowY));
  const box = [root, ...document.elementsFromPoint(innerWidth / 2, innerHeight / 2).reverse()].find(scrolls) ?? root;
  if (locator) {
    const { element } = locate({ locators: [locator], keys: [] });
    if (!element) return null;
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
  } else {
    const named = /** @type {Record<string, number>} */ ({ up: -0.9 * box.clientHeight, down: 0.9 * box.clientHeight, top: -box.scrollHeight, bottom: box.scrollHeight });
    box.scrollBy({ top: named[to] ?? Number(to), behavior: 'instant' });
  }
  return { top: Math.round(box.scrollTop), below: Math.round(box.scrollHeight - box.clientHeight - box.scrollTop) };
}

/** @type {HTMLCanvasElement | null} */
let overlay = null;

/** Draws each id over its element, or with none takes them away. A canvas adds no text to the page. @param {string[]} ids @param {boolean} isWhole */
export function showIds(ids, isWhole) {
  overlay?.remove();
  if (!ids.length) return;
  const root = document.documentElement;
  const [left, top] = isWhole ? [scrollX, scrollY] : [0, 0];
  overlay = Object.assign(document.createElement('canvas'), { width: root.clientWidth, height: isWhole ? Math.min(root.scrollHeight, 32_000) : innerHeight, popover: 'manual' });
  overlay.style.cssText = `position:${isWhole ? 'absolute' : 'fixed'};inset:0 auto auto 0;margin:0;padding:0;border:0;max-width:none;background:none;pointer-events:none`;
  const pen = /** @type {CanvasRenderingContext2D} */ (overlay.getContext('2d'));
  Object.assign(pen, { font: 'bold 12px sans-serif', strokeStyle: '#d6006e', textBaseline: 'top' });
  for (const id of ids) {
    for (const { x, y, width, height } of withId(id).map(element => faceOf(element).getBoundingClientRect())) {
      pen.strokeRect(x + left, y + top, width, height);
      pen.fillStyle = '#d6006e';
      pen.fillRect(x + left, y + top, pen.measureText(id).width + 4, 14);
      pen.fillStyle = '#fff';
      pen.fillText(id, x + left + 2, y + top + 1);
    }
  }
  root.append(overlay);
  overlay.showPopover();
}
