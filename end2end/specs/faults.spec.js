// Processes that are killed, browsers that crash, sockets that drop and disks that fill.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { showForm } from '../support/chores.js';
import { SHARING_THE_TAB, expect, test } from '../support/fixtures.js';
import { showInvoices } from '../support/invoices.js';
import { planOf } from '../support/mynah.js';
import { line } from '../support/site.js';

test.use(SHARING_THE_TAB);

/** The processes of the browsers that this Mynah launched, known by its own temporary folder. */
function browserProcesses(mynah) {
  const commandOf = pid => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc').filter(Number).map(pid => ({ pid: Number(pid), command: commandOf(pid) })).filter(({ command }) => command.includes(mynah.temp));
}

const expectNothingLeft = mynah => expect.poll(() => [...browserProcesses(mynah), ...readdirSync(mynah.temp)]).toEqual([]);
const waitingFor = text => ({ action: 'expect', assert: { kind: 'visibleText', expect: text, timeoutMs: 80_000 } });

async function killServer(mynah) {
  mynah.server.child.kill('SIGKILL');
  await mynah.server.exit;
  await expectNothingLeft(mynah);
  await mynah.serve();
}

test('a recording outlives a dropped socket, and can be learned after the server is killed', async ({ app, mynah, site }) => {
  const [links, { port }] = [[], new URL(mynah.url)];
  const proxy = createServer(link => links.push(link) && pipeline(link, connect(port, '127.0.0.1'), link, () => {})).listen(0, '127.0.0.1').unref();
  await once(proxy, 'listening');
  mynah.url = `http://127.0.0.1:${proxy.address().port}`;
  const sockets = [];
  app.page.on('websocket', socket => sockets.push(socket));
  showInvoices(site);
  await app.browse(site.url);
  await app.record('cut');
  await app.type(line(0), 'REF-1');
  await app.stepShown('Enter REF-1');
  const dropped = [...sockets];
  for (const link of links.splice(0)) link.destroy();
  // Input is kept for the next socket only once the page knows that this one has gone.
  await expect.poll(() => dropped.every(socket => socket.isClosed())).toBe(true);
  await app.click(line(3));
  await app.stepShown('Click Pay');
  await app.page.close();
  await killServer(mynah);
  const [{ id }] = await mynah.json(['recordings', 'list']);
  await mynah.cli(['recordings', 'learn', id]);
  expect((await mynah.cli(['run', 'cut', '--var', 'reference=REF-2'])).code).toBe(0);
  expect(site.received).toEqual(['Northwind REF-1 c', 'Northwind REF-2 c']);
});

test('a run that is cut off is marked so, and is not started again', async ({ mynah, site }) => {
  await mynah.serve();
  await showForm(mynah, site);
  const sent = new Promise(resolve => { site.pages['/sent'] = () => new Promise(() => resolve()); });
  const { runId } = (await mynah.post('runs/start', { plan: 'send' })).body;
  await sent;
  await killServer(mynah);
  expect((await mynah.post('runs/get', { runId })).body).toMatchObject({ status: 'interrupted', failure: { advice: expect.stringContaining('Look at the site') } });
  expect([(await mynah.json(['runs', 'list'])).length, site.received.length]).toEqual([1, 1]);
});

test('saves from the server and the command line at once are each kept whole, though the server is killed', async ({ mynah }) => {
  await mynah.serve();
  const big = name => planOf(Array.from({ length: 300 }, () => ({ action: 'reload' })), { name });
  writeFileSync(join(mynah.folder, 'plan.json'), JSON.stringify(big('shared')));
  const imports = Promise.all(Array.from({ length: 6 }, () => mynah.cli(['plans', 'import', 'plan.json', '--replace'])));
  const saved = [];
  const saving = Promise.allSettled([0, 1, 2].map(async lane => {
    for (let i = 0; ; i++) saved.push([`p${lane}-${i}`, (await mynah.post('plans/save', { plan: big(`p${lane}-${i}`) })).status]);
  }));
  expect((await imports).map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0]);
  await expect.poll(() => saved.length).toBeGreaterThan(10);
  await killServer(mynah);
  await saving;
  const plans = (await mynah.json(['plans', 'list'])).map(({ name }) => name).filter(name => name !== 'order-tea');
  expect(saved.filter(([name, status]) => status !== 200 || !plans.includes(name))).toEqual([]);
  for (const name of plans) expect((await mynah.post('plans/get', { name })).body.plan.steps).toHaveLength(300);
  expect(await mynah.json(['plans', 'history', 'shared'])).toHaveLength(6);
});

