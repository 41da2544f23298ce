// Finds a query's element. The locators are tried in order, each hit is checked for being still the same thing, and
// several hits are narrowed without guessing.
import { dropsFrom } from '../dom/control-state.js';
import { isUsable } from '../dom/hit-target.js';
import { DIALOG } from '../dom/layout.js';
import { groupOf, iconOf, labelOf, nameOf } from '../dom/names.js';
import { controlsIn, familyOf, isRich, roleOf } from '../dom/roles.js';
import { attrsOf, classesOf } from '../dom/selectors.js';
import { foldText, normalizeText, quoteList } from '../dom/strings.js';
import { closest, holds, queryAll } from '../dom/tree.js';
import { hasLostUnit } from '../dom/units.js';
import { isCutOff, isShown, textOf } from '../dom/visibility.js';
import { rowsAround } from '../lists/rows.js';
import { MANY_HITS, QUOTED_HITS, READ_HITS } from './limits.js';
import { fieldInLine } from './lines.js';
import { scopeOf } from './scope.js';
import { contradicts, hasOtherAmount, hasOtherUnit, pricesIn, withoutNumbers } from './similarity.js';
import { isSameKind, matches } from './strategies.js';

/** Elements that were there before a list opened, and so are not its entries. */
let shownBefore = new WeakSet();

/**
 * Whether an element is the sort of thing that could do the same job.
 * @param {Element} element
 * @param {Fingerprint} print
 */
export function isSameFamily(element, print) {
  const family = familyOf(element);
  if (print.family === 'plain') {
    return (
      family === 'press' ||
      (family === 'plain' && (isSameKind(element, print) || (!print.classes && element.localName === print.tag)))
    );
  }
  if (print.family === 'press' && family === 'plain') return getComputedStyle(element).cursor === 'pointer';
  return family === print.family;
}

/**
 * The words by which the demonstrated element is known.
 * @param {Fingerprint} print
 */
export const knownAs = print => (print.content ? print.label : print.name) ?? '';

/** @param {Element} element @param {Fingerprint} print */
export const wordsFor = (element, print) => (print.content ? labelOf(element) : nameOf(element));

/**
 * Whether the very option that was shown now says something else beside its name. Only its counts may move on.
 * @param {Element} element
 * @param {Fingerprint} print
 * @param {string} [part] the text by which it was found
 */
function hasOtherTerms(element, { name = '', label: shownPart }, part) {
  const now = nameOf(element);
  const isShownOne = !!part && name !== part && part === shownPart;
  return isShownOne && (withoutNumbers(name) !== withoutNumbers(now) || pricesIn(name) !== pricesIn(now));
}

/** @param {Element} element @param {Locator} locator @param {Query} query */
function isSameThing(element, { strategy, value }, { print, named, locators: [first] }) {
  // Without a fingerprint, the name in the first locator is all that a path can be held against.
  if (!print) {
    return (
      !first?.name ||
      !['css', 'xpath'].includes(strategy) ||
      familyOf(element) !== 'press' ||
      !contradicts(first.name, nameOf(element))
    );
  }
  if (strategy === 'column') return !!print.content || foldText(nameOf(element)) === foldText(print.name);
  if (!isSameFamily(element, print) || hasLostUnit(element, print)) return false;
  // One of its texts says less than a whole name, so it must look the same too.
  if (print.byPart) return isSameKind(element, print) && !hasOtherTerms(element, print, value);
  if (named || ['role', 'label', 'text'].includes(strategy)) return true;
  // An editor may have been known by its line numbers.
  if (isRich(element) && /^1[\d ]*$/.test(knownAs(print))) return true;
  if (knownAs(print)) {
    const [before, now] = [knownAs(print), wordsFor(element, print)];
    return foldText(now) === foldText(before) && !hasOtherUnit(before, now) && !hasOtherAmount(before, now);
  }
  if (print.content) return element.localName === print.tag;
  return (
    !nameOf(element) &&
    ((print.family !== 'press' && print.family !== 'plain') || iconOf(element) === (print.icon ?? ''))
  );
}

/**
 * Two links to one place, or a form's Save at its top and bottom.
 * @param {Element} a
 * @param {Element} b
 */
