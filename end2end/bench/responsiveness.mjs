#!/usr/bin/env node
// Measures the viewport, aborting, and recording and healing on a large page. See ../../docs/benchmarks.md.
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { Mynah } from '../support/mynah.js';
import { startSite } from '../support/site.js';
import { startBrowser } from '../trials/lib/browser.mjs';

const median = numbers => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const report = (what, value, unit) => console.log(`${what.padEnd(52)} ${value.toFixed(0).padStart(5)} ${unit}`);
const row = i => `<tr><td>Item ${i}<td>${i * 7 % 90}<td><a href="#${i}">Details</a><td><button onclick="this.parentNode.nextSibling.textContent = 'Picked'">Pick</button><td><td>`;
const large = ([name, save]) => `<p><label>${name} <input id="note"></label> <button id="save" onclick="done.textContent = 'Note saved'">${save}</button> <span id="done" role="status"></span>
  <table><tr><th>Name<th>Stock<th>More<th>Action<th>State<th></tr>${Array.from({ length: 2250 }, (_, i) => row(i)).join('')}</table>`;

const mynah = await Mynah.create();
const site = await startSite({
  '/moving': '<style>@keyframes go{to{translate:1200px}}</style><div style="width:200px;height:600px;background:linear-gradient(teal,gold);animation:go 2s linear infinite"></div>',
  '/flash': '<body style="height:900px;background:#000" onmousedown="style.background = ++window.n % 2 ? \'#fff\' : \'#000\'"><script>n = 0</script>',
  '/large': large(['Note', 'Save']),
});

async function withPage(work) {
  const browser = await startBrowser();
  try {
    return await work((await chromium.connectOverCDP(browser.cdp)).contexts()[0].pages()[0], browser.cdp);
  } finally {
    await browser.close();
  }
}

async function inViewport(path, work) {
  const { browser } = (await mynah.post('browsers/open', { url: site.url + path })).body;
  await withPage(async page => {
    await page.goto(`${mynah.url}/viewport/browsers/${browser}`);
    await page.locator('canvas:not([data-frames="0"])').waitFor();
    await pause(1000);
    await work(page);
  });
  await mynah.post('browsers/close', { browser });
}

/** From the press in the app to the changed picture on its canvas. */
const timeNextFlash = () => {
  const canvas = document.querySelector('canvas');
  const probe = new OffscreenCanvas(1, 1).getContext('2d');
  const isLight = () => probe.drawImage(canvas, 700, 400, 1, 1, 0, 0, 1, 1) ?? probe.getImageData(0, 0, 1, 1).data[0] > 128;
  const before = isLight();
  window.flashed = new Promise(resolve => addEventListener('mousedown', ({ timeStamp }) => {
    new MutationObserver((_, observer) => isLight() !== before && resolve(observer.disconnect() ?? performance.now() - timeStamp)).observe(canvas, { attributes: true });
  }, { once: true }));
};

/** How long the page takes to handle a click, and a key. */
async function actionTimes(page) {
  const timed = async action => {
    await pause(900);
    const began = performance.now();
    await action();
    return performance.now() - began;
  };
  const [clicks, keys] = [[], []];
  for (let i = 0; i < 11; i++) {
    const { x, y } = await page.locator('table button').nth(i).boundingBox();
    await page.mouse.move(x + 5, y + 5);
    clicks.push(await timed(() => page.mouse.click(x + 5, y + 5)));
  }
  await page.click('#note');
  for (const key of 'a long note') keys.push(await timed(() => page.keyboard.type(key)));
  return [median(clicks), median(keys)];
}

async function recorded(name, demo) {
  return withPage(async (page, cdp) => {
    await page.goto(`${site.url}/large`);
    const recording = mynah.start(['record', name, '--cdp', cdp]);
    await recording.until(/^Recording/m);
    const result = await demo(page);
    recording.child.kill('SIGINT');
    await recording.exit;
    return result;
  });
}

/** The time from the start of a run's last step to its action. */
async function lastStepMs(plan) {
  const { runId } = (await mynah.post('runs/start', { plan })).body;
  return withPage(async page => {
    await page.goto(mynah.url);
    return page.evaluate(path => new Promise((resolve, reject) => {
      const at = {};
      new WebSocket(path).onmessage = ({ data }) => {
        const { type, ok } = JSON.parse(data);
        at[type] = performance.now();
        if (type === 'run_finished') (ok && at.healed ? resolve : reject)(at.action_applied - at.step_started);
      };
    }), `/runs/${runId}/stream?frames=false`);
  });
}

try {
  await mynah.serve();
  await inViewport('/moving', async page => {
    const frames = async () => Number(await page.getAttribute('canvas', 'data-frames'));
    const before = await frames();
    await pause(5000);
    report('Viewport on a moving page', (await frames() - before) / 5, 'frames/s');
  });
  await inViewport('/flash', async page => {
    const times = [];
    for (let i = 0; i < 21; i++) {
      await page.evaluate(timeNextFlash);
      await page.mouse.click(300, 300);
      times.push(await page.evaluate('flashed'));
      await pause(300);
    }
    report('Click to picture, median', median(times), 'ms');
  });

  const bare = await withPage(async page => {
    await page.goto(`${site.url}/large`);
    report('Elements on the large page', await page.locator('*').count(), '');
    return actionTimes(page);
  });
  const [click, key] = await recorded('many', actionTimes);
  report('Added to a click while recording, median', click - bare[0], 'ms');
  report('Added to a key while recording, median', key - bare[1], 'ms');

  await recorded('note', async page => {
    await page.click('#note');
    await page.keyboard.type('Count again', { delay: 30 });
    await page.click('#save');
    await pause(1500);
  });
  site.pages['/large'] = async () => pause(3000, large(['Note', 'Save changes']));
  report('Healing a renamed button on the large page', await lastStepMs('note'), 'ms');

  await mynah.save('wait', [{ action: 'navigate', value: `${site.url}/moving` }, { action: 'click', target: { strategy: 'text', value: 'Never' }, timeoutMs: 60_000 }]);
  const { runId } = (await mynah.post('runs/start', { plan: 'wait' })).body;
  await pause(2000);
  const began = performance.now();
  await mynah.post('runs/abort', { runId });
  while ((await mynah.post('runs/get', { runId })).body.status === 'running') await pause(5);
  report('Abort', performance.now() - began, 'ms');
} finally {
  site.close();
  await mynah.close();
}
