// Capturing what a page plays, and playing into its microphone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARING_THE_TAB, expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { line, startSite } from '../support/site.js';
import { readWav, toneIn, writeWav } from '../support/sound.js';
import { startBrowser } from '../trials/lib/browser.mjs';

test.use(SHARING_THE_TAB);

const SECONDS = 1.5;
const OSCILLATOR = `const context = new AudioContext(), tone = new OscillatorNode(context), at = context.currentTime + 0.3;
  tone.connect(new GainNode(context, { gain: 0.4 })).connect(context.destination); tone.start(at); tone.stop(at + ${SECONDS})`;
const play = { action: 'click', target: { strategy: 'role', role: 'button', name: 'Play' } };

function toneFile(mynah) {
  const path = join(mynah.folder, 'tone.wav');
  writeWav(path, Int16Array.from({ length: SECONDS * 44_100 }, (_, i) => 12_000 * Math.sin(2 * Math.PI * 440 * i / 44_100)), 44_100);
  return path;
}

function expectTone(mynah, run, name) {
  expect([run.failure, run.sounds?.length], name).toEqual([null, 1]);
  const { hertz, seconds } = toneIn(readWav(readFileSync(join(mynah.home, run.sounds[0].path))));
  console.log(`${name}: ${hertz.toFixed(1)} Hz, ${seconds.toFixed(3)} s`);
  expect(Math.abs(hertz - 440), name).toBeLessThan(2);
  expect(Math.abs(seconds - SECONDS), name).toBeLessThan(0.15);
}

for (const browser of ['launched', 'attached']) {
  test(`a tone keeps its pitch and length in a browser that is ${browser}`, { tag: '@realtime' }, async ({ app, mynah, site }) => {
    const button = `<button onclick="${OSCILLATOR}">Play</button>`;
    const other = await startSite({ '/': ({ response }) => (response.removeHeader('x-frame-options'), button) });
    const pages = {
      oscillator: button,
      element: `<audio id=player src="data:audio/wav;base64,${readFileSync(toneFile(mynah)).toString('base64')}"></audio><button onclick="player.play()">Play</button>`,
      frame: `<iframe src="${other.url.replace('localhost', '127.0.0.1')}"></iframe>`,
    };
    const chrome = browser === 'attached' && await startBrowser();
    try {
      for (const [name, html] of Object.entries(pages)) {
        Object.assign(site.pages, { '/': 'First', '/next': html });
        const steps = [{ action: 'navigate', value: site.url }, { action: 'listen' }, { action: 'navigate', value: `${site.url}/next` }];
        await app.mynah.save(name, [...steps, { ...play, frame: name === 'frame' ? { url: '/' } : undefined }, { action: 'stopListening', assert: { kind: 'sound' } }]);
        const run = await mynah.json(['run', name, ...chrome ? ['--cdp', chrome.cdp] : []]);
        expectTone(mynah, run, name);
        expect(run.sounds[0].path).toMatch(new RegExp(`/${name}-\\d{8}-\\d{6}-1.wav$`));
      }
    } finally {
      other.close();
      if (chrome) await chrome.close();
    }
  });
}

test('capturing is taught by a button, shown with a waveform, and silence fails its check', { tag: '@realtime' }, async ({ app, page, site, mynah }) => {
  site.pages['/'] = `<p class=at><button onclick="${OSCILLATOR}">Play</button></p>`;
  await app.browse(site.url);
  await app.record('tone');
  await page.getByText('Capture', { exact: true }).click();
  await app.button('Sound').click();
  await app.stepShown('Start capturing');
  await app.click(line(0));
  await app.stepShown('Click Play');
  await app.button('Stop the sound').click();
  await app.stop('tone');
  await app.run();
  await expect(page.getByRole('img', { name: /waveform/ })).toBeVisible();
  await expect.poll(() => page.locator('audio').evaluate(player => player.duration)).toBeGreaterThan(SECONDS);
  await inspect(page, 'sound');
  expect((await mynah.cli(['runs', 'export', page.url().split('/').pop()])).stdout).toContain('<audio controls src="data:audio/wav');
  site.pages['/'] = '<button>Play</button>';
  expect((await mynah.cli(['run', 'tone'])).reason).toContain('Sought: that sound was played. Found: none was heard');
});

test('a run keeps whatever is heard, here the file that it plays into the microphone', { tag: '@realtime' }, async ({ app, mynah, site }) => {
  const echo = `navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false } })
    .then(srcObject => Object.assign(window.player = new Audio(), { srcObject }).play())`;
  site.pages['/'] = `<button onclick="${echo}">Play</button>`;
  await app.mynah.save('echo', [{ action: 'navigate', value: site.url }, { ...play, assert: { kind: 'sound' } }]);
  const run = await mynah.json(['run', 'echo', '--sound', '--microphone', toneFile(mynah)]);
  expectTone(mynah, run, 'microphone');
  expect(run.sounds[0].seconds).toBeLessThan(SECONDS + 0.3);
  expect(await mynah.cli(['run', 'echo', '--microphone', import.meta.filename])).toMatchObject({ code: 2, reason: expect.stringContaining('Give a WAV file') });
});
