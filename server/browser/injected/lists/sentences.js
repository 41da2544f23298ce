// Rows that each fill one sentence in, as "Ada asked for leave, 2 days ago". The words that they share frame their data.
import { matcher } from '../dom/strings.js';
import { textOf } from '../dom/visibility.js';

const WORD_OR_SIGN = /[^\s,;:]+|[,;:]/g;

/**
 * The runs of words that are a row's own in one of its texts. There are none unless the text has a frame.
 * @param {string} text
 * @param {string[]} common the words that the rows beside it all have
 * @param {Element[]} others the other rows of its list
 * @returns {{text: string, unique: boolean}[]}
 */
export function ownPartsOf(text, common, others) {
  const frame = new Set(common.flatMap(word => word.match(WORD_OR_SIGN) ?? []));
  const framed = text.replace(/\.$/, '').replace(WORD_OR_SIGN, word => (frame.has(word) ? '\0' : word));
  const parts = framed.includes('\0') ? framed.split(/\0|[,;:](?= )/).map(part => part.trim()) : [];
  return parts.filter(Boolean).map(part => {
    const within = matcher([part], 'within');
    return {
      text: part,
      unique: !others.some(other => other.textContent?.includes(part) && within.test(textOf(other))),
    };
  });
}
