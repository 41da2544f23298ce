// Labels the elements with their ids for a screenshot, on a canvas in the top layer.
import { visiblePartOf } from '../dom/hit-target.js';
import { withId } from './element-ids.js';
import { MAX_OVERLAY_HEIGHT_PX } from './limits.js';

/** @type {HTMLCanvasElement | null} */
let overlay = null;

/**
 * Draws each id over its element, or with none takes them away. A canvas adds no text to the page.
 * @param {string[]} ids
 * @param {boolean} isWhole
 */
export function showIds(ids, isWhole) {
  overlay?.remove();
  if (!ids.length) return;
  const root = document.documentElement;
  const [left, top] = isWhole ? [scrollX, scrollY] : [0, 0];
  overlay = Object.assign(document.createElement('canvas'), {
    width: root.clientWidth,
    height: isWhole ? Math.min(root.scrollHeight, MAX_OVERLAY_HEIGHT_PX) : innerHeight,
    popover: 'manual',
  });
  overlay.style.cssText = `position:${isWhole ? 'absolute' : 'fixed'};inset:0 auto auto 0;margin:0;padding:0;border:0;max-width:none;background:none;pointer-events:none`;
  const pen = /** @type {CanvasRenderingContext2D} */ (overlay.getContext('2d'));
  Object.assign(pen, { font: 'bold 12px sans-serif', strokeStyle: '#d6006e', textBaseline: 'top' });
  for (const id of ids) {
    for (const { x, y, width, height } of withId(id).map(element => visiblePartOf(element).getBoundingClientRect())) {
      pen.strokeRect(x + left, y + top, width, height);
      pen.fillStyle = '#d6006e';
      pen.fillRect(x + left, y + top, pen.measureText(id).width + 4, 14);
      pen.fillStyle = '#fff';
      pen.fillText(id, x + left + 2, y + top + 1);
    }
  }
  root.append(overlay);
  overlay.showPopover();
}
