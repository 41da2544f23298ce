// The first rung of the ladder: the locators, each hit checked for being still the same thing.
import { CONTROLS, FIELDS, dropsFrom, familyOf, isRich, isUsable, roleOf, targetOf } from './controls.js';
import { DIALOG, closest, holds, isCutOff, isShown, lineage, ownText, queryAll, runsNear, textOf, tidy } from './dom.js';
import { withId } from './ids.js';
import { withCss } from './lists.js';
import { CELLS, columnOf, groupOf, iconOf, labelOf, nameOf } from './names.js';
import { rowsAround, scopeOf } from './rows.js';
import { TEST_IDS, attrsOf, classesOf } from './selectors.js';
import { contradicts, hasOtherUnit, listed, loose } from './words.js';

/** @type {Record<string, string>} */
const TAGS_OF_ROLE = { button: 'button, summary, input, [role=button]', link: 'a, area, [role=link]' };
/** Elements that were there before a list opened, and so are not its entries. */
let shownBefore = new WeakSet();

/** @param {Element[]} elements @param {(element: Element) => string} read @param {string} wanted */
function called(elements, read, wanted) {
  const [exact, lower] = [tidy(wanted), tidy(wanted).toLowerCase()];
  return elements.filter(element => {
    const text = read(element);
    return text === exact || text.length <= exact.length + 2 && text.toLowerCase() === lower.replace(/\s*[:*]$/, '');
  });
}

/** Reading a whole page to compare it with a label would be slow. @param {Element} element */
const isBrief = element => element.getElementsByTagName('*').length < 60;

/** @param {string} text @param {Element | Document} area @param {Query['print']} print */
function withText(text, area, print) {
  const lower = tidy(text).toLowerCase();
  const inner = runsNear(tidy(text), area).flatMap(run =>
    (ownText(run).toLowerCase() === lower ? run : lineage(run).slice(0, 3).find(at => isBrief(at) && textOf(at).toLowerCase() === lower) ?? []));
  const valued = called(queryAll('input[type=submit], input[type=button]', area), nameOf, text);
  /** @param {Element} run */
  const titled = run => (print?.family === 'plain' ? lineage(run).slice(0, 4).find(at => isSameKind(at, print) && nameOf(at).toLowerCase() === lower) : null);
  return [...inner.map(run => targetOf(titled(run) ?? run)), ...valued];
}

/** @param {string} path @param {Element | Document} area */
function withXpath(path, area) {
  try {
    const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).flatMap(node => (node instanceof Element && area.contains(node) ? node : []));
  } catch {
    return [];
  }
}

/** Everything that a locator matches, shown or not. @param {Locator} locator @param {Element | Document} area @param {Query['print']} print */
export function matches({ strategy, role = '', name, value = '' }, area, print) {
  switch (strategy) {
    case 'xpath': return withXpath(value, area);
    case 'role': {
      if (role === '*') return called(queryAll(`${CONTROLS}, h1, h2, h3, h4, img, [role], [aria-label]`, area), nameOf, name ?? '');
      const all = queryAll(TAGS_OF_ROLE[role] ?? (/box$|^radio$|^slider$|^spinbutton$/.test(role) ? `${FIELDS}, [role]` : '*'), area).filter(element => roleOf(element) === role);
      return typeof name === 'string' ? called(all, nameOf, name) : all;
    }
    case 'label': {
      const like = print && ['press', 'plain'].includes(print.family) ? queryAll(CSS.escape(print.tag), area).filter(element => isSameKind(element, print)) : queryAll(FIELDS, area);
      return called(like, labelOf, value);
    }
    case 'placeholder': return called(queryAll('[placeholder]', area), element => tidy(element.getAttribute('placeholder')), value);
    case 'testid': return queryAll(TEST_IDS.map(id => `[${id}]`).join(), area).filter(element => TEST_IDS.some(id => element.getAttribute(id) === value));
    case 'text': return withText(value, area, print);
    case 'column': return called(queryAll(CELLS, area), columnOf, value)
      .flatMap(cell => (print && !cell.matches(CSS.escape(print.tag)) ? queryAll(CSS.escape(print.tag), cell).filter(inner => isSameKind(inner, print)) : cell));
    default: return value.startsWith('@') ? withId(value.slice(1)) : withCss(value, area);
  }
}

/** @param {Element} element @param {Fingerprint} print */
export function isSameKind(element, { tag, classes = [] }) {
  return element.localName === tag && (classes.length ? classes.some(name => element.classList.contains(name)) : !classesOf(element).length);
}

/** Whether an element is the sort of thing that could do the same job. @param {Element} element @param {Fingerprint} print */
export function isSameFamily(element, print) {
  const family = familyOf(element);
  if (print.family === 'plain') return family === 'press' || family === 'plain' && (isSameKind(element, print) || !print.classes && element.localName === print.tag);
  if (print.family === 'press' && family === 'plain') return getComputedStyle(element).cursor === 'pointer';
  return family === print.family;
}

/** The words by which the demonstrated element is known. @param {Fingerprint} print */
export const knownAs = print => (print.content ? print.label : print.name) ?? '';

/** @param {Element} element @param {Fingerprint} print */
export const wordsFor = (element, print) => (print.content ? labelOf(element) : nameOf(element));

