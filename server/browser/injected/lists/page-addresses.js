// What the address of a link shows of whether it leads to another page of the same list.
import { OTHER_PARAMETER, PAGE_PARAMETER } from '../words/markup.js';

/** @param {Element} control */
function addressOf(control) {
  const href = control.getAttribute('href') ?? '';
  return !/^(#?$|#[^/!]|javascript:)/.test(href) && control.matches('a') ? URL.parse(href, document.baseURI) : null;
}

/**
 * An address as its place and its parameters. A page's number at the end of the path is a parameter too.
 * @param {URL | Location} url
 */
function partsOf({ origin, pathname, search, hash }) {
  const [route, query] = /^#[/!]/.test(hash) ? hash.split('?') : [];
  const [, path, name, number] =
    `${pathname}${route ?? ''}`.match(/^(.*?)(?:\/(?:(page|p)[/-]?)?(\d+))?(?:\.html?)?\/?$/i) ?? [];
  const parameters = new Map(new URLSearchParams(`${search}&${query ?? ''}`));
  if (number) parameters.set(name ?? '', number);
  return { place: origin + path, parameters };
}

/** @param {URL} url */
function differencesFrom(url) {
  const [own, here] = [partsOf(url), partsOf(location)];
  const changed = [...own.parameters].filter(([name, value]) => value && here.parameters.get(name) !== value);
  return { isSamePlace: own.place === here.place, changed, here: here.parameters };
}

/**
 * Whether a link leads to another step or period, or to another part of the site.
 * @param {Element} control
 */
export function leadsOffList(control) {
  const url = addressOf(control);
  if (!url) return false;
  const { isSamePlace, changed } = differencesFrom(url);
  if (changed.some(([name]) => PAGE_PARAMETER.test(name) && !OTHER_PARAMETER.test(name))) return false;
  return (
    (!isSamePlace && !control.matches('[rel~=next]') && !changed.length) ||
    changed.some(([name]) => OTHER_PARAMETER.test(name))
  );
}

/**
 * By how much a link's page or offset is further on than this one's. A cursor counts as 1. Undefined for any other link.
 * @param {Element} control
 */
export function furtherBy(control) {
  const url = addressOf(control);
  if (!url) return undefined;
  const { isSamePlace, changed, here } = differencesFrom(url);
  const [name, value] = changed.find(([own]) => PAGE_PARAMETER.test(own) && !OTHER_PARAMETER.test(own)) ?? [];
  // A link that changes a filter or the order too leads to another list. A parameter that is new may be a default.
  const changesMore = changed.some(([own]) => own !== name && (here.has(own) || Number(value) <= 1));
  if (!name || !isSamePlace || changesMore) return undefined;
  const isCursor = !/^\d+$/.test(value ?? '') || /cursor|after/i.test(name);
  const first =
    /^p/i.test(name) && !document.querySelector(`a[href*="${CSS.escape(name)}=2"]`) && value === '1'
      ? 0
      : Number(/^p/i.test(name));
  return isCursor ? 1 : Number(value) - Number(here.get(name) ?? first);
}

/**
 * Whether a link differs from this page only in a number that is one higher, whatever that is called. It may as well be
 * the next category's.
 * @param {Element} control
 */
export function countsOn(control) {
  const url = addressOf(control);
  if (!url) return false;
  const { isSamePlace, changed, here } = differencesFrom(url);
  const [[name, value] = []] = changed;
  return isSamePlace && changed.length === 1 && !!name && Number(value) === Number(here.get(name) ?? 1) + 1;
}
