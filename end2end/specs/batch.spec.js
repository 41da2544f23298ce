// A plan for each row of a sheet, and on a schedule.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { showForm } from '../support/chores.js';
import { App, expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';

function sheet(mynah, content) {
  writeFileSync(join(mynah.folder, 'rows.csv'), content);
  return join(mynah.folder, 'rows.csv');
}
const results = mynah => readFileSync(join(mynah.folder, 'rows.results.csv'), 'utf8').trim().split('\r\n');
const names = site => site.received.map(({ name }) => name);

test.beforeEach(async ({ mynah, site }) => {
  await mynah.serve();
  await showForm(mynah, site);
});

test('a bad row does not stop the rest, and the results are a copy of the sheet', async ({ mynah, site }) => {
  await showForm(mynah, site, 'other');
  const content = Buffer.from('Orders for May\r\n\r\nNAME;Post Code;plan\r\nMüller;01234;\r\nbad;2;\r\n;;\r\nx;3;missing\r\ny;4;;extra\r\n=cmd;5;other\r\n', 'latin1');
  const path = sheet(mynah, content);
  expect(await mynah.cli(['batch', 'send', path])).toMatchObject({ code: 1, reason: expect.stringContaining('2 of 5 rows passed, 3 failed') });
  expect(site.received).toEqual([{ name: 'Müller', code: '01234' }, { name: 'bad', code: '2' }, { name: '=cmd', code: '5' }]);
  expect(readFileSync(path)).toEqual(content);
  expect(results(mynah).slice(2)).toEqual([
    'NAME;Post Code;plan;;status;error;receipt;screenshot_link;audio_link;sent;changes;evidence;attempt',
    expect.stringMatching(/^Müller;01234;;;passed;;'=R-01234;\/.*jpg;;/), expect.stringMatching(/;stopped;.*that name is invalid/), '',
    expect.stringMatching(/;invalid;There is no plan named/), expect.stringMatching(/;invalid;It has more cells/), expect.stringMatching(/^'=cmd;5;other;;passed/),
  ]);

  const mended = results(mynah).join('\n').replace('bad;', 'good;').replace('x;3;missing', 'x;3;other');
  await mynah.cli(['batch', 'send', sheet(mynah, mended)]);
  expect(names(site).slice(3), 'only failed rows that had sent nothing are run').toEqual(['x']);
  await mynah.cli(['batch', 'send', sheet(mynah, results(mynah).join('\n').replace(';interrupted;', ';;'))]);
  expect(names(site).slice(4), 'an emptied status allows the row that was sent').toEqual(['good']);
});

test('a sheet that lacks a column is refused before any row is run', async ({ mynah, site }) => {
  const path = sheet(mynah, 'name,zip\nAda,1');
  const preview = await mynah.json(['batch', 'send', '--preview', sheet(mynah, 'name,zip,post_code\nTotal,1,2\n---,--\nTotal:,,3')]);
  expect(preview.sample.map(({ state }) => state)).toEqual(['waiting', 'invalid', 'invalid']);
  sheet(mynah, 'name,zip\nAda,1');
  expect(await mynah.cli(['batch', 'send', path])).toMatchObject({ code: 2, reason: expect.stringContaining('no column for: post_code') });
  expect(await mynah.cli(['batch', 'send', path, '--defaults', '--output', path])).toMatchObject({ code: 2, reason: expect.stringContaining('never changed') });
  expect(await mynah.cli(['batch', 'send', path, '--var', 'post_code=9'])).toMatchObject({ code: 0 });
  expect(site.received).toEqual([{ name: 'Ada', code: '9' }]);
});

test('a batch that is killed resumes, repeats no row, and flags the one that was cut off', async ({ mynah, site }) => {
  await mynah.stopServer();
  const path = sheet(mynah, 'name,post_code\na,1\nb,2\nc,3\nd,4\n');
  const first = mynah.start(['batch', 'send', path]);
  const answer = site.pages['/sent'];
  site.pages['/sent'] = request => (request.form.name === 'b' && first.child.kill('SIGKILL'), answer(request));
  await first.exit;
  expect((await mynah.cli(['batch', 'send', path])).reason).toContain('3 of 4 rows passed, 1 failed');
  await mynah.cli(['batch', 'send', path]);
  expect(names(site)).toEqual(['a', 'b', 'c', 'd']);
  expect(results(mynah)[2]).toMatch(/^b,2,interrupted,.*Look at the site/);
});

test('a sheet that was edited, or is started twice at once, sends no row twice unless it is told to', async ({ mynah, site, app, page }) => {
  const batch = (content, ...flags) => mynah.cli(['batch', 'send', sheet(mynah, `name,post_code\n${content}`), ...flags]);
  await Promise.all([batch('a,1\nbad,2'), mynah.cli(['batch', 'send', 'rows.csv'])]);
  expect(await batch('good,2\na,1')).toMatchObject({ code: 2, reason: expect.stringContaining('has run 2 of this sheet') });
  expect((await batch('a,1\nbad,2\ngood,5', '--skip-done')).reason).toContain('2 of 3 rows passed');
  expect(readFileSync(join(mynah.folder, 'rows.results.before.csv'), 'utf8')).toContain('bad,2,stopped');
  expect((await batch('a,1\nbad,2\ngood,5', '--profile', 'other')).reason).toContain('another profile');
  await app.open('/plans/send');
  await page.getByRole('tab', { name: 'Batch' }).click();
  await page.getByLabel('Choose a sheet').setInputFiles(sheet(mynah, 'post_code,name,remark\n1,a,x\n2,bad,x\n3,c,x'));
  await app.button('Run only the others').click();
  await app.result('Done, with failures');
  await batch('a,1', '--again');
  expect(names(site)).toEqual(['a', 'bad', 'good', 'c', 'a']);
});

test('rows that wait in a paused batch move to a later one that has them', async ({ mynah, site }) => {
  await mynah.stopServer();
  const content = 'name,post_code\na,1\nb,2\n';
  const first = mynah.start(['batch', 'send', sheet(mynah, content)], { MYNAH_THROTTLE: '*=600' });
  await first.until(/1 of 2 rows passed/);
  first.child.kill('SIGINT');
  expect((await first.exit).reason).toContain('0 failed, 1 left');
  await mynah.cli(['batch', 'send', sheet(mynah, results(mynah).join('\n'))]);
  expect((await mynah.cli(['batch', 'send', sheet(mynah, content)])).stderr).toContain('A later batch took this row over');
  expect(names(site)).toEqual(['a', 'b']);
});

test('a sheet is dropped on the app, previewed, paused and resumed', async ({ page, site, mynah, app }) => {
  await app.open('/plans/send');
  await page.getByRole('tab', { name: 'Batch' }).click();
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(['Name,Remark\na,x\nb,x\nc,x\nd,x\ne,x,y\n'], 'rows.csv'));
    return data;
  });
  await page.locator('.drop-zone').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText(/5 rows.*Name → name.*Remark: not used.*every row gets “1000”.*Row 6 will not be run/);
  await inspect(page, 'preview');
  const [answer, held] = [site.pages['/sent'], {}];
  site.pages['/sent'] = request => new Promise(resolve => { held.release = () => resolve(answer(request)); });
  await app.button('Run every row').click();
  await expect.poll(() => names(site)).toEqual(['a']);
  await app.button('Pause').click();
  await app.result('Paused');
  site.pages['/sent'] = answer;
  held.release();
  await expect(page.getByText('1 of 5 rows passed')).toBeVisible();
  await app.button('Resume').click();
  await app.result('Done, with failures');
  await inspect(page, 'batch');
  expect(names(site)).toEqual(['a', 'b', 'c', 'd']);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'Results' }).click()]);
  expect(readFileSync(await download.path(), 'utf8').match(/passed/g)).toHaveLength(4);
  expect(await mynah.json(['runs', 'list'])).toHaveLength(4);
});

