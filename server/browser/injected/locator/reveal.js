// Harmless moves that bring an element into the page or into view: opening, hovering, scrolling and paging. Each search
// remembers its moves, and makes none twice.
import { changeCount, nextFrame, until } from '../dom/events.js';
import { isUsable } from '../dom/hit-target.js';
import { DIALOG, layerOf, scrolls, viewTopOf } from '../dom/layout.js';
import { nameOf } from '../dom/names.js';
import { CONTROLS } from '../dom/roles.js';
import { closest, holds, lineage, queryAll } from '../dom/tree.js';
import { isShown } from '../dom/visibility.js';
import { LIST_DRAW_TIMEOUT_MS, LIST_GROWTH_TIMEOUT_MS, SCROLL_REACTION_TIMEOUT_MS } from '../lists/limits.js';
import { nextPager } from '../lists/pagers.js';
import { ROWS, rowsAround } from '../lists/rows.js';
import {
  DRAWN_SCREENFULS,
  MAX_ENTRY_CANDIDATES,
  MAX_FALLBACK_ROWS,
  MAX_ROW_CANDIDATES,
  SCROLLER_SAMPLE_STEP,
  SEARCH_SCROLL_SHARE,
  SECTION_SIMILARITY,
} from './limits.js';
import { locate } from './locate.js';
import { scopeOf } from './scope.js';
import { similarity } from './similarity.js';
import { isSameKind, matches } from './strategies.js';

/** @typedef {{element: Element, by: 'click' | 'hover', note: string}} Move */
/** @typedef {{rewound: boolean, done: boolean, drawsRows: boolean}} Scrolling */

const CLOSED =
  '[aria-expanded=false]:not(input, [role=combobox]), details:not([open]) > summary, [role=tab][aria-selected=false]';

/**
 * The moves that each search has made. One search may run inside another, to find what to hover over.
 * @type {Map<Query['search'], {
 *   click: WeakSet<Element>, hover: WeakSet<Element>, scrolled: WeakMap<Element, Scrolling>
 * }>}
 */
const searches = new Map();

/** @param {Query} query */
export function startSearch({ search }) {
  const moves = { click: new WeakSet(), hover: new WeakSet(), scrolled: new WeakMap() };
  searches.set(search, moves);
  return moves;
}

/** @param {Query} query */
const movesOf = query => searches.get(query.search) ?? startSearch(query);

/**
 * The controls that open the closed parts around a hidden element, outermost first.
 * @param {Element} hidden
 * @param {Query} query
 */
function openersOf(hidden, { opener: shape }) {
  const closed = queryAll(CLOSED).filter(isShown);
  const branch = lineage(hidden).find(isShown);
  const demonstrated =
    shape && branch
      ? matches({ strategy: 'css', value: shape }, branch, null).filter(
          opener => isShown(opener) && opener.parentElement === branch,
        )
      : [];
  if (demonstrated.length === 1) return demonstrated;
  return lineage(hidden)
    .toReversed()
    .flatMap(part =>
      closed.filter(opener => {
        const names = ['aria-controls', 'href', 'data-target'].flatMap(name =>
          (opener.getAttribute(name) ?? '').replace('#', '').split(' '),
        );
        const controlsIt = part.id && names.includes(part.id);
        const isItsSummary = opener.localName === 'summary' && opener.parentElement === part;
        const standsBeforeIt = [opener, opener.parentElement].includes(part.previousElementSibling) && !isShown(part);
        return controlsIt || isItsSummary || standsBeforeIt;
      }),
    );
}

/**
 * The next untried way to open whatever hides the element.
 * @param {Query} query
 * @returns {Move | undefined}
 */
export function nextOpening(query) {
  const located = locate(query, element => !isUsable(element));
  const hidden = located.element ?? located.hits?.[0];
  const rows = query.keys.length || query.item ? /** @type {Element[]} */ (scopeOf(query).areas).slice(0, 1) : [];
  const group = query.print?.group;
  const titled = queryAll(CLOSED).filter(
    opener =>
      isShown(opener) &&
      !opener.hasAttribute('aria-haspopup') &&
      similarity(nameOf(opener), group) > SECTION_SIMILARITY,
  );
  const shownAround = hidden && !closest(hidden, DIALOG) ? lineage(hidden).find(isShown) : undefined;
  const hovers = [shownAround ?? [], rows].flat().filter(element => !element.matches('body, html'));
  /** @type {Move[]} */
  const moves = [
    ...[...(hidden ? openersOf(hidden, query) : []), ...titled].map(
      element => /** @type {Move} */ ({ element, by: 'click', note: `Opened “${nameOf(element)}” to reach it.` }),
    ),
    ...hovers.map(element => /** @type {Move} */ ({ element, by: 'hover', note: '' })),
  ];
  const tried = movesOf(query);
  const move = moves.find(({ element, by }) => !tried[by].has(element));
  if (move) tried[move.by].add(move.element);
  return move;
}

