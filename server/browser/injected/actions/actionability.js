// Finds a point at which a person could act on an element: enabled, in view, still and not covered. Several spots are
// hit-tested, under several scroll alignments.
import { isDisabled } from '../dom/control-state.js';
import { nextFrame, quietMs } from '../dom/events.js';
import { labelsOf, targetOf, visiblePartOf } from '../dom/hit-target.js';
import { CONTROLS } from '../dom/roles.js';
import { quoteList } from '../dom/strings.js';
import { elementAt, holds, lineage } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import {
  CLICK_SPOTS,
  DECORATION_DEPTH,
  DECORATION_HEIGHT_RATIO,
  DECORATION_PADDING_PX,
  LONGEST_TRANSITION_MS,
  MAX_CLICK_BOXES,
  RECENT_CHANGE_MS,
  SHORT_ANIMATION_MS,
  STILL_QUIET_MS,
} from './limits.js';

export const isAnimating = () =>
  document
    .getAnimations()
    .some(
      ({ playState, effect }) =>
        playState === 'running' && Number(effect?.getComputedTiming().endTime) < SHORT_ANIMATION_MS,
    );

/**
 * Whether a click that lands on `hit` works `element`.
 * @param {Element} element
 * @param {Element | null} hit
 */
function clickLandsOn(element, hit) {
  if (!hit) return false;
  const meant = targetOf(hit);
  if (meant === element) return true;
  // A row's middle may be its Delete button.
  return holds(visiblePartOf(element), hit) && !(meant.matches(CONTROLS) && holds(element, meant));
}

/**
 * A hint or a painted box that is drawn over a field, inside its own widget.
 * @param {Element} element
 * @param {Element | null} hit
 */
function isOwnDecoration(element, hit) {
  if (!hit || targetOf(hit).matches(CONTROLS)) return false;
  const tallest = DECORATION_HEIGHT_RATIO * element.getBoundingClientRect().height + DECORATION_PADDING_PX;
  const wrappers = lineage(element).slice(1, DECORATION_DEPTH);
  return wrappers.some(at => holds(at, hit) && at.getBoundingClientRect().height < tallest);
}

/** @param {Element} element @param {Point | null | undefined} position @returns {Point[]} */
function spotsOn(element, position) {
  const face = visiblePartOf(element);
  if (position) {
    const box = face.getBoundingClientRect();
    return [{ x: box.left + box.width * position.x, y: box.top + box.height * position.y }];
  }
  const boxes = [face, ...labelsOf(element).filter(() => element.matches('[type=checkbox], [type=radio]'))].flatMap(
    part => {
      const own = Array.from(part.getClientRects()).filter(box => box.width > 1 && box.height > 1);
      return own.length ? own : Array.from(part.children, child => child.getBoundingClientRect());
    },
  );
  // A bar that is folded to its icons shows only the start of each entry.
  const parts = Array.from(face.children, child => child.getBoundingClientRect()).filter(
    box => box.width > 1 && box.height > 1,
  );
  return [...boxes.slice(0, MAX_CLICK_BOXES), ...parts.slice(0, 1)].flatMap(box => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width > 0 && height > 0 ? CLICK_SPOTS.map(([x, y]) => ({ x: left + width * x, y: top + height * y })) : [];
  });
}

/** @param {Element} element */
function isInTransition(element) {
  return document.getAnimations().some(({ effect, playState }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return false;
    const isBrief = Number(effect.getComputedTiming().endTime) < LONGEST_TRANSITION_MS;
    return isBrief && holds(effect.target, element) && effect.getKeyframes().some(movesOrFades);
  });
}

/** @param {ComputedKeyframe} frame */
function movesOrFades(frame) {
  const properties = /^(transform|translate|scale|opacity|top|left|right|bottom|height|width|max|margin)/;
  return Object.keys(frame).some(name => properties.test(name));
}

/** @param {Element} element */
async function isStill(element) {
  if (isInTransition(element)) return false;
  if (quietMs() > STILL_QUIET_MS) return true;
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await nextFrame();
  // A page that changed during that frame may be moving it on a slower clock.
  if (quietMs() < RECENT_CHANGE_MS && before === place()) await nextFrame();
  return element.isConnected && before === place() && !isInTransition(element);
}

/**
 * A point at which the element can be clicked, or why there is none yet.
 * @param {Element} element
 * @param {{position?: Point | null, byKeys?: boolean}} [how] an element worked by keys need not be still
 * @returns {Promise<{point: Point} | {point?: undefined, why: string, cover?: Element}>}
 */
export async function findClickPoint(element, { position, byKeys } = {}) {
  const face = visiblePartOf(element);
  if (isDisabled(element)) return { why: 'it is there, but disabled' };
  const mayBeDecorated = byKeys || element.matches('input, select');
  const free = () =>
    spotsOn(element, position).find(spot => clickLandsOn(element, elementAt(spot))) ??
    spotsOn(element, position).find(spot => mayBeDecorated && isOwnDecoration(element, elementAt(spot)));
  // Each alignment gets out from under a different sticky bar.
  for (const block of /** @type {const} */ ([null, 'center', 'end', 'start'])) {
    if (block) face.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    if (!free()) continue;
    // A scroll closes some menus and redraws some lists, a frame later.
    if (block && !byKeys) await nextFrame();
    const point = (byKeys || (await isStill(face))) && element.isConnected && free();
    return point ? { point } : { why: 'it is there, but keeps moving' };
  }
  const cover = spotsOn(element, position)
    .map(elementAt)
    .find(hit => (hit && !holds(hit, element)) || hit?.matches('dialog'));
  if (!cover || !isShown(face)) return { why: 'it is there, but cannot be brought into view' };
  return { why: `it is covered by ${quoteList([textOf(cover)]) || 'something else'}`, cover };
}

/**
 * Whether a press that began on `hit` was for `element`.
 * @param {Element} element
 * @param {Element} hit
 */
export const pressWasFor = (element, hit) =>
  clickLandsOn(element, hit) || (element.matches('input, select') && isOwnDecoration(element, hit));
