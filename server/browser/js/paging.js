// What a loop sees of its list, and the moves that show more of it.
import { holds, lineage, scrolls } from './dom.js';
import { changeCount, nextFrame, until } from './events.js';
import { cellUnder, entriesIn, holderOf, rowsIn } from './lists.js';
import { nextPager } from './pagers.js';

/** How long a virtual list gets to draw the rows that have come into view. */
export const DRAWING_MS = 1200;

/** Lists whose blank end stayed blank when it came into view. */
const complete = new WeakSet();

/** @param {List} list @param {Item | null} outer */
export function readList(list, outer) {
  const holder = holderOf(list, outer);
  if (!holder) return null;
  const [first] = rowsIn(holder, list.row);
  const entries = entriesIn(holder, list).map(({ row, ...entry }) => entry);
  const others = Array.from(holder.children).filter(child => child.checkVisibility() && !child.matches(list.row) && child.textContent?.trim());
  return {
    entries,
    missingColumn: first && list.fields.find(({ column }) => column && cellUnder(first, column) === null)?.column,
    isUnreadable: !entries.length && (others.length > 1 || rowsIn(holder, list.row).some(row => row.textContent?.trim())),
  };
}

/** Whether more than a screenful is kept blank after the last row, as for rows yet to be drawn. @param {Element} last @param {Element} box */
function hasBlankEnd(last, box) {
  const [, holder, ...outer] = lineage(last);
  const after = new Range();
  after.setStartAfter(holder);
  for (const part of [holder, ...outer]) {
    if (part !== holder) after.setEnd(part, part.childNodes.length);
    if (part.matches('body, html') || String(after).trim()) return false;
    const { top, bottom } = part.getBoundingClientRect();
    const end = part === box ? top + box.scrollHeight - box.scrollTop : bottom;
    if (end - last.getBoundingClientRect().bottom > box.clientHeight) return true;
    if (part === box) break;
  }
  return false;
}

/** Scrolls towards the rows after the last, and never past one. @param {List} list @param {Item | null} outer @returns {Promise<boolean>} whether anything moved */
export async function scrollList(list, outer) {
  const holder = holderOf(list, outer);
  const last = holder && rowsIn(holder, list.row).at(-1);
  if (!holder || !last) return false;
  const [top, changes] = [last.getBoundingClientRect().top, changeCount()];
  const box = lineage(last).slice(1).find(scrolls);
  const edge = box && box !== document.scrollingElement ? box.getBoundingClientRect().top : 0;
  const drawn = box && !complete.has(holder) && hasBlankEnd(last, box) ? holder.textContent : null;
  if (top > edge + 1) last.scrollIntoView({ block: 'start', behavior: 'instant' });
  const hasMoved = () => !last.isConnected || Math.abs(last.getBoundingClientRect().top - top) > 1;
  if (!hasMoved()) box?.scrollBy({ top: box.clientHeight * 0.8, behavior: 'instant' });
  if (!hasMoved()) return false;
  await nextFrame();
  await until(40, () => changeCount() > changes);
  if (drawn !== null && !await until(DRAWING_MS, () => !holder.isConnected || holder.textContent !== drawn)) complete.add(holder);
  return true;
}

/** @param {List} list @param {Item | null} outer */
export function pagerOf(list, outer) {
  const holder = holderOf(list, outer);
  const rows = holder ? rowsIn(holder, list.row) : [];
  return holder ? nextPager(rows.at(-1) ?? holder, control => !rows.some(row => holds(row, control))) : null;
}
