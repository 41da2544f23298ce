// What an action would take along besides its element: the question that it answers, and the other rows that are
// ticked. The recorder notes them, and a run compares them before it acts.
import { isChecked } from '../dom/control-state.js';
import { isUsable } from '../dom/hit-target.js';
import { DIALOG } from '../dom/layout.js';
import { groupOf } from '../dom/names.js';
import { FIELDS, familyOf } from '../dom/roles.js';
import { matcher, normalizeText, quoteList } from '../dom/strings.js';
import { CELLS, TABLES, columnOf } from '../dom/tables.js';
import { ownText, runsIn } from '../dom/text-runs.js';
import { closest, holds, precedes, queryAll } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import { ROWS, cellsOf } from '../lists/rows.js';
import { asksForMore, asksOtherwise } from '../locator/similarity.js';
import { DEMONSTRATIVES } from '../words/commands.js';
import { SELECTION_HEADING } from '../words/lists.js';
import { MAX_QUESTION_LENGTH, QUOTED_ROWS } from './limits.js';

/** @typedef {{text: string, shape: Pattern}} Question as it is to read with this run's values, and with any */

const BUTTONS = 'button, [role=button]';

/**
 * What the dialog says in which an element is a button.
 * @param {Element} element
 */
function dialogText(element) {
  const dialog = element.matches(`${BUTTONS}, input`) && familyOf(element) === 'press' && closest(element, DIALOG);
  return dialog ? { dialog, text: textOf(dialog, inner => inner.matches(BUTTONS)) } : null;
}

/** @param {Element} element */
const isChoice = element => ['radio', 'toggle'].includes(familyOf(element));

/**
 * The title of a choice's group, or else the question that stands above it with no other kind of field between.
 * @param {Element} choice
 */
function questionAbove(choice) {
  const group = closest(choice, 'fieldset, [role=radiogroup], [role=group]');
  if (group?.matches('[aria-label], [aria-labelledby], :has(> legend)')) return groupOf(choice);
  const area = closest(choice, `form, ${DIALOG}`) ?? document;
  const asking = runsIn(area, text => /[?？]\s*$/.test(text)).findLast(
    run => precedes(run, choice) && isShown(run) && !closest(run, 'a, button') && !holds(run, choice),
  );
  /** @param {Element} field */
  const isOther = field => familyOf(field) !== familyOf(choice) && isShown(field);
  const isCutOff =
    !asking ||
    queryAll(FIELDS, area).some(field => precedes(asking, field) && precedes(field, choice) && isOther(field));
  return isCutOff ? '' : ownText(asking).slice(0, MAX_QUESTION_LENGTH);
}

/**
 * The question that pressing an element answers. A form or a list in a dialog is none.
 * @param {Element} element
 */
export function questionOf(element) {
  if (isChoice(element)) return questionAbove(element);
  const said = dialogText(element);
  if (!said || said.text.length > MAX_QUESTION_LENGTH) return '';
  const isFormOrList = queryAll(`${FIELDS}, tr, [role=row], [role=option]`, said.dialog).length > 0;
  return isFormOrList ? '' : said.text;
}

/**
 * What is asked now, if a choice's question has other words, or a dialog's is about another value or about more.
 * @param {Element} element
 * @param {Question} question
 */
export function otherQuestion(element, { text, shape }) {
  if (isChoice(element)) {
    const now = questionAbove(element);
    return now && asksOtherwise(text, now) ? `the page asks ${quoteList([now])}, and not ${quoteList([text])}` : '';
  }
  const now = dialogText(element)?.text;
  const namesNone = !now || (DEMONSTRATIVES.test(now) && !DEMONSTRATIVES.test(text));
  const isOfOther =
    !namesNone && shape.length > 1 && matcher(shape, 'within').test(now) && !matcher([text], 'within').test(now);
  return now && (isOfOther || asksForMore(text, now)) ? `its dialog asks ${quoteList([now])}` : '';
}

/**
 * The other ticked rows, if a box stands in a table's untitled column, as one that selects its row does.
 * @param {Element} box
 */
export function othersSelected(box) {
  const cell = familyOf(box) === 'toggle' && !box.matches('[role=switch]') && closest(box, CELLS);
  const [row, table] = cell ? [closest(cell, ROWS), closest(cell, TABLES)] : [];
  if (!cell || !row || !table || cell !== row.querySelector(CELLS) || !SELECTION_HEADING.test(columnOf(box))) {
    return null;
  }
  const ticked = queryAll('input[type=checkbox]:checked, [role=checkbox][aria-checked=true]', table).filter(
    other => isChecked(other) && isUsable(other),
  );
  return ticked.flatMap(other => {
    const own = closest(other, ROWS);
    const isSibling = own && own !== row && own.parentElement === row.parentElement;
    return isSibling && closest(other, CELLS) === own.querySelector(CELLS) ? textOf(own) : [];
  });
}

/**
 * The rows that a box in a table's heading selects.
 * @param {Element} box
 */
export function rowsUnder(box) {
  const table =
    familyOf(box) === 'toggle' &&
    closest(box, 'thead, [role=columnheader], th:not(td ~ *, :has(~ td))') &&
    closest(box, TABLES);
  const rows = table
    ? queryAll('input[type=checkbox], [role=checkbox]', table)
        .filter(isUsable)
        .flatMap(other => closest(other, ROWS) ?? [])
    : [];
  return [...new Set(rows)].filter(row => !row.contains(box) && !closest(row, 'thead, tfoot'));
}

/**
 * What a heading's box would select, unless that is one row with this text.
 * @param {Element} box
 * @param {string} text
 */
export function otherRows(box, text) {
  const rows = rowsUnder(box);
  const isIt =
    rows.length === 1 &&
    (!text || cellsOf(rows[0]).some(cell => cell.text.toLowerCase() === normalizeText(text).toLowerCase()));
  return isIt
    ? null
    : `it has ${rows.length > 1 ? `${rows.length} rows: ` : ''}${quoteList(rows.slice(0, QUOTED_ROWS).map(row => textOf(row))) || 'no row'}`;
}
