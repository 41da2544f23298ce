// Several machines, each with its own data folder, that share Postgres, Redis and an S3 store.
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { showForm } from '../support/chores.js';
import { App, test as base, expect } from '../support/fixtures.js';
import { teachInvoices } from '../support/invoices.js';
import { startCluster } from '../support/servers.js';
import { TICKING, gate } from '../support/site.js';

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  cluster: async ({}, use) => {
    const cluster = await startCluster();
    await use(cluster);
    await cluster.close();
  },
});

async function startBatch(cluster, site, names) {
  const desk = await cluster.machine();
  await desk.serve();
  await showForm(desk, site);
  await desk.stopServer();
  writeFileSync(join(desk.folder, 'rows.csv'), `name,post_code\n${names.map(name => `${name},1\n`).join('')}`);
  const results = () => readFileSync(join(desk.folder, 'rows.results.csv'), 'utf8').trim().split('\r\n').slice(1).map(row => row.split(','));
  return { batch: desk.start(['batch', 'send', 'rows.csv', '--workers']), results, desk };
}

/** Does `act` when the site gets the row of that name, before it answers. */
function whenSent(site, name, act) {
  const answer = site.pages['/sent'];
  site.pages['/sent'] = async request => (request.form.name === name && await act(), answer(request));
}

test('a worker is killed midway: the other finishes, and the row that was cut off is flagged', async ({ cluster, site }) => {
  const { batch, results, desk } = await startBatch(cluster, site, [...'abcdef']);
  whenSent(site, 'b', () => doomed.child.kill('SIGKILL'));
  const doomed = await cluster.worker();
  await doomed.exit;
  await Promise.all([cluster.worker(), cluster.worker()]);
  expect((await batch.exit).reason).toContain('5 of 6 rows passed, 1 failed');
  expect(site.received.map(({ name }) => name).sort()).toEqual([...'abcdef']);
  expect(results().map(row => row[2])).toEqual(['passed', 'interrupted', 'passed', 'passed', 'passed', 'passed']);
  expect(existsSync(results()[0].find(cell => cell.endsWith('.jpg'))), 'a picture from another machine').toBe(true);
  expect((await desk.json(['runs', 'list'])).filter(({ status }) => status === 'interrupted')).toHaveLength(1);
});

test('a batch on workers is watched from the app of another machine', async ({ cluster, site, page }) => {
  const [{ batch }, watcher, held] = [await startBatch(cluster, site, [...'abc']), await cluster.machine(), gate()];
  whenSent(site, 'b', () => held.promise);
  await Promise.all([cluster.worker(), watcher.serve()]);
  const app = new App(page, watcher);
  await app.open('/runs');
  await page.getByRole('link', { name: 'send with rows.csv' }).click();
  await expect(page.getByRole('row')).toContainText([/Row 2.*Passed/, /Row 3.*Running/]);
  held.resolve();
  await app.result('Done');
  expect([(await batch.exit).code, site.received.map(({ name }) => name)]).toEqual([0, [...'abc']]);
});

test('a batch outlasts restarts of Postgres and Redis, and keeps to its site\'s throttle', async ({ cluster, site }) => {
  const { batch, desk } = await startBatch(cluster, site, [...'abcde']);
  const restarts = [];
  for (const [name, server] of [['b', cluster.postgres], ['c', cluster.redis]]) {
    whenSent(site, name, async () => {
      await server.stop();
      restarts.push(pause(2500).then(server.start));
    });
  }
  await Promise.all([1, 2].map(() => cluster.worker({ MYNAH_THROTTLE: 'example.com=600,localhost=3' })));
  expect((await batch.exit).reason).toContain('5 of 5 rows passed');
  // The batch can end while Redis is still away, and a server must not start after the cluster has closed.
  expect(await Promise.all(restarts)).toHaveLength(2);
  expect(site.received.map(({ name }) => name).sort()).toEqual([...'abcde']);
  const [, second, first] = (await desk.json(['runs', 'list'])).slice(2);
  expect(second.startedAt - first.startedAt).toBeGreaterThan(2900);
});

