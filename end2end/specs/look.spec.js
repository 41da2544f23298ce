// Every screen: accessible, within its width, and usable when it holds a lot.
import { chmodSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { expect, test } from '../support/fixtures.js';
import { showInvoices, teachInvoices } from '../support/invoices.js';
import { inspect } from '../support/look.js';
import { line } from '../support/site.js';

test('no screen has a serious violation', async ({ app, page, site, mynah }) => {
  await teachInvoices(mynah, site);
  await app.open('/plans/task');
  await app.button('Dry run').click();
  await page.getByText('On the recorded pages').waitFor();
  await inspect(page, 'plan');
  await app.openStep('Click Pay');
  await page.getByText('How the element is found').click();
  await app.enter('Title', 'Pay {item}');
  await inspect(page, 'step');
  await app.button('Pick the element again').click();
  await app.viewport.locator('canvas:not([data-frames="0"])').waitFor();
  await inspect(page, 'pick');
  await page.getByRole('dialog').getByRole('button', { name: 'Close', exact: true }).click();
  await app.button('Export').click();
  await page.getByLabel('Format').selectOption('Playwright test');
  await inspect(page, 'export');
  await app.button('Save them').click();
  await expect(app.button('Save them')).toBeHidden();
  await page.keyboard.press('Escape');
  await app.run({ item: 'Nobody' }, 'Stopped');
  await inspect(page, 'held');
  await app.button('End the run').click();
  await page.getByRole('link', { name: 'Open the plan' }).click();
  showInvoices(site, { pay: 'Pay now' });
  await app.run();
  await page.getByText('Run details').click();
  await inspect(page, 'run');
  await app.button('Update the plan').click();
  await page.getByText('The plan is updated').waitFor();
  await app.open('/plans/task');
  for (const tab of ['Variables', 'Versions', 'History']) {
    await page.getByRole('tab', { selected: true }).press('ArrowRight');
    await expect(page.getByRole('tab', { name: tab })).toBeFocused();
    await inspect(page, tab.toLowerCase());
  }
  for (const path of ['/', '/runs', '/recordings', '/record', '/profiles', '/missing']) {
    await app.open(path);
    await inspect(page, path.slice(1) || 'library');
  }
  await app.browse(site.url);
  await app.record('new');
  await app.type(line(0), '1');
  await inspect(page, 'recording');
});

test('a plan of 500 steps is edited, and a library of 1,000 is searched', async ({ app, page, mynah }) => {
  const press = number => ({ action: 'press', value: 'Tab', title: `Press number ${number}` });
  await mynah.save('long', Array.from({ length: 500 }, (_, index) => press(index + 1)));
  for (let number = 0; number < 1000; number++) await mynah.save(`chore ${number}`, [press(1)]);
  await app.open('/');
  await expect(page.getByRole('row')).toHaveCount(51);
  await page.getByRole('searchbox').fill('long');
  await page.getByRole('link', { name: 'long' }).click();
  await app.openStep('Press number 500');
  await app.button('Move the step up').click();
  await app.button('Save').click();
  await expect.poll(async () => (await mynah.json(['plans', 'show', 'long'])).steps[498].id).toBe('s500');
});

test('mynah app opens a window of its own, and ends with it', async ({ mynah }) => {
  const chrome = join(mynah.folder, 'chrome');
  writeFileSync(chrome, `#!/bin/sh\nexec "${process.env.CHROME_PATH}" --headless --remote-debugging-port=0 "$@"\n`);
  chmodSync(chrome, 0o755);
  const command = mynah.start(['app'], { CHROME_PATH: chrome });
  const [url] = await command.until(/http:\S+/);
  const port = () => readFileSync(join(mynah.home, readdirSync(mynah.home).find(name => name.startsWith('window-')), 'DevToolsActivePort'), 'utf8').split('\n')[0];
  // The file is made before it is written.
  await expect(() => expect(port()).toMatch(/^\d+$/)).toPass();
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port()}`);
  await expect.poll(() => browser.contexts()[0].pages().map(page => page.url())).toContain(`${url}/`);
  await (await browser.newBrowserCDPSession()).send('Browser.close').catch(() => {});
  expect((await command.exit).code).toBe(0);
});
