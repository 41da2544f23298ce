// What each gesture changed on the page. The shown elements, texts and values are gathered after each change, and the
// difference from the last look is sent.
import { isMarked } from '../actions/calendar.js';
import { send } from '../dom/binding.js';
import { clearCache } from '../dom/cache.js';
import { mayHideRoot } from '../dom/closed-roots.js';
import { isChecked, isSecret, markOn, stateAttribute, textsAround, valueOf } from '../dom/control-state.js';
import { changeCount, listen, onChange, watchRoot } from '../dom/events.js';
import { factsOf } from '../dom/facts.js';
import { isUsable, visiblePartOf } from '../dom/hit-target.js';
import { errorIn, isMessage } from '../dom/messages.js';
import { frameTitle, nameOf } from '../dom/names.js';
import { CONTROLS, familyOf, isField, isInput, isRich, roleOf } from '../dom/roles.js';
import { TEXTLESS_TAGS, ownText } from '../dom/text-runs.js';
import { assumeFlat, childrenOf, closest, holds, lineage } from '../dom/tree.js';
import { hasNoBox, isLegible, textOf } from '../dom/visibility.js';
import { ROWS } from '../lists/rows.js';
import { DOCUMENT_ID, noteLists, numberOf, snapshotElement } from './element-snapshot.js';
import {
  CHANGED_NUMBERS_LIMIT,
  CONTAINER_CHILDREN,
  EARLIER_WATCHED,
  EFFECT_WINDOW_MS,
  INLINE_CHILDREN_LIMIT,
  LARGE_PAGE_ELEMENTS,
  LOOK_DELAY_FACTOR,
  MAX_APPEARED,
  MAX_CHANGED_FIELDS,
  MAX_CONTROLS,
  MAX_CONTROL_NAME_LENGTH,
  MAX_DOCUMENT_LENGTH,
  MAX_EFFECT_TEXT_LENGTH,
  MAX_HOVER_CHAIN,
  MAX_MARKED_SIBLINGS,
  MAX_NEW_RUNS,
  MAX_TEXT_LENGTH,
  MAX_VANISHED,
  MIN_LOOK_DELAY_MS,
  QUICK_LOOK_MS,
} from './limits.js';
import { sendCopy } from './page-copy.js';

const STATES = ['aria-expanded', 'aria-pressed', 'aria-selected', 'aria-sort'];

/**
 * @typedef {{
 *   shown: Map<Element, number>, texts: Map<Element, string>, values: Map<Element, string>, controls: Element[]
 * }} Look
 */

/** @type {Look | null} */
let last = null;
let turn = 0;
let gestureAt = performance.now();
let costMs = 0;
let timer = 0;
let pointerMoved = false;
let pressed = false;
let changesSeen = 0;
let hasShadows = false;
/** @type {Element | null} */
let pointedAt = null;
/** @type {WeakMap<Element, Element>} */
const revealedBy = new WeakMap();
/**
 * @type {{
 *   element: Element, attrs: (string | null)[], checked: boolean, marked: boolean, marks: number,
 *   target: ElementSnapshot
 * }[]}
 */
let watched = [];
/** @type {(() => void)[]} */
const beforeLook = [];

/**
 * Lets unsent input go out ahead of its effects.
 * @param {() => void} flush
 */
export const flushBeforeLooking = flush => void beforeLook.push(flush);

/** @param {Element} field */
export const valueLastSeen = field => last?.values.get(field);

/** @param {Element | null} hovered @returns {Look} */
function look(hovered) {
  /** @type {Look} */
  const now = { shown: new Map(), texts: new Map(), values: new Map(), controls: [] };
  let hasClosedHost = false;
  /** @param {Element} element */
  function visit(element) {
    if (!element.checkVisibility({ visibilityProperty: true }) && !hasNoBox(element)) return;
    const since = last?.shown.get(element);
    now.shown.set(element, since ?? (last ? turn : 0));
    if (since === undefined && hovered && last?.shown.has(hovered)) revealedBy.set(element, hovered);
    if (element.shadowRoot) watchRoot(element.shadowRoot);
    else if (since === undefined && mayHideRoot(element)) hasClosedHost = true;
    hasShadows ||= !!element.shadowRoot;
    if (now.controls.length < MAX_CONTROLS && element.matches(CONTROLS)) now.controls.push(element);
    if (isInput(element) || element.localName === 'textarea' || element.localName === 'select') {
      if (!isSecret(element)) now.values.set(element, valueOf(element));
      return;
    }
    if (element.getAttribute('role') === 'slider') now.values.set(element, valueOf(element));
    if (TEXTLESS_TAGS.has(element.localName) || (element.hasAttribute('contenteditable') && isRich(element))) return;
    let hasText = false;
    if (element.shadowRoot || element.localName === 'slot') {
      for (const node of childrenOf(element)) {
        if (node instanceof Element) visit(node);
        else hasText = true;
      }
    } else {
      for (let node = element.firstChild; node; node = node.nextSibling) {
        if (node instanceof Element) visit(node);
        else hasText = true;
      }
    }
    const showsText = hasText && (element.checkVisibility({ opacityProperty: true }) || hasNoBox(element));
    const text = showsText ? ownText(element) : '';
    if (text) now.texts.set(element, text);
  }
  if (document.body) visit(document.body);
  if (hasClosedHost) send({ type: 'closedHost' });
  return now;
}

