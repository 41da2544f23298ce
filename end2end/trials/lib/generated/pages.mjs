// The HTML of a generated site.
import { randomBytes } from 'node:crypto';
import { html } from '../service.mjs';
import { startOf } from './inputs.mjs';
import { script } from './script.mjs';
import { endpointOf } from './site.mjs';
/** @import { Control, Value } from './controls.mjs' */
/** @import { Site } from './site.mjs' */

export const SIGN_IN = '<h1>Welcome back</h1><label>User <input></label> <label>Password <input type="password"></label>';
const escaped = text => text.replace(/[&<"]/g, sign => `&#${sign.charCodeAt(0)};`);

/** @type {(control: Control, value: Value) => string} */
function controlHtml({ kind, label, name, format, options }, value) {
  const each = render => Object.entries(options).map(([text, id]) => render(text, id, text === value)).join('');
  if (kind === 'checkbox') return `<p><label><input type="checkbox" name="${name}"${value ? ' checked' : ''}> ${label}</label></p>`;
  if (kind === 'radio') {
    return `<fieldset><legend>${label}</legend>${each((text, id, on) =>
      `<label><input type="radio" name="${name}" value="${id}"${on ? ' checked' : ''}> ${text}</label>`)}</fieldset>`;
  }
  const field = kind === 'select'
    ? `<select name="${name}">${each((text, id, on) => `<option value="${id}"${on ? ' selected' : ''}>${text}</option>`)}</select>`
    : `<input name="${name}" type="${format === 'native' ? 'date' : 'text'}" value="${escaped(value)}">`;
  return `<p><label>${label} ${field}</label></p>`;
}

/** @type {(site: Site) => Record<string, string | number>} */
const hiddenOf = ({ token, time, mode, ignored }) => ({
  ...token && { csrf: randomBytes(token === 'hex' ? 16 : 32).toString(token) },
  ...time && { opened: time === 'iso' ? new Date().toISOString() : Date.now() },
  ...mode && { mode },
  ...ignored,
});

/** @type {(site: Site, row?: Site['rows'][number]) => string} */
function formHtml(site, row) {
  const { controls, answer, encoding, task, idInPath, verb } = site;
  const hidden = hiddenOf(site);
  const inputs = Object.entries({ ...hidden, ...task !== 'create' && !idInPath && { id: '' } })
    .map(([name, value]) => `<input type="hidden" name="${name}" value="${value}">`).join('');
  const open = answer === 'redirect'
    ? `<form method="post" action="${endpointOf(site)}"${encoding === 'multipart' ? ' enctype="multipart/form-data"' : ''}>${inputs}`
    : '<form>';
  const { rows, refusal, ...settings } = site;
  const config = { ...settings, hidden, endpoint: endpointOf(site), id: row?.id };
  return `${open}${controls.map(control => controlHtml(control, startOf(site, control, row?.name))).join('')}
    <p><button>${task === 'action' ? 'Confirm' : verb}</button></p></form>
    <script>addEventListener('DOMContentLoaded', () => (${script})(${JSON.stringify(config).replaceAll('<', '\\u003c')}))</script>`;
}

const page = ({ banner }, title, body) =>
  html(`${banner ? '<p>Our office is closed on Friday.</p>' : ''}<h1>${title}</h1>${body}<p role="status"></p>`);
const table = ({ rows }, cell) => `<table>${rows.map(({ id, name }) => `<tr data-id="${id}"><td>${name}<td>${cell(id)}`).join('')}</table>`;

/** @type {(site: Site, id?: string) => string} */
export const formPath = ({ task, noun }, id) => (task === 'edit' ? `/${noun}s/edit/${id}` : '/');

/** @type {(site: Site, id?: string, note?: string) => {status: number}} */
export function formPage(site, id, note = '') {
  const { task, noun, verb, rows, opensNeighbour } = site;
  if (task === 'create') return page(site, `New ${noun}`, note + formHtml(site));
  if (task === 'action') {
    return page(site, `All ${noun}s`, `${note}${table(site, () => `<button>${verb}</button>`)}<dialog><h2>${verb} ${noun}</h2>${formHtml(site)}</dialog>`);
  }
  const row = rows[(rows.findIndex(each => each.id === id) + (opensNeighbour ? 1 : 0)) % rows.length];
  return page(site, `Edit ${noun}`, note + formHtml(site, row));
}

/** @type {(site: Site) => {status: number}} */
export const firstPage = site =>
  (site.task === 'edit' ? page(site, `All ${site.noun}s`, table(site, id => `<a href="${formPath(site, id)}">Edit</a>`)) : formPage(site));

/** @type {(site: Site) => {status: number}} */
export const lastPage = site => page(site, `Your ${site.noun}s`, '<a href="/">Back</a>');
