// Text that is selected with the mouse, or beside which it puts the caret, for a toolbar or a key to act on. A place is
// told by its words, so that it can be found in a text that has changed.
import { nextFrame } from '../dom/events.js';
import { isRich } from '../dom/roles.js';
import { MAX_LANDMARK_WORDS } from './limits.js';

/** @param {string} text */
const plain = text => text.replace(/\u00a0/g, ' ');

/** @param {Element} element */
const contentOf = element =>
  plain(element instanceof HTMLTextAreaElement ? element.value : (element.textContent ?? ''));

/** @param {Element} element */
function selectedText(element) {
  if (element instanceof HTMLTextAreaElement) {
    return plain(element.value.slice(element.selectionStart, element.selectionEnd));
  }
  const selection = getSelection();
  return selection?.rangeCount && selection.containsNode(element, true) ? plain(String(selection.getRangeAt(0))) : '';
}

/** @param {Element} element */
export const isEditor = element => element instanceof HTMLTextAreaElement || isRich(element);

/**
 * What is selected in an element: '' for all of its text, or null for none.
 * A part counts only in an editor, since people select parts of a page as they read it.
 * @param {Element} element
 */
export function highlightedIn(element) {
  const text = selectedText(element);
  if (!text.trim()) return null;
  if (text.trim() === contentOf(element).trim()) return '';
  return isEditor(element) ? text : null;
}

/**
 * The fewest words at one end of `text` that the editor has only once.
 * @param {Element} editor
 * @param {string} text
 * @param {boolean} atEnd
 */
function landmark(editor, text, atEnd) {
  const words = plain(text).split(/(?<=\s)(?=\S)/);
  const parts = words
    .slice(0, MAX_LANDMARK_WORDS)
    .map((_, i) => (atEnd ? words.slice(-1 - i) : words.slice(0, i + 1)).join(''));
  return (
    parts.find(part => /\p{L}/u.test(part) && startsOf(contentOf(editor), part).length === 1) ?? parts.at(-1) ?? ''
  );
}

/** @param {Element} editor @param {string} left @param {string} right the texts on either side of the caret */
const beside = (editor, left, right) =>
  left.trim()
    ? { text: landmark(editor, left, true), caret: 'append' }
    : { text: landmark(editor, right, false), caret: 'prepend' };

/**
 * Where the caret is in an editor, by the words beside it and the empty lines between. Null at either end of the text.
 * @param {Element} editor
 */
export function caretIn(editor) {
  if (editor instanceof HTMLTextAreaElement) {
    const [left, right] = [editor.value.slice(0, editor.selectionStart), editor.value.slice(editor.selectionStart)];
    return left.trim() && right.trim() && !selectedText(editor) ? beside(editor, left, right) : null;
  }
  const selection = getSelection();
  const node =
    selection?.isCollapsed && isRich(editor) && editor.contains(selection.anchorNode) ? selection.anchorNode : null;
  if (!selection || !node) return null;
  const before = new Range();
  before.setStart(editor, 0);
  before.setEnd(node, selection.anchorOffset);
  const [head, tail] = [plain(String(before)), contentOf(editor).slice(String(before).length)];
  if (!head.trim() || !tail.trim()) return null;
  if (node instanceof Text && node.data.trim()) {
    return beside(editor, node.data.slice(0, selection.anchorOffset), node.data.slice(selection.anchorOffset));
  }
  let [line, lines] = [node instanceof Element ? node : node.parentElement, 0];
  for (; line && !line.textContent?.trim(); line = line.previousElementSibling) lines++;
  return line && lines ? { text: landmark(editor, line.textContent ?? '', true), caret: 'append', lines } : null;
}

/**
 * Where a text starts in another, as whole words if it is anywhere so.
 * @param {string} whole
 * @param {string} text
 */
function startsOf(whole, text) {
  const starts = [];
  for (let at = whole.indexOf(text); at >= 0; at = whole.indexOf(text, at + 1)) starts.push(at);
  const isInWord = (/** @type {number} */ at) => at > 0 && /^[\p{L}\p{N}]{2}$/u.test(whole.slice(at - 1, at + 1));
  const apart = starts.filter(at => !isInWord(at) && !isInWord(at + text.length));
  return apart.length ? apart : starts;
}

/** @param {Element} element @param {number} start @param {number} end */
function rangeIn(element, start, end) {
  const range = document.createRange();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let passed = 0; passed < end && walker.nextNode();) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (passed <= start && start < passed + node.length) range.setStart(node, start - passed);
    if (end <= passed + node.length) range.setEnd(node, end - passed);
    passed += node.length;
  }
  return range;
}

/**
 * Selects a text in an element, or all that it has. Gives the reason if it cannot.
 * @param {Element} element
 * @param {string | null} text
 * @param {string} mode `append` or `prepend` leaves only the caret, after or before the text
 */
export async function highlight(element, text, mode) {
  const whole = contentOf(element);
  const wanted = text === null ? whole : plain(text);
  const starts = wanted.trim() ? startsOf(whole, wanted) : [];
  if (starts.length !== 1) return starts.length ? `it says that ${starts.length} times` : 'it has no such text';
  /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  if (element instanceof HTMLTextAreaElement) {
    element.setSelectionRange(starts[0], starts[0] + wanted.length);
  } else {
    getSelection()?.removeAllRanges();
    getSelection()?.addRange(rangeIn(element, starts[0], starts[0] + wanted.length));
  }
  // Editors learn of the selection from an event.
  await nextFrame();
  if (selectedText(element).trim() !== wanted.trim()) return 'the page does not let it be selected';
  if (mode !== 'append' && mode !== 'prepend') return null;
  const at = starts[0] + (mode === 'append' ? wanted.length : 0);
  if (element instanceof HTMLTextAreaElement) element.setSelectionRange(at, at);
  else getSelection()?.[mode === 'append' ? 'collapseToEnd' : 'collapseToStart']();
  return nextFrame().then(() => null);
}
