#!/usr/bin/env node
// Records a case once, and keeps its events with the plan that $MYNAH learned from them as a fixture of server/learn.
//   node fixture.mjs FIXTURE CASE        as in: node fixture.mjs hover widgets/hover-menu
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual as same } from 'node:util';
import { chromium } from 'playwright-core';
import { startBrowser } from './lib/browser.mjs';
import { person } from './lib/person.mjs';

const MYNAH = process.env.MYNAH ?? 'mynah';
const SUITES = ['widgets', 'drift', 'hazards', 'gestures', 'preconditions', 'fixtures'];

const [fixture, caseName] = process.argv.slice(2);
const suites = await Promise.all(SUITES.map(suite => import(`./cases/${suite}.mjs`)));
const trial = suites.flatMap(suite => suite.default).find(({ name }) => name === caseName);
if (!trial || !/^[a-z][a-z0-9_]*$/.test(fixture)) {
  console.error(`Usage: node fixture.mjs FIXTURE CASE, with a name in snake_case and a case of ${SUITES.join(', ')}.`);
  process.exit(2);
}

const home = await mkdtemp(join(tmpdir(), 'trial-home-'));
const { GEMINI_API_KEY, GOOGLE_API_KEY, DATABASE_URL, REDIS_URL, ...inherited } = process.env;
const options = { env: { ...inherited, MYNAH_HOME: home }, timeout: 120_000, killSignal: 'SIGKILL' };

/** Runs `demonstrate` while `mynah record` listens, and gives the plan. It gets the line that says where to act. */
async function record(flags, demonstrate) {
  const child = spawn(MYNAH, ['record', fixture, ...flags, '--say', trial.say, '--json'], options);
  const [plan, exit] = [text(child.stdout), once(child, 'close')];
  let log = '';
  try {
    await demonstrate(await new Promise((resolve, reject) => {
      child.stderr.on('data', chunk => {
        const line = (log += chunk).match(/^Recording.*\n/m);
        if (line) resolve(line[0]);
      });
      exit.then(() => reject(new Error(log)), reject);
    }));
    await pause(800);
  } finally {
    child.kill('SIGINT');
    await exit;
  }
  if (child.exitCode !== 0) throw new Error(log);
  return plan;
}

/** Only the viewport can point at an element, so such a case is a list of the viewport's messages. */
async function sendThroughViewport(page, line) {
  const address = line.match(/http\S+/)[0];
  await page.goto(new URL('/favicon.svg', address).href);
  const stream = `${address.replace('http', 'ws').replace('/browse/', '/browsers/')}/stream`;
  await page.evaluate(url => new Promise((onopen, onerror) => {
    window.socket = Object.assign(new WebSocket(url), { onopen, onerror });
  }).then(() => {}), stream);
  await pause(1000);
  for (const message of trial.viewport) {
    await page.evaluate(json => window.socket.send(json), JSON.stringify(message));
    await pause(message.phase === 'down' ? 50 : 400);
  }
}

async function demonstrate(site, browser) {
  const [page] = (await chromium.connectOverCDP(browser.cdp)).contexts()[0].pages();
  if (trial.viewport) return record(['--url', site.url], line => sendThroughViewport(page, line));
  await page.goto(site.url);
  return record(['--cdp', browser.cdp], () => trial.demo(person(page)));
}

async function save(learned) {
  const [id] = await readdir(join(home, 'recordings'));
  const portable = json => json.replaceAll(id, fixture).replace(new RegExp(`${tmpdir()}/[\\w-]+/`, 'g'), '/files/');
  const lines = portable(await readFile(join(home, 'recordings', id, 'events.jsonl'), 'utf8')).trim().split('\n');
  const events = lines.filter(line => JSON.parse(line).type !== 'page');
  const folder = new URL(`../../server/learn/tests/fixtures/${fixture}/`, import.meta.url);
  const write = (name, content) => writeFile(new URL(name, folder), `${content}\n`);
  const writePlan = (name, json) => {
    const { recording, ...plan } = JSON.parse(portable(json));
    return write(name, JSON.stringify(plan, null, 2));
  };
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  await write('events.jsonl', events.join('\n'));
  await write('narration.txt', trial.say);
  await writePlan('plan.json', learned);
  if (spawnSync(MYNAH, ['plans', 'loop', fixture], options).status === 0) {
    await writePlan('loop.json', `${spawnSync(MYNAH, ['plans', 'show', fixture, '--json'], options).stdout}`);
  }
}

const [site, browser] = await Promise.all([trial.site(), startBrowser()]);
try {
  await site.show(trial.variant);
  const learned = await demonstrate(site, browser);
  const got = await site.outcome();
  if (!same(got, trial.want)) throw new Error(`The demonstration itself gave ${JSON.stringify(got)}.`);
  await save(learned);
} finally {
  await Promise.all([site.close(), browser.close(), rm(home, { recursive: true, force: true })]);
}
