// The main job through the web app, with real Region Capture and a WAV as the microphone.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { launchWith } from '../support/launch.js';
import { line } from '../support/site.js';
import { beeps, readWav, strengthAt, writeWav } from '../support/sound.js';

const microphone = join(mkdtempSync(join(tmpdir(), 'mynah-microphone-')), 'beeps.wav');
writeWav(microphone, beeps(440, 6, 48_000), 48_000);
process.on('exit', () => rmSync(join(microphone, '..'), { recursive: true }));

test.use({
  permissions: ['microphone'],
  viewport: null,
  launchOptions: launchWith('--window-size=1440,1000', '--auto-accept-this-tab-capture', '--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${microphone}`),
});

test('a task that is shown once runs again with new values', { tag: '@realtime' }, async ({ app, page, site, mynah }) => {
  site.pages['/'] = `<form method=post action=/join>
    <label class=at><input name=email>Email</label>
    <label class=at><input name=password type=password>Password</label>
    <label class=at><select name=plan><option>Free<option>Team<option>Business</select>Plan</label>
    <label class=at><input name=start type=date>Start</label>
    <p class=at><button>Join</button></p></form>`;
  site.pages['/join'] = '<p role=status>Your account was created</p>';
  await app.browse(site.url);
  await app.record('join');
  await app.capturing();
  const frame = await page.locator('iframe').boundingBox();

  await app.type(line(0), 'sales@example.orx');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('g');
  await app.stepShown('Enter sales@example.org in Email');
  await app.type(line(1), 'shown-Secret-41');
  await app.click(line(2));
  await app.viewport.getByRole('option', { name: 'Team' }).click();
  await app.stepShown('Choose Team in Plan');
  await app.click(line(3, 388));
  await app.viewport.getByRole('dialog').locator('input').fill('2031-03-04');
  await app.viewport.getByRole('button', { name: 'OK' }).click();
  await app.stepShown('2031-03-04');
  await app.click(line(4));
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/join`);
  await app.stop('join');

  await expect(page.getByRole('list', { name: 'Steps' }).getByRole('listitem')).toHaveCount(6);
  await expect(page.getByText('Check that the page says “Your account was created”')).toBeVisible();
  await expect.poll(() => page.getByAltText('The page after step 6').evaluate(image => image.naturalWidth)).toBe(1440);

  const { recording } = await mynah.json(['plans', 'show', 'join']);
  const { audio, video } = (await mynah.post('recordings/get', { recording })).body;
  const narration = readWav(readFileSync(join(mynah.home, audio)));
  expect(strengthAt(440, narration)).toBeGreaterThan(10 * strengthAt(700, narration));
  const size = await page.evaluate(src => new Promise((resolve, reject) => {
    Object.assign(document.createElement('video'), { src, onerror: reject, onloadeddata: ({ target }) => resolve([target.videoWidth, target.videoHeight]) });
  }), `/files/${video}`);
  expect(size[0] / size[1], 'the video is cropped to the iframe').toBeCloseTo(frame.width / frame.height, 1);
  expect(size[0]).toBeLessThan(frame.width + 8);

  const media = name => page.locator(name).evaluate(medium => medium.currentTime);
  const { audioAt, videoAt } = (await mynah.post('recordings/timeline', { recording })).body;
  // Each medium begins when the browser gets round to it.
  const moment = 100 * Math.ceil(Math.max(audioAt, videoAt) / 100) + 500;
  await page.getByRole('slider').fill(String(moment));
  await expect.poll(async () => [await media('audio'), await media('video')]).toEqual([audioAt, videoAt].map(began => expect.closeTo((moment - began) / 1000, 1)));
  await app.button('Play the recording').click();
  await expect.poll(() => media('audio')).toBeGreaterThan((moment - audioAt) / 1000 + 0.2);

  await app.run({ email: 'büro@example.com', password: 'other-Secret-77', plan: 'Business', start: '2032-11-30' });
  expect(site.received).toEqual([
    { email: 'sales@example.org', password: 'shown-Secret-41', plan: 'Team', start: '2031-03-04' },
    { email: 'büro@example.com', password: 'other-Secret-77', plan: 'Business', start: '2032-11-30' },
  ]);
  expect([...await mynah.filesHolding('shown-Secret'), ...await mynah.filesHolding('other-Secret')]).toEqual([]);
});