/**
 * Entries of the list in which the element would be.
 * @param {Query} query
 */
function listEntriesFor({ print, keys }) {
  if (!print) return keys.length ? queryAll(ROWS).filter(isShown).slice(0, MAX_FALLBACK_ROWS) : [];
  const likes = queryAll(CSS.escape(print.tag))
    .filter(element => isSameKind(element, print) && (element.getAttribute('role') ?? print.role) === print.role)
    .slice(0, MAX_ENTRY_CANDIDATES)
    .filter(isShown);
  const inRows = likes.slice(0, MAX_ROW_CANDIDATES).filter(element => rowsAround(element, print.rowShapes).length);
  if (keys.length) {
    return inRows.length
      ? inRows
      : queryAll(ROWS)
          .filter(row => isShown(row) && !closest(row, 'nav'))
          .slice(0, MAX_FALLBACK_ROWS);
  }
  const listedOnes = likes.filter(element => element.matches('[role=option], [role=menuitem]') || layerOf(element));
  return [listedOnes, inRows, likes].find(list => list.length) ?? [];
}

/** @param {Query} query */
function scrollersFor(query) {
  const likes = listEntriesFor(query);
  const around = likes
    .filter((_, i) => i % SCROLLER_SAMPLE_STEP === 0 || i === likes.length - 1)
    .flatMap(like => lineage(like).filter(scrolls));
  const page = document.scrollingElement;
  return [...new Set([...around, ...(page && scrolls(page) && !query.fresh ? [page] : [])])];
}

/**
 * Whether the list's entries reach the lower half of what `box` shows.
 * @param {Element} box
 * @param {Query} query
 */
function isDrawn(box, query) {
  const top = viewTopOf(box);
  return listEntriesFor(query).some(like => {
    const depth = like.getBoundingClientRect().bottom - top;
    return depth > box.clientHeight / 2 && depth < box.clientHeight * DRAWN_SCREENFULS;
  });
}

/**
 * Scrolls on by a screenful, from the top to the end of each list.
 * @param {Query} query
 * @returns {Promise<boolean>} false once there is no more
 */
export async function scrollOn(query) {
  const { scrolled } = movesOf(query);
  const box = scrollersFor(query).find(each => !scrolled.get(each)?.done);
  if (!box) return false;
  const state = scrolled.get(box) ?? { rewound: box.scrollTop === 0, done: false, drawsRows: true };
  scrolled.set(box, state);
  const [from, height, changes] = [box.scrollTop, box.scrollHeight, changeCount()];
  box.scrollTo({ top: state.rewound ? from + box.clientHeight * SEARCH_SCROLL_SHARE : 0, behavior: 'instant' });
  state.rewound = true;
  await nextFrame();
  await until(SCROLL_REACTION_TIMEOUT_MS, () => changeCount() > changes);
  if (box.scrollTop === from) state.done = !(await until(LIST_GROWTH_TIMEOUT_MS, () => box.scrollHeight > height));
  else state.drawsRows &&= await until(LIST_DRAW_TIMEOUT_MS, () => isDrawn(box, query));
  return true;
}

/**
 * The control that shows more of the list in which the element would be.
 * @param {Query} query
 */
export function pagerFor(query) {
  const rows = listEntriesFor(query).flatMap(like => rowsAround(like, query.print?.rowShapes).slice(0, 1));
  const last = rows.at(-1);
  const pager =
    last && rows.some(row => row !== last && row.parentElement === last.parentElement) ? nextPager(last) : null;
  return pager && !rows.some(row => holds(row, pager)) && pager.matches(`${CONTROLS}, a`) ? pager : null;
}

/** @param {Query} query @param {number} ms */
export const listFills = (query, ms) => until(ms, () => listEntriesFor(query).length > 0);

/**
 * Changes when a list shows other entries.
 * @param {Query} query
 */
export const listContent = query =>
  listEntriesFor(query)
    .map(like => (rowsAround(like, query.print?.rowShapes)[0] ?? like).textContent)
    .join('\n') + document.querySelectorAll('*').length;
