// Describes an element before a gesture changes the page: its fingerprint, the rows around it, and all else that
// learning may ask about later.
import { dateOf } from '../actions/calendar.js';
import { isInConsentNotice, isInCover } from '../actions/overlays.js';
import { othersSelected, questionOf, rowsUnder } from '../actions/preconditions.js';
import { warningsFor } from '../actions/warnings.js';
import { isSecret, valueOf } from '../dom/control-state.js';
import { DIALOG, layerOf } from '../dom/layout.js';
import { nameOf } from '../dom/names.js';
import { CONTROLS, FIELDS, familyOf, isEditorKeyInput, isField, isRich } from '../dom/roles.js';
import { classesOf, cssInRow, shapeOf, xpathOf } from '../dom/selectors.js';
import { CELLS, TABLES, columnOf, headingsOf } from '../dom/tables.js';
import { ownText, runsIn } from '../dom/text-runs.js';
import { closest, holds, lineage, queryAll } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import { describeList } from '../lists/describe-list.js';
import { LONG_LIST } from '../lists/limits.js';
import { pagesOver } from '../lists/pagers.js';
import { ROWS, cellsOf, hasTwinList, listTitleOf, neighboursOf, rowsAround } from '../lists/rows.js';
import { ownPartsOf } from '../lists/sentences.js';
import { fingerprintElement, twinsAmong } from '../locator/fingerprint.js';
import { isCommand } from '../locator/similarity.js';
import {
  ANCESTOR_DEPTH,
  CONTAINER_CHILDREN,
  KEY_COLUMNS,
  MAX_ALIKE,
  MAX_CELLS,
  MAX_CELL_LENGTH,
  MAX_COMMON_WORDS,
  MAX_NOTED_LISTS,
  MAX_TEXT_LENGTH,
  MAX_VALUE_LENGTH,
  SHADOW_HITS_LIMIT,
} from './limits.js';

const PANES = `${DIALOG}, [role=tabpanel]`;

export const DOCUMENT_ID = Math.random().toString(36).slice(2, 10);
/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
let lastNumber = 0;

/** @param {Element} element */
export function numberOf(element) {
  if (!numbers.has(element)) numbers.set(element, ++lastNumber);
  return /** @type {number} */ (numbers.get(element));
}

const hadSeveral = new WeakSet();

/** Before a search, which may leave one card of a list, with nothing to show that it is one of several. */
export function noteLists() {
  for (const second of queryAll('[class]:nth-child(2)').slice(0, MAX_NOTED_LISTS)) {
    const first = second.previousElementSibling;
    if (first?.className === second.className && second.parentElement) hadSeveral.add(second.parentElement);
  }
}

/**
 * Whether no other row of its list has a text.
 * @param {Element} row
 * @param {Element[]} siblings
 * @returns {(run: Element, text: string) => boolean}
 */
function uniqueAmong(row, siblings) {
  if (siblings.length <= LONG_LIST) {
    return (_, text) =>
      !siblings.some(other => other.textContent?.includes(text) && cellsOf(other).some(cell => cell.text === text));
  }
  // In a long list only the same column is compared, and only the first few, which are enough to name a row.
  return run => {
    const column = Array.from(row.children).findIndex(cell => cell.contains(run));
    const own = row.children[column]?.textContent;
    return column >= 0 && column < KEY_COLUMNS && !siblings.some(other => other.children[column]?.textContent === own);
  };
}

