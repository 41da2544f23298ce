// Guards the clicks of a model. Each press is held against the step's query: one that cannot be the step never reaches
// the page, and any other is noted for Rust to fetch.
import { listen } from '../dom/events.js';
import { targetOf } from '../dom/hit-target.js';
import { nameOf } from '../dom/names.js';
import { familyOf } from '../dom/roles.js';
import { foldText } from '../dom/strings.js';
import { originOf } from '../dom/tree.js';
import { rowsAround } from '../lists/rows.js';
import { fingerprintElement } from '../locator/fingerprint.js';
import { isSameFamily } from '../locator/locate.js';
import { scopeOf } from '../locator/scope.js';
import { contradicts, isCommand } from '../locator/similarity.js';
import { POINTER_EVENTS, block } from './input-guard.js';
import { dismissButtonOf } from './overlays.js';

/** @typedef {{refusal?: string, element?: Element, isTarget?: boolean, healed?: object}} Press */
/** @type {{query: Query | null, press: Press, tried: Set<Element>} | null} */
let watch = null;

/**
 * Whether pressing it only brings something else out, or sends a notice away.
 * @param {Element} element
 */
const isOnTheWay = element =>
  (element.matches('[aria-expanded], [aria-haspopup], [role=tab], summary') && familyOf(element) === 'press') ||
  dismissButtonOf(element) === element;

/**
 * Why an element cannot be the step's.
 * @param {Element} element
 * @param {Query} query
 */
function objection(element, query) {
  const {
    print,
    locators: [{ name: wanted, value }],
  } = query;
  const [name, family, own] = [nameOf(element), familyOf(element), print?.name ?? wanted ?? value ?? ''];
  const isKin = !print || isSameFamily(element, print);
  const needsRow = isKin && (query.keys.length || query.item);
  const isInOtherRow = needsRow && rowsAround(element, print?.rowShapes).length && !scopeOf(query).allows(element);
  if (isInOtherRow) return 'it is in another row';
  if (isKin && query.named) {
    return foldText(name) === foldText(wanted ?? value) ? '' : 'it is not the value that was asked for';
  }
  if (foldText(name) === foldText(own)) return '';
  if (print?.peers?.some(([other, , kind]) => other && kind === family && foldText(other) === foldText(name))) {
    return 'the demonstration showed it as a different element';
  }
  return family === 'press' && (isKin ? contradicts(own, name) : isCommand(name)) ? 'it does something else' : '';
}

/** @param {Element} element @param {NonNullable<typeof watch>} watching @returns {Press} */
function judge(element, { query, tried }) {
  if (query && isOnTheWay(element) && foldText(nameOf(element)) !== foldText(query.print?.name)) return {};
  const refusal =
    query &&
    (tried.has(element) && familyOf(element) === 'press' ? 'it has been pressed already' : objection(element, query));
  if (refusal) return { refusal: `“${nameOf(element)}” was not clicked: ${refusal}.` };
  tried.add(element);
  const { fingerprint, locators } = fingerprintElement(element);
  const evidence = `Computer Use clicked “${nameOf(element) || element.localName}”.`;
  return {
    element,
    isTarget: !query || (query.print ? isSameFamily(element, query.print) : familyOf(element) !== 'plain'),
    healed: { evidence, fingerprint, locators },
  };
}

export function guardModelPresses() {
  for (const type of POINTER_EVENTS) {
    listen(type, event => {
      // A key can click too.
      const begins = type === 'pointerdown' || (type === 'click' && event.detail === 0);
      if (watch && begins && !watch.press.element && !watch.press.refusal) {
        watch.press = judge(targetOf(originOf(event)), watch);
      }
      if (watch?.press.refusal) block(event);
    });
  }
}

/** @param {Query | null} query `null` for a step in plain words, which may press anything */
export function watchPresses(query) {
  watch ??= { query, press: {}, tried: new Set() };
}

export function stopWatching() {
  watch = null;
}

/** What was pressed since the last call. */
export function takePress() {
  const press = watch?.press ?? {};
  if (watch) watch.press = {};
  return { ...press, query: watch?.query };
}
