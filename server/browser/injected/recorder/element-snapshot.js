// Describing an element, before an action changes the page, so that it can be found again.
import { dateOf } from './calendar.js';
import { CONTROLS, familyOf, isConduit, isField, isInput, isRich, isSecret, isUsable, roleOf, valueOf } from './controls.js';
import { closest, holds, isShown, layerOf, lineage, queryAll, textOf } from './dom.js';
import { listingOf } from './listing.js';
import { TELLS, distinct, doTheSame, hitsOf } from './locate.js';
import { CELLS, columnOf, groupOf, iconOf, labelOf, nameOf } from './names.js';
import { isInConsentNotice } from './overlays.js';
import { pagesOver } from './pagers.js';
import { othersSelected, questionOf, rowsUnder } from './premises.js';
import { LONG_LIST, ROWS, cellsOf, neighboursOf, rowsAround } from './rows.js';
import { attrsOf, classesOf, cssInRow, cssPath, shapeOf, xpathOf } from './selectors.js';
import { isCommand } from './words.js';

export const DOCUMENT = Math.random().toString(36).slice(2, 10);
const MOST_PEERS = 16;
/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
let lastNumber = 0;

/** @param {Element} element */
export function numberOf(element) {
  if (!numbers.has(element)) numbers.set(element, ++lastNumber);
  return /** @type {number} */ (numbers.get(element));
}

/** The part of the page to compare an element with. In a long list, the rows beside its own are enough. @param {Element} element @returns {(Element | Document)[]} */
function areasAround(element) {
  const row = lineage(element).find(at => (at.parentElement?.childElementCount ?? 0) > LONG_LIST);
  if (!row?.parentElement) return [document];
  const rows = Array.from(row.parentElement.children);
  return rows.slice(Math.max(0, rows.indexOf(row) - 15), rows.indexOf(row) + 15);
}

/** Whether no other row of its list has a text. @param {Element} row @param {Element[]} siblings @returns {(run: Element, text: string) => boolean} */
function uniqueAmong(row, siblings) {
  if (siblings.length <= LONG_LIST) return (_, text) => !siblings.some(other => other.textContent?.includes(text) && cellsOf(other).some(cell => cell.text === text));
  // In a long list only the same column is compared, and only the first few, which are enough to name a row.
  return run => {
    const column = Array.from(row.children).findIndex(cell => cell.contains(run));
    const own = row.children[column]?.textContent;
    return column >= 0 && column < 4 && !siblings.some(other => other.children[column]?.textContent === own);
  };
}

