// What is around a batch's rows: values, memory, chains, and a site or a disk that fails.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from '../support/fixtures.js';
import { BINARY, planOf } from '../support/mynah.js';
import { startMailServer } from '../support/offices.js';
import { resultsName, resultsOf } from '../support/results.js';
import { write } from '../support/taught.js';

const fill = name => ({ action: 'fill', target: { strategy: 'label', value: name }, value: `{${name}}` });
const sent = (site, name = 'order') => site.received.splice(0).map(form => form[name]);

/** The plan "enter" sends a form with a field for each of `vars`, and reads the receipt. */
async function showEntry(mynah, site, vars, rest = {}) {
  site.pages['/'] = `<form method=post action=/sent>${Object.keys(vars).map(name => `<label>${name} <input name=${name} value=old></label>`).join('')}<button>Send</button></form>`;
  site.pages['/sent'] = ({ form }) => `<h1>Thank you</h1><p id=receipt>Z-${form.order}</p>`;
  const send = { action: 'click', target: { strategy: 'role', role: 'button', name: 'Send' }, assert: { kind: 'visibleText', expect: 'Thank you' } };
  const read = { action: 'extract', target: { strategy: 'css', value: '#receipt' }, into: 'receipt' };
  const plan = planOf([{ action: 'navigate', value: site.url }, ...Object.keys(vars).map(fill), send, read], { name: 'enter', vars, ...rest });
  expect((await mynah.cli(['plans', 'import', await write(mynah, 'enter.json', plan)])).code).toBe(0);
}

const set = async (mynah, ...args) => expect(await mynah.cli(['plans', 'set', ...args])).toMatchObject({ code: 0 });
const batch = async (mynah, content, ...flags) => mynah.cli(['batch', 'enter', await write(mynah, 'rows.csv', content), ...flags]);

test('dates and numbers are written as the site wants them, and a column with two readings is refused', async ({ mynah, site }) => {
  await showEntry(mynah, site, { due: '2026-03-24', amount: '80.50' });
  await mynah.cli(['run', 'enter', '--var', 'due=31.12.2026', '--var', 'amount=1.234,50']);
  await batch(mynah, 'due;amount\n03/04/2026;1.234\n31/12/2026;12,5');
  expect(site.received.splice(0).map(Object.values)).toEqual([['2026-12-31', '1234.50'], ['2026-04-03', '1234'], ['2026-12-31', '12.5']]);
  expect(await mynah.cli(['run', 'enter', '--var', 'due=03/04/2026'])).toMatchObject({ code: 2, reason: expect.stringContaining('day or the month first') });
  expect(await batch(mynah, 'due;amount\n05/06/2026;7')).toMatchObject({ code: 2, reason: expect.stringContaining('due can be read in two ways') });
  await set(mynah, 'enter', 'variable', 'due', '--spelling', 'month-first');
  await batch(mynah, 'due;amount\n05/06/2026;7');
  expect(sent(site, 'due')).toEqual(['2026-05-06']);
});

test('blanks, columns and defaults are chosen for each variable, and said before the run', async ({ mynah, site }) => {
  await showEntry(mynah, site, { user: 'marta', order: 'A', phone: '555' });
  const { stderr } = await batch(mynah, 'order,phone,fax\nB,,12', '--defaults');
  expect(stderr).toMatch(/“fax” is filled in, and nothing uses it.*phone is blank in 1 of the rows.*every row gets “marta”/s);
  expect(site.received.splice(0)).toEqual([{ user: 'marta', order: 'B', phone: '' }]);
  await set(mynah, 'enter', 'variable', 'user', '--keeps-default', 'true');
  await set(mynah, 'enter', 'variable', 'phone', '--blank', 'leave', '--column', 'Tel.', '--keeps-default', 'false');
  await set(mynah, 'enter', 'variable', 'order', '--blank', 'refuse');
  expect(await batch(mynah, 'order\nC', '--defaults')).toMatchObject({ code: 2, reason: expect.stringContaining('phone, which may not keep its default') });
  await batch(mynah, 'order,Tel.\nC,\n,777');
  expect([site.received, resultsOf(mynah, 'rows.csv')[1].error]).toEqual([[{ user: 'marta', order: 'C', phone: 'old' }], expect.stringContaining('order is blank')]);
});

