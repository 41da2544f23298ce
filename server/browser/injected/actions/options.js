// What a drop-down list that the page draws has chosen, and what it offers. Both are read from the shown text, since
// such lists have no common markup.
import { dropsFrom, valueOf } from '../dom/control-state.js';
import { layerOf } from '../dom/layout.js';
import { FIELDS } from '../dom/roles.js';
import { matcher, normalizeText } from '../dom/strings.js';
import { ownText, runsIn, runsNear } from '../dom/text-runs.js';
import { closest, lineage, queryAll } from '../dom/tree.js';
import { isLegible } from '../dom/visibility.js';
import { CREATE_OPTION } from '../words/lists.js';
import { CHOICE_DISPLAY_DEPTH, CHOICE_DISPLAY_PADDING_PX, MAX_CHOICE_RUNS } from './limits.js';

/**
 * The part of a closed list that shows its choice: itself, or the tight wrapper of its bare input.
 * @param {Element} list
 */
function displayOf(list) {
  /** @param {Element} at */
  const isTight = at =>
    !at.matches('form, body, tr, li') &&
    at.getBoundingClientRect().height < 2 * list.getBoundingClientRect().height + CHOICE_DISPLAY_PADDING_PX &&
    queryAll(FIELDS, at).filter(field => field !== list && !field.contains(list) && isLegible(field)).length === 0;
  const isBare = list.matches('input') && parseFloat(getComputedStyle(list).borderBottomWidth) === 0;
  return (isBare && lineage(list).slice(1, CHOICE_DISPLAY_DEPTH).findLast(isTight)) || list;
}

/**
 * Whether a closed list has this choice already.
 * @param {Element} list
 * @param {string} label
 */
export function showsChoice(list, label) {
  const display = displayOf(list);
  const runs = runsIn(display, undefined, MAX_CHOICE_RUNS).filter(
    run =>
      isLegible(run) &&
      !dropsFrom(run, list) &&
      !closest(run, '[role=option], [role=menuitem], [class*=placeholder i]'),
  );
  // The text of a field that has the focus may be a search, with nothing chosen.
  const isOwnText = list.matches('input[readonly], input:not(:focus)') && valueOf(list) === label;
  return (
    !list.matches('[aria-expanded=true]') && (isOwnText || runs.some(run => ownText(run) === normalizeText(label)))
  );
}

/**
 * A list that is made of its options, and needs no opening.
 * @param {Element} list
 */
export const isOpenListbox = list =>
  list.matches('[role=listbox]:not([aria-expanded=false])') &&
  queryAll('[role=option]', list).filter(isLegible).length > 1;

/**
 * Whether an open list has an entry that only holds the text, as "presales" does "sales".
 * @param {string} text
 */
export function listsOther(text) {
  const quoted = new RegExp(`["'“‘«:]\\s*${matcher([text], 'within').source}`, 'iu');
  return runsNear(normalizeText(text))
    .filter(run => isLegible(run) && (layerOf(run) || closest(run, 'li, [role=option]')))
    .map(ownText)
    .some(
      entry =>
        entry.toLowerCase().includes(text.toLowerCase()) &&
        entry.length > text.length &&
        !quoted.test(entry) &&
        !CREATE_OPTION.test(entry),
    );
}
