// Chrome's own windows, on a display that the test starts: signing in, teaching and running there, and the person's own Chrome.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { test } from '../support/display.js';
import { expect } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { planOf } from '../support/mynah.js';
import { signalFrom, whenPainted } from '../support/site.js';

/** A page whose one button fills the lower part of the window, so that a hand cannot miss it. */
const BUTTON = '<form method=post action=/log><button name=do value=close style="position:fixed;inset:300px 0 0;width:100%">Close the day</button></form>';

function showDesk(site) {
  const agents = [];
  site.pages['/'] = ({ request }) => agents.push(request.headers['user-agent']) && BUTTON;
  site.pages['/log'] = 'The day is closed';
  return agents;
}

async function pressButton({ hand }, site) {
  const before = site.received.length;
  hand('mousemove', 500, 700, 'click', 1);
  await expect.poll(() => site.received).toHaveLength(before + 1);
}

test('with no display, a window is refused with the reason', async ({ mynah }) => {
  for (const args of [['run', 'order-tea', '--window'], ['profiles', 'login', 'office']]) {
    expect(await mynah.cli(args)).toMatchObject({ code: 2, reason: expect.stringContaining('no display') });
  }
});

test('a sign-in in an ordinary window, with nothing attached, is kept for runs', async ({ display, app, page, mynah, site }) => {
  const marks = [];
  site.pages['/login'] = ({ request, response }) => response.setHeader('set-cookie', `user=${request.url.split('?')[1]}`)
    && `<p>Hello</p>${whenPainted('fetch(`/mark?${navigator.webdriver}`)')}`;
  site.pages['/mark'] = ({ request }) => marks.push(request.url) && '';
  site.pages['/'] = ({ request }) => `Cookie ${request.headers.cookie}`;
  const runAs = user => {
    writeFileSync(join(mynah.folder, 'who.json'), JSON.stringify(planOf([{ action: 'navigate', value: site.url, assert: { kind: 'visibleText', expect: `user=${user}` } }], { name: 'who' })));
    return mynah.cli(['run', 'who.json', '--profile', 'office']);
  };
  const login = mynah.start(['profiles', 'login', 'office', '--url', `${site.url}/login?ada`]);
  await expect.poll(() => marks).toEqual(['/mark?false']);
  const [chrome] = display.hand('search', '--name', '/login', 'getwindowpid').split('\n');
  expect(readFileSync(`/proc/${chrome}/cmdline`, 'utf8')).not.toMatch(/remote-debugging|headless/);
  login.child.kill('SIGINT');
  expect(await login.exit).toMatchObject({ code: 0 });
  expect(await runAs('ada')).toMatchObject({ code: 0 });

  await app.open('/profiles');
  await page.getByLabel('Name').fill('office');
  await app.enter('Address of the site (optional)', `${site.url}/login?bo`);
  await expect(page.getByText('Its window is open')).toBeVisible();
  await expect.poll(() => marks).toHaveLength(2);
  await inspect(page, 'profiles-window');
  display.hand('search', '--name', '/login', 'windowfocus', '--sync', 'key', '--window', 0, 'ctrl+shift+w');
  await expect(page.getByText('Its window is open')).toBeHidden();
  expect(await runAs('bo'), 'the new login takes the place of the one that a run kept').toMatchObject({ code: 0 });
  expect([marks.length, await mynah.json(['profiles', 'list'])], 'no run opens the tabs of a window again').toMatchObject([2, [{ name: 'office' }]]);
});

test('a task is taught and run in a window, from the command line and from the app', async ({ display, app, page, mynah, site }) => {
  const agents = showDesk(site);
  const painted = signalFrom(site, '/', whenPainted);
  const recording = mynah.start(['record', 'task', '--window', '--url', site.url]);
  await Promise.all([recording.until(/^Recording/m), painted]);
  await pressButton(display, site);
  recording.child.kill('SIGINT');
  expect(await recording.exit).toMatchObject({ code: 0 });
  expect(await mynah.cli(['run', 'task', '--window'])).toMatchObject({ code: 0 });
  await app.open('/plans/task');
  await page.getByLabel('Browser', { exact: true }).selectOption('A Chrome window');
  await app.run();
  expect([site.received.length, agents.filter(agent => /Headless/.test(agent))]).toEqual([3, []]);
});

test('the person\'s own Chrome is reached through the switch in chrome://inspect, with a choice of tab', async ({ display, app, page, mynah, site }) => {
  showDesk(site);
  site.pages['/other'] = 'Private';
  await app.open('/record');
  await page.getByLabel('Browser', { exact: true }).selectOption('My own Chrome');
  await app.button('Open').click();
  await expect(page.getByRole('alert')).toContainText('Your own Chrome was not found');

  // This preference is what the switch sets. The port that it opens serves no /json/version, and each connection is asked about.
  const data = join(mynah.folder, '.config/chromium');
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, 'Local State'), JSON.stringify({ devtools: { remote_debugging: { 'user-enabled': true } } }));
  const painted = signalFrom(site, '/other', whenPainted);
  const flags = ['--no-first-run', '--disable-background-networking', '--disable-component-update', '--password-store=basic', '--window-size=1200,900', '--window-position=10,10', `--user-data-dir=${data}`];
  const chrome = spawn(process.env.CHROME_PATH, [...flags, ...process.getuid() ? [] : ['--no-sandbox'], `${site.url}/other`, site.url, mynah.url], { env: mynah.environment(), stdio: 'ignore' });
  /** Presses where Allow is until `done`. Chrome ignores quick clicks on its question, whose height depends on the fonts. */
  const allowing = async done => {
    for (let turn = 0; await Promise.race([done.then(() => false), pause(1000, true)]); turn++) display.hand('mousemove', 772, [316, 296, 336, 276, 356][turn % 5], 'click', 1);
  };
  try {
    await Promise.all([painted, expect.poll(() => existsSync(join(data, 'DevToolsActivePort'))).toBe(true)]);
    await app.button('Open').click();
    await allowing(page.getByRole('radiogroup').waitFor());
    await expect(page.getByRole('radio'), 'the app\'s own tab is left out').toHaveCount(2);
    await page.getByRole('radio', { name: new RegExp(`${site.url}/$`) }).check();
    await inspect(page, 'own-chrome');
    await app.record('task');
    await pressButton(display, site);
    await app.stepShown('Close the day');
    await app.stop('task');
    expect((await mynah.json(['plans', 'show', 'task'])).steps).toMatchObject([{ action: 'navigate', value: `${site.url}/` }, { action: 'click' }]);

    const address = `http://127.0.0.1:${parseInt(readFileSync(join(data, 'DevToolsActivePort'), 'utf8'), 10)}`;
    expect((await fetch(`${address}/json/version`)).status).toBe(404);
    const run = mynah.cli(['run', 'task', '--cdp', address]);
    await allowing(run);
    expect([(await run).code, site.received.length]).toEqual([0, 2]);
  } finally {
    chrome.kill();
    await once(chrome, 'exit');
  }
});