for (const [what, isPart, reason] of [['tab', command => command.includes('--type=renderer'), /tab has closed or crashed/], ['browser', command => command.includes('--headless') && !command.includes('--type='), /browser has closed/]]) {
  test(`a ${what} that crashes stops the run, and leaves nothing behind`, async ({ mynah, site }) => {
    site.pages['/'] = 'Here';
    writeFileSync(join(mynah.folder, 'plan.json'), JSON.stringify(planOf([{ action: 'navigate', value: site.url }, waitingFor('Never')])));
    const run = mynah.start(['run', 'plan.json']);
    await run.until(/^2\/2/m);
    for (const { pid } of browserProcesses(mynah).filter(({ command }) => isPart(command))) process.kill(pid, 'SIGKILL');
    expect(await run.exit).toMatchObject({ code: 1, reason: expect.stringMatching(reason) });
    await expectNothingLeft(mynah);
  });
}

test('a page that is stuck in a loop stops the run', async ({ mynah, site }) => {
  site.pages['/'] = '<button onclick="for (;;);">Spin</button>';
  writeFileSync(join(mynah.folder, 'plan.json'), JSON.stringify(planOf([{ action: 'navigate', value: site.url }, { action: 'click', target: { strategy: 'text', value: 'Spin' } }])));
  expect(await mynah.cli(['run', 'plan.json'])).toMatchObject({ code: 1, reason: expect.stringContaining('does not respond') });
  await expectNothingLeft(mynah);
});

test('a full disk is named, and nothing that was stored is lost', async ({ mynah, site }) => {
  test.skip(spawnSync('unshare', ['-rm', 'true']).status !== 0, 'A small disk needs a mount namespace');
  mkdirSync(mynah.home);
  const holder = spawn('unshare', ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=2m none "$0" && echo mounted && exec cat', mynah.home]);
  try {
    await once(holder.stdout, 'data');
    mynah.wrapper = ['nsenter', '--target', String(holder.pid), '--user', '--mount', '--preserve-credentials'];
    const ballast = `/proc/${holder.pid}/root${mynah.home}/ballast`;
    await mynah.serve();
    await showForm(mynah, site);
    const answer = site.pages['/sent'];
    site.pages['/sent'] = request => {
      expect(() => writeFileSync(ballast, Buffer.alloc(3e6))).toThrow('ENOSPC');
      return answer(request);
    };
    const during = await mynah.cli(['run', 'send']);
    expect([during.code, during.stderr], 'the run says how it ended, and that this is not stored').toEqual([0, expect.stringContaining('free space')]);
    expect(await mynah.cli(['run', 'send'])).toMatchObject({ code: 2, reason: expect.stringContaining('free space') });
    await expect(showForm(mynah, site, 'other')).rejects.toThrow('free space');
    rmSync(ballast);
    await showForm(mynah, site, 'other');
    expect((await mynah.cli(['run', 'other'])).code).toBe(0);
    const runs = await mynah.json(['runs', 'list']);
    expect([runs.length, site.received.length]).toEqual([2, 2]);
    expect((await mynah.json(['runs', 'show', runs[1].runId])).events[0].type).toBe('run_started');
    await mynah.stopServer();
  } finally {
    holder.kill();
  }
});

test('old runs are pruned by age or by size', async ({ mynah }) => {
  const ids = [(await mynah.json(['run', 'order-tea'])).runId, (await mynah.json(['run', 'order-tea'])).runId];
  writeFileSync(join(mynah.home, 'runs', ids[0], 'large'), Buffer.alloc(2e6));
  const prune = async (...flags) => [(await mynah.cli(['runs', 'prune', ...flags])).code, readdirSync(join(mynah.home, 'runs'))];
  expect([await prune(), await prune('--days', '1'), await prune('--days', '0', '--preview')]).toEqual([[2, ids], [0, ids], [0, ids]]);
  expect([await prune('--megabytes', '1.5'), await prune('--days', '0')]).toEqual([[0, [ids[1]]], [0, []]]);
  expect(await mynah.json(['runs', 'list'])).toEqual([]);
});
