// Word lists are written by language, under their ISO 639-1 codes, so that a language is added by adding lines. These
// join them.

/**
 * The alternatives of every language, as the source of a regular expression.
 * @param {Record<string, RegExp>} languages
 */
export const anyOf = languages =>
  Object.values(languages)
    .map(words => words.source)
    .join('|');

/**
 * The words of every language, in order.
 * @param {Record<string, string>} languages each with spaces between its words
 */
export const wordsIn = languages => Object.values(languages).flatMap(words => words.split(' '));
