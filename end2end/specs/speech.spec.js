// Real speech through real Whisper. `scripts/test` fetches the model and names its folder in TEST_SPEECH_MODEL.
import { once } from 'node:events';
import { createReadStream, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { App, expect, test } from '../support/fixtures.js';
import { launchWith } from '../support/launch.js';
import { line } from '../support/site.js';
import { beeps, mixed, spoken, writeWav } from '../support/sound.js';
import { recordIn } from '../support/teach.js';

const MODEL = process.env.TEST_SPEECH_MODEL;
const RATE = 22_050;

test.use({
  permissions: ['microphone'],
  launchOptions: launchWith('--auto-accept-this-tab-capture', '--use-fake-device-for-media-stream'),
});

test.beforeEach(({ site }) => {
  const row = name => `<li class=at><button onclick="fetch('/pay', { method: 'POST', body: '${name} ' + field.value }); parentNode.lastChild.textContent = 'Completed'">Pay</button><span>${name}</span> <span>Open</span></li>`;
  site.pages['/'] = `<label class=at><input id=field>Ref</label><ul style="margin:0;padding:0">${['Acme', 'Northwind', 'Borel'].map(row).join('')}</ul>`;
  site.pages['/pay'] = '';
});

/**
 * Runs in the app's page. Chromium's fake microphone plays its file by the clock, and loses pieces when the machine is busy. So this
 * takes the microphone's place inside the app's own audio graph, which loses none. teach.spec.js listens through the device itself.
 */
function takeOverMicrophone() {
  AudioContext.prototype.createMediaStreamSource = function (stream) {
    const mouth = new GainNode(this);
    window.microphoneSettings = stream.getAudioTracks()[0].getSettings();
    window.say = async bytes => {
      const sentence = new AudioBufferSourceNode(this, { buffer: await this.decodeAudioData(Uint8Array.from(bytes).buffer) });
      sentence.connect(mouth);
      // On a whole half second of the graph's clock, so that the samples are the same each time.
      sentence.start(Math.ceil(2 * this.currentTime + 0.5) / 2);
      await new Promise(resolve => { sentence.onended = resolve; });
    };
    return mouth;
  };
}

/** Says a sentence, with a second of silence after it. */
function say(app, name) {
  const [samples, path] = [spoken(name), join(app.mynah.folder, 'sentence.wav')];
  writeWav(path, mixed(samples.length / RATE + 1, RATE, [[0, samples]]), RATE);
  return app.page.evaluate(base64 => window.say([...atob(base64)].map(byte => byte.charCodeAt(0))), readFileSync(path, 'base64'));
}

async function demonstrate(app, site) {
  await app.page.addInitScript(takeOverMicrophone);
  await app.browse(site.url);
  await app.record('pay');
  await app.capturing();
  const filters = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  expect(await app.page.evaluate(() => window.microphoneSettings), 'the filters for calls swallow sounds').toMatchObject(filters);
  await app.type(line(0), '4711');
  await say(app, 'call-this-the-order-number');
  await say(app, 'pay-the-invoice-from-northwind');
  await app.click(line(2));
  await app.stepShown('Click Pay');
  await say(app, 'make-sure-it-says-completed');
  await app.stop('pay');
}

test.describe('with the model in a folder', () => {
  test.use({ settings: { MYNAH_SPEECH_MODEL: MODEL } });

  test('narration scopes a row, names a variable and adds a check', async ({ app, page, site }) => {
    await demonstrate(app, site);
    await expect(page.getByLabel('order_number', { exact: true })).toHaveValue('4711', { timeout: 180_000 });
    await expect(page.getByLabel('item', { exact: true })).toHaveValue('Northwind');
    await expect(page.getByRole('listitem').filter({ hasText: 'Click Pay' })).toContainText(/invoice.*Check that the text “Completed” in the row of “Northwind” is shown/i);
    await expect(page.locator('.ribbon')).toContainText(/order number.*invoice/i);
    const [phrase, track] = [await page.locator('.ribbon span').last().boundingBox(), await page.getByRole('slider').boundingBox()];
    await page.mouse.click(phrase.x + phrase.width / 2, track.y + 5);
    await expect(page.locator('.transport q')).toHaveText(await page.locator('.ribbon span').last().textContent());
    await expect.poll(() => page.locator('video').evaluate(video => video.currentTime)).toBeGreaterThan(1);
    await page.getByLabel('order_number', { exact: true }).fill('12');
    await app.run({ item: 'Borel' });
    expect(site.received).toEqual(['Northwind 4711', 'Borel 12']);
  });

  const wordsHeard = async (mynah, site, path) => {
    const { recording } = await recordIn(mynah, site.url, ['--audio', path], page => page.locator('input').pressSequentially('1'));
    return JSON.parse(readFileSync(join(mynah.home, 'recordings', recording, 'words.json'), 'utf8'));
  };

  test('--audio takes stereo WAV and WebM/Opus, and words get their times', { tag: '@realtime' }, async ({ mynah, site, page }) => {
    const samples = mixed(6, RATE, [[3, spoken('make-sure-it-says-completed')]]);
    const [wav, webm] = ['stereo.wav', 'opus.webm'].map(name => join(mynah.folder, name));
    writeWav(wav, Int16Array.from({ length: samples.length * 4 }, (_, i) => samples[i >> 2]), 2 * RATE, 2);
    await page.goto(site.url);
    await page.click('input');
    writeFileSync(webm, Buffer.from(await page.evaluate(async bytes => {
      const context = new AudioContext();
      const [source, sink] = [new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(Uint8Array.from(bytes).buffer) }), context.createMediaStreamDestination()];
      const recorder = new MediaRecorder(sink.stream, { mimeType: 'audio/webm;codecs=opus' });
      source.connect(sink);
      source.onended = () => recorder.stop();
      await context.resume();
      recorder.start();
      source.start();
      return [...await (await new Promise(resolve => { recorder.ondataavailable = resolve; })).data.bytes()];
    }, [...readFileSync(wav)])));
    for (const path of [wav, webm]) {
      const words = await wordsHeard(mynah, site, path);
      expect(words.map(word => word.text).join(' ')).toMatch(/^make sure it says completed/i);
      expect(Math.abs(words[0].start - 3000)).toBeLessThan(500);
      expect(words[4].start - words[0].start).toBeGreaterThan(500);
    }
    expect(await mynah.cli(['record', 'x', '--audio', import.meta.filename])).toMatchObject({ code: 2, reason: expect.stringContaining('holds no sound') });
  });

  test('a spoken password stays out of words that are transcribed later', async ({ mynah, site }) => {
    site.pages['/'] = '<label>PIN <input type=password></label>';
    const sound = join(mynah.folder, 'sound.wav');
    writeWav(sound, mixed(20, RATE, [[0.5, spoken('pay-the-invoice-from-northwind')], [16, spoken('make-sure-it-says-completed')]]), RATE);
    const { recording } = await recordIn(mynah, site.url, ['--audio', sound], page => page.locator('input').pressSequentially('northwind'), { MYNAH_SPEECH_MODEL: 'off' });
    expect((await mynah.cli(['plans', 'improve', 'task'])).code).toBe(0);
    const words = readFileSync(join(mynah.home, 'recordings', recording, 'words.json'), 'utf8');
    expect(words).toMatch(/•••.*says/i);
    expect(words).not.toMatch(/north/i);
  });

  test('sound that gave no words is noted, and a corrected narration is learned', async ({ app, page, mynah, site }) => {
    writeWav(join(mynah.folder, 'sound.wav'), new Int16Array(RATE), RATE);
    await recordIn(mynah, site.url, ['--audio', 'sound.wav'], tab => tab.click('li:has-text("Borel") button'));
    await app.open('/plans/task');
    await expect(page.locator('.notice.warn')).toContainText('The sound gave no words');
    await app.button('Correct the narration').click();
    await page.getByLabel('What you said').fill('请支付Borel的发票');
    await app.button('Learn from these words').click();
    await expect(page.getByLabel('item', { exact: true })).toHaveValue('Borel');
    expect((await mynah.cli(['plans', 'narration', 'task'])).stdout.trim()).toBe('请支付Borel的发票');
  });

  test("a browser that gives the microphone only at the device's rate is heard too", async ({ app, page, mynah, site }) => {
    await page.addInitScript(takeOverMicrophone);
    await page.addInitScript(() => {
      const connect = AudioContext.prototype.createMediaStreamSource;
      AudioContext.prototype.createMediaStreamSource = function (stream) {
        if (this.sampleRate === 16_000) throw new DOMException('Another sample rate', 'NotSupportedError');
        return connect.call(this, stream);
      };
    });
    await app.browse(site.url);
    await app.record('pay');
    await app.capturing();
    await say(app, 'pay-the-invoice-from-northwind');
    await app.click(line(2));
    await app.stepShown('Click Pay');
    await app.stop('pay');
    await expect(page.getByLabel('item', { exact: true })).toHaveValue('Northwind', { timeout: 180_000 });
    expect((await mynah.cli(['plans', 'narration', 'pay'])).stdout).toMatch(/invoice from Northwind/);
  });

  test('silence, noise and beeps give no words', async ({ mynah, site }) => {
    let seed = 1;
    const noise = (seconds, level) => Int16Array.from({ length: seconds * RATE }, () => level * ((seed = seed * 48271 % 0x7fffffff) / 0x7fffffff - 0.5));
    for (const samples of [noise(5, 0), noise(5, 9000), mixed(8, RATE, [[1, noise(1, 9000)], [4, noise(2, 4000)]]), beeps(700, 5, RATE)]) {
      writeWav(join(mynah.folder, 'sound.wav'), samples, RATE);
      expect(await wordsHeard(mynah, site, join(mynah.folder, 'sound.wav'))).toEqual([]);
    }
  });
});

