// Boxes that scroll and layers that float above the page, known by their computed styles.
import { SCROLL_SLACK_PX } from './limits.js';
import { lineage } from './tree.js';

/** @param {Element} element */
export const scrolls = element =>
  element.scrollHeight > element.clientHeight + SCROLL_SLACK_PX &&
  (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY));

/**
 * Where the part that a scrolling box shows begins.
 * @param {Element | undefined} box
 */
export const viewTopOf = box => (box && box !== document.scrollingElement ? box.getBoundingClientRect().top : 0);

export const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';

/** @param {Element} element */
export const floats = element => /fixed|absolute/.test(getComputedStyle(element).position);

/**
 * The outermost layer around an element that floats above the page.
 * @param {Element} element
 */
export const layerOf = element =>
  lineage(element).findLast(
    at => (at !== document.body && at.matches(`${DIALOG}, [popover]`)) || (at !== document.body && floats(at)),
  );

/**
 * Suggestions that drop from a field come and go. They are no label, and no text of a row.
 * @param {Element} element
 */
export const isListOfOptions = element =>
  element.matches('[role=listbox], [role=menu], datalist') ||
  (element.childElementCount > 0 && element.matches('ul, ol, input ~ div') && floats(element));
