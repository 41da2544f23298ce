// Whether a model could type into a password field, or see a secret in a picture of the frame. It goes by the focus,
// the shown text and the fields' values.
import { isSecret, valueOf } from '../dom/control-state.js';
import { focused, queryAll } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';

export const isInPassword = () => isSecret(focused() ?? document.documentElement);

/** A form that sets a new password is no sign-in. */
export function asksToSignIn() {
  const shown = (/** @type {string} */ selector) => queryAll(selector).filter(isShown).length;
  const passwords = shown('input[type=password]');
  const others = shown('input[autocomplete~=username], input[autocomplete~=one-time-code]');
  return (passwords ? passwords === 1 : others > 0) && !shown('input[autocomplete~=new-password]');
}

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
