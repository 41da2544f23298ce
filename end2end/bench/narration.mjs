#!/usr/bin/env node
// Measures how well speech is placed on steps, and how soon the words are ready. See ../../docs/benchmarks.md.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { Mynah } from '../support/mynah.js';
import { startSite } from '../support/site.js';
import { mixed, readWav, writeWav } from '../support/sound.js';
import { recordIn } from '../support/teach.js';
import { fromPip, kept, run } from '../trials/apps/app.mjs';
import { startBrowser } from '../trials/lib/browser.mjs';

const RATE = 22_050;
const VOICES = ['ljspeech', 'john'];
const type = (selector, text) => page => page.locator(selector).pressSequentially(text, { delay: 60 });
const click = selector => page => page.click(selector);
const field = label => `<p><label>${label} <input id="${label.split(' ')[0]}"></label></p>`;
const done = label => `<button onclick="out.textContent = 'Your change was saved'">${label}</button><p id=out role=status></p>`;

/** Some lines share no word with their step, so only their time can place them. */
const TASKS = [
  [`${['Company', 'Street', 'Town'].map(field).join('')}<label><input type=checkbox> Newsletter</label>${done('Create')}`, [
    ['First the name of the company.', type('#Company', 'Borel')], ['This is where they are based.', type('#Street', 'Mill Lane')],
    ['The town is Bristol.', type('#Town', 'Bristol')], ['They want to hear from us.', click('[type=checkbox]')], ['That is all, so create it.', click('button')]]],
  [`<table>${['Acme', 'Initech', 'Corda'].map(name => `<tr><td>${name}<td><button onclick="f.hidden = false">Pay</button>`).join('')}</table>
    <div id=f hidden>${['Amount', 'Memo'].map(field).join('')}${done('Confirm')}</div>`, [
    ['Pay the invoice from Initech.', click('tr:has-text("Initech") button')], ['We owe them this much.', type('#Amount', '250')],
    ['Add a memo for the books.', type('#Memo', 'March rent')], ['Send it off.', click('text=Confirm')]]],
  [`${['Morning', 'Noon', 'Evening', 'Initials'].map(field).join('')}<label><input type=checkbox> Checked twice</label>${done('Submit')}`, [
    ['Here is the first reading.', type('#Morning', '12')], ['This one was a little higher.', type('#Noon', '15')], ['By the evening it had dropped.', type('#Evening', '9')],
    ['I always sign my work.', type('#Initials', 'FD')], ['Tick the box.', click('[type=checkbox]')], ['We can submit the form.', click('button')]]],
];

const mynah = await Mynah.create();
const site = await startSite({});
mynah.env = { MYNAH_SPEECH_MODEL: process.env.MYNAH_SPEECH_MODEL ?? '', XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? '' };

function speak(voice, text) {
  const name = `en_US-${voice}-medium.onnx`;
  const folder = kept(`voice-${voice}`, made => {
    mkdirSync(made);
    for (const file of [name, `${name}.json`]) run('curl', ['-fsSL', '-o', join(made, file), `https://huggingface.co/rhasspy/piper-voices/resolve/main/en/en_US/${voice}/medium/${file}`]);
  });
  const path = join(kept('speech', mkdirSync), `${voice}-${text.replace(/\W/g, '')}.wav`);
  kept(`speech/${voice}-${text.replace(/\W/g, '')}.wav`, () => run(join(fromPip('piper-tts', '1.3.0'), 'piper'), ['-m', join(folder, name), '-f', path, '--', text]));
  return readWav(readFileSync(path)).samples;
}

const wordsOf = (text = '') => text.toLowerCase().match(/[a-z]+/g) ?? [];
const share = (line, snippet) => wordsOf(line).filter(word => wordsOf(snippet).includes(word)).length / wordsOf(line).length;

/** A snippet is right if it has most of its own line's words, and most of no other line's. */
async function placed(voice, leads, [html, lines]) {
  site.pages['/'] = html;
  let clock = 1;
  const timeline = lines.map(([text, act]) => {
    const samples = speak(voice, text);
    const [spokenAt, actedAt] = leads ? [clock, clock + samples.length / RATE + 0.3] : [clock + 1.2, clock];
    clock += samples.length / RATE + 1.7;
    return { samples, spokenAt, actedAt, act };
  });
  const path = join(mynah.folder, 'narration.wav');
  writeWav(path, mixed(clock, RATE, timeline.map(({ spokenAt, samples }) => [spokenAt, samples])), RATE);
  const plan = await recordIn(mynah, site.url, ['--audio', path], async page => {
    const began = Date.now();
    for (const { actedAt, act } of timeline) await pause(began + actedAt * 1000 - Date.now()).then(() => act(page));
    await pause(500);
  });
  const isRight = (snippet, index) => lines.every(([text], other) => share(text, snippet) > 0.6 === (other === index));
  const wrong = lines.flatMap(([text], index) => (isRight(plan.steps[index + 1]?.voice_snippet, index) ? [] : `“${plan.steps[index + 1]?.voice_snippet}” for “${text}”`));
  console.log(voice.padEnd(9), leads ? 'leading ' : 'trailing', `${lines.length - wrong.length}/${lines.length}`, wrong.join('; '));
  return [lines.length - wrong.length, lines.length];
}

/** Speaks into the app's microphone for a minute. */
async function secondsUntilWords() {
  const lines = TASKS.flatMap(([, each]) => each.map(([text]) => speak(VOICES[0], text)));
  const path = join(mynah.folder, 'minute.wav');
  writeWav(path, mixed(64, RATE, Array.from({ length: 22 }, (_, i) => [0.5 + i * 2.7, lines[i % lines.length]])), RATE);
  await mynah.serve();
  const { browser: id } = (await mynah.post('browsers/open', { url: site.url })).body;
  const browser = await startBrowser(['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${path}`, '--auto-accept-this-tab-capture']);
  const [context] = (await chromium.connectOverCDP(browser.cdp)).contexts();
  await context.grantPermissions(['microphone']);
  const [page] = context.pages();
  await page.goto(`${mynah.url}/record/${id}`);
  await page.getByLabel('Name of the task').fill('minute');
  await page.getByRole('button', { name: 'Record' }).click();
  await pause(60_000);
  const stopped = performance.now();
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.waitForURL(/plans/);
  while ((await mynah.post('plans/progress', { name: 'minute' })).body) await pause(100);
  const seconds = (performance.now() - stopped) / 1000;
  const { recording } = await mynah.json(['plans', 'show', 'minute']);
  await browser.close();
  return [seconds, JSON.parse(readFileSync(join(mynah.home, 'recordings', recording, 'words.json'))).length];
}

try {
  let [right, all] = [0, 0];
  for (const voice of process.argv.includes('--latency') ? [] : VOICES) {
    for (const leads of [true, false]) {
      for (const task of TASKS) await placed(voice, leads, task).then(([some, of]) => { right += some; all += of; });
    }
  }
  site.pages['/'] = TASKS[0][0];
  const [seconds, words] = await secondsUntilWords();
  console.log(`right snippet: ${right} of ${all} steps; ${words} words ready ${seconds.toFixed(1)} s after stopping a 60 s recording`);
} finally {
  site.close();
  await mynah.close();
}
