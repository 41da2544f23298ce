// Generates the locators and the fingerprint by which an element is found again. The first locator is tried at once, to
// learn whether the element has twins and what tells it from them.
import { isUsable } from '../dom/hit-target.js';
import { groupOf, iconOf, labelOf, nameOf } from '../dom/names.js';
import { CONTROLS, controlsIn, familyOf, isField, isInput, roleOf } from '../dom/roles.js';
import { attrsOf, classesOf, cssPath, shapeOf } from '../dom/selectors.js';
import { holds, lineage, precedes, queryAll } from '../dom/tree.js';
import { unitAfter } from '../dom/units.js';
import { textOf } from '../dom/visibility.js';
import { LONG_LIST } from '../lists/limits.js';
import {
  COMPARED_ROWS_PER_SIDE,
  MANY_HITS,
  MAX_PEERS,
  MAX_PEER_DISTANCE,
  MAX_PEER_NAME_LENGTH,
  MAX_TWIN_PEERS,
} from './limits.js';
import { TWIN_TESTS, distinct, doTheSame, hitsOf } from './locate.js';

/**
 * The part of the page to compare an element with. In a long list, the rows beside its own are enough.
 * @param {Element} element
 * @returns {(Element | Document)[]}
 */
function areasAround(element) {
  const row = lineage(element).find(at => (at.parentElement?.childElementCount ?? 0) > LONG_LIST);
  if (!row?.parentElement) return [document];
  const rows = Array.from(row.parentElement.children);
  return rows.slice(
    Math.max(0, rows.indexOf(row) - COMPARED_ROWS_PER_SIDE),
    rows.indexOf(row) + COMPARED_ROWS_PER_SIDE,
  );
}

/**
 * The nearest other controls, one of each name and group.
 * @param {Element} element
 * @param {Element[]} twins
 * @returns {Peer[]}
 */
function peersOf(element, twins) {
  const hasLikes = familyOf(element) === 'plain' && element.classList.length > 0;
  const all = areasAround(element).flatMap(area =>
    hasLikes ? queryAll(`${CONTROLS}, ${shapeOf(element)}`, area) : controlsIn(area),
  );
  const index = all.indexOf(element);
  const start = index >= 0 ? index : all.findIndex(other => precedes(element, other));
  /** @type {Map<string, Peer>} */
  const peers = new Map();
  /** @param {Element | undefined} other */
  const add = other => {
    if (!other || other === element || !isUsable(other) || doTheSame(element, other)) return;
    const peer = /** @type {Peer} */ ([nameOf(other).slice(0, MAX_PEER_NAME_LENGTH), groupOf(other), familyOf(other)]);
    peers.set(peer.join(), peer);
  };
  for (let away = 0; away < MAX_PEER_DISTANCE && peers.size < MAX_PEERS; away++) {
    [all[start + away], all[start - away]].forEach(add);
  }
  twins.slice(0, MAX_TWIN_PEERS).forEach(add);
  return [...peers.values()];
}

/** @param {Element} element @param {Fingerprint} print @param {Element[]} hits @returns {Twins | undefined} */
export function twinsAmong(element, print, hits) {
  const all = distinct(hits);
  const others = all.filter(hit => hit !== element && !doTheSame(hit, element) && !holds(element, hit));
  if (!others.length) return undefined;
  const ways = /** @type {const} */ (['group', 'attribute', 'class']);
  const toldBy =
    ways.find(way => TWIN_TESTS[way](element, print) && !others.some(other => TWIN_TESTS[way](other, print))) ??
    'order';
  return { count: all.length, index: all.findIndex(hit => hit === element || holds(element, hit)), toldBy };
}

/** @param {Element} element @param {Fingerprint} print @returns {Locator[]} */
function locatorsFor(element, { family, role, name, label, attrs = {} }) {
  const locators = [];
  if (name && role && family !== 'plain') locators.push({ strategy: 'role', role, name });
  if (attrs.testid) locators.push({ strategy: 'testid', value: attrs.testid });
  if (isField(element) && label) locators.push({ strategy: 'label', value: label });
  if (attrs.placeholder) locators.push({ strategy: 'placeholder', value: attrs.placeholder });
  const saysName = (/** @type {string} */ text) =>
    family === 'plain' ? textOf(element).includes(text) : text === textOf(element) || isInput(element);
  if (name && !isField(element) && saysName(name)) locators.push({ strategy: 'text', value: name });
  if (!locators.length) {
    locators.push({
      strategy: 'css',
      value: shapeOf(element) + (attrs.type ? `[type="${CSS.escape(attrs.type)}"]` : ''),
    });
  }
  return [...locators, { strategy: 'css', value: cssPath(element) }];
}

/**
 * What a plan keeps of an element.
 * @param {Element} element
 */
export function fingerprintElement(element) {
  const name = nameOf(element);
  /** @type {Fingerprint} */
  const fingerprint = {
    tag: element.localName,
    family: familyOf(element),
    role: roleOf(element),
    name,
    label: labelOf(element),
    group: groupOf(element),
    icon: name ? '' : iconOf(element),
    unit: unitAfter(element),
    attrs: attrsOf(element),
    classes: classesOf(element),
  };
  const locators = locatorsFor(element, fingerprint);
  const query = { locators, keys: [], print: fingerprint };
  const named = hitsOf(locators[0], query, { areas: areasAround(element), allows: () => true }, () => true);
  // Whether each of thousands is shown does not change that there are many.
  const hits = named.length > MANY_HITS ? named : named.filter(hit => hit === element || isUsable(hit));
  fingerprint.twins = twinsAmong(element, fingerprint, hits);
  fingerprint.peers = peersOf(element, hits);
  return { fingerprint, locators, hits };
}
