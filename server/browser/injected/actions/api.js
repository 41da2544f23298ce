// What Mynah calls in order to act in a page.
import { dayOf, isMarked, isTurning, openMonths, towards } from './calendar.js';
import { verdictOn } from './checks.js';
import { CONTROLS, isChecked, isRich, isSecret, isUsable, setByPicker, textsAround, valueOf } from './controls.js';
import { showCopy } from './copy.js';
import { closest, elementAt, focused, holds, lineage, queryAll } from './dom.js';
import { changeCount, nextChange, nextFrame, offer, quietMs, until, watchShadowRoots } from './events.js';
import { alteredField, forgetWiped, hasFocus, kindOf, pickOptions, placeCaret, remember, stateOf, wipedSteps } from './fields.js';
import { expectInput, formRefusals, guardInput, inputOutcome } from './guard.js';
import { heal, whatIsThere } from './heal.js';
import { highlight } from './highlight.js';
import { attributeOf } from './lists.js';
import { locate, noteShown } from './locate.js';
import { shownErrors } from './messages.js';
import { nameOf } from './names.js';
import { isOpenListbox, listsOther, showsChoice } from './options.js';
import { wayOutOf } from './overlays.js';
import { pagerOf, readList, rewindList, scrollList } from './paging.js';
import { otherQuestion, otherRows, othersSelected } from './premises.js';
import { identify } from './probe.js';
import { reach } from './reach.js';
import { listContent, listFills, nextOpening, pagerFor, scrollOn, startSearch } from './reveal.js';
import { scopeOf } from './rows.js';
import { captureTab, decodeSound, relayTap, swapTitle } from './sound.js';
import { isInPassword, showsAny, stopWatching, takePress, watchPresses, witnessPresses } from './witness.js';
import { isCommand, listed } from './words.js';

/**
 * @typedef {object} Purpose
 * @property {'look' | 'hover' | 'click' | 'keys'} use
 * @property {string} slot the name under which the element is kept
 * @property {boolean} heal
 * @property {boolean} first whether this begins a search
 * @property {Point | null} position
 * @property {string | null} caret how to place the caret, if the element is to be typed in
 * @property {boolean} commits whether the action may send what was filled in
 * @property {import('./checks.js').Check | null} precheck a check to try before acting
 * @property {import('./premises.js').Question | null} question what the element's dialog is to ask
 */

/** @type {Map<string, {element: Element, query: Query, before: string}>} */
const held = new Map();
/** Hears of a value that was set with no gesture. @type {(field: Element) => void} */
let onSet = () => {};

/** @param {string} slot */
function elementIn(slot) {
  const entry = held.get(slot);
  if (entry && !entry.element.isConnected) entry.element = locate(entry.query).element ?? entry.element;
  return entry?.element;
}

/** A point at which a helping click or hover works, guarded like any other. @param {Element | null | undefined} element @param {boolean} [clicks] */
async function pointFor(element, clicks = true) {
  const { point } = element ? await reach(element) : { point: undefined };
  if (element && point && clicks) expectInput(element, 'pointer');
  return point ?? null;
}

const errors = () => shownErrors().map(({ text }) => text);

const isAnimating = () => document.getAnimations().some(({ playState, effect }) => playState === 'running' && Number(effect?.getComputedTiming().endTime) < 1000);

/** Its box as fractions of the tab's picture. @param {Element} element */
function outlineOf(element) {
  const box = element.getBoundingClientRect();
  return window === top ? [box.left / innerWidth, box.top / innerHeight, box.width / innerWidth, box.height / innerHeight] : null;
}

