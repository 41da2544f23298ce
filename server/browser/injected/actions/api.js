// The functions that Rust calls in order to act in a page. `seek` finds an element and keeps it in a slot; most of the
// others then work on the element in a slot, or give a point for Rust to click with trusted input.
import { captureTab, relayTap, swapTitle } from '../audio/capture.js';
import { decodeSound } from '../audio/decode.js';
import { offer } from '../dom/binding.js';
import { frameBox, secretBoxes } from '../dom/secret-boxes.js';
import { adoptRoot, closedHost } from '../dom/closed-roots.js';
import { nameOfOption, setByPicker, textsAround, valueOf } from '../dom/control-state.js';
import { changeCount, nextChange, nextFrame, until, untilRested } from '../dom/events.js';
import { putBack } from '../dom/facts.js';
import { shownErrors } from '../dom/messages.js';
import { frameTitle, nameOf } from '../dom/names.js';
import { cssPath, xpathOf } from '../dom/selectors.js';
import { quoteList } from '../dom/strings.js';
import { elementAt, queryAll } from '../dom/tree.js';
import { attributeOf } from '../lists/items.js';
import { countOf, pagerOf, readList, rewindList, rowHas, scrollList } from '../lists/paging.js';
import { whatIsThere } from '../locator/heal.js';
import { doTheSame, locate, noteShown } from '../locator/locate.js';
import { listContent, listFills, nextOpening, pagerFor, scrollOn } from '../locator/reveal.js';
import { showCopy } from '../recorder/page-copy.js';
import { isAnimating } from './actionability.js';
import { openMonths } from './calendar.js';
import { verdictOn } from './checks.js';
import { pickOptions } from './fields.js';
import { forgetWiped, stateOf } from './filled-fields.js';
import { framePoint } from './frames.js';
import { expectInput, formRefusals, guardInput, inputOutcome } from './input-guard.js';
import { GLIDE_TIMEOUT_MS, QUOTED_ROWS } from './limits.js';
import { guardModelPresses, stopWatching, takePress, watchPresses } from './model-guard.js';
import { isOpenListbox, listsOther, showsChoice } from './options.js';
import { textsBetween } from './made.js';
import { otherRows, othersSelected } from './preconditions.js';
import { guardLeaving, prepareToLeave } from './leaving.js';
import { asksToSignIn, isInPassword, showsAny } from './secrets.js';
import { check, errorTexts, seek } from './seek.js';
import { calendarMove, dayIsUnpicked } from './set-date.js';
import { elementIn, held, pointFor } from './slots.js';
import { otherStepper } from './stepper.js';
import { highlight } from './text-selection.js';
import { allWarnings } from './warnings.js';
import { wayOut } from './way-out.js';

/**
 * Hears of a value that was set with no gesture.
 * @type {(field: Element) => void}
 */
let onSet = () => {};

