// Acting in the backend browser through the picture.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { line, whenPainted } from '../support/site.js';

const SEND = '<script>const send = body => fetch("/log", { method: "POST", body })</script>';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });
test.beforeEach(async ({ site, page }) => {
  site.pages['/log'] = '';
  // Nobody can answer the browser's question about sharing the tab, so it is refused here.
  await page.addInitScript(() => {
    navigator.mediaDevices.getDisplayMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'));
  });
});

test('recording goes on without screen and microphone, says so, and survives a reload', async ({ app, page, site }) => {
  site.pages['/'] = '<label class=at><input>City</label>';
  await app.browse(site.url);
  await app.record('quiet');
  await expect(page.getByText('No video: sharing this tab was not allowed.')).toBeVisible();
  await expect(page.getByText(/No narration: the microphone/)).toBeVisible();
  await app.type(line(0), 'Porto');
  await app.stepShown('Enter Porto in City');
  await page.reload();
  await app.stepShown('Enter Porto in City');
  await app.stop('quiet');
  await expect(page.getByLabel('city')).toHaveValue('Porto');
});

test('dialogs and the file chooser are answered in the viewport, and replayed', async ({ app, page, site, mynah }) => {
  site.pages['/'] = `${SEND}<p class=at><button onclick="send(confirm('Go on?') + ' ' + prompt('Reason?', 'none')); alert('Noted')">Ask</button></p>
    <label class=at><input type=file onchange="files[0].text().then(text => send(files[0].name + ' ' + text))">Report</label>`;
  const [shown, other] = ['shown.txt', 'other.txt'].map(name => join(mynah.folder, name));
  await Promise.all([writeFile(shown, 'first'), writeFile(other, 'second')]);
  await app.browse(site.url);
  await app.record('ask');
  const dialog = app.viewport.getByRole('dialog');
  await app.click(line(0));
  await dialog.filter({ hasText: 'Go on?' }).getByRole('button', { name: 'Cancel' }).click();
  await dialog.getByRole('textbox').fill('late');
  await page.keyboard.press('Enter');
  await dialog.filter({ hasText: 'Noted' }).getByRole('button', { name: 'OK' }).click();
  await expect(dialog).toHaveCount(0);
  await app.click(line(1, 30));
  await dialog.getByLabel('File', { exact: true }).setInputFiles(shown);
  await expect.poll(() => site.received).toEqual(['false late', 'shown.txt first']);
  await app.stop('ask');
  await app.run({ reason: 'lost', report: other });
  expect(site.received.slice(2)).toEqual(['false lost', 'other.txt second']);
});

test('composed text, the clipboard, the colour picker and the wheel reach the page', async ({ app, page, site }) => {
  site.pages['/'] = `${SEND}<p class=at><input onchange="send(value)"><p class=at><input value="from the page"></p>
    <label class=at><input type=color onchange="send(value)">Colour</label>
    <div style="height:3000px"></div><script>onscrollend = () => send(scrollY)</script>`;
  await app.browse(site.url);
  await app.click(line(0));
  const keyboard = await page.context().newCDPSession(page);
  await keyboard.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 });
  await keyboard.send('Input.insertText', { text: '日本' });
  await page.evaluate(() => navigator.clipboard.writeText(' pasted'));
  await page.keyboard.press('Control+v');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Control+c');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('from the page');
  await app.click(line(2));
  await app.viewport.getByRole('dialog').locator('input').fill('#336699');
  await app.viewport.getByRole('button', { name: 'OK' }).click();
  await expect.poll(() => site.received).toEqual(['日本 pasted', '#336699']);
  await expect(app.viewport.getByRole('dialog')).toHaveCount(0);
  await app.viewport.getByRole('textbox').hover();
  await page.mouse.wheel(0, 300);
  await expect.poll(() => site.received.at(-1)).toBe('300');
  await page.keyboard.press('F6');
  await expect(page.getByLabel('Address', { exact: true })).toBeFocused();
});