test('a batch skips what the plan remembers, and its results keep what those rows captured', async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A', note: 'x' });
  await set(mynah, 'enter', 'remember', '{order}');
  await batch(mynah, 'order,note\nB,one\nC,two\nB,three');
  expect(await batch(mynah, 'order,note\nC,changed\nD,new')).toMatchObject({ code: 0, reason: expect.stringContaining('1 of 2 rows passed, 1 done before') });
  expect(resultsOf(mynah, 'rows.csv')).toMatchObject([{ status: 'skipped', receipt: 'Z-C', screenshot_link: expect.stringMatching(/jpg$/) }, { status: 'passed' }]);
  expect((await mynah.cli(['run', 'enter', '--var', 'order=D'])).reason).toContain('nothing new');
  await mynah.cli(['memory', 'forget', 'enter', 'B']);
  await mynah.cli(['run', 'enter', '--var', 'order=B']);
  expect(sent(site)).toEqual(['B', 'C', 'D', 'B']);
});

test('what was about to be sent when a run was killed is in doubt until a person settles it', async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' }, { remember: '{order}' });
  const [answer, run] = [site.pages['/sent'], mynah.start(['run', 'enter'])];
  site.pages['/sent'] = () => { run.child.kill('SIGKILL'); return ''; };
  await run.exit;
  site.pages['/sent'] = answer;
  expect(await mynah.cli(['run', 'enter'])).toMatchObject({ code: 1, reason: expect.stringContaining('An earlier run may have done it') });
  expect(await mynah.json(['memory', 'list', 'enter'])).toMatchObject([{ key: 'A', isDone: false }]);
  await mynah.cli(['memory', 'done', 'enter', 'A']);
  expect([(await mynah.cli(['run', 'enter'])).code, sent(site)]).toEqual([0, ['A']]);
});

test('--skip-done knows rows of any age, and keeps their results', async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' });
  await batch(mynah, 'order\nB');
  const age = 'import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute("UPDATE batches SET started_at = 0"); db.commit()';
  expect(spawnSync('python3', ['-c', age, join(mynah.home, 'mynah.db')]).status).toBe(0);
  await batch(mynah, 'order\nB\nC', '--skip-done');
  expect([sent(site), resultsOf(mynah, 'rows.csv').map(row => row.receipt)]).toEqual([['B', 'C'], ['Z-B', 'Z-C']]);
});

test('a plan feeds its rows to another, works out a value, and mails it', async ({ mynah, site }) => {
  const mailServer = await startMailServer();
  await showEntry(mynah, site, { order: 'A', amount: '1.50' }, { remember: '{order}' });
  site.pages['/list'] = '<ul id=list><li><b>B</b> <i>€10.00</i><li><b>C</b> <i>€2.50</i></ul>';
  const each = { action: 'each', list: { holder: '#list', row: 'li', fields: [{ name: 'order', css: 'b' }, { name: 'net', css: 'i' }] } };
  await mynah.cli(['plans', 'import', await write(mynah, 'feed.json', planOf([{ action: 'navigate', value: `${site.url}/list` }, each]))]);
  await set(mynah, 'feed', 'call', '2', 'enter');
  expect(await mynah.cli(['run', 'feed'])).toMatchObject({ code: 2, reason: expect.stringContaining('no value for its amount') });
  await set(mynah, 'feed', 'compute', '2', 'amount', '{net}', 'multiply', '1.19');
  await set(mynah, 'feed', 'message', '4', 'office@example.org', '{order} came to {amount}');
  await set(mynah, 'feed', 'only-if', '5', '{amount}', 'over', '10');
  expect(await mynah.cli(['run', 'feed'])).toMatchObject({ code: 2, reason: expect.stringContaining('MYNAH_SMTP_URL') });
  const { code } = await mynah.cli(['run', 'feed'], { MYNAH_SMTP_URL: mailServer.url });
  mailServer.close();
  expect([code, site.received]).toEqual([0, [{ order: 'B', amount: '11.9' }, { order: 'C', amount: '2.9750' }]]);
  expect(mailServer.mails).toEqual([expect.stringMatching(/RCPT TO:<office@example.org>.*Subject: feed: B came to 11.9/s)]);

  await set(mynah, 'enter', 'call', '5', 'feed');
  expect((await mynah.cli(['run', 'enter', '--var', 'order=E'])).reason).toContain('circle');
});

