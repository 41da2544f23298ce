// What a loop sees of its list, and the moves that show more of it. A virtual list is scrolled so that no row is passed
// before it has been drawn.
import { changeCount, nextFrame, until } from '../dom/events.js';
import { scrolls, viewTopOf } from '../dom/layout.js';
import { holds, lineage } from '../dom/tree.js';
import { cellUnder, entriesOf, holderOf, isPlaceholder, rowOf, rowsIn, valuesIn } from './items.js';
import {
  LIST_DRAW_TIMEOUT_MS,
  LOOP_SCROLL_SHARE,
  ROW_CONTROL_TIMEOUT_MS,
  SCROLL_REACTION_TIMEOUT_MS,
} from './limits.js';
import { countNear } from './counts.js';
import { nameOf } from '../dom/names.js';
import { findPager, untriedPager } from './pagers.js';
import { idsOfRows } from './row-ids.js';
import { isDisabled } from '../dom/control-state.js';
import { locate } from '../locator/locate.js';
import { RELATIVE_TIME } from '../words/lists.js';

const UNKNOWN_ROWS = 2 ** 31;

/** Lists whose blank end stayed blank when it came into view. */
const complete = new WeakSet();

/** @param {Element} element */
const hasText = element => !!element.textContent?.trim();

/**
 * An empty list has one note at most, and that is not that it is loading. A note may be slotted in.
 * @param {Element} holder
 * @param {string} selector
 */
function saysMoreThanEmpty(holder, selector) {
  const parts = [...holder.children, ...(holder.shadowRoot?.children ?? [])].filter(
    part => part.checkVisibility() && hasText(part),
  );
  return parts.some(isPlaceholder) || parts.filter(part => !part.matches(selector)).length > 1;
}

/** @param {List} list @param {Item | null} outer */
export function readList(list, outer) {
  const holder = holderOf(list, outer);
  if (!holder) return null;
  const rows = rowsIn(holder, list.row);
  const found = entriesOf(rows, list.fields);
  const ids = idsOfRows(found.map(({ row }) => row));
  const entries = found.map(({ row, ...entry }, i) => ({
    ...entry,
    ids: ids[i],
    content: JSON.stringify([entry.values.filter(value => !RELATIVE_TIME.test(value)), ids[i]]),
  }));
  return {
    entries,
    missingColumn: rows[0] && list.fields.find(({ column }) => column && cellUnder(rows[0], column) === null)?.column,
    isUnreadable: !entries.length && (rows.some(hasText) || saysMoreThanEmpty(holder, list.row)),
  };
}

/** @param {Element} row */
const scrollerOf = row => lineage(row).slice(1).find(scrolls);

/**
 * How far the room that a list keeps for its rows reaches, drawn or not.
 * @param {Element} row
 * @param {Element} box
 * @param {'top' | 'bottom'} side
 */
function extentOf(row, box, side) {
  const [, holder, ...outer] = lineage(row);
  let reach = row.getBoundingClientRect()[side];
  for (const part of [holder, ...outer]) {
    const beyond = new Range();
    beyond.selectNodeContents(part);
    if (part === holder) beyond.collapse();
    else beyond[side === 'top' ? 'setEndBefore' : 'setStartAfter'](holder);
    if (part.matches('body, html') || String(beyond).trim()) break;
    if (part === box) return viewTopOf(box) - box.scrollTop + (side === 'top' ? 0 : box.scrollHeight);
    reach = part.getBoundingClientRect()[side];
  }
  return reach;
}

/**
 * The outermost row that has values, and those values.
 * @param {Element} holder
 * @param {List} list
 * @param {'top' | 'bottom'} side
 */
function outermostRow(holder, { row: selector, fields }, side) {
  const row = rowsIn(holder, selector)[side === 'top' ? 'find' : 'findLast'](each =>
    valuesIn(each, fields).some(Boolean),
  );
  return { row, values: row && JSON.stringify(valuesIn(row, fields)) };
}

/**
 * Waits for another outermost row.
 * @param {Element} holder
 * @param {List} list
 * @param {'top' | 'bottom'} side
 * @param {string | undefined} before
 */