test('a value that is copied and pasted is read afresh on each run', async ({ app, page, site }) => {
  const show = code => {
    site.pages['/'] = `<label class=at><input readonly value=${code}>Code</label>
      <form method=post action=/log><label class=at><input name=code>Voucher</label><p class=at><button>Send</button></form>`;
  };
  show('AB-1001');
  await app.browse(site.url);
  await app.record('voucher');
  await app.click(line(0), { clickCount: 3 });
  await page.keyboard.press('Control+c');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('AB-1001');
  await app.click(line(1));
  await page.keyboard.press('Control+v');
  await app.click(line(2));
  await expect.poll(() => site.received).toEqual([{ code: 'AB-1001' }]);
  await app.stop('voucher');
  show('ZX-2002');
  await app.run();
  expect(site.received.at(-1)).toEqual({ code: 'ZX-2002' });
});

test('the address bar, back, reload and tabs steer the browser', async ({ app, page, site }) => {
  let loads = 0;
  site.pages['/'] = () => `<p class=at><a href=/help target=_blank>Help ${++loads}</a>${SEND}${whenPainted(`send('painted ${loads}')`)}`;
  Object.assign(site.pages, { '/help': 'Help', '/other': 'Other' });
  await app.browse(site.url);
  const address = page.getByLabel('Address', { exact: true });
  await address.fill(`${site.url}/other`);
  await address.press('Enter');
  await expect(app.button('/other')).toBeVisible();
  await app.button('Back').click();
  await expect(address).toHaveValue(`${site.url}/`);
  const before = loads;
  await app.button('Reload').click();
  await expect.poll(() => site.received).toContain(`painted ${before + 1}`);
  expect(loads).toBe(before + 1);
  await app.click(line(0));
  await expect(address).toHaveValue(`${site.url}/help`);
  await app.button('/').click();
  await expect(address).toHaveValue(`${site.url}/`);
  await app.button('Close /help').click();
  await expect(app.button('/help')).toHaveCount(0);
  await address.fill('file:///etc/hosts');
  await address.press('Enter');
  await expect(page.getByRole('alert')).toContainText('is not a web address');
});

test('a profile keeps a login from teaching to a run, and no profile starts clean', async ({ app, page, site }) => {
  site.pages['/login'] = ({ response }) => response.setHeader('set-cookie', 'user=desk') && '<p class=at><a href=/>Home</a>';
  site.pages['/'] = ({ request }) => (request.headers.cookie ? '<form method=post action=/log><p class=at><button name=do value=close>Close the day</button></form>' : 'Log in first');
  await app.browse(`${site.url}/login`, 'work');
  await app.click(line(0));
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/`);
  await app.record('close-day');
  await app.click(line(0));
  await expect.poll(() => site.received).toHaveLength(1);
  await app.stop('close-day');
  await app.run();
  await page.getByRole('link', { name: 'Open the plan' }).click();
  await app.run({ 'Browser profile': '' }, 'Stopped');
  await expect(page.getByRole('alert')).toContainText('Log in first');
  expect(site.received).toHaveLength(2);
});

test('a bad address and an unreachable site each give one message', async ({ app, page, site }) => {
  await app.open('/record');
  site.close();
  for (const [address, message] of [['not an address', 'is not a web address'], [site.url, 'the connection was refused']]) {
    await page.getByLabel('Address of the site').fill(address);
    await app.button('Open').click();
    await expect(page.getByRole('alert')).toContainText(message);
  }
});

test('a recording that is under way when the server ends becomes a plan', async ({ app, site, mynah }) => {
  site.pages['/'] = '<label class=at><input>City</label>';
  await app.browse(site.url);
  await app.record('cut');
  await app.type(line(0), 'Porto');
  await app.stepShown('Porto');
  mynah.server.child.kill('SIGINT');
  expect((await mynah.server.exit).code).toBe(0);
  const [{ name }] = await mynah.json(['plans', 'list']);
  expect(await mynah.json(['plans', 'show', name])).toMatchObject({ name: expect.stringMatching(/^cut unfinished/), vars: { city: 'Porto' } });
});
