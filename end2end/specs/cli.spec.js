// The command line.
import { execFileSync } from 'node:child_process';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { planOf } from '../support/mynah.js';
import { line } from '../support/site.js';

async function planFile(mynah, name, content) {
  const path = join(mynah.folder, name);
  await writeFile(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

test('a hand-written plan runs from its file, with a secret from the environment', async ({ mynah, site }) => {
  site.pages['/'] = '<form method=post action=/in><input name=user data-testid=user><input id=pin name=pin type=password><button>Go</button></form>';
  site.pages['/in'] = ({ form }) => `Hello ${form.user}`;
  const file = await planFile(mynah, 'login.json', planOf([
    { action: 'navigate', value: site.url },
    { action: 'fill', value: '{user}', target: { strategy: 'testid', value: 'user' } },
    { action: 'fill', value: '{pin}', target: { strategy: 'text', value: 'Gone' }, alternatives: [{ strategy: 'css', value: '#pin' }] },
    { action: 'press', value: 'Enter', assert: { kind: 'visibleText', expect: 'Hello {user}', timeoutMs: 5000 } },
  ], { vars: { user: 'desk' }, secrets: ['pin'] }));
  expect(await mynah.cli(['run', file])).toMatchObject({ code: 2, reason: expect.stringContaining('MYNAH_SECRET_PIN') });
  const result = await mynah.json(['run', file, '--var', 'user={pin}=x'], { MYNAH_SECRET_PIN: 'Very-Secret-9' });
  expect(result).toMatchObject({ ok: true, plan: 'login', vars: { user: '{pin}=x' } });
  expect(site.received).toEqual([{ user: '{pin}=x', pin: 'Very-Secret-9' }]);
  expect(await mynah.filesHolding('Very-Secret-9')).toEqual([]);
  expect((await mynah.cli(['runs', 'list'])).stdout).toMatch(new RegExp(`^${result.runId} .* passed +login`));
  expect((await mynah.cli(['runs', 'show', result.runId])).stdout).toContain('Checked: the page says “Hello {pin}=x”');
});

test('record without a running Chrome offers the viewport', async ({ mynah, site, page }) => {
  site.pages['/'] = '<label class=at><input>City</label>';
  const recording = mynah.start(['record', 'city', '--url', site.url, '--say', 'Enter the city', '--json']);
  const [, address] = await recording.until(/^Recording.*(http\S+)/m);
  await page.goto(address);
  await page.frameLocator('iframe').locator('canvas:not([data-frames="0"])').waitFor();
  await page.locator('iframe').click({ position: line(0) });
  await page.keyboard.type('Porto');
  await page.getByText('Enter Porto in City').waitFor();
  recording.child.kill('SIGINT');
  expect(JSON.parse((await recording.exit).stdout)).toMatchObject({ name: 'city', goal: 'Enter the city', vars: { city: 'Porto' } });
});

test('a plan is exported, imported under another name, and deleted', async ({ mynah }) => {
  const exported = (await mynah.cli(['plans', 'export', 'order-tea'])).stdout;
  const file = await planFile(mynah, 'tea.json', `\ufeff${exported}`);
  expect(await mynah.cli(['plans', 'import', file])).toMatchObject({ code: 2, reason: expect.stringContaining('exists already') });
  await mynah.cli(['plans', 'import', file, '--name', 'Tee für 2']);
  await mynah.cli(['plans', 'delete', 'order-tea']);
  expect(await mynah.json(['plans', 'list'])).toMatchObject([{ name: 'Tee für 2', steps: 6 }]);
  expect(await mynah.json(['plans', 'show', 'Tee für 2'])).toEqual({ ...JSON.parse(exported), name: 'Tee für 2' });
});

test('bad input exits with 2 and one line that names the cause', async ({ mynah, site }) => {
  const { port } = new URL(site.url);
  const upload = planOf([{ action: 'upload', value: join(mynah.folder, 'missing.pdf'), target: { strategy: 'css', value: 'input' } }]);
  const cases = [
    [['run', 'nothing'], 'no plan named “nothing”'],
    [['run', 'order-tea', '--var', 'colour=red'], 'no variable “colour”'],
    [['run', 'order-tea', '--var', 'tea'], 'has no “=”'],
    [['run', await planFile(mynah, 'cut.json', '{"format": 1, "steps": [')], 'not a valid plan'],
    [['run', await planFile(mynah, 'new.json', { format: 2 })], 'has format 2'],
    [['run', await planFile(mynah, 'upload.json', upload)], 'missing.pdf” is not a file'],
    [['run', 'order-tea', '--cdp', site.url], 'not a debugging address'],
    [['run', 'order-tea'], 'CHROME_PATH is', { CHROME_PATH: join(mynah.folder, 'no-chrome') }],
    [['run', 'order-tea'], 'Chromium was not found', { CHROME_PATH: '', PATH: mynah.folder }],
    [['record', 'x', '--url', 'not an address'], 'not a web address'],
    [['record', '../x'], 'cannot be a name'],
    [['serve', '--port', port], `Port ${port} is in use`],
    [['plans', 'list'], 'set MYNAH_HOME', { MYNAH_HOME: join(mynah.folder, 'cut.json', 'home') }],
  ];
  for (const [args, cause, env] of cases) {
    const { code, stdout, stderr } = await mynah.cli(args, env);
    expect({ code, stdout, lines: stderr.trim().split('\n') }).toEqual({ code: 2, stdout: '', lines: [expect.stringContaining(cause)] });
  }
});

test('a run that the site refuses exits with 1, and its last line says why', async ({ mynah }) => {
  const { code, reason } = await mynah.cli(['run', 'order-tea', '--var', 'packets=99']);
  expect(code).toBe(1);
  expect(reason).toMatch(/^Stopped at step 6 .*Packets must be a number from 1 to 20/);
});

test('doctor reports the browser, or why there is none', async ({ mynah }) => {
  expect(await mynah.cli(['doctor'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/Browser +ok +Chrome\/\d+/) });
  expect(await mynah.cli(['doctor'], { CHROME_PATH: 'false' })).toMatchObject({ code: 1, stdout: expect.stringContaining('did not start') });
});

for (const [signal, status] of [['SIGINT', 'aborted'], ['SIGKILL', 'interrupted']]) {
  test(`no Chromium outlives a run that gets ${signal}, and the run is ${status}`, async ({ mynah, site }) => {
    site.pages['/'] = 'Empty';
    const steps = [{ action: 'navigate', value: site.url }, { action: 'click', target: { strategy: 'text', value: 'Never' }, timeoutMs: 600_000 }];
    const run = mynah.start(['run', await planFile(mynah, 'wait.json', planOf(steps))]);
    await run.until(/^2\/2/m);
    const browsers = () => execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }).split('\n').filter(args => args.includes(mynah.temp));
    expect(browsers()).not.toEqual([]);
    expect(await mynah.json(['runs', 'list'])).toMatchObject([{ status: 'running' }]);
    run.child.kill(signal);
    await run.exit;
    await expect.poll(browsers).toEqual([]);
    expect(await mynah.json(['runs', 'list'])).toMatchObject([{ status }]);
    if (signal === 'SIGINT') expect(await readdir(mynah.temp)).toEqual([]);
  });
}