/**
 * The runs in `now` whose text `before` had fewer of.
 * @param {Map<Element, string>} now
 * @param {Map<Element, string>} before
 */
function gained(now, before) {
  /** @type {Map<string, number>} */
  const spare = new Map();
  for (const [element, text] of before) if (now.get(element) !== text) spare.set(text, (spare.get(text) ?? 0) + 1);
  return [...now].filter(([element, text]) => {
    if (before.get(element) === text) return false;
    spare.set(text, (spare.get(text) ?? 0) - 1);
    return /** @type {number} */ (spare.get(text)) < 0;
  });
}

/** @param {Element} run */
function kindOf(run) {
  if (errorIn(run)) return 'error';
  if (closest(run, `${CONTROLS}, label`)) return 'control';
  if (isMessage(run)) return 'message';
  return closest(run, 'h1, h2, h3, h4, [role=heading], legend') ? 'heading' : 'text';
}

/** @param {Element} run */
const rowText = run => (closest(run, ROWS)?.textContent ?? '').replace(/\s+/g, ' ').slice(0, MAX_TEXT_LENGTH);

/** @param {Look} now @param {Look} before */
function changedFields(now, before) {
  const acted = watched.at(-1)?.element;
  const near = acted && lineage(acted)[3];
  const numbers = [...now.texts].filter(
    ([run, text]) => near && before.texts.get(run) !== text && /^-?[\d.]+$/.test(text) && holds(near, run),
  );
  const fields = [...now.values].filter(
    ([field, value]) => field !== acted && before.values.has(field) && before.values.get(field) !== value,
  );
  return [...fields.slice(0, MAX_CHANGED_FIELDS), ...(numbers.length < CHANGED_NUMBERS_LIMIT ? numbers : [])].map(
    ([element, value]) => ({ target: snapshotElement(element), value }),
  );
}

/**
 * How many of an element and its likes are marked as chosen.
 * @param {Element} element
 */
const countMarked = element =>
  Array.from((element.closest('tr, li') ?? element).parentElement?.children ?? [])
    .slice(0, MAX_MARKED_SIBLINGS)
    .filter(like => markOn(like) || (like.firstElementChild && markOn(like.firstElementChild))).length;

/**
 * The state of a painted switch, if it has flipped.
 * @param {Element} element
 * @param {boolean} was
 * @param {number} marks
 */
function newState(element, was, marks) {
  // Only an added mark is a state. One that moves, as among tabs, or that goes may have other causes.
  const isOtherMark =
    !element.matches('[class*=switch i], [class*=toggle i]') &&
    (markOn(element) ? countMarked(element) <= marks : countMarked(element) < marks);
  const isPainted = !isOtherMark && !isField(element) && !STATES.some(name => element.hasAttribute(name));
  // Some pages mark whatever the pointer is over as "on".
  return isPainted && isChecked(element) !== was && (!was || element.matches(':hover')) ? !was : null;
}

function describeWatched() {
  return watched.map(({ element, attrs, checked, marked, marks }) => {
    const visible = element.isConnected && isUsable(element);
    const isSmall = visible && element.childElementCount < CONTAINER_CHILDREN && !isSecret(element);
    return {
      document: DOCUMENT_ID,
      element: numberOf(element),
      visible,
      value: isSmall ? valueOf(element).slice(0, MAX_DOCUMENT_LENGTH) : '',
      around: isSmall ? textsAround(element) : [],
      switched: isSmall ? newState(element, checked, marks) : null,
      unpicked: marked && visible && !isMarked(element),
      attrs: Object.fromEntries(
        STATES.map(name => [name, stateAttribute(element, name)]).filter(
          ([, value], i) => value !== null && value !== attrs[i],
        ),
      ),
    };
  });
}

/** A custom checkbox tells nobody that it changed. */
function reportToggle() {
  const acted = watched.at(-1);
  if (!acted || !['toggle', 'radio'].includes(familyOf(acted.element)) || isChecked(acted.element) === acted.checked) {
    return;
  }
  acted.checked = !acted.checked;
  send({ type: 'toggle', target: acted.target, checked: acted.checked });
}

/**
 * Looks at the page and reports how it differs from the last look.
 * @param {Element | null} [hovered]
 */
