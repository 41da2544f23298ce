// What a page says of how many rows its list has: "1–5 of 12", "5 of 12", "Page 1 of 3" or "12 invoices". The numbers
// must fit the rows that are shown, so the words between them may be in any language.
import { groupOf } from '../dom/names.js';
import { CONTROLS } from '../dom/roles.js';
import { ownText } from '../dom/text-runs.js';
import { holds, lineage } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import { ROW_NOUNS, WIZARD_STEP } from '../words/lists.js';
import { MAX_PAGER_CANDIDATES, MAX_PAGER_TEXT, PAGER_DEPTH } from './limits.js';

/** @typedef {{least: number, total?: number, pages?: number, isRange: boolean, text: string}} Count */

const NUMBER = /\d{1,3}(?:[.,\u202f\u00a0]\d{3})+(?!\d)|\d+/g;
const DATE_OR_AMOUNT = /\d[./-]\d+[./-]\d|\d[:.,]\d\d?(?!\d)|[$€£%]/;
const ONE_OF_MANY = /\d\s*(\/|\s\p{L}{1,4}\.?\s)\s*\d/u;

/** @param {string} text */
export const numbersIn = text => (text.match(NUMBER) ?? []).map(number => Number(number.replace(/\D/g, '')));

/**
 * Whether a text says where in a list a page is.
 * @param {string} text
 */
export const saysPlace = text => ONE_OF_MANY.test(text) && !DATE_OR_AMOUNT.test(text) && !WIZARD_STEP.test(text);

/**
 * @param {string} text
 * @param {number} shown how many rows
 * @param {string} title the list's
 * @returns {Count | undefined}
 */
function countIn(text, shown, title) {
  const numbers = DATE_OR_AMOUNT.test(text) ? [] : numbersIn(text);
  const [first, second, third] = numbers.toSorted((a, b) => a - b);
  if (numbers.length === 3 && second - first + 1 === shown && (first - 1) % shown === 0) {
    return { least: third - first + 1, total: third, pages: Math.ceil(third / shown), isRange: true, text };
  }
  if (numbers.length === 2 && saysPlace(text) && first === numbers[0]) {
    if (first === 1) return { least: (second - 1) * shown + 1, pages: second, isRange: false, text };
    if (first === shown) return { least: second, total: second, isRange: false, text };
  }
  const nouns = text.match(/^\d[\d.,]* (\p{L}+)(?: (\p{L}+))?$/u)?.slice(1) ?? [];
  const isOfRows = nouns.some(
    noun =>
      noun &&
      (ROW_NOUNS.test(noun) ||
        title
          .toLowerCase()
          .split(/\P{L}+/u)
          .includes(noun.toLowerCase())),
  );
  if (isOfRows || (text === title && /\(\d+\)$/.test(text) && numbers.length === 1)) {
    return { least: first, total: first, isRange: false, text };
  }
  return undefined;
}

/**
 * The count nearest to these rows, as it is on the first page.
 * @param {Element[]} rows
 * @returns {Count | null}
 */
export function countNear(rows) {
  if (!rows.length) return null;
  const title = groupOf(rows[0].parentElement ?? rows[0]);
  const line = lineage(rows[0]).slice(1, PAGER_DEPTH);
  for (const [depth, area] of line.entries()) {
    const beside = depth
      ? Array.from(area.children).filter(child => ![rows[0], rows[rows.length - 1]].some(row => holds(child, row)))
      : [];
    // What stands with another table is that one's count.
    const parts = beside
      .filter(part => !part.querySelector('tbody, article'))
      .flatMap(part => [part, ...part.querySelectorAll('*')]);
    const short = parts
      .slice(0, MAX_PAGER_CANDIDATES)
      .filter(
        part =>
          /\d/.test(part.textContent ?? '') &&
          !part.closest(`${CONTROLS}, a`) &&
          !rows.some(row => row.contains(part)) &&
          isShown(part),
      );
    const texts = [ownText(area), ...short.flatMap(part => [textOf(part), ownText(part)])].filter(
      text => text.length <= MAX_PAGER_TEXT,
    );
    const counts = texts.flatMap(text => countIn(text, rows.length, title) ?? []);
    if (counts.length) return counts.find(count => count.isRange) ?? counts[0];
  }
  return null;
}