/** @param {Element} element @param {Fingerprint} print @param {Element[]} hits */
function describeRows(element, print, hits) {
  const lastLeft = lineage(element).filter(
    at => at.parentElement?.childElementCount === 1 && hadSeveral.has(at.parentElement),
  );
  return rowsAround(element, lastLeft.map(shapeOf)).flatMap((row, level) => {
    const css = cssInRow(row, element);
    const neighbours = neighboursOf(row);
    // Two halves of a layout look alike too, but only rows repeat their controls.
    const like = classesOf(row).length ? shapeOf(element) : css;
    const repeats =
      lastLeft.includes(row) || neighbours.some(other => other.matches(css) || queryAll(like, other).length);
    if (!repeats && !row.matches(ROWS)) return [];
    // A page's dialogs and the panes of its tabs look alike too, and all but one are hidden.
    const isPane = () =>
      !lastLeft.includes(row) &&
      !neighbours.some(isShown) &&
      lineage(element).some(at => holds(row, at) && (at.matches(PANES) || getComputedStyle(at).position === 'fixed'));
    if (!row.matches(ROWS) && isPane()) return [];
    const siblings = Array.from(row.parentElement?.children ?? []).filter(
      other => other !== row && other.localName === row.localName,
    );
    const isUnique = uniqueAmong(row, siblings);
    // Beside a box, a label names the row's thing. Beside any other field, it only says what to enter.
    const labelsFields = isField(element) || queryAll(FIELDS, row).some(field => familyOf(field) !== 'toggle');
    /** @param {Element} run @param {string} text */
    const isOfControl = (run, text) =>
      !!closest(run, isCommand(text) && !text.includes(' ') ? `${CONTROLS}, a` : 'button, [role=button]') ||
      (labelsFields && !!closest(run, 'label'));
    const words = neighbours.map(other => textOf(other).split(' '));
    const common = (words[0] ?? []).filter(word => words.every(each => each.includes(word))).slice(0, MAX_COMMON_WORDS);
    const cells = cellsOf(row)
      .filter(({ text }) => text.length <= MAX_CELL_LENGTH)
      .slice(0, MAX_CELLS)
      .map(({ run, text }) => ({
        text,
        column: columnOf(run),
        own: holds(element, run),
        unique: isUnique(run, text),
        control: isOfControl(run, text) && !row.matches(CONTROLS),
        parts: ownPartsOf(text, common, siblings),
      }));
    const table = closest(row, TABLES);
    const likes = [element, ...neighbours.flatMap(other => queryAll(css, other).slice(0, 1))].map(like => textOf(like));
    const kinds = new Set(likes).size;
    const isColumnOfData = () => 2 * kinds > likes.length && !!columnOf(element) && !likes.some(isCommand);
    const varied = kinds > 2 && (kinds === likes.length || isColumnOfData());
    return {
      level,
      varied,
      repeated: neighbours.some(other => queryAll(css, other).some(twin => nameOf(twin) === print.name)),
      list: level === 0 && hasTwinList(row) ? listTitleOf(row) : '',
      shape: shapeOf(row),
      count: siblings.length + 1,
      cells,
      headings: table ? [...headingsOf(table).values()] : [],
      common,
      css,
      listing: row.matches('[role=option], [role=treeitem]') ? null : describeList(row, numberOf, false),
      twins: twinsAmong(
        element,
        print,
        hits.filter(hit => row.contains(hit) || (hits.length < SHADOW_HITS_LIMIT && holds(row, hit))),
      ),
    };
  });
}

/**
 * How many other elements are offered in the same way.
 * @param {Element} element
 * @param {Fingerprint} print
 */
function countAlike(element, print) {
  const area = lineage(element)[4] ?? document.documentElement;
  const roleOrTag = element.hasAttribute('role') ? `[role="${CSS.escape(print.role ?? '')}"]` : CSS.escape(print.tag);
  const like = print.family === 'plain' ? shapeOf(element) : roleOrTag;
  return queryAll(like, area)
    .slice(0, MAX_ALIKE)
    .filter(other => other !== element && familyOf(other) === print.family && isShown(other)).length;
}

/** @param {Element} element */
function partsOfName(element) {
  const runs = runsIn(element, undefined, MAX_CELLS).filter(isShown);
  // A word that is marked in the middle of a text is no text of its own.
  const parts = runs.filter(run => !runs.some(outer => outer !== run && outer.contains(run)));
  return runs.length > 1 ? parts.map(ownText) : [];
}

/** @param {Element} element @returns {ElementSnapshot} */
export function snapshotElement(element) {
  const { fingerprint, locators, hits } = fingerprintElement(element);
  const { left, top, width, height } = element.getBoundingClientRect();
  const isBig = element.childElementCount > CONTAINER_CHILDREN || element.matches('html, body');
  return {
    document: DOCUMENT_ID,
    element: numberOf(element),
    fingerprint,
    locators,
    text: isBig || isField(element) ? '' : textOf(element).slice(0, MAX_TEXT_LENGTH),
    value: isBig || isSecret(element) ? '' : valueOf(element).slice(0, MAX_VALUE_LENGTH),
    column: closest(element, CELLS) ? columnOf(element) : '',
    parts: fingerprint.family === 'press' ? partsOfName(element) : [],
    xpath: xpathOf(element),
    box: [left, top, width, height].map(Math.round),
    view: { x: innerWidth, y: innerHeight },
    ancestors: lineage(element).slice(1, ANCESTOR_DEPTH).map(numberOf),
    rows: describeRows(element, fingerprint, hits),
    alike: countAlike(element, fingerprint),
    command: isCommand(fingerprint.name ?? ''),
    clickable: getComputedStyle(element).cursor === 'pointer' || !!closest(element, '[onclick], [tabindex="0"]'),
    readonly: element.matches('[readonly]'),
    rich: isRich(element),
    conduit: isEditorKeyInput(element),
    consent: isInConsentNotice(element),
    floating: !!layerOf(element),
    covering: isInCover(element),
    pagesOver: isField(element) ? null : pagesOver(element),
    date: isBig ? null : dateOf(element),
    question: questionOf(element),
    warnings: isBig ? null : warningsFor(element).length,
    othersSelected: othersSelected(element)?.length,
    soleRow: rowsUnder(element).flatMap((row, _, all) =>
      all.length === 1
        ? cellsOf(row)
            .slice(0, MAX_CELLS)
            .map(({ text }) => text.slice(0, MAX_CELL_LENGTH))
        : [],
    ),
  };
}
