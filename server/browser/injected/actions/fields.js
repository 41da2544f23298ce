// Readies a field for input: places the caret for the keys that Rust sends, and picks the options of a native select,
// which takes no such input.
import { nameOfOption, setByPicker, valueOf } from '../dom/control-state.js';
import { nextFrame } from '../dom/events.js';
import { familyOf, isInput, isPicked, isRich } from '../dom/roles.js';
import { normalizeText, quoteList } from '../dom/strings.js';
import { focused, holds, lineage, queryAll } from '../dom/tree.js';
import { isShown } from '../dom/visibility.js';
import { CODE_BOXES_DEPTH, QUOTED_OPTIONS } from './limits.js';

/** @param {Element} element */
export const hasFocus = element => holds(element, focused());

/**
 * Focuses a field and places the caret or selection.
 * @param {Element} element
 * @param {string} mode
 */
export async function placeCaret(element, mode) {
  const hadFocus = hasFocus(element);
  /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  if (mode === 'insert' && hadFocus) return;
  const selection = getSelection();
  if (isRich(element)) {
    const paragraph = element.firstElementChild;
    if (valueOf(element)) selection?.selectAllChildren(element);
    else selection?.collapse(paragraph ?? element, 0);
    if (mode === 'prepend') selection?.collapseToStart();
    else if (mode !== 'replace') selection?.collapseToEnd();
    // Editors learn of the selection from an event.
    await nextFrame();
  } else if (isInput(element) || element instanceof HTMLTextAreaElement) {
    element.select();
    const at = mode === 'prepend' ? 0 : element.value.length;
    if (mode === 'replace' || mode === 'spread') return;
    // Email and number fields have no selection range.
    if (element.selectionStart === null) selection?.modify('move', at ? 'forward' : 'backward', 'lineboundary');
    else element.setSelectionRange(at, at);
  }
}

/**
 * The boxes that a code is typed across, starting with `first`.
 * @param {Element} first
 */
export function boxesFrom(first) {
  const boxes = lineage(first)
    .slice(1, CODE_BOXES_DEPTH)
    .map(at => queryAll('input', at).filter(isShown))
    .find(inputs => inputs.length > 1) ?? [first];
  return boxes.slice(boxes.indexOf(first));
}

/** @param {Element} element @returns {'select' | 'picked' | 'file' | 'text' | 'other'} */
export function kindOf(element) {
  if (element instanceof HTMLSelectElement) return 'select';
  if (isPicked(element)) return 'picked';
  if (familyOf(element) === 'file') return 'file';
  return familyOf(element) === 'text' ? 'text' : 'other';
}

/**
 * Picks options of a native select, by label and else by value.
 * @param {HTMLSelectElement} select
 * @param {string} labels one a line
 * @param {boolean} [byValue] they are values, and only failing that labels
 */
export function pickOptions(select, labels, byValue) {
  const options = Array.from(select.options).filter(option => !option.matches(':disabled'));
  /** @type {HTMLOptionElement[]} */
  const picks = [];
  for (const label of select.multiple ? labels.split('\n').filter(Boolean) : [labels]) {
    const ways = [
      options.filter(option => byValue && option.value === label),
      options.filter(option => normalizeText(option.label) === normalizeText(label)),
      options.filter(option => normalizeText(option.label).toLowerCase() === normalizeText(label).toLowerCase()),
      options.filter(option => nameOfOption(option) === label),
      options.filter(option => option.value === label),
    ];
    const found = ways.find(way => way.length) ?? [];
    if (!found.length) {
      return {
        problem: `its options are ${quoteList(options.map(nameOfOption), QUOTED_OPTIONS) || 'none'}`,
      };
    }
    if (found.some(option => option.value !== found[0].value)) {
      return { problem: `it has ${found.length} different options with that name` };
    }
    picks.push(found[0]);
  }
  setByPicker(select, () => {
    for (const option of select.options) option.selected = picks.includes(option);
  });
  return {
    picked: picks
      .sort((a, b) => a.index - b.index)
      .map(nameOfOption)
      .join('\n'),
  };
}
