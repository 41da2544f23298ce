#!/usr/bin/env node
// Measures large work, long work and the agents' commands. Name the parts to run. See ../../docs/benchmarks.md.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { showForm } from '../support/chores.js';
import { showInvoices } from '../support/invoices.js';
import { Mynah } from '../support/mynah.js';
import { startCluster } from '../support/servers.js';
import { startSite } from '../support/site.js';
import { startBrowser } from '../trials/lib/browser.mjs';

const report = (what, value) => console.log(`${what.padEnd(56)} ${value}`);
const range = length => Array.from({ length }, (_, i) => i);
const megabytes = ({ child }, kind = 'VmRSS') => `${(new RegExp(`${kind}:\\s*(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024).toFixed(0)} MB`;

async function timed(work, times = 1) {
  const taken = [];
  for (const i of range(times)) {
    const began = performance.now();
    const result = await work(i);
    if (result?.code) throw new Error(result.stderr);
    taken.push(performance.now() - began);
  }
  return `${taken.sort((a, b) => a - b)[times >> 1].toFixed(0)} ms`;
}

async function inBrowser(work) {
  const browser = await startBrowser();
  try {
    await work((await chromium.connectOverCDP(browser.cdp)).contexts()[0].pages()[0], browser.cdp);
  } finally {
    await browser.close();
  }
}

async function sheetFor(mynah, site, rows) {
  await mynah.serve();
  await showForm(mynah, site);
  await mynah.stopServer();
  writeFileSync(join(mynah.folder, 'rows.csv'), `name,post_code\n${range(rows).map(i => `n${i},1\n`).join('')}`);
}

/** Calls `act` with the number of rows that the site has got, as it gets each. */
function onEachRow(site, act) {
  const answer = site.pages['/sent'];
  site.pages['/sent'] = request => (act(site.received.length), answer(request));
}

function reportRows(mynah, site) {
  const sent = new Set(site.received.map(({ name }) => name));
  const rows = readFileSync(join(mynah.folder, 'rows.results.csv'), 'utf8').trim().split('\r\n').slice(1).map(row => row.split(','));
  report('Rows by status', [...new Set(rows.map(row => row[2]))].map(status => `${rows.filter(row => row[2] === status).length} ${status}`).join(', '));
  report('Sent twice; passed and never sent', `${site.received.length - sent.size}; ${rows.filter(([name, , status]) => status === 'passed' && !sent.has(name)).length}`);
}

const PARTS = {
  async idle(mynah) {
    await mynah.cli(['plans', 'list']);
    const starts = [];
    for (const i of range(11)) {
      starts[i] = parseInt(await timed(async () => (await fetch(await mynah.serve())).text()));
      if (i < 10) await mynah.stopServer();
    }
    report('From starting the server to its first page, median', `${starts.sort((a, b) => a - b)[5]} ms`);
    await pause(10_000);
    report('The idle server', megabytes(mynah.server));
    await inBrowser(async page => {
      await page.goto(mynah.url);
      await page.locator('body[data-ready]').waitFor();
      report('The client, compressed', `${await page.evaluate(() => performance.getEntriesByType('resource').reduce((sum, file) => sum + file.encodedBodySize, 0))} bytes`);
    });
  },

  async rows(mynah, site) {
    const pages = Number(process.env.PAGES ?? 100);
    site.pages['/'] = ({ request }) => {
      const page = Number(request.url.split('=')[1] ?? 0);
      return `<table><tbody id=list>${range(100).map(i => `<tr><td>Item ${100 * page + i}<td>${i % 7}`).join('')}</table>${page < pages - 1 ? `<a href="?page=${page + 1}">Next</a>` : ''}`;
    };
    await mynah.serve();
    await mynah.save('read', [{ action: 'navigate', value: site.url }, { action: 'each', list: { holder: '#list', row: 'tr', fields: [{ name: 'item', css: 'td:first-child' }, { name: 'stock', css: 'td:last-child' }] } }]);
    let rows;
    report(`${100 * pages} rows over ${pages} pages`, await timed(async () => ({ rows } = await mynah.json(['run', 'read']))));
    report('Rows; rows that are exact and in order', `${rows.length}; ${rows.filter(({ item, stock }, i) => item === `Item ${i}` && stock === String(i % 100 % 7)).length}`);
  },

  async batch(mynah, site) {
    await sheetFor(mynah, site, 1000);
    let batch = mynah.start(['batch', 'send', 'rows.csv']);
    onEachRow(site, count => {
      if ([50, 250, 499, 550, 750, 999].includes(count)) report(`Memory at row ${count}`, megabytes(batch));
      if (count === 500) batch.child.kill('SIGKILL');
    });
    await batch.exit;
    batch = mynah.start(['batch', 'send', 'rows.csv']);
    await batch.exit;
    reportRows(mynah, site);
  },

  async workers(_, site) {
    const cluster = await startCluster();
    try {
      const [desk, doomed] = [await cluster.machine(), await cluster.worker(), await cluster.worker()];
      await sheetFor(desk, site, 200);
      onEachRow(site, count => count === 100 && doomed.child.kill('SIGKILL'));
      await desk.cli(['batch', 'send', 'rows.csv', '--workers']);
      reportRows(desk, site);
    } finally {
      await cluster.close();
    }
  },

  async runs(mynah, site) {
    await mynah.serve();
    await showForm(mynah, site);
    const { pid } = mynah.server.child;
    const children = () => readdirSync(`/proc/${pid}/task`).flatMap(task => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? []);
    for (let count = 1; count <= 500; count++) {
      const { runId } = (await mynah.post('runs/start', { plan: 'send' })).body;
      while ((await mynah.post('runs/get', { runId })).body.status === 'running') await pause(100);
      if (![10, 100, 250, 500].includes(count)) continue;
      await pause(3000);
      report(`After ${count} runs`, `${megabytes(mynah.server)}, ${readdirSync(`/proc/${pid}/fd`).length} descriptors, ${children().length} child processes, ${readdirSync(mynah.temp).length} temporary files`);
    }
    report('Passed', (await mynah.json(['runs', 'list', '--limit', '500'])).filter(({ ok }) => ok).length);
  },

  async recording(mynah, site) {
    showInvoices(site);
    await inBrowser(async (page, cdp) => {
      await page.goto(site.url);
      const [recording, began] = [mynah.start(['record', 'long', '--cdp', cdp, '--json']), performance.now()];
      await recording.until(/^Recording/m);
      for (let round = 0, minutes = 10; minutes <= 30; round++) {
        await page.locator('#ref').click({ clickCount: 3 });
        await page.keyboard.type(`REF-${round}`, { delay: 100 });
        await page.locator('li button').nth(round % 3).click();
        await pause(3000);
        if (performance.now() - began < minutes * 60_000) continue;
        report(`Memory after ${minutes} minutes and ${round + 1} payments`, megabytes(recording));
        minutes += 10;
      }
      report('From stopping to the plan', await timed(() => recording.child.kill('SIGINT') && recording.exit));
      report('Steps', JSON.parse((await recording.exit).stdout).steps.length);
    });
  },

  async size(mynah, site) {
    site.pages['/'] = '<label>Note <input></label>';
    await mynah.serve();
    const fill = i => ({ action: 'fill', target: { strategy: 'label', value: 'Note' }, value: String(i), title: `Enter number ${i}` });
    for (const steps of [500, 2000]) {
      report(`Saving ${steps} steps`, await timed(() => mynah.save(`long ${steps}`, [{ action: 'navigate', value: site.url }, ...range(steps - 1).map(fill)])));
      const run = mynah.start(['run', `long ${steps}`]);
      const peak = run.until(new RegExp(`^${steps - 5}/`, 'm')).then(() => megabytes(run, 'VmHWM'));
      report(`Running ${steps} steps`, `${await timed(() => run.exit)}, ${await peak}`);
    }
    for (const i of range(1000)) await mynah.save(`chore ${i}`, [fill(i)]);
    await inBrowser(async page => {
      const open = path => page.goto(mynah.url + path).then(() => page.locator('body[data-ready]').waitFor());
      report('Opening a library of 1,000 plans', await timed(() => open('/'), 5));
      report('Searching it', await timed(i => page.getByRole('searchbox').fill(`chore 77${i}`).then(() => page.locator(`a:text-is("chore 77${i}")`).waitFor()), 5));
      for (const steps of [500, 2000]) {
        report(`Opening the plan of ${steps} steps`, await timed(() => open(`/plans/long ${steps}`), 3));
        await page.getByText('Enter number 9', { exact: true }).click();
        const times = await page.evaluate(async () => {
          const taken = [];
          while (taken.length < 11) {
            const began = performance.now();
            document.querySelector('[aria-label="Move the step down"]').click();
            await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
            taken.push(performance.now() - began);
          }
          return taken.sort((a, b) => a - b);
        });
        report('Moving one of its steps, median', `${times[5].toFixed(0)} ms`);
      }
    });
  },

  async history(mynah) {
    const { runId } = await mynah.json(['run', 'order-tea']);
    await mynah.serve();
    for (const [first, count] of [[2, 1000], [1001, 10_000]]) {
      execFileSync('sqlite3', [join(mynah.home, 'mynah.db'), `INSERT INTO runs (id, plan, status, started_at, summary, followed)
        SELECT 'copy' || value, plan, status, started_at - value, replace(summary, runs.id, 'copy' || value), followed FROM runs, generate_series(${first}, ${count}) WHERE runs.id = '${runId}'`]);
      for (let copy = first; copy <= count; copy++) cpSync(join(mynah.home, 'runs', runId), join(mynah.home, 'runs', `copy${copy}`), { recursive: true });
      report(`With ${count} runs: the Runs page, median`, await timed(async () => (await fetch(`${mynah.url}/runs`)).text(), 11));
      report(`With ${count} runs: prune --preview`, await timed(() => mynah.cli(['runs', 'prune', '--days', '0', '--preview'])));
    }
    report('Pruning them all', await timed(() => mynah.cli(['runs', 'prune', '--days', '0'])));
  },

  async agents(mynah, site) {
    showInvoices(site);
    const read = async (...args) => {
      const { code, stdout, stderr } = await mynah.cli(args);
      if (code) throw new Error(stderr);
      return stdout + stderr;
    };
    await read('topic', 'init', 'Pay the invoice from Northwind');
    let explored = await read('browser', 'navigate', site.url) + await read('browser', 'snapshot');
    const ids = [/(e\d+) textbox "Reference"/, /(e\d+) combobox/, /Northwind.*\n (e\d+)/].map(pattern => pattern.exec(explored)[1]);
    for (const args of [['fill', ids[0], 'REF-1'], ['fill', ids[1], 'Transfer'], ['click', ids[2]], ['snapshot', '--diff']]) explored += await read('browser', ...args);
    await read('topic', 'plan', 'pay');
    await read('recipe', 'new', 'pay', '--plan', 'pay');
    report('Bytes read to explore a payment; to call it', `${Buffer.byteLength(explored)}; ${Buffer.byteLength(await read('recipe', 'run', 'pay', '--params', '{"item": "Acme", "reference": "REF-2", "method": "Card"}'))}`);
    await read('topic', 'use');
    for (const args of [['browser', 'exec-js', '1'], ['browser', 'snapshot'], ['browser', 'fill', ids[0], 'REF-2'], ['browser', 'click', ids[0]], ['recipe', 'run', 'inspect_tab']]) {
      report(`mynah ${args.join(' ')}, median of 41`, await timed(() => mynah.cli(args), 41));
    }
    site.pages['/'] = site.pages['/'].replace('</ul>', `${range(97).map(i => `<li><button>Pay</button><span>Vendor ${i}</span> <a href="/${i}">Details</a></li>`).join('')}</ul>`);
    await read('browser', 'navigate', site.url);
    report('Bytes in a snapshot with 100 invoices', Buffer.byteLength(await read('browser', 'snapshot')));
  },
};

const names = process.argv.slice(2);
if (!names.length || names.some(name => !PARTS[name])) throw new Error(`Name some of: ${Object.keys(PARTS).join(', ')}`);
for (const name of names) {
  const [mynah, site] = [await Mynah.create(), await startSite({})];
  console.log(`== ${name}`);
  try {
    await PARTS[name](mynah, site);
  } finally {
    site.close();
    await mynah.close();
  }
}
