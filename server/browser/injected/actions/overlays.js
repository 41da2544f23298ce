// Notices that cover a page, and the most private way out of them. Buttons are tried by their words: refuse, then
// close, and accept only if nothing else is offered.
import { DIALOG, floats, layerOf } from '../dom/layout.js';
import { iconOf, nameOf } from '../dom/names.js';
import { CONTROLS, controlsIn, familyOf } from '../dom/roles.js';
import { closest, elementAt, holds, lineage, queryAll } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import { ABOUT_CONSENT, ACKNOWLEDGE, CLOSE_ICON, LEAVE, REFUSE } from '../words/notices.js';
import { BLANK_SPOTS, MAX_CONSENT_LENGTH, MAX_COVERED_CONTROLS } from './limits.js';

/** @param {Element} layer */
const isAboutConsent = layer =>
  (layer.textContent ?? '').length < MAX_CONSENT_LENGTH && ABOUT_CONSENT.test(textOf(layer));

/** @param {Element} element */
export function isInConsentNotice(element) {
  const layer = layerOf(element);
  return !!layer && isAboutConsent(layer) && [REFUSE, LEAVE, ACKNOWLEDGE].some(words => words.test(nameOf(element)));
}

/**
 * The button that sends away whatever `cover` is a part of, without agreeing to more than it must.
 * @param {Element} cover
 */
export function dismissButtonOf(cover) {
  // A backdrop is often a sibling of its dialog.
  const layers = [layerOf(cover) ?? [], queryAll(DIALOG).filter(isShown)].flat();
  if (!textOf(layers[0] ?? cover)) {
    layers.push(
      ...Array.from((layers[0] ?? cover).parentElement?.children ?? []).filter(
        other => isShown(other) && layerOf(other) === other,
      ),
    );
  }
  for (const layer of layers) {
    const buttons = queryAll(`${CONTROLS}, [class*=close i]`, layer).filter(
      button => isShown(button) && ['press', 'plain'].includes(familyOf(button)),
    );
    /** @param {RegExp} words */
    const saying = words =>
      buttons.find(button => words.test(nameOf(button) || (CLOSE_ICON.test(iconOf(button)) ? 'close' : '')));
    const isConsent = isAboutConsent(layer);
    const refusal = isConsent ? saying(REFUSE) : undefined;
    const offersNoChoice = isConsent && buttons.filter(button => button.localName !== 'a').length === 1;
    const exit = refusal ?? saying(LEAVE) ?? (offersNoChoice ? saying(ACKNOWLEDGE) : undefined);
    if (exit) return exit;
  }
  return null;
}

/**
 * Whether an element is in a dialog, or in a layer that lies over controls of the page.
 * @param {Element} element
 */
export function isInCover(element) {
  const layer = layerOf(element);
  if (!layer || closest(element, DIALOG)) return !!layer;
  const outside = controlsIn(document).filter(control => !holds(layer, control));
  return outside.slice(0, MAX_COVERED_CONTROLS).some(control => {
    const { left, top, width, height } = control.getBoundingClientRect();
    return isShown(control) && holds(layer, elementAt({ x: left + width / 2, y: top + height / 2 }));
  });
}

/**
 * A spot of bare background near an element. A person clicks there to put away a picker that a field has left open.
 * @param {Element} element
 */
export function blankSpotNear(element) {
  const dialog = closest(element, DIALOG);
  for (const area of lineage(element).slice(1)) {
    const isLive =
      closest(area, `${CONTROLS}, label, tr, li, [onclick]`) || getComputedStyle(area).cursor === 'pointer';
    const { left, top, width, height } = area.getBoundingClientRect();
    const spots = isLive ? [] : BLANK_SPOTS.map(([x, y]) => ({ x: left + width * x, y: top + height * y }));
    const point = spots.find(spot => elementAt(spot) === area);
    if (point) return { area, point };
    // A click beyond a dialog closes it.
    if (area === dialog || floats(area)) break;
  }
  return null;
}
