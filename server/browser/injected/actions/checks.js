// Whether a step had its effect. A check is judged against the page as it is now, and its verdict says what was found
// instead. Only a page at rest may pass with less than an exact match.
import { cached } from '../dom/cache.js';
import { isChecked, isSecret, stateAttribute, textsAround, valueOf } from '../dom/control-state.js';
import { quietMs } from '../dom/events.js';
import { isUsable } from '../dom/hit-target.js';
import { shownMessages, soundsLikeError } from '../dom/messages.js';
import { foldText, isDressedUp, isReformatting, matcher, normalizeText, quoteList } from '../dom/strings.js';
import { ownText, runsNear } from '../dom/text-runs.js';
import { queryAll, rootsOf } from '../dom/tree.js';
import { isLegible, isShown, textOf } from '../dom/visibility.js';
import { LONG_LIST } from '../lists/limits.js';
import { ROWS } from '../lists/rows.js';
import { heal } from '../locator/heal.js';
import { locate } from '../locator/locate.js';
import { contradicts, wordsOf } from '../locator/similarity.js';
import { boxesFrom } from './fields.js';
import { changedSinceInput } from './input-guard.js';
import { MIN_REWORDING_SHARE, MIN_REWORDING_WORDS, QUOTED_MESSAGES, REST_MS } from './limits.js';

/**
 * @typedef {object} Check
 * @property {string} kind
 * @property {Pattern} pattern
 * @property {string} name
 * @property {Query | null} query its element, if not the step's
 * @property {'exact' | 'dressed' | 'masked' | 'spread' | 'within' | 'chosen'} fit how a value is compared
 * @property {boolean} [whole] whether the text must begin a sentence
 * @property {string[]} values the user's values in the pattern, which a rewording must keep
 */
/** @typedef {{ok: boolean, found: string, gone?: boolean, evidence?: string}} Verdict */

const isLongList = cached((/** @type {Element | null} */ list) => !!list && list.childElementCount > LONG_LIST);

/**
 * What the page says, apart from what is being typed into it. Asking what is shown is slow, so a long list
 * is read without the rows that cannot hold `pattern`. Its first and last keep the text around it apart.
 * @param {Pattern} [pattern]
 */
function pageText(pattern) {
  const words = normalizeText(pattern?.join(' ')).toLowerCase().split(' ');
  /** @param {Element} row */
  function mayHoldIt(row) {
    const text = normalizeText(row.textContent).toLowerCase();
    return words.every(word => text.includes(word)) || rootsOf(row).length > 1 || !!row.querySelector('slot');
  }
  /** @param {Element} inner */
  const isInnerRow = inner =>
    isLongList(inner.parentElement) &&
    inner.matches(ROWS) &&
    !!inner.previousElementSibling &&
    !!inner.nextElementSibling;
  /** @param {Element} inner */
  const isLeftOut = inner =>
    inner.matches('[contenteditable]:not([contenteditable=false])') ||
    (isInnerRow(inner) && !(pattern && mayHoldIt(inner)));
  return document.body ? textOf(document.body, isLeftOut) : '';
}

/**
 * Whether a text stands only after other words of its sentence, which may turn its meaning round in any language.
 * @param {Pattern} pattern
 * @param {Element | Document} area
 */
function isOnlyQualified(pattern, area) {
  const sought = matcher(pattern, 'within');
  const longest = normalizeText(pattern.reduce((a, b) => (b.length > a.length ? b : a)));
  const texts = runsNear(longest, area)
    .filter(isLegible)
    .map(run => textOf(run))
    .filter(text => sought.test(text));
  return (
    !!pattern[0] &&
    texts.length > 0 &&
    texts.every(text => /[\p{L}\p{N}]\s*$/u.test(text.slice(0, text.search(sought))))
  );
}

/** @param {Check} check @param {Element | null} within @returns {Verdict} */
function saysText({ pattern, values, whole }, within) {
  const expected = pattern.join(' ');
  const sought = matcher(pattern, 'within');
  // Tags that stand side by side have no space between them.
  const saysItAlone = (/** @type {Element} */ run) =>
    sought.test(ownText(run)) && isLegible(run) && !run.matches(':read-write');
  const isThere =
    sought.test(within ? textOf(within) : pageText(pattern)) ||
    runsNear(normalizeText(expected), within ?? document).some(saysItAlone);
  const isQualified = isThere && !!whole && isOnlyQualified(pattern, within ?? document);
  if (isThere && !isQualified) return { ok: true, found: '' };
  const messages = shownMessages();
  const wanted = wordsOf(expected);
  /** @param {string} message */
  function isRewording(message) {
    const words = wordsOf(pattern.length > 1 ? message.replace(/"[^"]*"|“[^”]*”/g, '') : message).filter(
      word => !/\d/.test(word),
    );
    const shared = wanted.filter(word => words.includes(word)).length;
    const sharesMostWords =
      shared >= MIN_REWORDING_WORDS && shared >= MIN_REWORDING_SHARE * Math.max(wanted.length, words.length);
    const endsAlike = wanted.at(-1) === words.at(-1);
    const meansOtherwise = soundsLikeError(message) || contradicts(expected, message);
    return sharesMostWords && endsAlike && !meansOtherwise && values.every(value => message.includes(value));
  }
  const reworded = !within && !isQualified && quietMs() > REST_MS && messages.find(isRewording);
  if (reworded) {
    return { ok: true, found: '', evidence: `Took the message “${reworded}” for “${normalizeText(expected)}”.` };
  }
  return {
    ok: false,
    found: messages.length
      ? `it says ${quoteList(messages, QUOTED_MESSAGES)}`
      : `no such text on a page that says ${quoteList([pageText()]) || 'nothing'}`,
  };
}