/** Finds an element and readies it for its use. @param {Query} query @param {Purpose} purpose */
async function seek(query, purpose) {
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
    const rowFound = !!query.item || query.keys.length > 0 && scopeOf(query).areas.length > 0;
    return { state: located.ambiguous ? 'ambiguous' : 'missing', seen: located.seen, quietMs: quietMs(), rowFound, tried };
  }
  const objection = purpose.commits && alteredField() || purpose.question && otherQuestion(element, purpose.question);
  if (objection) return { state: 'refused', seen: objection, quietMs: quietMs() };

  let point = null;
  if (purpose.use !== 'look' && !(purpose.use === 'keys' && hasFocus(element))) {
    const [text, reached] = [element.textContent, await reach(element, { position: purpose.position, byKeys: purpose.use === 'keys' })];
    if (!reached.point) {
      // A list that was left open closes when its field loses the focus.
      if (reached.cover && purpose.slot === 'target' && closest(reached.cover, '[role=listbox]') && quietMs() > 200) /** @type {HTMLElement | null} */ (focused())?.blur();
      const exit = reached.cover && wayOutOf(reached.cover);
      return { state: 'blocked', seen: reached.why, quietMs: quietMs(), exit: exit && nameOf(exit) || exit && '×' };
    }
    // A list may have given the element to another row while it came into view.
    if (text !== element.textContent || (query.keys.length || query.item) && !scopeOf(query).allows(element)) return { state: 'blocked', seen: 'it keeps changing', quietMs: 0 };
    point = reached.point;
  }
  held.set(purpose.slot, { element, query, before: stateOf(element) });
  const kind = kindOf(element);
  if (purpose.caret && (kind !== 'picked' || element.matches('[type=range]'))) await placeCaret(element, purpose.caret);
  const already = !!purpose.precheck && verdictOn(purpose.precheck, held.get(purpose.slot)).ok;
  if (purpose.use === 'click') expectInput(element, 'pointer', purpose.commits);
  if (purpose.caret && purpose.caret !== 'spread') expectInput(element, 'keys', purpose.commits);
  const { fingerprint, locators } = located.evidence ? identify(element) : { fingerprint: null, locators: [] };
  return {
    state: 'ready', tried, point, kind, already, rich: isRich(element), focused: hasFocus(element), checked: isChecked(element), readonly: element.matches('[readonly]'),
    value: purpose.use === 'click' || isSecret(element) ? '' : valueOf(element),
    errors: purpose.commits ? errors() : [],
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
async function check(check, ms, step, kept = false) {
  let verdict = { ok: false, found: '' };
  inputOutcome();
  await until(ms, () => (verdict = verdictOn(check, held.get('target'))).ok);
  const own = held.get('target');
  if (verdict.ok && step && own) remember({ ...own, element: elementIn('target') ?? own.element, step, kept });
  return verdict;
}

/** The box of a child frame's content in this one, once `point` in it is in view. @param {Element} frame @param {Point} point */
function framePoint(frame, point) {
  const outer = () => {
    const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const scale = box.width / (/** @type {HTMLElement} */ (frame).offsetWidth || box.width);
    return { x: box.left + scale * (frame.clientLeft + parseFloat(style.paddingLeft) + point.x), y: box.top + scale * (frame.clientTop + parseFloat(style.paddingTop) + point.y) };
  };
  if (elementAt(outer()) !== frame) frame.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  if (elementAt(outer()) !== frame) scrollBy({ top: outer().y - innerHeight / 2, behavior: 'instant' });
  return elementAt(outer()) === frame ? outer() : null;
}

const functions = {
  seek, check, framePoint, inputOutcome, nextChange, whatIsThere, scrollOn, listContent, listFills, elementIn, nextFrame, errors,
  decodeSound, isInPassword, showsAny, stopWatching, watchPresses,
  pageSize: () => ({ x: innerWidth, y: innerHeight }),
  /** What a model has pressed. If it may be the step's element, the step's checks will look at it. */
  takePress() {
    const { element, query, ...press } = takePress();
    if (element && query && press.isTarget) held.set('target', { element, query, before: stateOf(element) });
    return press;
  },
  /** Waits up to `ms` until the page has rested for `rest`. @param {number} rest @param {number} ms */
  rest(rest, ms) {
    const began = performance.now();
    return until(ms, () => Math.min(quietMs(), performance.now() - began) >= rest);
  },
  /** Whether the page changes within `ms`. @param {number} ms */
  changes(ms) {
    const count = changeCount();
    return until(ms, () => changeCount() > count);
  },
  glideEnds: () => nextFrame().then(() => until(500, () => !isAnimating())),
  /** Readies the page for a key that is meant for no element in particular. */
  expectKeys() {
    expectInput(document.documentElement, 'keys', true);
    return errors();
  },
  /** @param {string} slot */
  bringIntoView: slot => elementIn(slot)?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' }),
  /** What the page complains of after an action. */
  aftermath() {
    forgetWiped();
    return [...shownErrors(), ...formRefusals()];
  },
  /** @param {Query} query */
  async open(query) {
    const move = nextOpening(query);
    return move ? { by: move.by, note: move.note, point: await pointFor(move.element, move.by === 'click') } : null;
  },
  /** @param {Query} query */
  async dismiss(query) {
    const { element } = [locate(query), heal(query)].find(located => located.element) ?? {};
    const reached = element && await reach(element);
    return pointFor(reached && !reached.point && reached.cover ? wayOutOf(reached.cover) : null);
  },
  /** @param {Query} query @param {Query | null} recorded */
  turnPage: (query, recorded) => pointFor(pagerFor(query) ?? (recorded && locate(recorded).element)),
  /** @param {string} labels */
  pickOptions(labels) {
    const select = elementIn('target');
    if (!(select instanceof HTMLSelectElement)) return { problem: 'it is no longer a list' };
    const picked = pickOptions(select, labels);
    if (!picked.problem) onSet(select);
    return picked;
  },
  /** @param {string | null} text @param {string} mode */
  highlight: (text, mode) => highlight(elementIn('target') ?? document.body, text, mode),
  showsOptions: () => isOpenListbox(elementIn('target') ?? document.body),
  /** @param {Query} option */
  noteShown: option => noteShown(option, elementIn('target')),
  /** @param {string} label */
  showsChoice: label => showsChoice(elementIn('target') ?? document.body, label),
  /** Readies the search field for the key that enters its text. False if that would take another entry. @param {string} text */
  expectEntry(text) {
    const field = elementIn('search');
    if (!field || listsOther(text)) return false;
    expectInput(field, 'keys');
    return true;
  },
  selectedRows: () => listed(othersSelected(elementIn('target') ?? document.body) ?? [], 3) || null,
  /** @param {string} text */
  otherRows: text => otherRows(elementIn('target') ?? document.body, text),
  pickedOption: () => pointFor(elementIn('target')?.querySelector('option:checked')),
  /** @param {string} value */
  setValue(value) {
    const field = /** @type {HTMLInputElement} */ (elementIn('target'));
    setByPicker(field, () => { field.value = value; });
    onSet(field);
  },
  /** The value of a kept element, then the texts around it. @param {string} slot */
  read(slot) {
    const element = elementIn(slot);
    return element?.isConnected ? [valueOf(element), ...textsAround(element)] : [];
  },
  /** @param {string} slot @param {string} from @param {number} ms */
  valueChange: (slot, from, ms) => until(ms, () => valueOf(elementIn(slot) ?? document.body) !== from),
  /** @param {'top' | 'bottom'} edge @param {boolean} inTarget */
  scrollTo(edge, inTarget) {
    const box = inTarget ? elementIn('target') : document.scrollingElement;
    box?.scrollTo({ top: edge === 'top' ? 0 : box.scrollHeight, behavior: 'instant' });
  },
  /** Points in a kept element's box; null for one that is out of view. @param {string} slot @param {Point[]} fractions */
  pointsIn(slot, fractions) {
    const box = (elementIn(slot) ?? document.body).getBoundingClientRect();
    return fractions.map(({ x, y }) => ({ x: box.left + box.width * x, y: box.top + box.height * y }))
      .map(point => (elementAt(point) ? point : null));
  },
  /** One of a pair of buttons that count up and down. @param {boolean} other whether the one that is not the target */
  stepper(other) {
    const element = elementIn('target');
    if (!other) return pointFor(element);
    const likes = element ? lineage(element).slice(1, 4).map(at => queryAll(element.matches(CONTROLS) ? CONTROLS : CSS.escape(element.localName), at)
      .filter(like => like.localName === element.localName && !holds(like, element) && !holds(element, like) && like !== elementIn('readout') && isUsable(like) && !isCommand(nameOf(like)))) : [];
    const pair = likes.find(others => others.length);
    return pointFor(pair?.length === 1 ? pair[0] : null);
  },
  /** @param {number} ms */
  calendarOpens: ms => until(ms, () => openMonths().length > 0),
  /** @param {{year: number, month: number, day: number}} date */
  async calendarMove(date) {
    await until(1500, () => !isTurning());
    await until(1000, () => !isAnimating());
    const move = towards(date);
    if (typeof move === 'string') return { problem: move };
    const point = await pointFor(move.element) ?? await nextChange(300).then(() => pointFor(move.element));
    return point ? { point, isDay: move.isDay, wasPicked: move.isDay && isMarked(move.element) } : { problem: move.isDay ? 'that day cannot be picked' : 'the calendar does not go to that month' };
  },
  /** Whether the open calendar stops showing a day as picked. @param {{year: number, month: number, day: number}} date */
  dayIsUnpicked: date => until(400, () => {
    const day = dayOf(date);
    return !!day && !isMarked(day) && !isAnimating();
  }),
  showCopy, readList, rewindList, scrollList, captureTab, swapTitle,
  /** @param {List} list @param {Item | null} outer */
  hasPager: (list, outer) => !!pagerOf(list, outer),
  /** @param {List} list @param {Item | null} outer */
  pagerPoint: (list, outer) => pointFor(pagerOf(list, outer)),
  /** @param {string} name */
  readAttribute: name => attributeOf(elementIn('target') ?? document.documentElement, name),
  /** @param {Query} query */
  countHits(query) {
    const located = locate(query);
    return located.element ? 1 : located.hits?.length ?? 0;
  },
  /** @param {import('./checks.js').Check} check @param {Query} own */
  checkCopy: (check, own) => verdictOn(check, { element: locate(own, () => true).element ?? document.createElement('span'), query: own }),
};

/** @param {typeof onSet} [listener] */
export function startActing(listener = onSet) {
  onSet = listener;
  guardInput();
  witnessPresses();
  relayTap();
  offer(functions);
}
