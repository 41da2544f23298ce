// The columns of tables and ARIA grids. A cell finds its heading by `aria-colindex`, or else by its place in the row.
import { cached } from './cache.js';
import { closest } from './tree.js';
import { textOf } from './visibility.js';

export const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader]';

/**
 * The headings of a table's columns, by the cells' index.
 * @param {Element} table
 */
export const headingsOf = cached((/** @type {Element} */ table) => {
  const marked = table.querySelector('[role=columnheader]');
  const row = marked
    ? (marked.closest('tr, [role=row]') ?? marked.parentElement)
    : table.querySelector('thead tr:last-child, tr');
  const cells = Array.from(row?.querySelectorAll('th, td, [role=columnheader]') ?? []);
  const holdsData = () => cells.some(cell => cell.localName === 'td' && textOf(cell));
  if (!row?.closest('thead') && (cells.length < 2 || holdsData())) return new Map();
  return new Map(cells.map((cell, index) => [cell.getAttribute('aria-colindex') ?? String(index + 1), textOf(cell)]));
});

export const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';

/**
 * The heading of the column that an element is in.
 * @param {Element} element
 * @returns {string}
 */
export function columnOf(element) {
  const cell = closest(element, CELLS);
  const table = cell && closest(cell, TABLES);
  if (!table) return '';
  const index =
    cell.getAttribute('aria-colindex') ??
    String(
      Array.from(cell.parentElement?.children ?? [])
        .filter(other => other.matches(CELLS))
        .indexOf(cell) + 1,
    );
  const heading = headingsOf(table).get(index) ?? '';
  return heading === textOf(cell) ? '' : heading;
}
