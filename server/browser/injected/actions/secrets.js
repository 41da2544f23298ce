// Whether a model could type into a password field, or see a secret in a picture of the frame. It goes by the focus,
// the shown text and the fields' values.
import { isSecret, valueOf } from '../dom/control-state.js';
import { focused, queryAll } from '../dom/tree.js';
import { textOf } from '../dom/visibility.js';

export const isInPassword = () => isSecret(focused() ?? document.documentElement);

/**
 * Whether a picture of this frame could show one of these texts.
 * @param {string[]} texts
 * @param {string[]} distinctive
 */
export function showsAny(texts, distinctive) {
  const values = queryAll('input:not([type=password], [type=hidden]), textarea').map(valueOf);
  const page = [textOf(document.documentElement), ...values].join('\n');
  return texts.some(text => values.includes(text)) || distinctive.some(text => page.includes(text));
}