test('the plan does not wait for the download, and an edit survives the narration', async ({ mynah, site, page }) => {
  let release;
  const released = new Promise(resolve => { release = resolve; });
  const hub = createServer(async ({ url }, response) => {
    const path = join(MODEL, basename(url));
    response.writeHead(url.startsWith('/openai/whisper-base/resolve/main/') ? 200 : 404, { 'content-length': statSync(path).size });
    if (!path.endsWith('.safetensors')) return createReadStream(path).pipe(response);
    createReadStream(path, { end: 999_999 }).pipe(response, { end: false });
    return released.then(() => createReadStream(path, { start: 1_000_000 }).pipe(response));
  }).listen(0, '127.0.0.1');
  await once(hub, 'listening');
  await mynah.serve({ MYNAH_SPEECH_MODEL: '', HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` });
  await demonstrate(new App(page, mynah), site);
  await expect(page.getByRole('status')).toContainText('Downloading the speech model');

  const { plan, revision } = (await mynah.post('plans/get', { name: 'pay' })).body;
  plan.steps[1].title = 'My own title';
  await mynah.post('plans/save', { plan, revision });
  release();
  await expect(page.getByText('edited before its narration was ready')).toBeVisible({ timeout: 180_000 });
  await expect(page.getByRole('listitem').filter({ hasText: 'My own title' })).toContainText(/number/i);
  hub.close().closeAllConnections();
});