/** The nearest other controls, one of each name and group. @param {Element} element @param {Element[]} twins @returns {Peer[]} */
function peersOf(element, twins) {
  const selector = familyOf(element) === 'plain' && element.classList.length ? `${CONTROLS}, ${shapeOf(element)}` : CONTROLS;
  const all = areasAround(element).flatMap(area => queryAll(selector, area));
  const index = all.indexOf(element);
  const start = index >= 0 ? index : all.findIndex(other => element.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
  /** @type {Map<string, Peer>} */
  const peers = new Map();
  /** @param {Element | undefined} other */
  const add = other => {
    if (!other || other === element || !isUsable(other) || doTheSame(element, other)) return;
    const peer = /** @type {Peer} */ ([nameOf(other).slice(0, 80), groupOf(other), familyOf(other)]);
    peers.set(peer.join(), peer);
  };
  for (let away = 0; away < 30 && peers.size < MOST_PEERS; away++) [all[start + away], all[start - away]].forEach(add);
  twins.slice(0, 4).forEach(add);
  return [...peers.values()];
}

/** @param {Element} element @param {Fingerprint} print @param {Element[]} hits @returns {Twins | undefined} */
function twinsAmong(element, print, hits) {
  const all = distinct(hits);
  const others = all.filter(hit => hit !== element && !doTheSame(hit, element) && !holds(element, hit));
  if (!others.length) return undefined;
  const ways = /** @type {const} */ (['group', 'attribute', 'class']);
  const toldBy = ways.find(way => TELLS[way](element, print) && !others.some(other => TELLS[way](other, print))) ?? 'order';
  return { count: all.length, index: all.findIndex(hit => hit === element || holds(element, hit)), toldBy };
}

/** @param {Element} element @param {Fingerprint} print @returns {Locator[]} */
function locatorsFor(element, { family, role, name, label, attrs = {} }) {
  const locators = [];
  if (name && role && family !== 'plain') locators.push({ strategy: 'role', role, name });
  if (attrs.testid) locators.push({ strategy: 'testid', value: attrs.testid });
  if (isField(element) && label) locators.push({ strategy: 'label', value: label });
  if (attrs.placeholder) locators.push({ strategy: 'placeholder', value: attrs.placeholder });
  if (name && !isField(element) && (family === 'plain' ? textOf(element).includes(name) : name === textOf(element) || isInput(element))) locators.push({ strategy: 'text', value: name });
  if (!locators.length) locators.push({ strategy: 'css', value: shapeOf(element) + (attrs.type ? `[type="${CSS.escape(attrs.type)}"]` : '') });
  return [...locators, { strategy: 'css', value: cssPath(element) }];
}

/** @param {Element} element @param {Fingerprint} print @param {Element[]} hits */
function describeRows(element, print, hits) {
  return rowsAround(element).flatMap((row, level) => {
    const css = cssInRow(row, element);
    const neighbours = neighboursOf(row);
    // Two halves of a layout look alike too, but only rows repeat their controls.
    const like = classesOf(row).length ? shapeOf(element) : css;
    const repeats = neighbours.some(other => other.matches(css) || queryAll(like, other).length);
    if (!repeats && !row.matches(ROWS)) return [];
    const siblings = Array.from(row.parentElement?.children ?? []).filter(other => other !== row && other.localName === row.localName);
    const isUnique = uniqueAmong(row, siblings);
    const cells = cellsOf(row).filter(({ text }) => text.length <= 120).slice(0, 16).map(({ run, text }) => ({
      text, column: columnOf(run), own: holds(element, run),
      unique: isUnique(run, text),
      control: !!closest(run, isCommand(text) && !text.includes(' ') ? `${CONTROLS}, a, label` : 'button, [role=button], label') && !row.matches(CONTROLS),
    }));
    const words = neighbours.map(other => textOf(other).split(' '));
    const common = (words[0] ?? []).filter(word => words.every(each => each.includes(word))).slice(0, 30);
    const likes = [element, ...neighbours.flatMap(other => queryAll(css, other).slice(0, 1))].map(like => textOf(like));
    const kinds = new Set(likes).size;
    const varied = kinds > 2 && (kinds === likes.length || 2 * kinds > likes.length && !!columnOf(element) && !likes.some(isCommand));
    return { level, varied, shape: shapeOf(row), count: siblings.length + 1, cells, common, css, listing: row.matches('[role=option], [role=treeitem]') ? null : listingOf(row, numberOf, false), twins: twinsAmong(element, print, hits.filter(hit => row.contains(hit) || hits.length < 50 && holds(row, hit))) };
  });
}

/** How many other elements are offered in the same way. @param {Element} element @param {Fingerprint} print */
function countAlike(element, print) {
  const area = lineage(element)[4] ?? document.documentElement;
  const like = print.family === 'plain' ? shapeOf(element) : element.hasAttribute('role') ? `[role="${CSS.escape(print.role ?? '')}"]` : CSS.escape(print.tag);
  return queryAll(like, area).slice(0, 50).filter(other => other !== element && familyOf(other) === print.family && isShown(other)).length;
}

/** What a plan keeps of an element. @param {Element} element */
export function identify(element) {
  const name = nameOf(element);
  /** @type {Fingerprint} */
  const fingerprint = {
    tag: element.localName, family: familyOf(element), role: roleOf(element), name, label: labelOf(element), group: groupOf(element),
    icon: name ? '' : iconOf(element), attrs: attrsOf(element), classes: classesOf(element),
  };
  const locators = locatorsFor(element, fingerprint);
  const query = { locators, keys: [], print: fingerprint };
  const named = hitsOf(locators[0], query, { areas: areasAround(element), allows: () => true }, () => true);
  // Whether each of thousands is shown does not change that there are many.
  const hits = named.length > 200 ? named : named.filter(hit => hit === element || isUsable(hit));
  fingerprint.twins = twinsAmong(element, fingerprint, hits);
  fingerprint.peers = peersOf(element, hits);
  return { fingerprint, locators, hits };
}

/** @param {Element} element @returns {Probe} */
export function probe(element) {
  const { fingerprint, locators, hits } = identify(element);
  const { left, top, width, height } = element.getBoundingClientRect();
  const isBig = element.childElementCount > 50 || element.matches('html, body');
  return {
    document: DOCUMENT, element: numberOf(element), fingerprint, locators,
    text: isBig || isField(element) ? '' : textOf(element).slice(0, 200),
    value: isBig || isSecret(element) ? '' : valueOf(element).slice(0, 2000),
    column: closest(element, CELLS) ? columnOf(element) : '',
    xpath: xpathOf(element),
    box: [left, top, width, height].map(Math.round),
    view: { x: innerWidth, y: innerHeight },
    ancestors: lineage(element).slice(1, 60).map(numberOf),
    rows: describeRows(element, fingerprint, hits),
    alike: countAlike(element, fingerprint),
    command: isCommand(fingerprint.name ?? ''),
    clickable: getComputedStyle(element).cursor === 'pointer' || !!closest(element, '[onclick], [tabindex="0"]'),
    readonly: element.matches('[readonly]'),
    rich: isRich(element),
    conduit: isConduit(element),
    consent: isInConsentNotice(element),
    floating: !!layerOf(element),
    pagesOver: isField(element) ? null : pagesOver(element),
    date: isBig ? null : dateOf(element),
    question: questionOf(element),
    othersSelected: othersSelected(element)?.length,
    soleRow: rowsUnder(element).flatMap((row, _, all) => (all.length === 1 ? cellsOf(row).slice(0, 16).map(({ text }) => text.slice(0, 120)) : [])),
  };
}