/** @param {Element} element @param {Locator} locator @param {Query} query */
function isSameThing(element, { strategy }, { print, named, locators: [first] }) {
  // Without a fingerprint, the name in the first locator is all that a path can be held against.
  if (!print) return !first?.name || !['css', 'xpath'].includes(strategy) || familyOf(element) !== 'press' || !contradicts(first.name, nameOf(element));
  if (strategy === 'column') return true;
  if (!isSameFamily(element, print)) return false;
  if (named || ['role', 'label', 'text'].includes(strategy)) return true;
  // An editor may have been known by its line numbers.
  if (isRich(element) && /^1[\d ]*$/.test(knownAs(print))) return true;
  if (knownAs(print)) return loose(wordsFor(element, print)) === loose(knownAs(print)) && !hasOtherUnit(knownAs(print), wordsFor(element, print));
  if (print.content) return element.localName === print.tag;
  return !nameOf(element) && (print.family !== 'press' && print.family !== 'plain' || iconOf(element) === (print.icon ?? ''));
}

/** Two links to one place, or a form's Save at its top and bottom. @param {Element} a @param {Element} b */
export function doTheSame(a, b) {
  if (a instanceof HTMLAnchorElement) return b instanceof HTMLAnchorElement && a.href === b.href && !/^(#?$|javascript:)/.test(a.getAttribute('href') ?? '');
  const [left, right] = /** @type {HTMLButtonElement[]} */ ([a, b]);
  return left.type === 'submit' && right.type === 'submit' && !!left.form && left.form === right.form && !!left.name
    && left.name === right.name && left.value === right.value && left.formAction === right.formAction;
}

/** Drops wrappers of other hits, and second ways to do one thing. @param {Element[]} hits */
export function distinct(hits) {
  if (hits.length > 200) return hits;
  const inner = hits.filter(hit => !hits.some(other => other !== hit && holds(hit, other)));
  return inner.filter((hit, i) => !inner.slice(0, i).some(other => doTheSame(hit, other)));
}

/** @param {Element} element @param {Fingerprint} print */
export function sharedMark(element, { attrs = {} }) {
  const now = attrsOf(element);
  return ['testid', 'id', 'name', 'href'].find(name => attrs[name] && attrs[name] === now[name] && (name !== 'name' || familyOf(element) !== 'radio'));
}

/** How a demonstrated element is told from its twins. @type {Record<string, (element: Element, print: Fingerprint) => boolean>} */
export const TELLS = {
  group: (element, print) => loose(groupOf(element)) === loose(print.group),
  attribute: (element, print) => !!sharedMark(element, print),
  class: (element, print) => classesOf(element).join() === (print.classes ?? []).join(),
};

/** Narrows same-named hits to the demonstrated one, without guessing. @param {Element[]} hits @param {Query} query */
function narrow(hits, { print, named, keys }) {
  const twins = print?.twins;
  if (print && twins) {
    if (twins.toldBy !== 'order') hits = hits.filter(hit => TELLS[twins.toldBy](hit, print));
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
  if (print && !named) for (const tell of [TELLS.attribute, TELLS.group]) prefer(hit => tell(hit, print));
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
  const fits = hit => !(query.fresh && (shownBefore.has(hit) || isCutOff(hit))) && isSameThing(hit, locator, query) && scope.allows(hit);
  const hits = [...all].filter(hit => isWanted(hit) && fits(hit));
  // A user's value, as they wrote it, comes first even while it is hidden.
  const rivals = query.named ? [...all].filter(fits) : hits;
  const wanted = tidy(locator.name ?? locator.value);
  return rivals.length > 1 && rivals.some(hit => nameOf(hit) === wanted) ? hits.filter(hit => nameOf(hit) === wanted) : hits;
}

/**
 * @param {Query} query
 * @param {(element: Element) => boolean} [isWanted]
 * @param {number[]} [tried] gets how many elements each locator found
 * @returns {Located}
 */
export function locate(query, isWanted, tried = []) {
  const scope = scopeOf(query);
  for (const locator of query.locators) {
    const hits = narrow(distinct(hitsOf(locator, query, scope, isWanted)), query);
    tried.push(hits.length);
    if (hits.length === 1) return { element: hits[0], by: locator.strategy };
    if (hits.length < 2) continue;
    // A hand-written plan may rely on a later locator to choose; a learned one has said all it knows.
    const later = query.print ? [] : query.locators.map(other => hitsOf(other, query, scope, isWanted).filter(hit => hits.includes(hit)));
    const agreed = later.find(common => common.length === 1);
    if (agreed) return { element: agreed[0], by: locator.strategy };
    const places = listed(hits.slice(0, 6).map(hit => textOf(rowsAround(hit)[0] ?? hit)), 3);
    return { ambiguous: true, hits, seen: `${hits.length} that are equally good${places && `: ${places}`}` };
  }
  return { ambiguous: false, seen: '' };
}

/** Notes what a query finds now outside a list, so that a `fresh` one passes those over. @param {Query} query @param {Element} [list] */
export function noteShown(query, list) {
  const scope = scopeOf(query);
  shownBefore = new WeakSet(query.locators.flatMap(locator => hitsOf(locator, { ...query, fresh: false }, scope))
    .filter(hit => roleOf(hit) !== 'option' && !(list && dropsFrom(hit, list))));
}

/** The shown elements of a query's family, for healing and for messages. @param {Query} query @param {Element | Document} area */
export function kinOf({ print }, area) {
  if (!print) return queryAll(CONTROLS, area).filter(isShown);
  return queryAll(print.family === 'plain' ? CSS.escape(print.tag) : CONTROLS, area)
    .filter(element => (print.family === 'plain' ? isSameKind(element, print) : familyOf(element) === print.family) && isUsable(element));
}