test('the app shows another machine\'s run live, through a restart of Redis, and aborts it', async ({ cluster, site, page }) => {
  const [desk, other] = [await cluster.machine(), await cluster.machine()];
  site.pages['/'] = `${TICKING}<script>setInterval(async () => { if ((await fetch("/next")).ok) document.body.append("Second") }, 100)</script>`;
  await desk.serve();
  const waitFor = text => ({ action: 'expect', assert: { kind: 'visibleText', expect: text, timeoutMs: 80_000 } });
  await desk.save('slow', [{ action: 'navigate', value: site.url }, waitFor('Second'), waitFor('Never')]);
  const run = other.start(['run', 'slow']);
  await run.until(/^2\/3/m);
  const [app, [{ runId }]] = [new App(page, desk), await desk.json(['runs', 'list'])];
  await app.open(`/runs/${runId}`);
  await app.viewport.locator('canvas:not([data-frames="0"])').waitFor();
  await expect(page.locator('[data-state=running]')).toContainText('Second');
  await cluster.redis.stop();
  expect((await desk.json(['doctor'])).filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(['Redis']);
  site.pages['/next'] = '';
  await cluster.redis.start();
  await expect(page.locator('[data-state=running]')).toContainText('Never');
  await app.button('Abort').click();
  await app.result('Aborted');
  expect((await run.exit).reason).toContain('aborted');
  const shared = () => readdirSync(cluster.files, { recursive: true }).filter(path => path.includes('.'));
  // An abort does not wait for a last picture, so this may be that of an earlier step.
  const picture = shared().find(path => path.includes(runId) && path.endsWith('.jpg')).replace('bucket/mynah/', '');
  expect((await fetch(`${desk.url}/files/${picture}`)).headers.get('content-type')).toBe('image/jpeg');
  await desk.cli(['runs', 'delete', runId]);
  expect(shared()).toEqual([]);
});

test('one command moves a SQLite home to Postgres, where another machine finds all of it', async ({ cluster, mynah, site }) => {
  const { recording } = await teachInvoices(mynah, site);
  const { runId } = await mynah.json(['run', 'task']);
  await mynah.cli(['schedules', 'add', 'task', 'every week']);
  const all = machine => Promise.all([['plans', 'list'], ['plans', 'show', 'task'], ['runs', 'show', runId], ['schedules', 'list'], ['recordings', 'list']].map(args => machine.json(args)));
  const [before, other] = [await all(mynah), await cluster.machine()];
  await mynah.serve();
  expect((await mynah.cli(['migrate'], cluster.env)).reason).toContain('another Mynah is at work');
  await mynah.stopServer();
  expect((await mynah.cli(['migrate'], cluster.env)).code).toBe(0);
  expect(await all(other)).toEqual(before);
  expect((await other.cli(['recordings', 'learn', recording])).stdout).toContain('Click Pay in the row of');
  expect((await mynah.cli(['migrate'], cluster.env)).reason).toContain('has Mynah\'s data already');
  expect((await mynah.cli(['plans', 'list'])).reason).toContain('moved to Postgres');

  await cluster.postgres.stop();
  const refused = await other.cli(['plans', 'list']);
  expect([refused.code, refused.reason.includes('DATABASE_URL'), refused.stderr.includes('database-password')]).toEqual([2, true, false]);
});

test('PgBouncer works in session mode, and its other modes are refused with the setting to change', async ({ cluster, site }) => {
  const [desk, lenient] = [await cluster.machine(), 'ignore_startup_parameters = extra_float_digits'];
  for (const [settings, advice] of [[[], lenient], [[lenient, 'pool_mode = transaction'], 'pool_mode to session'], [[lenient, 'pool_mode = statement'], 'pool_mode to session']]) {
    const { stdout, stderr } = await desk.cli(['doctor'], { DATABASE_URL: await cluster.pooler(...settings) });
    expect(stdout + stderr).toContain(advice);
  }
  cluster.env.DATABASE_URL = await cluster.pooler(lenient, 'pool_mode = session');
  const { batch } = await startBatch(cluster, site, [...'ab']);
  await cluster.worker();
  expect((await batch.exit).code).toBe(0);
  expect(site.received.map(({ name }) => name)).toEqual([...'ab']);
});
