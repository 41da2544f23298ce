// Flows of Chrome's Recorder, judged by what the site was told. The files are in ../flows.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { write } from '../support/taught.js';

const FLOWS = join(import.meta.dirname, '../flows');

/** Imports and runs a flow. Gives its exit code, the plan, and what the pages logged. */
async function play({ mynah, site }, flow, ...flags) {
  const log = [];
  for (const page of readdirSync(join(FLOWS, 'site'))) site.pages[`/${page}`] = readFileSync(join(FLOWS, 'site', page), 'utf8');
  site.pages['/log'] = ({ request }) => log.push(decodeURIComponent(request.url.split('?')[1])) && '';
  const text = typeof flow === 'string' ? readFileSync(join(FLOWS, `${flow}.flow.json`), 'utf8') : JSON.stringify({ title: 'flow', steps: flow });
  const file = await write(mynah, 'flow.json', text.replaceAll('PORT', new URL(site.url).port));
  expect(await mynah.cli(['plans', 'import', file, '--name', 'flow', '--replace'])).toMatchObject({ code: 0 });
  const { code } = await mynah.cli(['run', 'flow', ...flags]);
  return { code, log, plan: await mynah.json(['plans', 'show', 'flow']) };
}

test('a chain of selectors keeps its ancestors, and an asserted navigation is checked', async ({ mynah, site }) => {
  expect(await play({ mynah, site }, 'aria-chain')).toMatchObject({ code: 0, log: ['paid=Globex'] });
  expect(await play({ mynah, site }, 'aria-chain-row-gone')).toMatchObject({ code: 1, log: [] });
  expect(await play({ mynah, site }, 'asserted-navigation')).toMatchObject({ code: 1 });
});

test('values, passwords and keys mean what they mean to the Recorder', async ({ mynah, site }) => {
  expect(await play({ mynah, site }, 'select-value-is-other-label')).toMatchObject({ code: 0, log: ['packs=3'] });
  expect((await play({ mynah, site }, 'typed-twice')).plan.vars).toEqual({ name: 'Acme' });
  expect(await play({ mynah, site }, 'key-code')).toMatchObject({ code: 0, log: ['key=a'] });
  const keys = await play({ mynah, site }, 'keys-ordinary');
  expect([keys.code, keys.log.sort()]).toEqual([0, ['a', ' ', 'Backspace', 'ArrowLeft', 'Escape', 'é', '+'].map(key => `key=${key}`).sort()]);
  expect([(await play({ mynah, site }, 'passwort')).plan.secrets, await mynah.filesHolding('made-up-')]).toEqual([['passwort', 'mot_de_passe'], []]);
});

test('a page of another site is found as a frame or as a tab', async ({ mynah, site }) => {
  const other = `${site.url.replace('localhost', '127.0.0.1')}/pay`;
  site.pages['/pay'] = ({ response }) => response.removeHeader('x-frame-options') ?? `<button onclick="fetch('/log?paid'); this.after('Paid')">Pay</button>`;
  const click = (name, target = 'main') => ({ type: 'click', target, selectors: [[`aria/${name}`]], offsetX: 1, offsetY: 1 });
  const flow = [{ type: 'navigate', url: site.url }, click('Open'), click('Pay', other), click('Done')];
  for (const opening of [`document.body.append(Object.assign(document.createElement('iframe'), { src: '${other}' }))`, `window.open('${other}')`]) {
    site.pages['/'] = `<button onclick="${opening}; this.after('Opened')">Open</button><button onclick="fetch('/log?done'); this.after('Bye')">Done</button>`;
    expect(await play({ mynah, site }, flow)).toMatchObject({ code: 0, log: ['paid', 'done'] });
  }
});
