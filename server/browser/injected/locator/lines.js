// Finds a field in one line of a form that has a line for each of several things. The lines' fields have the same name,
// but for a number.
import { valueOf } from '../dom/control-state.js';
import { nameOf, labelOf } from '../dom/names.js';
import { controlsIn, familyOf } from '../dom/roles.js';
import { foldText } from '../dom/strings.js';
import { isShown } from '../dom/visibility.js';

/** @param {string | null | undefined} text */
const stem = text => foldText(text?.replace(/\d+/g, '') ?? '');

/**
 * @param {Fingerprint} print that of the first line's field
 * @param {number} line
 * @returns {Element | undefined}
 */
export function fieldInLine(print, line) {
  const words = stem(print.content ? print.label : print.name);
  const name = stem(print.attrs?.name);
  /** @param {Element} field */
  const isLike = field =>
    name ? stem(field.getAttribute('name')) === name : stem(print.content ? labelOf(field) : nameOf(field)) === words;
  const fields = controlsIn(document).filter(
    field => field.localName === print.tag && familyOf(field) === print.family && isLike(field) && isShown(field),
  );
  const [first, ...others] = fields.slice(name ? 0 : (print.twins?.index ?? 0));
  // Some forms take every line in the same fields, and empty them in between.
  const isFresh =
    !others.length && first && (print.family !== 'text' || valueOf(first) === (first.getAttribute('value') ?? ''));
  return [first, ...others][line] ?? (isFresh ? first : undefined);
}
