// Records clicks, drags, the wheel, and what the pointer rests on. The element is described when the button goes down,
// and the kind of gesture is decided when it comes up.
import { caretIn, highlightedIn, isEditor } from '../actions/text-selection.js';
import { send } from '../dom/binding.js';
import { listen, quietMs } from '../dom/events.js';
import { targetOf } from '../dom/hit-target.js';
import { scrolls } from '../dom/layout.js';
import { familyOf, isRich } from '../dom/roles.js';
import { cssPath, shapeOf } from '../dom/selectors.js';
import { holds, lineage, originOf, queryAll } from '../dom/tree.js';
import { isShown } from '../dom/visibility.js';
import { neighboursOf } from '../lists/rows.js';
import { beginGesture, leftElement, notePressed, observeSoon, pointerIsOver, snapshotWithHistory } from './effects.js';
import {
  CONTAINER_CHILDREN,
  DRAGGED_ITEM_DEPTH,
  DRAG_PX,
  DWELL_MS,
  LONG_PRESS_MS,
  MAX_DROP_SLOTS,
  MAX_PATH_POINTS,
  SCROLL_EDGE_PX,
  SLIP_PX,
  WHEEL_SCROLL_MS,
} from './limits.js';
import { opensCard } from './native-pickers.js';

const BUTTONS = ['left', 'middle', 'right'];

/** @typedef {{element: Element, box: DOMRect, place: string}} Slot */
/**
 * @type {{
 *   element: Element, target: ElementSnapshot, box: DOMRect, path: Point[], button: string, modifiers: string[],
 *   slots?: Slot[], native?: boolean, clicks?: number, since: number
 * } | null}
 */
let press = null;
/** @type {{element: Element, at: number} | null} */
let resting = null;
let releasedAt = { x: -9, y: -9 };

/** @param {MouseEvent | KeyboardEvent} event */
export const modifiersOf = event => ['Control', 'Alt', 'Meta', 'Shift'].filter(key => event.getModifierState(key));

/** @param {MouseEvent} event */
const pointOf = event => ({ x: event.clientX, y: event.clientY });

/** @param {Point} point @param {DOMRect} box */
function within({ x, y }, box) {
  const fraction = (/** @type {number} */ offset, /** @type {number} */ size) =>
    Math.round((1e4 * offset) / (size || 1)) / 1e4;
  return { x: fraction(x - box.left, box.width), y: fraction(y - box.top, box.height) };
}

/**
 * Where the dragged item's likes were, since a sortable list shuffles them on the way.
 * @param {Element} dragged
 * @returns {Slot[]}
 */
function slotsBeside(dragged) {
  const item = lineage(dragged)
    .slice(0, DRAGGED_ITEM_DEPTH)
    .find(at => neighboursOf(at).length);
  if (!item) return [];
  const likes = item.classList.length ? queryAll(shapeOf(item)) : Array.from(item.parentElement?.children ?? []);
  return likes
    .slice(0, MAX_DROP_SLOTS)
    .filter(other => other !== item && other.parentElement && isShown(other))
    .map(element => ({
      element,
      box: element.getBoundingClientRect(),
      place: `:nth-child(${Array.from(element.parentElement?.children ?? []).indexOf(element) + 1})`,
    }));
}

/** @param {NonNullable<typeof press>} drag @param {Point} end */
function reportDrag({ element, target, box, path, slots = [] }, end) {
  const covers = (/** @type {DOMRect} */ area) =>
    end.x >= area.left && end.x <= area.right && end.y >= area.top && end.y <= area.bottom;
  const slot = slots.find(each => each.element.isConnected && covers(each.box));
  const isSurface = element.matches('canvas, svg') && covers(box);
  // What follows the pointer, the element or a copy of it, is not where it was dropped.
  const isCarried = (/** @type {Element} */ other) =>
    holds(element, other) ||
    (other.textContent === element.textContent && other.localName === element.localName && !!element.textContent);
  const under = isSurface
    ? element
    : (slot?.element ?? document.elementsFromPoint(end.x, end.y).find(other => !isCarried(other)) ?? document.body);
  const to = snapshotWithHistory(under);
  if (slot?.element.parentElement) to.place = `${cssPath(slot.element.parentElement)} > ${slot.place}`;
  send({
    type: 'drag',
    target,
    position: within(path[0], box),
    to,
    toPosition: within(end, slot?.box ?? under.getBoundingClientRect()),
    path: isSurface ? path.slice(1, MAX_PATH_POINTS).map(point => within(point, box)) : [],
  });
}

/**
 * Outside an editor, a double click selects a word only by the way.
 * @param {NonNullable<typeof press>} done
 * @param {boolean} swept
 */
function maySelect({ element, button, modifiers, slots, native, clicks = 1 }, swept) {
  if (native || button !== 'left') return false;
  if (isEditor(element)) return !!slots || clicks > 1 || modifiers.includes('Shift');
  return familyOf(element) === 'plain' && (slots ? swept : clicks > 2);
}