export function observe(hovered = null) {
  clearTimeout(timer);
  timer = 0;
  if (document.readyState === 'loading' && !turn) return observeSoon();
  for (const flush of beforeLook) flush();
  clearCache();
  const began = performance.now();
  const [before, now] = [last, look(hovered)];
  [last, costMs] = [now, performance.now() - began];
  assumeFlat(!hasShadows && now.shown.size > LARGE_PAGE_ELEMENTS);
  const mutated = changeCount() > changesSeen;
  changesSeen = changeCount();
  reportToggle();
  if (began - gestureAt > EFFECT_WINDOW_MS) return;

  const fresh = gained(now.texts, before?.texts ?? new Map())
    .slice(0, MAX_NEW_RUNS)
    .filter(([run]) => !closest(run, '[role=tooltip]') && isLegible(run));
  const appeared = fresh.map(([run, text]) => ({
    text: ((run.childElementCount < INLINE_CHILDREN_LIMIT && textOf(run)) || text).slice(0, MAX_EFFECT_TEXT_LENGTH),
    kind: kindOf(run),
    hovered: pointerMoved,
    row: before ? rowText(run) : '',
  }));
  const isTelling = (/** @type {{kind: string}} */ { kind }) => Number(kind !== 'text' && kind !== 'control');
  const order = now.texts.keys();
  const moved = !!before && [...before.texts.keys()].some(run => run !== order.next().value);
  send({
    type: 'state',
    url: location.href,
    title: document.title,
    fresh: !before,
    mutated,
    controls:
      !before || appeared.length
        ? now.controls.map(control => [roleOf(control), nameOf(control).slice(0, MAX_CONTROL_NAME_LENGTH)])
        : [],
    changed: !!before && (moved || before.shown.size !== now.shown.size || appeared.length > 0),
    appeared: appeared.sort((a, b) => isTelling(b) - isTelling(a)).slice(0, MAX_APPEARED),
    vanished: before
      ? gained(before.texts, now.texts)
          .slice(0, MAX_VANISHED)
          .map(([, text]) => text.slice(0, MAX_EFFECT_TEXT_LENGTH))
      : [],
    fields: before ? changedFields(now, before) : [],
    watched: describeWatched(),
  });
}

export function observeSoon() {
  if (!pressed) {
    timer ||= setTimeout(
      () => observe(pointerMoved || !turn ? pointedAt : null),
      Math.max(MIN_LOOK_DELAY_MS, costMs * LOOK_DELAY_FACTOR),
    );
  }
}

/**
 * A click is reported when the button comes up, and its effects must not be reported before it.
 * @param {boolean} isDown
 */
export function notePressed(isDown) {
  pressed = isDown;
  clearTimeout(timer);
  timer = 0;
}

/**
 * Notes what pointing at an element has revealed.
 * @param {Element} hovered
 */
export function leftElement(hovered) {
  if (costMs < QUICK_LOOK_MS && last) observe(hovered);
}

/** @param {Element} element */
export function pointerIsOver(element) {
  const acted = watched.at(-1)?.element;
  pointedAt = element;
  pointerMoved = !!acted && acted.isConnected && !holds(acted, element);
}

export function startObserving() {
  onChange(observeSoon);
  listen('transitionend', observeSoon);
  listen('animationend', observeSoon);
  observe();
}

/**
 * Describes an element, with when and how it came to be shown.
 * @param {Element} element
 * @returns {ElementSnapshot}
 */
export function snapshotWithHistory(element) {
  const hover = [];
  for (let by = revealedBy.get(element); by?.isConnected && hover.length < MAX_HOVER_CHAIN; by = revealedBy.get(by)) {
    if (!holds(element, by) && !by.matches('html, body')) hover.unshift(snapshotElement(by));
    else break;
  }
  return { ...snapshotElement(element), turn, shownTurn: last?.shown.get(visiblePartOf(element)) ?? turn - 1, hover };
}

/**
 * Closes the account of the last gesture and opens one for a gesture on `element`.
 * @param {Element} element
 */
export function beginGesture(element) {
  if (costMs < QUICK_LOOK_MS) observe();
  else for (const flush of beforeLook) flush();
  sendCopy();
  if (familyOf(element) === 'text') noteLists();
  turn++;
  gestureAt = performance.now();
  pointerMoved = false;
  send({ type: 'facts', document: DOCUMENT_ID, turn, facts: factsOf(element, true) });
  const target = snapshotWithHistory(element);
  target.fingerprint.frameTitle = frameTitle();
  const attrs = STATES.map(name => stateAttribute(element, name));
  const entry = {
    element,
    attrs,
    checked: isChecked(element),
    marked: !!target.date && isMarked(element),
    marks: countMarked(element),
    target,
  };
  watched = [...watched.filter(other => other.element !== element).slice(-EARLIER_WATCHED), entry];
  return target;
}
