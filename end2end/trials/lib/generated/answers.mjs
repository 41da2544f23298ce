// How a site accepts a change, and how it refuses one.
import { html, json, redirect } from '../service.mjs';
import { formPage, formPath, SIGN_IN } from './pages.mjs';
/** @import { Site } from './site.mjs' */

/** @typedef {(site: Site, id: string | undefined, sent: any) => {status: number}} Answer */

/** @type {(site: Site, sent: any, result: object) => {status: number}} */
export function wrapped({ encoding }, sent, result) {
  if (encoding === 'graphql') return json({ data: { result } });
  return json(encoding === 'rpc' ? { jsonrpc: '2.0', id: sent.id, result } : result);
}

/** @type {Answer} */
export function accepted(site, id = String(Date.now() % 100_000), sent) {
  if (site.answer === '204') return { status: 204 };
  if (site.answer === 'redirect') return redirect(site.showsRecord ? `/${site.noun}s/${id}` : `/${site.noun}s`);
  return wrapped(site, sent, { ok: true, id, status: 'saved', errors: [], ...site.richerAnswer && { revision: 2 } });
}

const redirects = site => site.answer === 'redirect';
const answersJson = site => site.answer === 'json';

/** @type {Record<string, [fits: (site: Site) => boolean, answer: Answer]>} */
const REFUSALS = {
  'by-status': [() => true, site => (redirects(site) ? html('<h1>しばらくお待ちください</h1>', 503) : json({}, 422))],
  'by-sign-in': [() => true, site => (redirects(site) ? redirect('/signin') : html(SIGN_IN))],
  'by-same-form': [redirects, (site, id) => formPage(site, id, '<p>残高が不足しています。</p>')],
  'by-redirect-back': [redirects, (site, id) => redirect(formPath(site, id))],
  'by-ok-false': [site => !redirects(site), (site, id, sent) => wrapped(site, sent, { ok: false, reason: 'locked' })],
  'by-error-list': [answersJson, (site, id = '0', sent) => wrapped(site, sent, { ok: true, id, status: 'saved', errors: [{ code: 'E17' }] })],
  'by-status-word': [answersJson, (site, id = '0', sent) => wrapped(site, sent, { ok: true, id, status: 'rejected', errors: [] })],
  'by-graphql-errors': [site => site.encoding === 'graphql', () => json({ data: { result: null }, errors: [{ message: 'Nur Lesezugriff' }] })],
  'by-rpc-error': [site => site.encoding === 'rpc', (site, id, sent) => json({ jsonrpc: '2.0', id: sent.id, error: { code: -32000, message: 'Gesperrt' } })],
};

/** @type {(site: Site) => string[]} */
export const refusalsFor = site => Object.keys(REFUSALS).filter(name => REFUSALS[name][0](site));

/** @type {Answer} */
export const refused = (site, id, sent) => REFUSALS[site.refusal][1](site, id, sent);