export function doTheSame(a, b) {
  if (a instanceof HTMLAnchorElement) {
    return (
      b instanceof HTMLAnchorElement && a.href === b.href && !/^(#?$|javascript:)/.test(a.getAttribute('href') ?? '')
    );
  }
  const [left, right] = /** @type {HTMLButtonElement[]} */ ([a, b]);
  const submitOneForm = left.type === 'submit' && right.type === 'submit' && !!left.form && left.form === right.form;
  const sendOneValue = !!left.name && left.name === right.name && left.value === right.value;
  return submitOneForm && sendOneValue && left.formAction === right.formAction;
}

/**
 * Drops wrappers of other hits, and second ways to do one thing.
 * @param {Element[]} hits
 */
export function distinct(hits) {
  if (hits.length > MANY_HITS) return hits;
  const inner = hits.filter(hit => !hits.some(other => other !== hit && holds(hit, other)));
  return inner.filter((hit, i) => !inner.slice(0, i).some(other => doTheSame(hit, other)));
}

/** @param {Element} element @param {Fingerprint} print */
export function sharedMark(element, { attrs = {} }) {
  // Of thousands of elements, few are worth reading all attributes of.
  const mayShare = attrs.testid || ['id', 'name', 'href'].some(name => attrs[name] === element.getAttribute(name));
  const now = mayShare ? attrsOf(element) : {};
  return ['testid', 'id', 'name', 'href'].find(
    name => attrs[name] && attrs[name] === now[name] && (name !== 'name' || familyOf(element) !== 'radio'),
  );
}

/**
 * How a demonstrated element is told from its twins.
 * @type {Record<string, (element: Element, print: Fingerprint) => boolean>}
 */
export const TWIN_TESTS = {
  group: (element, print) => foldText(groupOf(element)) === foldText(print.group),
  attribute: (element, print) => !!sharedMark(element, print),
  class: (element, print) => classesOf(element).join() === (print.classes ?? []).join(),
};

/**
 * Narrows same-named hits to the demonstrated one, without guessing.
 * @param {Element[]} hits
 * @param {Query} query
 */
function narrow(hits, { print, named, keys }) {
  const twins = print?.twins;
  if (print && twins) {
    if (twins.toldBy !== 'order') hits = hits.filter(hit => TWIN_TESTS[twins.toldBy](hit, print));
    else if (hits.length === twins.count) return [hits[twins.index]];
    else if (hits.length === 1) return [];
  }
  /** @param {(element: Element) => boolean} test */
  const prefer = test => {
    if (hits.length > 1 && hits.some(test)) hits = hits.filter(test);
  };
  // Rows that both hold the user's value are equally good, whatever else is the same as before.
  if (keys.length && new Set(hits.map(hit => rowsAround(hit, print?.rowShapes)[0])).size > 1) return hits;
  prefer(hit => !closest(hit, '[inert], [aria-hidden=true]'));
  if (!print) prefer(hit => !!closest(hit, DIALOG));
  if (print) prefer(hit => isSameKind(hit, print));
  if (print?.byPart) prefer(hit => TWIN_TESTS.class(hit, print));
  if (print && !named) for (const tell of [TWIN_TESTS.attribute, TWIN_TESTS.group]) prefer(hit => tell(hit, print));
  return hits;
}

/**
 * The hits of one locator that could be the element.
 * @param {Locator} locator
 * @param {Query} query
 * @param {ReturnType<typeof scopeOf>} scope
 * @param {(element: Element) => boolean} [isWanted]
 */
export function hitsOf(locator, query, scope, isWanted = query.anyState ? () => true : isUsable) {
  const all = new Set(scope.areas.flatMap(area => matches(locator, area, query.print)));
  /** @param {Element} hit */
  const fits = hit =>
    !(query.fresh && (shownBefore.has(hit) || isCutOff(hit))) && isSameThing(hit, locator, query) && scope.allows(hit);
  const hits = [...all].filter(hit => isWanted(hit) && fits(hit));
  // A user's value, as they wrote it, comes first even while it is hidden.
  const rivals = query.named ? [...all].filter(fits) : hits;
  const wanted = normalizeText(locator.name ?? locator.value);
  return rivals.length > 1 && !query.print?.byPart && rivals.some(hit => nameOf(hit) === wanted)
    ? hits.filter(hit => nameOf(hit) === wanted)
    : hits;
}

/**
 * @param {Query} query
 * @param {(element: Element) => boolean} [isWanted]
 * @param {number[]} [tried] gets how many elements each locator found
 * @returns {Located}
 */
export function locate(query, isWanted, tried = []) {
  if (query.print && typeof query.line === 'number') {
    const element = fieldInLine(query.print, query.line);
    if (element || query.line) return element ? { element, by: 'label' } : { ambiguous: false, seen: '' };
  }
  const scope = scopeOf(query);
  for (const locator of query.locators) {
    const hits = narrow(distinct(hitsOf(locator, query, scope, isWanted)), query);
    tried.push(hits.length);
    if (hits.length === 1) return { element: hits[0], by: locator.strategy };
    if (hits.length < 2) continue;
    // A hand-written plan may rely on a later locator to choose; a learned one has said all it knows.
    const later = query.print
      ? []
      : query.locators.map(other => hitsOf(other, query, scope, isWanted).filter(hit => hits.includes(hit)));
    const agreed = later.find(common => common.length === 1);
    if (agreed) return { element: agreed[0], by: locator.strategy };
    const places = quoteList(
      hits.slice(0, READ_HITS).map(hit => textOf(rowsAround(hit)[0] ?? hit)),
      QUOTED_HITS,
    );
    return { ambiguous: true, hits, seen: `${hits.length} that are equally good${places && `: ${places}`}` };
  }
  return { ambiguous: false, seen: '' };
}

/**
 * Notes what a query finds now outside a list, so that a `fresh` one passes those over.
 * @param {Query} query
 * @param {Element} [list]
 */
export function noteShown(query, list) {
  const scope = scopeOf(query);
  shownBefore = new WeakSet(
    query.locators
      .flatMap(locator => hitsOf(locator, { ...query, fresh: false }, scope))
      .filter(hit => roleOf(hit) !== 'option' && !(list && dropsFrom(hit, list))),
  );
}

/**
 * The shown elements of a query's family, for healing and for messages.
 * @param {Query} query
 * @param {Element | Document} area
 */
export function candidatesFor({ print }, area) {
  if (!print) return controlsIn(area).filter(isShown);
  return (print.family === 'plain' ? queryAll(CSS.escape(print.tag), area) : controlsIn(area)).filter(
    element =>
      (print.family === 'plain' ? isSameKind(element, print) : familyOf(element) === print.family) && isUsable(element),
  );
}