const functions = {
  seek,
  check,
  framePoint,
  inputOutcome,
  nextChange,
  whatIsThere,
  scrollOn,
  listContent,
  listFills,
  elementIn,
  nextFrame,
  errors: errorTexts,
  warnings: allWarnings,
  decodeSound,
  isInPassword,
  asksToSignIn,
  prepareToLeave,
  storedEntries: () => Object.entries(localStorage),
  frameBox,
  secretBoxes,
  showsAny,
  stopWatching,
  watchPresses,
  putBack,
  pageSize: () => ({ x: innerWidth, y: innerHeight }),
  /** What a model has pressed. If it may be the step's element, the step's checks will look at it. */
  takePress() {
    const { element, query, ...press } = takePress();
    if (element && query && press.isTarget) held.set('target', { element, query, before: stateOf(element) });
    return press;
  },
  rest: untilRested,
  /**
   * Whether the page changes within `ms`.
   * @param {number} ms
   */
  changes(ms) {
    const count = changeCount();
    return until(ms, () => changeCount() > count);
  },
  glideEnds: () => nextFrame().then(() => until(GLIDE_TIMEOUT_MS, () => !isAnimating())),
  /** Readies the page for a key that is meant for no element in particular. */
  expectKeys() {
    expectInput(document.documentElement, 'keys', true);
    return errorTexts();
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
  dismiss: wayOut,
  frameTitle,
  textsBetween,
  closedHost,
  adoptRoot,
  /** @param {Query} query @param {Query | null} recorded */
  turnPage: (query, recorded) => pointFor(pagerFor(query) ?? (recorded && locate(recorded).element)),
  /** @param {Query} query */
  optionsOfHit(query) {
    const { element } = locate(query);
    return element instanceof HTMLSelectElement ? Array.from(element.options, nameOfOption) : null;
  },
  /** @param {string} labels @param {boolean} byValue */
  pickOptions(labels, byValue) {
    const select = elementIn('target');
    if (!(select instanceof HTMLSelectElement)) return { problem: 'it is no longer a list' };
    const picked = pickOptions(select, labels, byValue);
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
  /**
   * Readies the search field for the key that enters its text. False if that would take another entry.
   * @param {string} text
   */
  expectEntry(text) {
    const field = elementIn('search');
    if (!field || listsOther(text)) return false;
    expectInput(field, 'keys');
    return true;
  },
  selectedRows: () => quoteList(othersSelected(elementIn('target') ?? document.body) ?? [], QUOTED_ROWS) || null,
  /** @param {string} text */
  otherRows: text => otherRows(elementIn('target') ?? document.body, text),
  pickedOption: () => pointFor(elementIn('target')?.querySelector('option:checked')),
  /** @param {string} value */
  setValue(value) {
    const field = /** @type {HTMLInputElement} */ (elementIn('target'));
    setByPicker(field, () => {
      field.value = value;
    });
    onSet(field);
  },
  /**
   * The value of a kept element, then the texts around it.
   * @param {string} slot
   */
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
  /**
   * Points in a kept element's box; null for one that is out of view.
   * @param {string} slot
   * @param {Point[]} fractions
   */
  pointsIn(slot, fractions) {
    const box = (elementIn(slot) ?? document.body).getBoundingClientRect();
    return fractions
      .map(({ x, y }) => ({ x: box.left + box.width * x, y: box.top + box.height * y }))
      .map(point => (elementAt(point) ? point : null));
  },
  /**
   * One of a pair of buttons that count up and down.
   * @param {boolean} other whether the one that is not the target
   */
  stepper: other => pointFor(other ? otherStepper() : elementIn('target')),
  /** @param {number} ms */
  calendarOpens: ms => until(ms, () => openMonths().length > 0),
  calendarMove,
  dayIsUnpicked,
  showCopy,
  readList,
  rewindList,
  scrollList,
  captureTab,
  swapTitle,
  countOf,
  rowHas,
  /** @param {List} list @param {Item | null} outer @param {string[]} avoid */
  findPager(list, outer, avoid) {
    const pager = pagerOf(list, outer, avoid);
    return (
      pager && {
        name: nameOf(pager.control),
        css: nameOf(pager.control) ? '' : cssPath(pager.control),
        isProven: pager.isProven,
      }
    );
  },
  /** @param {List} list @param {Item | null} outer @param {string[]} avoid */
  pagerPoint: (list, outer, avoid) => pointFor(pagerOf(list, outer, avoid)?.control),
  /** @param {string} name */
  readAttribute: name => attributeOf(elementIn('target') ?? document.documentElement, name),
  /** @param {Query} query */
  countHits(query) {
    const located = locate(query);
    return located.element ? 1 : (located.hits?.length ?? 0);
  },
  /** @param {Query} query */
  pathsOfHits(query) {
    const located = locate(query);
    const hits = located.element ? [located.element] : (located.hits ?? []);
    return hits.map(hit =>
      queryAll(hit.localName)
        .filter(other => other === hit || doTheSame(hit, other))
        .map(xpathOf),
    );
  },

  /** @param {import('./checks.js').Check} check @param {Query} own */
  checkCopy: (check, own) =>
    verdictOn(check, { element: locate(own, () => true).element ?? document.createElement('span'), query: own }),
};

/** @param {typeof onSet} [listener] */
export function startActing(listener = onSet) {
  onSet = listener;
  guardInput();
  guardLeaving();
  guardModelPresses();
  relayTap();
  offer(functions);
}
