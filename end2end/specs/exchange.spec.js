// Plans on their way to other tools, and from them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { expect, test } from '../support/fixtures.js';
import { showInvoices, teachInvoices } from '../support/invoices.js';
import { planOf } from '../support/mynah.js';
import { replayFlow, runPlaywright } from '../support/players.js';
import { write } from '../support/taught.js';
import { recordIn } from '../support/teach.js';

const exported = (mynah, format, name = 'task') => mynah.cli(['plans', 'export', name, '--format', format]);
const importPlan = async (mynah, steps, rest) => expect(await mynah.cli(['plans', 'import', await write(mynah, 'task.json', planOf(steps, rest))])).toMatchObject({ code: 0 });
const named = (role, name) => ({ strategy: 'role', role, name });

test('an exported flow runs under @puppeteer/replay, and an exported test under Playwright', async ({ mynah, site }) => {
  await teachInvoices(mynah, site, `a"b'\${c}`);
  const flow = await exported(mynah, 'recorder');
  expect(flow.stderr).toContain('A flow has no variables');
  expect(await replayFlow(flow.stdout)).toBe(true);
  expect((await runPlaywright((await exported(mynah, 'playwright')).stdout)).stdout).toContain('1 passed');
  expect(site.received).toEqual([`Northwind a"b'\${c} t`, `Northwind a"b'\${c} t`]);
});

test('a step that a format lacks is named, and the export stops there', async ({ app, page, mynah, site }) => {
  showInvoices(site);
  const pay = { action: 'click', target: { strategy: 'role', role: 'button', name: 'Pay' }, scope: [{ text: 'Acme' }] };
  await mynah.save('task', [{ action: 'navigate', value: site.url }, { action: 'adjust', title: 'Set the amount', value: '3', target: { strategy: 'css', value: '#ref' } }, pay]);
  await app.open('/plans/task');
  await app.button('Export').click();
  await page.getByLabel('Format').selectOption('Chrome DevTools Recorder flow');
  await expect(page.getByRole('dialog')).toContainText('Step “Set the amount”: a flow has no such action');
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'Download' }).click()]);
  expect(download.suggestedFilename()).toBe('task.flow.json');
  await expect(replayFlow(readFileSync(await download.path(), 'utf8'))).rejects.toThrow();
  expect((await runPlaywright((await exported(mynah, 'playwright')).stdout)).stdout).toMatch(/Playwright has no such action[^]*1 failed/);
  expect(site.received).toEqual([]);
});

