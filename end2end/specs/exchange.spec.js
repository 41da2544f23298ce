// Plans on their way to other tools, and from them.
import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PuppeteerRunnerExtension, createRunner, parse } from '@puppeteer/replay';
import Ajv from 'ajv/dist/2020.js';
import puppeteer from 'puppeteer-core';
import { expect, test } from '../support/fixtures.js';
import { showInvoices, teachInvoices } from '../support/invoices.js';

const exported = (mynah, format, name = 'task') => mynah.cli(['plans', 'export', name, '--format', format]);

async function replayFlow(text) {
  const browser = await puppeteer.launch({ executablePath: process.env.CHROME_PATH, args: ['--no-sandbox'] });
  try {
    return await (await createRunner(parse(JSON.parse(text)), new PuppeteerRunnerExtension(browser, await browser.newPage(), { timeout: 5000 }))).run();
  } finally {
    await browser.close();
  }
}

async function runPlaywright(mynah, source) {
  const modules = join(import.meta.dirname, '../../node_modules');
  symlinkSync(modules, join(mynah.folder, 'node_modules'));
  writeFileSync(join(mynah.folder, 'task.spec.js'), source);
  writeFileSync(join(mynah.folder, 'playwright.config.js'), `export default { use: { launchOptions: { executablePath: ${JSON.stringify(process.env.CHROME_PATH)} } } };`);
  const env = { PATH: process.env.PATH, HOME: mynah.folder };
  return promisify(execFile)(join(modules, '.bin/playwright'), ['test'], { cwd: mynah.folder, env }).catch(failure => failure);
}

test('an exported flow runs under @puppeteer/replay, and an exported test under Playwright', async ({ mynah, site }) => {
  await teachInvoices(mynah, site, `a"b'\${c}`);
  const flow = await exported(mynah, 'recorder');
  expect(flow.stderr).toContain('A flow has no variables');
  expect(await replayFlow(flow.stdout)).toBe(true);
  expect((await runPlaywright(mynah, (await exported(mynah, 'playwright')).stdout)).stdout).toContain('1 passed');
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
  expect((await runPlaywright(mynah, (await exported(mynah, 'playwright')).stdout)).stdout).toMatch(/Playwright has no such action[^]*1 failed/);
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
  await expect(page.locator('.notice')).toContainText(/setViewport.*waitForExpression/);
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