/** @param {Check} check @param {Element} element @returns {Verdict} */
function showsValue({ pattern, fit }, element) {
  const wanted = pattern.join('');
  const value = fit === 'spread' ? boxesFrom(element).map(valueOf).join('') : valueOf(element);
  const fits = {
    exact: () =>
      pattern.length > 1
        ? matcher(pattern, 'whole').test(value)
        : value === wanted || (!element.matches('input, textarea') && normalizeText(value) === normalizeText(wanted)),
    dressed: () => value === wanted || (!isSecret(element) && isDressedUp(wanted, value)),
    masked: () => value === wanted || isReformatting(wanted, value),
    spread: () => foldText(value).startsWith(foldText(wanted)),
    within: () => normalizeText(value).includes(normalizeText(wanted)),
    chosen: () =>
      [value, ...textsAround(element)].some(
        text =>
          foldText(text) === foldText(wanted) ||
          (/^\d:/.test(wanted) && text === `0${wanted}`) ||
          text.split(/\s*[,;×]\s*/).some(part => foldText(part) === foldText(wanted)),
      ),
  };
  const isSameCount =
    element.matches('[role=spinbutton]') &&
    /^\d+$/.test(wanted) &&
    /^\d+$/.test(value) &&
    Number(value) === Number(wanted);
  return {
    ok: isSameCount || fits[fit](),
    found: isSecret(element) ? 'it holds something else' : `it shows ${quoteList([value]) || 'nothing'}`,
  };
}

/** @param {Query} query */
function find(query) {
  const located = locate(query);
  if (located.element || located.ambiguous || quietMs() < REST_MS) return located;
  return heal(query);
}

/**
 * @param {Check} check
 * @param {{element: Element, query: Query} | undefined} own the step's element, if this is still its document
 * @returns {Verdict}
 */
export function verdictOn(check, own) {
  const { kind, pattern, query } = check;
  if (kind === 'noError') return { ok: true, found: '' };
  if (kind === 'changed') return { ok: changedSinceInput(), found: 'nothing on the page changed' };
  if (kind === 'hidden' && !query) {
    return { ok: !own?.element.isConnected || !isUsable(own.element), found: 'it is still there' };
  }
  if (kind === 'hidden' && query) {
    const located = locate(query);
    return { ok: !located.element && !located.ambiguous, found: 'it is still there' };
  }
  if (kind === 'visibleText' && !query) return saysText(check, null);
  if (kind === 'visible' && !query && pattern.join('')) {
    return isCssShown(pattern.join('')) ? { ok: true, found: '' } : saysText(check, null);
  }

  const located = query
    ? find(query)
    : own && (own.element.isConnected ? { element: own.element, by: '' } : find(own.query));
  const element = located?.element;
  if (kind === 'visible') {
    // A learned check looks for the next step's element, which that step may yet reveal.
    const isNear = !!query?.print && quietMs() > REST_MS && !!locate(query, () => true).element;
    return {
      ok: element ? isUsable(element) : !!located?.ambiguous || isNear,
      found: `it is not on a page that says ${quoteList([element ? '' : pageText()])}`,
    };
  }
  if (!element) return { ok: false, gone: true, found: 'it is no longer on the page' };
  if (kind === 'visibleText') return saysText(check, element);
  if (kind === 'value') return showsValue(check, element);
  if (kind === 'checked') {
    return { ok: isChecked(element) === (pattern[0] !== 'false'), found: `it is ${isChecked(element) ? 'on' : 'off'}` };
  }
  const value =
    check.name === 'value' && element.matches('input, textarea')
      ? valueOf(element)
      : stateAttribute(element, check.name);
  return {
    ok: value !== null && matcher(pattern, 'whole').test(value),
    found: value === null ? `it has no ${check.name}` : `it has ${check.name}=“${value}”`,
  };
}

/** @param {string} selector */
function isCssShown(selector) {
  try {
    return queryAll(selector).some(isShown);
  } catch {
    return false;
  }
}
