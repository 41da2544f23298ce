// Compares labels by what they mean. They are cut into words, fillers are dropped and synonyms made equal, and the
// words that name a command decide whether two contradict.
import { foldText } from '../dom/strings.js';
import {
  COMMANDS,
  COMPOUNDS,
  DATE_WORDS,
  DELETING_FORMS,
  FILLERS,
  GRAVE_WORDS,
  MODIFIERS,
  NEGATIONS,
  NEUTRAL_COMMANDS,
  PERIODS,
  SYNONYMS,
} from '../words/commands.js';
import { CONTAINMENT_WEIGHT, MAX_COMMAND_WORDS, MIN_QUESTION_WORDS, OVERLAP_WEIGHT, STEM_LETTERS } from './limits.js';

/**
 * A date counts as a number.
 * @param {string} text
 */
export const withoutNumbers = text =>
  foldText(/\d/.test(text) ? text.replace(DATE_WORDS, '') : text).replace(/\d+/g, '');

/** @param {string[]} groups */
const byFirstWord = groups =>
  new Map(groups.flatMap(group => group.split(' ').map(word => [word, group.split(' ')[0]])));
const COMMAND_OF = byFirstWord(COMMANDS);
const SYNONYM_OF = byFirstWord(SYNONYMS);

/**
 * The meaningful words of a label, with synonyms made equal.
 * @param {string} [text]
 */
export function wordsOf(text = '') {
  const plain = text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '')
    .replace(COMPOUNDS, '$1$2');
  const words = plain.split(/[^\p{L}\p{N}]+/u).filter(word => word && !FILLERS.has(word));
  return [
    ...new Set(words.map(word => COMMAND_OF.get(word) ?? SYNONYM_OF.get(word) ?? word.replace(/(?<=..[^s])s$/, ''))),
  ];
}

/**
 * From 0 to 1; high when one label's words are among the other's.
 * @param {string} [a]
 * @param {string} [b]
 */
export function similarity(a, b) {
  if (foldText(a) === foldText(b)) return a ? 1 : 0;
  const [left, right] = [wordsOf(a), wordsOf(b)];
  const shared = left.filter(word => right.includes(word)).length;
  return (
    shared &&
    (CONTAINMENT_WEIGHT * shared) / Math.min(left.length, right.length) +
      (OVERLAP_WEIGHT * shared) / (left.length + right.length)
  );
}

/** @param {string} text */
const commandsIn = text =>
  wordsOf(text).filter(word => COMMAND_OF.has(word) || (word.startsWith('un') && COMMAND_OF.has(word.slice(2))));

/**
 * Whether a label is an order to the site, as opposed to the name of something.
 * @param {string} text
 */
export function isCommand(text) {
  const words = wordsOf(text);
  return words.length <= MAX_COMMAND_WORDS && commandsIn(text).includes(words[0]);
}

/**
 * Whether two labels ask for different things, however alike they look.
 * @param {string} before
 * @param {string} after
 */
export function contradicts(before, after) {
  const modifiers = (/** @type {string} */ text) =>
    wordsOf(text)
      .filter(word => MODIFIERS.has(word))
      .sort()
      .join();
  const known = commandsIn(before);
  return (
    modifiers(before) !== modifiers(after) ||
    commandsIn(after).some(command => !known.includes(command) && (known.length > 0 || command === 'delete'))
  );
}

/**
 * Whether a question now asks for more than it did, or for another command.
 * @param {string} before
 * @param {string} after
 */
export function asksForMore(before, after) {
  /** @param {string} text */
  const threats = text => wordsOf(text.replace(DELETING_FORMS, 'delete')).filter(word => GRAVE_WORDS.test(word));
  const [old, now] = [before, after].map(text => commandsIn(text).filter(command => !NEUTRAL_COMMANDS.test(command)));
  return (
    threats(after).some(word => !threats(before).includes(word)) ||
    (old.length > 0 && now.length > 0 && !now.some(command => old.includes(command)))
  );
}

/**
 * Whether the question above some choices has other words in place of some. Nothing tells whether those mean the
 * same, so only another order, other forms of its words, and words that are added or left out pass.
 * @param {string} before
 * @param {string} after
 */
export function asksOtherwise(before, after) {
  /** Names and numbers are those of the record. @param {string} text */
  const stemsOf = text =>
    wordsOf(text.replace(/ [^\s\p{Ll}]\S*|\S*[\d@_/]\S*/gu, '').replace(DELETING_FORMS, 'delete'))
      .filter(word => word.length >= STEM_LETTERS)
      .map(word => word.slice(0, STEM_LETTERS));
  const [old, now] = [before, after].map(stemsOf);
  const isQuestion = /[?？]$/.test(before) || before.split(' ').length >= MIN_QUESTION_WORDS;
  const hasOtherWords = old.some(stem => !now.includes(stem)) && now.some(stem => !old.includes(stem));
  return isNegative(before) !== isNegative(after) || (isQuestion && hasOtherWords);
}

/**
 * The unit that ends a field's label, as in "Weight (kg)" and "Price in €".
 * @param {string} label
 */
const unitOf = label =>
  (/[([]([^\d\s*?()[\]]{1,5})[)\]]$|(\p{Sc}|\b[A-Z]{3})$/u.exec(label)?.slice(1).join('') ?? '').toLowerCase();

/** As in "Rent per month". @param {string} label */
const periodOf = label => PERIODS.find(names => wordsOf(label).some(word => names.includes(word)));

/** @param {string} before @param {string} after */
export const hasOtherUnit = (before, after) =>
  [unitOf, periodOf].some(read => !!read(before) && !!read(after) && read(before) !== read(after));

/** @param {string} label */
export const pricesIn = label => label.match(/\p{Sc} ?[\d.,]+|[\d.,]+ ?\p{Sc}/gu)?.join() ?? '';

/** @param {string} label */
export const isNegative = label =>
  label
    .toLowerCase()
    .replace(/['’]/g, '')
    .split(/[^\p{L}]+/u)
    .some(word => NEGATIONS.has(word));

/**
 * The signs and numbers in a label. A count in brackets at its end, as in "Inbox (3)", only says what is there.
 * @param {string} label
 */
const amountsIn = label =>
  (isCommand(label) ? label : label.replace(/\s*[([]\d+\+?[)\]]$/, ''))
    .match(/(?<![\p{L}\d])[+−-](?=\s?\p{Sc}?\d|$)|\d+([.,]\d+)*/gu)
    ?.join(' ') ?? '';

/**
 * Whether a button now speaks of another amount, and so would do something else.
 * @param {string} before
 * @param {string} after
 */
export function hasOtherAmount(before, after) {
  const [old, now] = [before, after].map(amountsIn);
  const isSigned = /[+−-] /.test(`${old} ${now}`);
  return !!old && !!now && old !== now && (isSigned || commandsIn(before).length > 0);
}
