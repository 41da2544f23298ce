// Normalises, matches and quotes text. Nothing here looks at the page or knows a language.
import { MAX_QUOTE_LENGTH, QUOTED_TEXTS } from './limits.js';

/** @param {string | null | undefined} text */
export const normalizeText = text =>
  (text ?? '')
    .replace(/[\u200b\u00ad\ufeff\ue000-\uf8ff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/**
 * Text with case, accents and punctuation taken out; symbols stay if they are all it has.
 * @param {string} [text]
 */
export function foldText(text = '') {
  return (
    text
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '') || text.trim()
  );
}

/**
 * Whether a field's text differs from what was typed by punctuation of its own. 1.5 is not 15.
 * @param {string} typed
 * @param {string} shown
 */
export function isReformatting(typed, shown) {
  if ((/^-?[\d.]+$/.test(typed) && /\d[.,]\d\d?$|^-/.test(typed + shown)) || /^-?\d+\.\d+$/.test(typed)) {
    return [shown.replace(/[^\d.-]/g, ''), shown.replace(/[^\d,-]/g, '').replace(',', '.')].some(
      number => Number(number) === Number(typed),
    );
  }
  return foldText(shown) === foldText(typed);
}

/**
 * Whether a field has only changed the case of a text, or put spaces and punctuation into it, and a number is the same.
 * @param {string} typed
 * @param {string} shown
 */
export function isDressedUp(typed, shown) {
  const letters = [...typed.toLowerCase().replace(/\s/g, '')];
  let kept = 0;
  for (const character of shown.toLowerCase()) if (character === letters[kept]) kept++;
  return letters.length > 0 && kept === letters.length && isReformatting(typed, shown);
}

/** White space, or none where a word ends anyway. */
const WORD_GAP = '(?:\\s+|(?<![\\p{L}\\p{N}])|(?![\\p{L}\\p{N}]))';

/**
 * A regular expression for a pattern, in which the literal parts are never code.
 * @param {Pattern} pattern
 * @param {'whole' | 'words' | 'within'} extent `words` is whole, and no wildcard may complete one of its words
 */
export function matcher(pattern, extent) {
  const gap = extent === 'words' && pattern.length > 1 ? WORD_GAP : '\\s*';
  const source = pattern
    .map(part => part.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, gap))
    .join('.{0,120}?');
  if (extent !== 'within') return new RegExp(`^${source}$`, 'iu');
  const text = pattern.join('*');
  return new RegExp(
    `${/^\w/.test(text) ? '(?<![a-z0-9])' : ''}${source}${/\w$/.test(text) ? '(?![a-z0-9])' : ''}`,
    'iu',
  );
}

/**
 * Up to `limit` different texts, quoted, for a message.
 * @param {string[]} texts
 */
export function quoteList(texts, limit = QUOTED_TEXTS) {
  const different = [...new Set(texts.filter(Boolean))];
  const shown = different
    .slice(0, limit)
    .map(text => `“${text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, 89)}…` : text}”`)
    .join(', ');
  return different.length > limit ? `${shown} and ${different.length - limit} more` : shown;
}