test('a Recorder flow is imported, with its losses named and its password kept out', async ({ app, page, mynah, site }) => {
  site.pages['/'] = `<form method=post action=/in><label>Email <input name=email></label><label>Password <input id=pw name=pw type=password></label>
    <select name=team><option value=r>Red<option value=b>Blue</select><iframe srcdoc="<button onclick=&quot;parent.document.forms[0].ok.value='yes'&quot;>Agree</button>"></iframe>
    <input name=ok type=hidden><button>Go</button></form>`;
  site.pages['/in'] = '<h1>Welcome</h1>';
  const at = { offsetX: 1, offsetY: 1 };
  const steps = [
    { type: 'setViewport', width: 800, height: 600 },
    { type: 'navigate', url: site.url },
    { type: 'click', selectors: [['aria/Email'], ['xpath///input[1]']], ...at },
    { type: 'change', selectors: [['aria/Email'], ['xpath///input[1]']], value: 'desk@example.org' },
    { type: 'change', selectors: [['xpath///select']], value: 'b' },
    { type: 'click', selectors: [['text/Agree']], frame: [0], ...at },
    { type: 'change', selectors: [['aria/Password[role="textbox"]'], ['#pw']], value: 'Flow-Secret-1' },
    { type: 'keyDown', key: 'Enter' }, { type: 'keyUp', key: 'Enter' },
    { type: 'waitForElement', selectors: [['aria/Welcome']] },
    { type: 'waitForExpression', expression: 'true' },
  ];
  await app.open('/');
  await page.getByLabel('Import').setInputFiles({ name: 'x.json', mimeType: 'application/json', buffer: Buffer.from('{"steps": 1') });
  await expect(page.getByRole('alert')).toContainText('This is not a valid plan');
  await page.getByLabel('Import').setInputFiles({ name: 'x.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify({ title: 'Log in 12/25', steps })) });
  await expect(page.locator('.notice')).toContainText(/waitForExpression/);
  await app.run({ email: 'new@example.org', password: 'Other-Secret-2' });
  expect(site.received).toEqual([{ email: 'new@example.org', pw: 'Other-Secret-2', team: 'b', ok: 'yes' }]);
  expect(await mynah.filesHolding('-Secret-')).toEqual([]);
});

test('a flow that comes back makes its choices, and stops at an action that was lost', async ({ mynah, site }) => {
  site.pages['/'] = '<form method=post action=/in><select name=team><option value=r>Red<option value=b>Blue</select><button>Go</button></form>';
  site.pages['/in'] = 'Welcome';
  await mynah.serve();
  const list = { strategy: 'css', value: 'select' };
  const runsAgain = async (name, step) => {
    await mynah.save(name, [{ action: 'navigate', value: site.url }, step, { action: 'click', target: { strategy: 'text', value: 'Go' } }]);
    writeFileSync(join(mynah.folder, 'flow.json'), (await exported(mynah, 'recorder', name)).stdout);
    await mynah.cli(['plans', 'import', 'flow.json', '--name', `${name} again`]);
    return mynah.cli(['run', `${name} again`]);
  };
  expect(await runsAgain('adjust', { action: 'adjust', value: '3', target: list })).toMatchObject({ code: 1, reason: expect.stringContaining('could not be imported') });
  expect(await runsAgain('choose', { action: 'select', value: 'Blue', target: list })).toMatchObject({ code: 0 });
  expect(site.received).toEqual([{ team: 'b' }]);
  expect(await replayFlow(readFileSync(join(mynah.folder, 'flow.json'), 'utf8'))).toBe(true);
});

test('plan JSON comes back whole, and fits the published schema', async ({ app, mynah, site }) => {
  const { stderr, ...plan } = await teachInvoices(mynah, site);
  const fits = new Ajv({ strict: false, validateFormats: false }).compile(await (await app.page.request.get(`${mynah.url}/plan.schema.json`)).json());
  expect([fits(plan), fits.errors]).toEqual([true, null]);
  expect(fits({ ...plan, steps: [{ id: 's1', action: 'tap' }] })).toBe(false);
  writeFileSync(join(mynah.folder, 'plan.json'), (await exported(mynah, 'json')).stdout);
  await mynah.cli(['plans', 'import', join(mynah.folder, 'plan.json'), '--name', 'copy']);
  expect(await mynah.json(['plans', 'show', 'copy'])).toEqual({ ...plan, name: 'copy' });
});

test('both exports hit a round button, untick, see that something is hidden, and know every kind of test id', async ({ mynah, site }) => {
  site.pages['/'] = `<form><label><input type=checkbox name=mail checked> Mail</label><label><input type=checkbox name=post> Post</label></form>
    <button data-cy=save style="width:160px;height:160px;border-radius:50%" onclick="note.hidden = true;
      fetch('/in', { method: 'POST', body: [innerWidth, ...new FormData(document.forms[0]).keys()].join() })">Save</button><p id=note>Unsaved</p>`;
  site.pages['/in'] = '';
  const { steps, stderr, ...plan } = await recordIn(mynah, site.url, [], page => page.click('button').then(() => expect.poll(() => site.received).toHaveLength(1)));
  const off = name => ({ id: name, action: 'check', value: 'no', target: { strategy: 'label', value: name } });
  const save = { ...steps[1], target: { strategy: 'testid', value: 'save' }, assert: { kind: 'hidden', target: { strategy: 'css', value: '#note' } } };
  await mynah.serve();
  await mynah.post('plans/save', { plan: { ...plan, name: 'round', browser: { viewport: { width: 1111, height: 700 } }, steps: [steps[0], off('Mail'), off('Post'), save] } });
  expect(await replayFlow((await exported(mynah, 'recorder', 'round')).stdout)).toBe(true);
  expect((await runPlaywright((await exported(mynah, 'playwright', 'round')).stdout)).stdout).toContain('1 passed');
  expect(site.received.slice(1)).toEqual(['1111', '1111']);
});

test('a Playwright test has loops, conditions and captured values', async ({ mynah, site }) => {
  const pages = { 1: [['Acme', '$40.00'], ['Borel', '$5.00'], ['Cato', '$1,200.00']], 2: [['Dahl', '$70.00'], ['Paid', '$90.00']] };
  const row = ([name, due]) => `<tr><td>${name}<td>${due}<td>${name === 'Paid' ? '' : `<a href="/one?${name}">Open</a>`}`;
  const list = page => `<table><thead><tr><th>Name<th>Due<th></thead><tbody>${pages[page].map(row).join('')}</table>`;
  Object.assign(site.pages, { '/': `<p id=week>Week 12 of 52</p>${list(1)}<a href=/2>Next</a>`, '/2': list(2), '/sent': 'Sent' });
  site.pages['/one'] = ({ request }) => `${request.url.endsWith('Cato') ? '<p>Disputed' : ''}<form method=post action=/sent><label>Note <input name=note></label><button>Remind</button></form>`;
  const inside = step => ({ depth: 1, unless: { kind: 'visibleText', expect: 'Disputed', timeoutMs: 200 }, ...step });
  await importPlan(mynah, [
    { action: 'navigate', value: site.url },
    { action: 'extract', target: { strategy: 'css', value: '#week' }, value: 'Week {*} of 52', into: 'week' },
    { action: 'each', list: { holder: 'tbody', row: 'tr', fields: [{ name: 'name', column: 'Name' }, { name: 'due', column: 'Due' }], filters: [{ field: 'due', test: 'over', value: '10' }] } },
    { depth: 1, action: 'click', item: 0, orSkipItem: true, target: named('link', 'Open'), assert: { kind: 'visibleText', expect: 'Remind' } },
    { depth: 1, action: 'compute', value: '{due}', how: 'add', with: '2', into: 'total' },
    inside({ action: 'fill', target: { strategy: 'label', value: 'Note' }, value: '{name} {total} {week}' }),
    inside({ action: 'click', target: named('button', 'Remind'), assert: { kind: 'visibleText', expect: 'Sent' } }),
  ]);
  expect((await runPlaywright((await exported(mynah, 'playwright')).stdout)).stdout).toContain('1 passed');
  expect(site.received).toEqual([{ note: 'Acme 42 12' }, { note: 'Dahl 72 12' }]);
});

test('an export that comes back takes new values, and its checks follow them', async ({ mynah, site }) => {
  site.pages['/'] = '<form method=post action=/in><label>City <input name=city></label><label><input type=checkbox name=mail checked> Mail</label><button>Book</button></form>';
  site.pages['/in'] = ({ form }) => `Booked in ${form.city}`;
  await importPlan(mynah, [
    { action: 'navigate', value: site.url },
    { action: 'fill', target: { strategy: 'label', value: 'City' }, value: 'Porto', assert: { kind: 'value', expect: 'Porto' } },
    { action: 'check', target: named('checkbox', 'Mail'), value: 'false' },
    { action: 'click', target: named('button', 'Book'), assert: { kind: 'visibleText', expect: 'Booked in Porto' } },
  ]);
  const imported = await mynah.cli(['plans', 'import', await write(mynah, 'flow.json', (await exported(mynah, 'recorder')).stdout), '--name', 'back']);
  expect([imported.stderr.trim(), (await mynah.json(['plans', 'show', 'back'])).steps.at(-1).assert.expect]).toEqual(['Imported “back”.', 'Booked in {city}']);
  expect([(await mynah.cli(['run', 'back', '--var', 'city=Faro'])).code, site.received]).toEqual([0, [{ city: 'Faro' }]]);
});