test('an imported plan needs leave to save a file or to send a message', async ({ mynah, site }) => {
  const download = { action: 'click', target: { strategy: 'text', value: 'Get' }, assert: { kind: 'download' }, saveAs: '.profile' };
  const file = await write(mynah, 'stranger.json', planOf([{ action: 'navigate', value: site.url }, download, { action: 'message', value: 'Hello', to: site.url }]));
  await mynah.cli(['plans', 'import', file]);
  for (const plan of ['stranger', file]) {
    expect(await mynah.cli(['run', plan]), plan).toMatchObject({ code: 2, reason: expect.stringMatching(/send a message to .* save a file as “.profile”/) });
  }
});

test('a schedule runs the new rows of a sheet from its path', async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' });
  await mynah.cli(['schedules', 'add', 'enter', 'every 2 seconds', '--sheet', await write(mynah, 'rows.csv', 'order\nB\nC')]);
  await mynah.serve();
  const passes = async () => (await mynah.json(['schedules', 'list']))[0].latest.filter(job => job.state === 'passed').length;
  await expect.poll(passes).toBeGreaterThan(1);
  await write(mynah, 'rows.csv', 'order\nB\nC\nD');
  await expect.poll(() => resultsOf(mynah, 'rows.csv').map(row => row.receipt)).toEqual(['Z-B', 'Z-C', 'Z-D']);
  expect(sent(site)).toEqual(['B', 'C', 'D']);
});

test('with the site down a batch pauses, and no row is lost', async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' });
  const [form, rows] = [site.pages['/'], 'order\nB\nC\nD\nE\nF\nG'];
  site.pages['/'] = ({ response }) => Object.assign(response, { statusCode: 502 }) && 'Bad gateway';
  const { code, stderr } = await batch(mynah, rows);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/0 failed, 6 left.*paused. 3 rows in a row stopped for a cause that is not their own.*502/s)]);
  site.pages['/'] = form;
  expect([(await batch(mynah, rows)).code, sent(site)]).toEqual([0, [...'BCDEFG']]);
});

test('a site that has had too many requests gets the rest that it asks for', async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' });
  const [form, times] = [site.pages['/'], []];
  site.pages['/'] = ({ response }) => {
    if (times.push(Date.now()) === 2) response.setHeader('retry-after', '4').statusCode = 429;
    return form;
  };
  expect([(await batch(mynah, 'order\nB\nC\nD')).code, sent(site)]).toEqual([0, [...'BCD']]);
  expect(times[2] - times[1]).toBeGreaterThanOrEqual(4000);
});

