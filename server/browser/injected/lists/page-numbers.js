// A pager of numbers, as in "1 2 3": which of them is the current page.
import { isDisabled } from '../dom/control-state.js';
import { nameOf } from '../dom/names.js';
import { lineage } from '../dom/tree.js';
import { CALENDAR_NUMBERS, MAX_PAGER_TEXT, PAGER_BOX_DEPTH } from './limits.js';

const CURRENT =
  '[aria-current]:not([aria-current=false]), [aria-pressed=true], [aria-selected=true], .active, .current, .selected, [class*=-active], [class*=-current], [class*=-selected]';

/** @param {Element} control */
const numberOf = control => parseInt(nameOf(control).replace(/\D/g, ''));

/**
 * The numbers that stand by themselves in a box, each with its element.
 * @param {Element} box
 */
function numbersWithin(box) {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const { textContent, parentElement } = walker.currentNode;
    const number = textContent?.match(/^[^\p{L}\d]*(\d+)[^\p{L}\d]*$/u)?.[1];
    if (number && parentElement && !parentElement.closest('select')) {
      found.push({ number: Number(number), element: parentElement });
    }
  }
  return found;
}

/**
 * The smallest box that has a control's number and the one before it.
 * @param {Element} control
 */
function boxWithPrevious(control) {
  const boxes = lineage(control)
    .slice(1, PAGER_BOX_DEPTH + 1)
    .filter(box => (box.textContent ?? '').replace(/\s+/g, ' ').length <= MAX_PAGER_TEXT);
  return boxes.find(box => numbersWithin(box).some(({ number }) => number === numberOf(control) - 1));
}

/**
 * The highest number beside a pager's control. It is the last page's, or at least a page's.
 * @param {Element} control
 */
export function highestNumberBeside(control) {
  const box = boxWithPrevious(control) ?? control.closest('ul, ol, nav') ?? control.parentElement;
  const numbers = box && (box.textContent ?? '').trim().length <= MAX_PAGER_TEXT ? numbersWithin(box) : [];
  return numbers[0]?.number === 1 && numbers[1]?.number === 2 ? numbers.at(-1)?.number : undefined;
}

/** @param {Element} control */
export const isAmongPageNumbers = control => !!boxWithPrevious(control);

/**
 * The control for the page after the current one. That is marked, or it is the only number that cannot be clicked.
 * @param {Element[]} controls those whose names are numbers
 */
export function afterCurrentNumber(controls) {
  return controls.find(control => {
    const box = boxWithPrevious(control);
    const numbers = box ? numbersWithin(box) : [];
    /** @param {{element: Element}} it */
    const isMarked = ({ element }) => element.closest(CURRENT)?.contains(box ?? null) === false;
    /** @param {{element: Element}} it */
    const isStill = ({ element }) =>
      !controls.some(
        other => other.contains(element) && !isDisabled(other) && !other.matches('a:not([href], [onclick])'),
      );
    const current = [numbers.filter(isMarked), numbers.filter(isStill).slice(0, 1)].find(
      found => found.length === 1,
    )?.[0];
    return numbers.length < CALENDAR_NUMBERS && current?.number === numberOf(control) - 1;
  });
}
