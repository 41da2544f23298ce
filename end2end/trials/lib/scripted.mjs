// Pages whose script is written as an ordinary function.
import { html, token } from './service.mjs';

// These four are also written into each page, so that its script can be an ordinary function here.
export const $ = selector => document.querySelector(selector);
export const $$ = selector => [...document.querySelectorAll(selector)];
export const each = (list, draw) => list.map(draw).join('');
export const api = async (method, path, value) =>
  (await fetch(path, { method, ...value && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) } })).json();

export const when = (isShown, markup) => (isShown ? markup : '');
export const csrf = () => `<input type="hidden" name="_csrf" value="${token()}">`;
/** An id that says nothing, and is the same on every run. */
export const key = name => [...name].reduce((sum, sign) => (sum * 137 + sign.codePointAt(0)) % 4294967291, 613).toString(16);

/** The makers of a suite's pages: `page` from markup, and `app` with a script, which is given `data` and may call `toast`. */
export function pagesWith(style) {
  const page = (body, status) => html(style + body, status);
  const app = (body, script, data) => page(`${body}<p role="status"></p><script>const $ = ${$}, $$ = ${$$}, each = ${each}, api = ${api};
  const toast = text => { $('[role=status]').textContent = text; }; (${script})(${JSON.stringify(data)});</script>`);
  return { page, app };
}
