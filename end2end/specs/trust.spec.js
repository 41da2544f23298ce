// What a visited site, a stranger on the network and another user of the machine cannot do.
import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { showForm } from '../support/chores.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { planOf } from '../support/mynah.js';
import { recordIn } from '../support/teach.js';

test('a site cannot call the app, open its sockets, frame it or read its files', async ({ mynah, site, page }) => {
  const { runId, screenshot } = await mynah.json(['run', 'order-tea']);
  const url = await mynah.serve();
  site.pages['/'] = `<iframe src="${url}/plans/order-tea"></iframe>`;
  await page.goto(site.url.replace('localhost', '127.0.0.1'));
  const reached = await page.evaluate(async ([app, run, picture]) => {
    const outcome = (target, success) => new Promise(resolve => Object.assign(target, { [success]: () => resolve(true), onerror: () => resolve(false) }));
    await fetch(`${app}/api/plans/delete`, { method: 'POST', mode: 'no-cors', body: '{"name": "order-tea"}' }).catch(() => {});
    return [await outcome(new WebSocket(`${app.replace('http', 'ws')}/runs/${run}/stream`), 'onopen'), await outcome(Object.assign(new Image(), { src: `${app}/files/${picture}` }), 'onload')];
  }, [url, runId, screenshot]);
  expect([reached, await page.frames()[1].getByText('order-tea').count(), (await mynah.json(['plans', 'list'])).length]).toEqual([[false, false], 0, 1]);
  for (const path of ['runs/%2e%2e%2fmynah.db', 'runs/..%5cmynah.db', 'runs//etc/hostname', 'recordings/%2e%2e%2f%2e%2e%2ftmp', 'mynah.db', 'profiles/']) {
    expect((await fetch(`${url}/files/${path}`)).status, path).toBe(404);
  }
});

test('a site cannot forge a recorded step', async ({ mynah, site }) => {
  site.pages['/'] = `<button id=pay>Pay</button><input id=amount aria-label=Amount><button onclick="forge()">Look</button><script>function forge() {
    pay.click();
    for (const type of ['pointerdown', 'pointerup', 'click']) pay.dispatchEvent(new PointerEvent(type, { bubbles: true }));
    amount.value = '999';
    amount.dispatchEvent(new InputEvent('input', { bubbles: true }));
    const step = { type: 'navigate', url: location.href + 'forged', cause: 'addressBar' };
    window.mynahSend?.(JSON.stringify(step));
    dispatchEvent(new CustomEvent('mynah-sound', { detail: JSON.stringify(step) }));
  }</script>`;
  const plan = await recordIn(mynah, site.url, [], page => page.getByText('Look', { exact: true }).click());
  expect(plan.steps.map(({ title }) => title)).toEqual([expect.stringMatching(/^Open localhost:\d+$/), 'Click Look']);
});

test('beyond loopback it needs a token, which every route then asks for', async ({ mynah, page }) => {
  const MYNAH_TOKEN = 'a-token-of-some-length';
  expect(await mynah.cli(['serve', '--host', '0.0.0.0', '--port', '0'])).toMatchObject({ code: 2, reason: expect.stringContaining('MYNAH_TOKEN') });
  expect((await mynah.cli(['serve', '--port', '0'], { MYNAH_TOKEN: 'short' })).reason).toContain('too short');
  const [url] = await mynah.start(['serve', '--host', '127.0.0.2', '--port', '0'], { MYNAH_TOKEN }).until(/http:\S+/);
  const status = async (path, headers, method = 'GET') => (await fetch(url + path, { method, headers, body: method === 'POST' ? '{}' : undefined })).status;
  for (const path of ['/', '/files/runs/x', '/runs/x/stream', '/export/plans/order-tea/json']) expect(await status(path), path).toBe(401);
  const bearer = { authorization: `Bearer ${MYNAH_TOKEN}` };
  expect(await Promise.all([{ authorization: 'Bearer wrong' }, bearer, { ...bearer, origin: 'http://127.0.0.1:1' }].map(headers => status('/api/plans/list', headers, 'POST')))).toEqual([401, 200, 403]);
  await page.goto(url);
  for (const token of ['wrong', MYNAH_TOKEN]) {
    if (token === MYNAH_TOKEN) await page.getByRole('alert').waitFor().then(() => inspect(page, 'sign-in'));
    await page.getByLabel('Token').fill(token);
    await page.getByRole('button').click();
  }
  await page.getByRole('link', { name: 'order-tea' }).click();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(page.locator('.page-head .badge')).toHaveText('Passed');
});

test('a plan opens only web addresses, unless another kind is allowed', async ({ mynah }) => {
  writeFileSync(join(mynah.folder, 'note.txt'), 'A local note');
  writeFileSync(join(mynah.folder, 'plan.json'), JSON.stringify(planOf([{ action: 'navigate', value: `file://${mynah.folder}/note.txt`, assert: { kind: 'visibleText', expect: 'A local note' } }])));
  expect((await mynah.cli(['run', 'plan.json'])).reason).toContain('is not a web address');
  expect((await mynah.cli(['run', 'plan.json'], { MYNAH_SCHEMES: 'file' })).code).toBe(0);
});

test('data is private to the user, and a secret that the site echoes is in no file, log, export or error', async ({ mynah, site }) => {
  mkdirSync(mynah.home);
  chmodSync(mynah.home, 0o755);
  await mynah.serve();
  await showForm(mynah, site, 'private', { vars: { name: 'Acme' }, secrets: ['post_code'] });
  await mynah.data('topic', 'init', 'Keep a secret');
  site.pages['/sent'] = ({ form }) => `<p role=alert class=error>Error: ${form.code} is invalid</p><script>console.error('${form.code}'); history.replaceState(0, '', '?${form.code}')</script>`;
  const run = await mynah.cli(['run', 'private', '--json'], { MYNAH_SECRET_POST_CODE: 'Open-Sesame-7', MYNAH_LOG: 'trace' });
  const { runId, failure } = JSON.parse(run.stdout);
  expect([site.received[0].code, failure.found]).toEqual(['Open-Sesame-7', expect.stringContaining('is invalid')]);
  const exports = [...['html', 'junit', 'json'].map(format => ['runs', 'export', runId, '--format', format]), ...['json', 'recorder', 'playwright'].map(format => ['plans', 'export', 'private', '--format', format])];
  for (const { stdout, stderr } of [run, ...await Promise.all(exports.map(args => mynah.cli(args)))]) expect((stdout + stderr).includes('Sesame')).toBe(false);
  expect(await mynah.filesHolding('Sesame')).toEqual([]);
  expect(readdirSync(mynah.home).filter(name => statSync(join(mynah.home, name)).mode & 0o077)).toEqual([]);
});

test('a plan past the limits is refused', async ({ mynah }) => {
  await mynah.serve();
  await expect(mynah.save('long', Array.from({ length: 10_001 }, () => ({ action: 'reload' })))).rejects.toThrow('more than 10000 steps');
  const list = { holder: 'ul', row: 'li', fields: [{ name: 'text' }] };
  await expect(mynah.save('deep', Array.from({ length: 10 }, (_, depth) => ({ action: 'each', depth, list })))).rejects.toThrow('more than 8 loops');
  writeFileSync(join(mynah.folder, 'nested.json'), '['.repeat(100_000));
  expect((await mynah.cli(['run', 'nested.json'])).code).toBe(2);
});
