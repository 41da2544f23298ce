#!/usr/bin/env node
// A batch's speed and memory, for a plan that was taught. Name the parts to run; ROWS sets another number of rows.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { launchWith } from '../support/launch.js';
import { Mynah } from '../support/mynah.js';
import { startSite } from '../support/site.js';
import { recordIn } from '../support/teach.js';

const names = count => Array.from({ length: Number(process.env.ROWS ?? count) }, (_, index) => `Name ${index}`);
const median = numbers => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const [mynah, site] = [await Mynah.create(), await startSite({})];
const answering = { ms: 0, onRow() {} };
site.pages['/'] = () => pause(answering.ms, '<form method=post action=/sent><label>Name <input name=name></label><button>Send</button></form>');
site.pages['/sent'] = () => (answering.onRow(site.received.length), pause(answering.ms, '<p role=status>Thanks, it is stored</p>'));

/** The seconds that `work` takes. It must send each name once. */
async function timed(all, work) {
  site.received.length = 0;
  const began = performance.now();
  await work();
  if (site.received.map(({ name }) => name).sort().join() !== all.toSorted().join()) throw new Error('The site did not get each row once.');
  return (performance.now() - began) / 1000;
}

function batch(all, ...flags) {
  writeFileSync(join(mynah.folder, 'rows.csv'), `name\n${all.join('\n')}`);
  const started = mynah.start(['batch', 'task', 'rows.csv', '--again', ...flags]);
  return Object.assign(timed(all, async () => { if ((await started.exit).code) throw new Error((await started.exit).reason); }), started);
}

const peer = all => timed(all, async () => {
  const browser = await chromium.launch(launchWith());
  for (const name of all) {
    const page = await (await browser.newContext()).newPage();
    await page.goto(site.url);
    await page.getByLabel('Name').fill(name);
    await page.getByRole('button', { name: 'Send' }).click();
    await page.getByText('it is stored').waitFor();
    await page.context().close();
  }
  await browser.close();
});

/** The medians of three runs of each, taken in turn. */
async function compare(...ways) {
  const times = ways.map(() => []);
  for (let round = 0; round < Number(process.env.ROUNDS ?? 3); round++) for (const [index, way] of ways.entries()) times[index].push(await way());
  return times.map(median);
}

/** Of a process and all under it, with shared pages counted once. */
function kilobytes(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(task => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? []);
    return children.reduce((sum, child) => sum + kilobytes(child), Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]));
  } catch {
    return 0;
  }
}

const PARTS = {
  async peer() {
    const all = names(200);
    const [ours, theirs] = await compare(() => batch(all), () => peer(all));
    console.log(`${all.length} rows: ${ours.toFixed(1)} s, and Playwright ${theirs.toFixed(1)} s. That is ${(ours / theirs).toFixed(2)} of its time`);
  },
  async jobs() {
    answering.ms = 300;
    const all = names(200);
    const [one, four] = (await compare(() => batch(all), () => batch(all, '--jobs', '4'))).map(seconds => 60 * all.length / seconds);
    console.log(`${all.length} rows: ${one.toFixed(0)} a minute, and with --jobs 4 ${four.toFixed(0)}. That is ${(four / one).toFixed(2)} times as many`);
    answering.ms = 0;
  },
  async memory() {
    const all = names(5000);
    const running = batch(all);
    answering.onRow = count => [all.length / 10, all.length].includes(count) && console.log(`Row ${count}: ${(kilobytes(running.child.pid) / 1024).toFixed(0)} MB`);
    await running;
  },
};

try {
  await recordIn(mynah, site.url, [], async page => {
    await page.getByLabel('Name').pressSequentially('Ada');
    await page.getByRole('button').click();
    await page.getByText('it is stored').waitFor();
  });
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part]();
} finally {
  site.close();
  await mynah.close();
}
