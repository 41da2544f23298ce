// The colours by which a page catches the eye, however its styles spell them.
import { cached } from './cache.js';
import { INK_TINT, PAPER_TINT } from './limits.js';

/** @type {OffscreenCanvasRenderingContext2D | null} */
let canvas = null;

/** A computed colour may be in any colour space. The browser paints those that are not plain RGB, which is slower. */
const channelsOf = cached((/** @type {string} */ colour) => {
  const plain = /^rgba?\((\d+), (\d+), (\d+)(, 0\))?/.exec(colour);
  if (plain) return plain[4] ? [0, 0, 0] : plain.slice(1, 4).map(Number);
  canvas ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return [0, 0, 0];
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  return Array.from(canvas.getImageData(0, 0, 1, 1).data);
});

/**
 * Whether a colour is from red to yellow.
 * @param {string} colour
 * @param {number} tint by how much it must differ from grey
 */
function isWarm(colour, tint) {
  const [red, green, blue] = channelsOf(colour);
  return red >= green && red - blue >= tint && blue - green < red - blue;
}

/** @param {Element} element */
export const hasWarmPaper = element => isWarm(getComputedStyle(element).backgroundColor, PAPER_TINT);

/** @param {Element} element */
export const hasWarmInk = element => isWarm(getComputedStyle(element).color, INK_TINT);

/**
 * Whether a box is green or blue, as good news and tips are.
 * @param {Element} element
 */
export function hasCoolPaper(element) {
  const [red, green, blue] = channelsOf(getComputedStyle(element).backgroundColor);
  return Math.max(green, blue) - red >= PAPER_TINT;
}
