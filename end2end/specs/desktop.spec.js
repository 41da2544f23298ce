// The browser that Mynah launches does what a person's own would.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARING_THE_TAB, expect, test } from '../support/fixtures.js';
import { line } from '../support/site.js';

test.use(SHARING_THE_TAB);

const PDF = '%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>';
const button = (name, script) => `<p class=at><button onclick="${script}">${name}</button>`;
const report = value => `fetch('/report', { method: 'POST', body: ${value} })`;

async function answerCard(app, text, label = 'OK') {
  await expect(app.viewport.getByRole('dialog')).toContainText(text);
  await app.viewport.getByRole('button', { name: label }).click();
  await expect(app.viewport.getByRole('dialog')).toBeHidden();
}

test('a passkey, an application and a permission each become a card, and leave the tab listening', async ({ app, site, mynah }) => {
  site.pages['/call'] = ({ response }) => response.setHeader('location', 'zoommtg://join').writeHead(302) && '';
  site.pages['/report'] = '';
  site.pages['/'] = [
    button('Passkey', 'navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } }).catch(error => this.after(error.name))'),
    '<p class=at><a href="tel:5550100">Ring</a><p class=at><a href="mailto:a@example.com" target=_blank>Write</a><p class=at><a href=/call>Meet</a>',
    button('Notify', 'Notification.requestPermission().then(answer => { this.value = answer; this.after(answer) })'),
    button('Finish', report('Notification.permission')),
  ].join('');
  await app.browse(site.url);
  await app.record('task');
  for (const [index, text] of ['passkey', 'tel:5550100', 'mailto:a@example.com', 'zoommtg://join'].entries()) {
    await app.click(line(index));
    await answerCard(app, text);
  }
  await app.click(line(4));
  await answerCard(app, 'wants to show notifications', 'Allow');
  await app.stepShown('Notify');
  await app.click(line(5));
  await expect.poll(() => site.received).toEqual(['granted']);
  await app.stop('task');
  expect((await mynah.json(['plans', 'show', 'task'])).browser.permissions).toEqual(['notifications']);
  expect(await mynah.cli(['run', 'task'])).toMatchObject({ code: 0 });
  expect(site.received).toEqual(['granted', 'granted']);
});

test('printing and a link to a PDF give files, a file picker takes one, and leaving is asked about', async ({ app, page, site, mynah }) => {
  site.pages['/march.pdf'] = ({ response }) => response.setHeader('content-type', 'application/pdf').end(PDF) && new Promise(() => {});
  Object.assign(site.pages, { '/report': '', '/next': 'The end' });
  site.pages['/'] = [
    button('Print', 'const own = window.open(); own.document.write(`<title>Receipt 7</title>Paid`); own.print(); own.close()'),
    '<p class=at><a href=/march.pdf>Statement</a>',
    button('Pick', `showOpenFilePicker().then(([own]) => own.getFile()).then(own => own.text()).then(text => ${report('text')}).then(() => { onbeforeunload = () => true })`),
    '<p class=at><a href=/next>Go on</a>',
  ].join('');
  writeFileSync(join(mynah.folder, 'list.txt'), 'Oolong');
  await app.browse(site.url);
  await app.record('task');
  await app.click(line(0));
  await answerCard(app, 'printed to a PDF');
  await app.click(line(1));
  await app.stepShown('Statement');
  await app.click(line(2));
  await app.viewport.getByLabel('File', { exact: true }).setInputFiles(join(mynah.folder, 'list.txt'));
  await expect.poll(() => site.received).toEqual(['Oolong']);
  await app.stepShown('Attach');
  await app.click(line(3));
  await answerCard(app, 'Leave this page?');
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/next`);
  await app.stop('task');
  const run = await mynah.json(['run', 'task']);
  expect(run).toMatchObject({ ok: true, downloads: [expect.stringMatching(/Receipt 7\.pdf$/), expect.stringMatching(/march\.pdf$/)] });
  expect(run.downloads.map(path => readFileSync(join(mynah.home, path), 'latin1'))).toEqual([expect.stringMatching(/^%PDF.*\/Title \(Receipt 7\)/s), PDF]);
  expect(site.received).toEqual(['Oolong', 'Oolong']);
});

test('a Mac\'s keys move, select and delete by word and by line', async ({ app, page, site }) => {
  site.pages['/'] = '<form method=post><p class=at><input name=text></form>';
  await app.browse(site.url);
  await app.type(line(0), 'one two three four');
  for (const key of ['Alt+Backspace', 'Alt+ArrowLeft', 'Alt+ArrowLeft', 'Meta+Backspace', 'Alt+Shift+ArrowRight', '2', 'Meta+ArrowRight', '4', 'Enter']) await page.keyboard.press(key);
  await expect.poll(() => site.received).toEqual([{ text: '2 three 4' }]);
});

test.describe('taught from a browser in Germany', () => {
  test.use({ locale: 'de-DE', timezoneId: 'Europe/Berlin' });

  test('a run elsewhere has that language, zone and size, and a person can point in a page of any size', async ({ app, page, site, mynah }) => {
    const seen = [];
    site.pages['/seen'] = ({ request }) => seen.push(`${request.headers['accept-language'].slice(0, 5)} ${decodeURI(request.url.split('?')[1])}`) && '';
    site.pages['/'] = `<form method=post action=/log><p class=at><button name=do value=close>Close</button></form>
      <script>fetch('/seen?' + [navigator.language, new Date(0).toLocaleString(), innerWidth])</script>`;
    site.pages['/log'] = 'Closed';
    await app.browse(site.url);
    await app.record('task');
    await app.click(line(0));
    await expect.poll(() => site.received).toHaveLength(1);
    await app.stop('task');
    await page.getByRole('tab', { name: 'Variables' }).click();
    await app.enter('Language', 'German, please');
    await expect(page.getByText('Write it like de-DE')).toBeVisible();
    await app.enter('Page width', '720');
    await app.enter('Page height', '300');
    await app.save();
    expect(await mynah.cli(['run', 'task'], { TZ: 'Asia/Tokyo', LANGUAGE: 'ja' })).toMatchObject({ code: 0 });
    expect(seen).toEqual([1440, 720].map(width => `de-DE de-DE,1.1.1970, 01:00:00,${width}`));

    await app.button('Show it again').click();
    await app.viewport.locator('canvas:not([data-frames="0"])').waitFor();
    await app.click({ x: 700, y: 80 });
    await expect.poll(() => site.received).toHaveLength(3);
  });
});