/**
 * How long the button was down, if that made it a long press: the page answered late, and before it came up.
 * @param {number} since
 */
function heldFor(since) {
  const held = performance.now() - since;
  return held - quietMs() > LONG_PRESS_MS ? Math.round(held) : 0;
}

/** @param {MouseEvent} [event] */
function release(event) {
  if (!press) return;
  const done = press;
  press = null;
  releasedAt = event ? pointOf(event) : done.path[0];
  notePressed(false);
  if (opensCard(done.element)) return;
  const isText = familyOf(done.element) === 'text' || isRich(done.element);
  const isSelected = () => getSelection()?.isCollapsed === false && getSelection()?.containsNode(done.element, true);
  const hasStayed = () => {
    const { top, left } = done.element.getBoundingClientRect();
    return top === done.box.top && left === done.box.left;
  };
  const selects = !done.native && !isText && isSelected() && hasStayed();
  const slipped =
    event &&
    !done.native &&
    ['press', 'toggle', 'radio'].includes(familyOf(done.element)) &&
    Math.hypot(event.clientX - done.path[0].x, event.clientY - done.path[0].y) < SLIP_PX;
  const text = event && maySelect(done, !!selects) ? highlightedIn(done.element) : null;
  if (!event || !done.slots || isText || slipped || text !== null) {
    send({
      type: 'click',
      target: done.target,
      button: done.button,
      modifiers: done.modifiers,
      position: within(done.path[0], done.box),
      holdMs: isText ? 0 : heldFor(done.since),
    });
    const place = text === null ? event && done.button === 'left' && caretIn(done.element) : { text };
    if (place) send({ type: 'highlight', ...place });
  } else if (!selects) {
    reportDrag(done, pointOf(event));
  }
  observeSoon();
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  const element = originOf(event);
  if (!element.matches('canvas, svg, svg *') && lineage(element).some(scrolls)) return;
  const position = within(pointOf(event), element.getBoundingClientRect());
  // Only a page that takes the wheel for itself gives it a meaning.
  setTimeout(() => {
    if (event.defaultPrevented) {
      send({ type: 'wheel', target: beginGesture(element), position, delta: { x: event.deltaX, y: event.deltaY } });
    }
  });
}

export function recordPointer() {
  listen('pointerdown', event => {
    release();
    const origin = originOf(event);
    const onScrollbar = scrolls(origin) && event.offsetX >= origin.clientWidth;
    if (onScrollbar || !BUTTONS[event.button]) return;
    const element = targetOf(origin);
    const target = beginGesture(element);
    press = {
      element,
      target,
      box: element.getBoundingClientRect(),
      path: [pointOf(event)],
      button: BUTTONS[event.button],
      modifiers: modifiersOf(event),
      since: performance.now(),
    };
    notePressed(true);
    send({ type: 'press' });
    // The browser's own list or menu takes the pointer, and no release is seen.
    if (element.localName === 'select' || event.button === 2) release();
  });
  listen('mousedown', event => {
    if (press) press.clicks = event.detail;
  });
  listen('pointermove', event => {
    if (!press) return;
    if (!event.buttons) return release();
    press.path.push(pointOf(event));
    if (Math.hypot(event.clientX - press.path[0].x, event.clientY - press.path[0].y) > DRAG_PX) {
      press.slots ??= slotsBeside(press.element);
    }
  });
  listen('dragstart', () => {
    if (press) Object.assign(press, { native: true, slots: press.slots ?? slotsBeside(press.element) });
  });
  for (const type of /** @type {const} */ (['pointerup', 'drop', 'dragend'])) listen(type, release);
  listen('pagehide', () => release());
  listen('dblclick', () => send({ type: 'double' }));
  listen('pointerover', event => {
    const element = targetOf(originOf(event));
    if (element === resting?.element) return;
    if (resting && !press && event.timeStamp - resting.at > DWELL_MS) leftElement(resting.element);
    resting = { element, at: event.timeStamp };
    // What opens under a resting pointer is the click's doing.
    if (Math.hypot(event.clientX - releasedAt.x, event.clientY - releasedAt.y) > 1) pointerIsOver(element);
  });
  let wheelAt = -Infinity;
  listen('wheel', event => {
    wheelAt = event.timeStamp;
    turnWheel(event);
  });
  listen('scrollend', event => {
    const box = event.target;
    if (!(box instanceof Element) || event.timeStamp - wheelAt > WHEEL_SCROLL_MS) return;
    const isList = box.childElementCount > CONTAINER_CHILDREN || box.querySelector('a, button, input, [role]');
    if (isList) return;
    const isAtBottom = box.scrollTop + box.clientHeight > box.scrollHeight - SCROLL_EDGE_PX;
    const edge = box.scrollTop < SCROLL_EDGE_PX ? 'top' : isAtBottom ? 'bottom' : '';
    if (edge && scrolls(box)) send({ type: 'scroll', target: beginGesture(box), edge });
  });
}
