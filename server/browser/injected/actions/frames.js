// Carries a point from a child frame into its parent, through the frame's border, padding and scale, and scrolls until
// the frame is what lies there.
import { frameBox } from '../dom/secret-boxes.js';
import { elementAt } from '../dom/tree.js';

/**
 * The box of a child frame's content in this one, once `point` in it is in view.
 * @param {HTMLElement} frame
 * @param {Point} point
 */
export function framePoint(frame, point) {
  const outer = () => {
    const { x, y, scale } = frameBox(frame);
    return { x: x + scale * point.x, y: y + scale * point.y };
  };
  if (elementAt(outer()) !== frame) frame.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  if (elementAt(outer()) !== frame) scrollBy({ top: outer().y - innerHeight / 2, behavior: 'instant' });
  return elementAt(outer()) === frame ? outer() : null;
}
