// A person's hand on a run, and what a run tells about itself.
import { readFileSync } from 'node:fs';
import { expect, test } from '../support/fixtures.js';
import { showInvoices, teachInvoices } from '../support/invoices.js';
import { line } from '../support/site.js';

const button = name => ({ strategy: 'role', role: 'button', name });

test('a run goes step by step, and the person takes over for a code', async ({ app, page, site, mynah }) => {
  site.pages['/'] = `<form method=post action=/in><label class=at><input name=code>Code</label>
    <label class=at><select name=team><option>Red<option>Blue</select>Team</label><p class=at><button>Sign in</button></form>`;
  site.pages['/in'] = 'Welcome';
  await mynah.save('in', [{ action: 'navigate', value: site.url }, { action: 'click', target: button('Sign in'), assert: { kind: 'visibleText', expect: 'Welcome' } }]);
  await app.open('/plans/in');
  await app.button('Go step by step').click();
  await app.button('Do one step').click();
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/`);
  await app.result('Paused');
  await app.viewport.locator('canvas:not([data-frames="0"])').waitFor();
  await app.type(line(0), '4821');
  await app.click(line(1));
  await app.viewport.getByRole('option', { name: 'Blue' }).click();
  await expect(app.viewport.getByRole('dialog')).toHaveCount(0);
  await app.button('Resume').click();
  await app.result('Passed');
  expect(site.received).toEqual([{ code: '4821', team: 'Blue' }]);
});

test('Pause holds a run before its next step', async ({ app, page, site, mynah }) => {
  const slow = {};
  slow.promise = new Promise(resolve => { slow.resolve = resolve; });
  site.pages['/'] = () => slow.promise.then(() => '<form method=post><button>Send</button></form>');
  await mynah.save('send', [{ action: 'navigate', value: site.url }, { action: 'click', target: button('Send') }]);
  await app.open('/plans/send');
  await app.run({}, 'Running');
  await Promise.all([page.waitForResponse('**/api/runs/steer'), app.button('Pause').click()]);
  await expect(app.button('Abort')).toBeEnabled();
  slow.resolve();
  await app.result('Paused');
  await app.button('Abort').click();
  await app.result('Aborted');
  expect(site.received).toEqual([]);
});

test('after a stop the person points at the element, and the plan is repaired', async ({ app, site, mynah }) => {
  await teachInvoices(mynah, site);
  showInvoices(site, { pay: 'Refund' });
  await app.open('/plans/task');
  await app.run({ item: 'Borel' }, 'Stopped');
  await app.point('Point at the right element', line(4));
  await app.button('Do that').click();
  await app.result('Passed');
  expect((await mynah.cli(['run', 'task', '--var', 'item=Acme'])).code).toBe(0);
  expect(site.received).toEqual(['Borel REF-4711 t', 'Acme REF-4711 t']);
  expect((await mynah.json(['plans', 'history', 'task']))[0].note).toBe('Repaired during a run');
});

test('an action that has been made is not offered again', async ({ app, page, site, mynah }) => {
  site.pages['/'] = '<form method=post><button>Send</button></form>';
  await mynah.save('send', [{ action: 'navigate', value: site.url }, { action: 'click', target: button('Send'), assert: { kind: 'visibleText', expect: 'Sent', timeoutMs: 300 } }]);
  await app.open('/plans/send');
  await app.run({}, 'Stopped');
  await expect(page.getByRole('alert').getByRole('button')).toHaveText(['It is done: go on', 'End the run']);
  await mynah.post('runs/steer', { runId: page.url().split('/').pop(), order: { type: 'resume' } });
  await app.button('It is done: go on').click();
  await expect(page.getByText('reached the end, with your help')).toBeVisible();
  expect(site.received).toHaveLength(1);
});

test('details, history and reports tell how a run went', async ({ app, page, site, mynah }) => {
  site.pages['/'] = `<button onclick="out.textContent = 'Saved'">Save</button><p id=out></p><script>console.error('Widget broke'); fetch('/gone')</script>`;
  const save = { action: 'click', title: 'Save <&> {what}', target: { strategy: 'testid', value: 'save' }, alternatives: [button('Save')], assert: { kind: 'visibleText', expect: '{what}', timeoutMs: 300 } };
  await mynah.save('save', [{ action: 'navigate', value: site.url }, save], { vars: { what: 'Saved' } });
  const logged = [];
  page.on('console', message => logged.push(message.text()));
  await app.open('/plans/save');
  await app.run();
  await page.getByText('Run details').click();
  for (const detail of [/Tried the element with test id “save”: none · Found the button “Save” in \d+ ms · Checks: \d+ ms, tries: 1/, /Page load: \d+ ms · Screenshot: \d+ ms/, /Console error: Widget broke/, /Failed request: .*\/gone, error 404/]) {
    await expect(page.getByRole('group', { name: 'Run details' }).last()).toContainText(detail);
    expect(logged.join('\n')).toMatch(detail);
  }
  const [report] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'Report' }).click()]);
  await page.setContent(readFileSync(await report.path(), 'utf8'));
  await expect(page.getByRole('listitem').last()).toContainText('Save <&> Saved');
  expect(await page.locator('img').evaluateAll(images => images.map(image => image.naturalWidth))).toEqual([1440, 1440, 1440]);

  const { runId } = await mynah.json(['run', 'save', '--var', 'what=Other']);
  const cases = await page.evaluate(xml => [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testcase')]
    .map(one => [one.getAttribute('name'), one.querySelector('failure')?.getAttribute('message')]), (await mynah.cli(['runs', 'export', runId, '--format', 'junit'])).stdout);
  expect(cases).toEqual([['1. Navigate', undefined], ['2. Save <&> Other', expect.stringContaining('Stopped at step 2')]]);

  await app.open('/plans/save');
  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('region', { name: 'History' })).toContainText('50%1 of 2 passed');
  await expect(page.locator('.bars span')).toHaveClass(['good', 'bad']);
});