const untilRedrawn = (holder, list, side, before) =>
  until(
    LIST_DRAW_TIMEOUT_MS,
    () => !holder.isConnected || (outermostRow(holder, list, side).values ?? before) !== before,
  );

/**
 * Scrolls a virtual list back to its first rows.
 * @param {List} list
 * @param {Item | null} outer
 * @returns {Promise<boolean>} whether other rows came
 */
export async function rewindList(list, outer) {
  const holder = outer ? undefined : holderOf(list);
  if (!holder) return false;
  const { row: first, values } = outermostRow(holder, list, 'top');
  const box = first && scrollerOf(first);
  if (!first || !box) return false;
  const [start, { top, height }] = [extentOf(first, box, 'top'), first.getBoundingClientRect()];
  if (start >= viewTopOf(box) - 1 || top - start < height - 1) return false;
  box.scrollBy({ top: start - viewTopOf(box), behavior: 'instant' });
  return untilRedrawn(holder, list, 'top', values);
}

/**
 * Scrolls towards the rows after the last, and never past one.
 * @param {List} list
 * @param {Item | null} outer
 * @returns {Promise<boolean>} whether anything moved
 */
export async function scrollList(list, outer) {
  const holder = holderOf(list, outer);
  if (!holder) return false;
  const { row: last, values } = outermostRow(holder, list, 'bottom');
  if (!last) return false;
  const [{ top, bottom }, changes, box] = [last.getBoundingClientRect(), changeCount(), scrollerOf(last)];
  // Rows within the last screenful cannot be passed over.
  const mayPassRows = box && !complete.has(holder) && extentOf(last, box, 'bottom') - bottom > box.clientHeight;
  if (top > viewTopOf(box) + 1) last.scrollIntoView({ block: 'start', behavior: 'instant' });
  const hasMoved = () => !last.isConnected || Math.abs(last.getBoundingClientRect().top - top) > 1;
  if (!hasMoved()) box?.scrollBy({ top: box.clientHeight * LOOP_SCROLL_SHARE, behavior: 'instant' });
  if (!hasMoved()) return false;
  await nextFrame();
  await until(SCROLL_REACTION_TIMEOUT_MS, () => changeCount() > changes);
  if (mayPassRows && !(await untilRedrawn(holder, list, 'bottom', values))) complete.add(holder);
  return true;
}

/**
 * @param {List} list
 * @param {Item | null} outer
 * @param {string[]} avoid the names of controls that the plan's own steps click
 */
export function pagerOf(list, outer, avoid) {
  const holder = holderOf(list, outer);
  return holder ? findPager(rowsIn(holder, list.row), holder, { known: list.pager, avoid }) : null;
}

/** @param {List} list @param {Item | null} outer */
export function countOf(list, outer) {
  const holder = holderOf(list, outer);
  if (!holder) return null;
  const rows = rowsIn(holder, list.row);
  const link = findPager(rows, holder, { known: list.pager }) ? undefined : untriedPager(rows);
  // No number of rows would show that such a link leads to no more.
  const doubt = link && { least: UNKNOWN_ROWS, isRange: true, text: nameOf(link) };
  return countNear(rows) ?? doubt ?? null;
}

/**
 * Whether the row that a loop is at has the query's element in a usable state, and whether other rows do.
 * @param {Query} query
 */
export async function rowHas(query) {
  /** @param {Element} element */
  const isEnabled = element => !isDisabled(element);
  /** @param {Located} located */
  const isFound = located => !!located.element || located.ambiguous;
  const own = await until(ROW_CONTROL_TIMEOUT_MS, () => isFound(locate(query, isEnabled)));
  const holder = query.item && holderOf(query.item.list, query.item.outer);
  const rows = holder && query.item && !own ? rowsIn(holder, query.item.list.row) : [];
  const isInRow = (/** @type {Element} */ element) => isEnabled(element) && rows.some(row => holds(row, element));
  return {
    own,
    others: !own && isFound(locate({ ...query, item: null }, isInRow)),
    isThere: !!query.item && !!rowOf(query.item),
  };
}