test('a schedule outlives a restart, never overlaps itself, and reports a failure', async ({ page, site, mynah, app }) => {
  site.pages['/hook'] = '';
  await app.open('/plans/send');
  await page.getByRole('tab', { name: 'Schedule' }).click();
  await app.enter('When', 'now and then');
  await expect(page.getByRole('alert')).toContainText('neither an interval nor a cron line');
  await app.enter('Time zone', 'Asia/Tokyo');
  await app.enter('When', '30 8 * * MON');
  await expect(page.locator('.times')).toHaveText(/^Next: Mon \S+ 08:30 JST · Mon/);
  await app.button('Add the schedule').click();
  await app.button('Pause').click();
  await expect(app.button('Resume')).toBeVisible();
  await inspect(page, 'schedule');

  const answer = site.pages['/sent'];
  site.pages['/sent'] = request => new Promise(resolve => setTimeout(resolve, 2500, answer(request)));
  const { id } = await mynah.json(['schedules', 'add', 'send', 'every 1s', '--var', 'name=bad', '--webhook', `${site.url}/hook`]);
  await mynah.serve();
  await expect.poll(() => site.received.filter(body => typeof body === 'string').map(body => JSON.parse(body)), { timeout: 90_000 })
    .toContainEqual(expect.objectContaining({ plan: 'send', status: 'stopped', error: expect.stringContaining('invalid') }));
  await app.open('/');
  await page.getByRole('link', { name: 'See why' }).click();
  await expect(page.getByRole('alert')).toContainText('that name is invalid');
  await app.open('/schedules');
  await expect(page.getByText(/The last run failed.*that name is invalid/)).toBeVisible();
  await mynah.cli(['schedules', 'pause', id]);
  await inspect(page, 'schedules');
  expect((await mynah.json(['schedules', 'list']))[1].latest.map(job => job.error)).toContain('The run before it had not ended.');
  const runs = (await mynah.json(['runs', 'list'])).reverse();
  runs.slice(1).forEach((run, i) => expect(run.startedAt).toBeGreaterThanOrEqual(runs[i].startedAt + runs[i].durationMs - 50));
});

