// The start and the end of a step. `seek` locates or heals its element, refuses if a precondition fails, and arms the
// input guard. `check` waits for the effect.
import { isChecked, isSecret, valueOf } from '../dom/control-state.js';
import { quietMs, until, watchShadowRoots } from '../dom/events.js';
import { factsOf } from '../dom/facts.js';
import { shownErrors } from '../dom/messages.js';
import { isRich } from '../dom/roles.js';
import { closest, focused } from '../dom/tree.js';
import { fingerprintElement } from '../locator/fingerprint.js';
import { heal } from '../locator/heal.js';
import { locate } from '../locator/locate.js';
import { startSearch } from '../locator/reveal.js';
import { scopeOf } from '../locator/scope.js';
import { findClickPoint } from './actionability.js';
import { verdictOn } from './checks.js';
import { hasFocus, kindOf, placeCaret } from './fields.js';
import { alteredField, rememberFilled, stateOf, wipedSteps } from './filled-fields.js';
import { expectInput, inputOutcome } from './input-guard.js';
import { LIST_BLUR_QUIET_MS } from './limits.js';
import { otherQuestion } from './preconditions.js';
import { elementIn, held } from './slots.js';
import { newWarning } from './warnings.js';

/**
 * @typedef {object} Purpose
 * @property {'look' | 'hover' | 'click' | 'keys'} use
 * @property {string} slot the name under which the element is kept
 * @property {boolean} heal
 * @property {boolean} first whether this begins a search
 * @property {'none' | 'marks' | 'form'} [facts] what the check on changes needs to know
 * @property {Point | null} position
 * @property {string | null} caret how to place the caret, if the element is to be typed in
 * @property {boolean} commits whether the action may send what was filled in
 * @property {import('./checks.js').Check | null} precheck a check to try before acting
 * @property {import('./preconditions.js').Question | null} question what the element is to answer
 * @property {import('./warnings.js').Warnings | null} warnings what the page may warn of there
 */

export const errorTexts = () => shownErrors().map(({ text }) => text);

/**
 * Its box as fractions of the tab's picture.
 * @param {Element} element
 */
function outlineOf(element) {
  const box = element.getBoundingClientRect();
  return window === top
    ? [box.left / innerWidth, box.top / innerHeight, box.width / innerWidth, box.height / innerHeight]
    : null;
}

/**
 * Finds an element and readies it for its use.
 * @param {Query} query
 * @param {Purpose} purpose
 */
export async function seek(query, purpose) {
  if (purpose.first) startSearch(query);
  inputOutcome();
  watchShadowRoots();
  const wiped = purpose.commits ? wipedSteps() : [];
  if (wiped.length) return { state: 'wiped', steps: wiped };
  /** @type {number[]} */
  const tried = [];
  let located = locate(query, undefined, tried);
  if (!located.element && !located.ambiguous && purpose.heal) located = heal(query);
  const { element } = located;
  if (!element) {
    const rowFound = !!query.item || (query.keys.length > 0 && scopeOf(query).areas.length > 0);
    return {
      state: located.ambiguous ? 'ambiguous' : 'missing',
      seen: located.seen,
      quietMs: quietMs(),
      rowFound,
      tried,
    };
  }
  const objection =
    (purpose.commits && alteredField()) ||
    (purpose.question && otherQuestion(element, purpose.question)) ||
    (purpose.warnings && newWarning(element, purpose.warnings));
  if (objection) return { state: 'refused', seen: objection, quietMs: quietMs() };

  let point = null;
  if (purpose.use !== 'look' && !(purpose.use === 'keys' && hasFocus(element))) {
    const [text, reached] = [
      element.textContent,
      await findClickPoint(element, { position: purpose.position, byKeys: purpose.use === 'keys' }),
    ];
    if (!reached.point) {
      // A list that was left open closes when its field loses the focus.
      const isUnderList = reached.cover && purpose.slot === 'target' && closest(reached.cover, '[role=listbox]');
      if (isUnderList && quietMs() > LIST_BLUR_QUIET_MS) /** @type {HTMLElement | null} */ (focused())?.blur();
      return { state: 'blocked', seen: reached.why, quietMs: quietMs(), isCovered: !!reached.cover };
    }
    // A list may have given the element to another row while it came into view.
    const isRecycled =
      text !== element.textContent || ((query.keys.length || query.item) && !scopeOf(query).allows(element));
    if (isRecycled) return { state: 'blocked', seen: 'it keeps changing', quietMs: 0 };
    point = reached.point;
  }
  held.set(purpose.slot, { element, query, before: stateOf(element) });
  const kind = kindOf(element);
  if (purpose.caret && (kind !== 'picked' || element.matches('[type=range]'))) await placeCaret(element, purpose.caret);
  const already = !!purpose.precheck && verdictOn(purpose.precheck, held.get(purpose.slot)).ok;
  if (purpose.use === 'click') expectInput(element, 'pointer', purpose.commits);
  if (purpose.caret && purpose.caret !== 'spread') expectInput(element, 'keys', purpose.commits);
  const { fingerprint, locators } = located.evidence
    ? fingerprintElement(element)
    : { fingerprint: null, locators: [] };
  return {
    state: 'ready',
    tried,
    point,
    kind,
    already,
    rich: isRich(element),
    focused: hasFocus(element),
    checked: isChecked(element),
    readonly: element.matches('[readonly]'),
    value: purpose.use === 'click' || isSecret(element) ? '' : valueOf(element),
    errors: purpose.commits || purpose.facts === 'form' ? errorTexts() : [],
    facts: (purpose.facts ?? 'none') === 'none' ? null : factsOf(element, purpose.facts === 'form'),
    healed: located.evidence && { evidence: located.evidence, fingerprint, locators, outline: outlineOf(element) },
  };
}

/**
 * Waits up to `ms` for a check to pass.
 * @param {import('./checks.js').Check} check
 * @param {number} ms
 * @param {string | null} step to remember the field for
 * @param {boolean} [kept] whether the field must go on holding its value
 */
export async function check(check, ms, step, kept = false) {
  let verdict = { ok: false, found: '' };
  inputOutcome();
  await until(ms, () => (verdict = verdictOn(check, held.get('target'))).ok);
  const own = held.get('target');
  if (verdict.ok && step && own) rememberFilled({ ...own, element: elementIn('target') ?? own.element, step, kept });
  return verdict;
}