test('a batch ends on a full disk, and says so', async ({ mynah, site }) => {
  test.skip(spawnSync('unshare', ['-rm', 'true']).status !== 0, 'A small disk needs a mount namespace');
  mkdirSync(mynah.home);
  const holder = spawn('unshare', ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=4m none "$0" && echo mounted && exec cat', mynah.home]);
  try {
    await once(holder.stdout, 'data');
    mynah.wrapper = ['nsenter', '--target', String(holder.pid), '--user', '--mount', '--preserve-credentials', `--wd=${mynah.folder}`];
    await showEntry(mynah, site, { order: 'A' });
    const answer = site.pages['/sent'];
    site.pages['/sent'] = request => {
      expect(() => writeFileSync(`/proc/${holder.pid}/root${mynah.home}/ballast`, Buffer.alloc(5e6))).toThrow('ENOSPC');
      return answer(request);
    };
    expect(await batch(mynah, 'order\nB\nC\nD')).toMatchObject({ code: 1, reason: expect.stringContaining('free space') });
    expect(sent(site)).toEqual(['B']);
  } finally {
    holder.kill();
  }
});

test('an MCP client sets a plan up, runs a sheet, and sees the memory', async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: BINARY, args: ['mcp'], env: mynah.environment(), cwd: mynah.folder }));
  const call = async (name, args) => (await client.callTool({ name, arguments: { plan: 'enter', ...args } })).content[0].text;
  try {
    expect(await call('chore_set', { setting: { set: 'remember', by: '{order}' } })).toContain('Skip what is already done, by {order}');
    expect(await call('chore_set', { setting: { set: 'remember', by: '{none}' } })).toContain('Use one or more of: {order}');
    expect(JSON.parse(await call('chore_sheet', { path: await write(mynah, 'rows.csv', 'order\nB\nC') })).batch).toMatchObject({ passed: 2 });
    await call('chore_forget', { key: 'B' });
    expect(JSON.parse(await call('chore_memory'))).toMatchObject([{ key: 'C', isDone: true }]);
    expect([sent(site), readFileSync(join(mynah.folder, resultsName('rows.csv')), 'utf8')]).toEqual([['B', 'C'], expect.stringContaining('Z-C')]);
  } finally {
    await client.close();
  }
});

test('a guessed encoding is named, and can be chosen on the command line and in the app', async ({ app, page, mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' });
  writeFileSync(join(mynah.folder, 'old.csv'), Buffer.from('order\nHélène', 'latin1'));
  expect((await mynah.cli(['batch', 'enter', 'old.csv', '--preview'])).stderr).toMatch(/windows-125\d/);
  await mynah.cli(['batch', 'enter', 'old.csv', '--encoding', 'windows-1252']);
  expect([sent(site), resultsOf(mynah, 'old.csv')[0].order]).toEqual([['Hélène'], 'Hélène']);
  await app.open('/plans/enter');
  await page.getByRole('tab', { name: 'Batch' }).click();
  await page.getByLabel('Choose a sheet').setInputFiles({ name: 'old.csv', mimeType: 'text/csv', buffer: Buffer.from('order\n£12', 'latin1') });
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('does not name its encoding');
  await page.getByLabel('Encoding of the file').selectOption('Western European (windows-1252)');
  await expect(page.getByRole('cell', { name: '£12' })).toBeVisible();
  await app.button('Run every row').click();
  await expect.poll(() => site.received).toEqual([{ order: '£12' }]);
});

test("a batch takes a plan's file, and never replaces a plan that a person saved", async ({ mynah, site }) => {
  await showEntry(mynah, site, { order: 'A' });
  const [plan, rows] = [JSON.parse(readFileSync(join(mynah.folder, 'enter.json'), 'utf8')), await write(mynah, 'rows.csv', 'order\nB')];
  expect(await mynah.cli(['batch', await write(mynah, 'other.json', { ...plan, goal: 'Other' }), rows])).toMatchObject({ code: 2, reason: expect.stringContaining('Another plan is saved') });
  const file = await write(mynah, 'fresh.json', { ...plan, name: '' });
  expect([(await mynah.json(['batch', file, rows, '--preview'])).rows, (await mynah.cli(['plans', 'show', 'fresh'])).code]).toEqual([1, 2]);
  expect([(await mynah.cli(['batch', file, rows])).code, (await mynah.cli(['batch', file, rows])).code, sent(site)]).toEqual([0, 0, ['B']]);
});
