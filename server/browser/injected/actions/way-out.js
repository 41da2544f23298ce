// Gets an element out from under what covers it: by the button that the demonstration used, by a notice's own way out,
// or by a click beside the picker that a field has left open.
import { DIALOG, floats, layerOf } from '../dom/layout.js';
import { nameOf } from '../dom/names.js';
import { isField } from '../dom/roles.js';
import { holds, lineage } from '../dom/tree.js';
import { heal } from '../locator/heal.js';
import { locate } from '../locator/locate.js';
import { findClickPoint } from './actionability.js';
import { expectInput } from './input-guard.js';
import { MAX_PICKER_SHARE } from './limits.js';
import { blankSpotNear, dismissButtonOf } from './overlays.js';
import { held, pointFor } from './slots.js';

/**
 * Whether `cover` may be a picker that the step before has opened.
 * @param {Element} cover
 * @param {Element} element
 */
function isLeftOpen(cover, element) {
  const earlier = held.get('target')?.element;
  const layer = lineage(cover).find(at => floats(at) && !holds(at, element));
  const isSmall =
    !!layer && (layerOf(element) ? layer : (layerOf(cover) ?? layer)).clientWidth < MAX_PICKER_SHARE * innerWidth;
  return (
    !!earlier &&
    earlier !== element &&
    isField(earlier) &&
    isSmall &&
    !cover.closest('[aria-modal=true]:not(:has(input))')
  );
}

/**
 * @param {Query} query the covered element
 * @param {Query[]} notices the buttons of notices that the demonstration closed, and that have not come yet
 * @returns {Promise<{point: Point, name: string} | null>} with no name for a click on the background
 */
export async function wayOut(query, notices) {
  const { element } = [locate(query), heal(query)].find(located => located.element) ?? {};
  const reached = element && (await findClickPoint(element));
  if (!element || !reached || reached.point || !reached.cover) return null;
  const shown = notices.map(notice => locate(notice).element).find(Boolean);
  const blank = !shown && query.search === 'target' && isLeftOpen(reached.cover, element) && blankSpotNear(element);
  const exit = shown ?? (blank && layerOf(element) ? null : dismissButtonOf(reached.cover));
  // A backdrop may lie over its own dialog for a moment, and that dialog must stay.
  const own =
    exit &&
    lineage(exit)
      .slice(1)
      .find(at => at.matches(DIALOG) || floats(at));
  const point = own && holds(own, element) ? null : await pointFor(exit);
  if (exit && point) return { point, name: nameOf(exit) || '×' };
  if (!blank) return null;
  expectInput(blank.area, 'pointer');
  return { point: blank.point, name: '' };
}