test('an unattended run gets its secret from the system keyring', async ({ mynah, site, page }) => {
  await showForm(mynah, site, 'private', { vars: { name: 'Acme' }, secrets: ['post_code'] });
  const path = sheet(mynah, 'name\nAda');
  expect(await mynah.cli(['batch', 'private', path])).toMatchObject({ code: 2, reason: expect.stringContaining('MYNAH_SECRET_POST_CODE') });

  const env = { PATH: process.env.PATH, HOME: mynah.folder, XDG_RUNTIME_DIR: mynah.temp, DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(mynah.temp, 'bus')}` };
  const policy = '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  writeFileSync(join(mynah.temp, 'bus.conf'), `<busconfig><type>session</type><listen>${env.DBUS_SESSION_BUS_ADDRESS}</listen>${policy}</busconfig>`);
  const bus = spawn('dbus-daemon', ['--nofork', '--print-address', `--config-file=${join(mynah.temp, 'bus.conf')}`], { env });
  await once(bus.stdout, 'data');
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env });
  try {
    keyring.stdin.end('a password for this test');
    mynah.env.DBUS_SESSION_BUS_ADDRESS = env.DBUS_SESSION_BUS_ADDRESS;
    await expect.poll(async () => (await mynah.start(['secrets', 'set', 'private', 'post_code'], {}, 'Kept-Secret-9\n').exit).stderr).toBe('');
    expect((await mynah.cli(['batch', 'private', path])).code).toBe(0);
    expect([site.received, await mynah.filesHolding('Kept-Secret')]).toEqual([[{ name: 'Ada', code: 'Kept-Secret-9' }], []]);

    await mynah.cli(['plans', 'copy', 'private', 'other']);
    await mynah.serve();
    const app = new App(page, mynah);
    await app.open('/plans/other');
    await page.getByRole('tab', { name: 'Schedule' }).click();
    await app.enter('post_code', 'Kept-Secret-7', page.getByRole('form', { name: 'Missing secrets' }));
    await expect.poll(async () => (await mynah.post('secrets/lacking', { plan: 'other' })).body).toEqual([]);
    await mynah.cli(['plans', 'rename', 'other', 'renamed']);
    await mynah.cli(['batch', 'renamed', path]);
    expect(site.received.at(-1)).toEqual({ name: 'Ada', code: 'Kept-Secret-7' });
  } finally {
    for (const daemon of [keyring, bus]) daemon.kill();
  }
});
