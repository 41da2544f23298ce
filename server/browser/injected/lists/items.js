// Reads the rows of a known list, and finds again the one that a loop is at. A row is known by its values and links,
// since its place and its element may change.
import { isChecked, isSecret, valueOf } from '../dom/control-state.js';
import { isField } from '../dom/roles.js';
import { CELLS, TABLES, headingsOf } from '../dom/tables.js';
import { withCss } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import { LOADING, RELATIVE_TIME } from '../words/lists.js';
import { partsWith } from './groups.js';

/**
 * A row that stands in for one that is yet to come.
 * @param {Element} row
 */
export const isPlaceholder = row => LOADING.test(row.textContent ?? '');

/** @param {List} list @param {Item | null} [outer] the item that the list is inside */
export function holderOf({ holder, row }, outer) {
  const area = outer ? rowOf(outer) : document;
  if (!area) return undefined;
  const exact = withCss(holder, area).filter(element => element.checkVisibility());
  /** @param {Element[]} found */
  const sole = found =>
    found.length && partsWith(found[0], row).includes(found.at(-1) ?? found[0]) ? found[0] : undefined;
  if (exact.length) return sole(exact);
  // The page around it may differ from one item to the next. Then it must be the only list of its kind.
  const own =
    holder
      .split(' > ')
      .at(-1)
      ?.replace(/:nth-child\(\d+\)/, '') ?? '';
  const likes = (own + row).includes('.')
    ? withCss(own, area).filter(element => isShown(element) && rowsIn(element, row).length)
    : [];
  return sole(likes);
}

/**
 * In the order in which they are drawn. Headings, placeholders and notes that span a table are no rows.
 * @param {Element} holder
 * @param {string} selector
 */
export function rowsIn(holder, selector) {
  const isNote = (/** @type {Element} */ row) =>
    row.matches('tr, [role=row]') &&
    (!row.querySelector('td, [role=cell], [role=gridcell]') ||
      (row.childElementCount === 1 && !!row.querySelector('[colspan]')));
  /** @param {Element} part */
  const inside = part =>
    part.shadowRoot
      ? Array.from(part.shadowRoot.children).filter(row => row.matches(selector))
      : Array.from(
          part.querySelectorAll(selector.includes(' > ') ? `:scope > ${selector}` : `:scope > :is(${selector})`),
        );
  const rows = partsWith(holder, selector)
    .flatMap(inside)
    .filter(row => isShown(row) && !isNote(row) && !isPlaceholder(row));
  const isPlaced = rows.length > 1 && getComputedStyle(rows[0]).position === 'absolute';
  return isPlaced ? rows.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top) : rows;
}

/**
 * The cell under a heading. `null` if the table has no such column.
 * @param {Element} row
 * @param {string} column
 */
export function cellUnder(row, column) {
  const table = row.closest(TABLES);
  const index = table && [...headingsOf(table)].find(([, heading]) => heading === column)?.[0];
  return index
    ? (row.querySelector(`[aria-colindex="${CSS.escape(index)}"]`) ??
        Array.from(row.children).filter(cell => cell.matches(CELLS))[Number(index) - 1])
    : null;
}

/**
 * An address is given whole.
 * @param {Element} element
 * @param {string} name
 */
export function attributeOf(element, name) {
  const value = element.closest(`[${CSS.escape(name)}]`)?.getAttribute(name) ?? '';
  if (name === 'value' && isSecret(element)) return '';
  return value && /^(href|src)$/.test(name) ? (URL.parse(value, document.baseURI)?.href ?? value) : value;
}

/** @param {Element} row @param {Field} field */
function valueIn(row, { css, column, attribute }) {
  const start = column ? cellUnder(row, column) : row;
  const element = css ? start?.querySelector(css) : start;
  if (!element || isSecret(element)) return '';
  if (attribute) return attributeOf(element, attribute);
  if (element.matches('[type=checkbox]')) return String(isChecked(element));
  return isField(element) ? valueOf(element) : textOf(element);
}

/** @param {Element} row @param {Field[]} fields */
export const valuesIn = (row, fields) => fields.map(field => valueIn(row, field));

/**
 * What tells a row from the others: its name with where it leads, or else all that it says.
 * @param {Field[]} fields
 * @param {string[]} values
 */
function markOf(fields, values) {
  const links = values.filter((value, i) => fields[i].attribute === 'href' && value);
  const own = links.filter(link => !leadsNowhere(link));
  return JSON.stringify(own.length ? [values[0], ...own] : values.filter(value => !RELATIVE_TIME.test(value)));
}

/** @param {string} link */
const leadsNowhere = link =>
  link.replace(/#$/, '') === location.href.replace(/#.*/, '') || link.startsWith('javascript:');

/** @param {Element[]} rows @param {Field[]} fields */
export function entriesOf(rows, fields) {
  return rows
    .map(row => {
      const values = valuesIn(row, fields);
      return {
        row,
        values,
        mark: markOf(fields, values),
        index: row.getAttribute('aria-rowindex') ?? row.getAttribute('data-index') ?? '',
      };
    })
    .filter(({ values }) => values.some(Boolean));
}

/**
 * By the loop's depth.
 * @type {Map<number, {turn: number, row: Element}>}
 */
const held = new Map();

/**
 * The row that a loop is at. It stays the same row when a step has changed its other texts.
 * @param {Item} item
 * @returns {Element | undefined}
 */
export function rowOf(item) {
  const { depth, turn, list, key, mark, nth, outer } = item;
  const known = held.get(depth);
  if (known?.turn === turn && known.row.isConnected && valuesIn(known.row, list.fields.slice(0, 1))[0] === key) {
    return known.row;
  }
  const holder = holderOf(list, outer);
  const entries = holder ? entriesOf(rowsIn(holder, list.row), list.fields) : [];
  const namesakes = entries.filter(({ values }) => values[0] === key);
  // Once a row that had twins has been worked on, another of them must not be taken for it.
  const same = known?.turn === turn && !item.isAlone ? undefined : entries.filter(entry => entry.mark === mark)[nth];
  const row = (same ?? (item.isAlone && namesakes.length === 1 ? namesakes[0] : undefined))?.row;
  if (row) held.set(depth, { turn, row });
  return row;
}
