// What a page warns of before a change is sent. The recorder counts those sentences, and a run that meets more does not
// send it. Their words are not compared, since they differ from one record to the next.
import { cached } from '../dom/cache.js';
import { hasCoolPaper, hasWarmInk, hasWarmPaper } from '../dom/colours.js';
import { DIALOG, layerOf } from '../dom/layout.js';
import { MESSAGE_BOX_LENGTH_LIMIT } from '../dom/limits.js';
import { HEADINGS } from '../dom/names.js';
import { CONTROLS, FIELDS } from '../dom/roles.js';
import { quoteList } from '../dom/strings.js';
import { columnOf } from '../dom/tables.js';
import { runsIn } from '../dom/text-runs.js';
import { closest, holds, lineage, precedes, queryAll } from '../dom/tree.js';
import { isLegible, isShown, textOf } from '../dom/visibility.js';
import { rowsAround } from '../lists/rows.js';
import { STYLED_AS_NEWS, STYLED_AS_WARNING } from '../words/markup.js';
import { BOLD_WEIGHT, MAX_STATUS_WORDS, MAX_WARNING_RUNS, MIN_SENTENCE_WORDS, WARNING_DEPTH } from './limits.js';

/** @typedef {{shown: number, leftOver: string[]}} Warnings how many were shown, and those of the run's own changes */

/** @param {string} text @param {'word' | 'sentence'} granularity */
const segmentsOf = (text, granularity) => Array.from(segmenterFor(granularity).segment(text));
const segmenterFor = cached(
  (/** @type {'word' | 'sentence'} */ granularity) => new Intl.Segmenter('en', { granularity }),
);

/** @param {string} text */
const countWords = text => segmentsOf(text, 'word').filter(part => part.isWordLike).length;

/** @param {Element} run */
const isBold = run => Number(getComputedStyle(run).fontWeight) >= BOLD_WEIGHT && !closest(run, `${HEADINGS}, th`);

/**
 * A badge or a status has a warning's colour too, and a title is bold too, but they are short and have no full stop.
 * @param {string} text
 * @param {'banner' | 'coloured' | 'bold'} look
 */
function isSentence(text, look) {
  const words = countWords(text);
  const needsNoStop = look === 'banner' || (look === 'coloured' && words > MAX_STATUS_WORDS);
  return words >= MIN_SENTENCE_WORDS && (needsNoStop || /[.!。！]$/.test(text));
}

/** Passes over most cells and labels, before any style is asked for. */
const MAY_BE_SENTENCE = /\S\s+\S+\s+\S|[.!。！]\s*$/;

/** A box that is marked or coloured as a warning, and is no panel of the page. */
const isWarningBox = cached(
  (/** @type {Element} */ box) =>
    (box.matches(`[role=alert], ${STYLED_AS_WARNING}`) || hasWarmPaper(box)) &&
    !box.matches(`html, body, ${STYLED_AS_NEWS}`) &&
    !hasCoolPaper(box) &&
    (box.textContent ?? '').length < MESSAGE_BOX_LENGTH_LIMIT &&
    !box.querySelector(`${FIELDS}, table`),
);

/** The sentences of each warning on the page. */
const warningsIn = cached((/** @type {Document} */ page) => {
  const isInkTelling = !!page.body && !hasWarmInk(page.body);
  /** @type {Map<Element, string[]>} */
  const found = new Map();
  for (const run of runsIn(page, text => MAY_BE_SENTENCE.test(text), MAX_WARNING_RUNS)) {
    const box = lineage(run).slice(0, WARNING_DEPTH).findLast(isWarningBox);
    const [whole, isColoured] = [box ?? run, !!box || (isInkTelling && hasWarmInk(run))];
    if (found.has(whole) || !(isColoured || isBold(run)) || !isLegible(run) || closest(run, 'a, button, label')) {
      continue;
    }
    const isBanner = !!box && !getComputedStyle(box).display.startsWith('inline');
    const look = isBanner ? 'banner' : isColoured ? 'coloured' : 'bold';
    const sentences = segmentsOf(textOf(whole), 'sentence').map(({ segment }) => segment.trim());
    found.set(
      whole,
      sentences.filter(text => isSentence(text, look)),
    );
  }
  const all = [...found].filter(([, sentences]) => sentences.length);
  return all.filter(([box]) => !all.some(([outer]) => outer !== box && holds(outer, box)));
});

/** The title of the page that an element is on. What stands above it is about the whole site. */
const titleAbove = cached(
  (/** @type {Element} */ element) =>
    ['h1', 'h2', 'h3'].flatMap(
      tag => queryAll(tag).findLast(title => precedes(title, element) && isShown(title)) ?? [],
    )[0],
);

/** @param {Element} box @param {Element} element */
function isInOtherRow(box, element) {
  /** The lines of a form are rows too, but have no button or column of their own. @param {Element} row */
  const isRecord = row =>
    !!columnOf(box) || queryAll(CONTROLS, row).some(control => !control.matches(FIELDS) && !holds(box, control));
  return rowsAround(box).some(row => !holds(row, element) && isRecord(row));
}

/**
 * The sentences that warn in an element's form or dialog, or between the page's title and the element.
 * @param {Element} element
 */
export function warningsFor(element) {
  const [dialog, form] = [closest(element, DIALOG), closest(element, 'form')];
  /** @param {Element} box */
  function isAboutIt(box) {
    if (holds(box, element) || layerOf(box) !== layerOf(element) || isInOtherRow(box, element)) return false;
    if (dialog) return holds(dialog, box);
    const title = titleAbove(element);
    return (!!form && holds(form, box)) || (precedes(box, element) && (!title || precedes(title, box)));
  }
  return warningsIn(document).flatMap(([box, sentences]) => (isAboutIt(box) ? sentences : []));
}

export const allWarnings = () => warningsIn(document).flatMap(([, sentences]) => sentences);

/**
 * What the page warns of at an element, if that is more than in the demonstration.
 * @param {Element} element
 * @param {Warnings} warnings
 */
export function newWarning(element, { shown, leftOver }) {
  const now = warningsFor(element).filter(text => !leftOver.includes(text));
  return now.length > shown ? `the page warns of more than in the demonstration: ${quoteList(now, now.length)}` : '';
}
