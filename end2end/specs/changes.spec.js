// What a run sends: receipts, evidence, rehearsals, approval, secrets and refusals.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { PASSWORD, SIGN_IN, paymentForm, redirect, type, unanswered } from '../support/bank.js';
import { expect } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { BINARY, planOf } from '../support/mynah.js';
import { resultsOf } from '../support/results.js';
import { startSite } from '../support/site.js';
import { run, testWithPayment, withoutTraffic, write } from '../support/taught.js';
import { recordIn } from '../support/teach.js';

const SECRET = 'other Pass/77+ü';
const test = testWithPayment({ signsIn: true });
test.use({ settings: { MYNAH_SECRET_PASSWORD: SECRET } });

const VALUES = ['--var', 'reference=R-1', '--var', 'amount=75'];
const STORED = { ccy: 'EUR', ref: 'R-1', amt: '75', spd: 'n' };
const FIELDS = expect.arrayContaining([{ label: 'Reference', value: 'R-1' }, { label: 'Amount', value: '75' }, { label: 'Speed', value: 'Normal' }]);
const SHEET = 'user,reference,amount\nada,R-1,75\nada,R-2,80\n';

const chargeDollars = bank => { bank.pages['/new'] = () => paymentForm(bank.token(), { currency: 'USD' }); };
const receipt = page => page.getByRole('region', { name: 'Changes' }).getByRole('listitem');

/** Checking a screen at every size is slow, so most are checked only when their pictures are asked for. */
const picture = (page, name) => process.env.SCREENSHOTS && inspect(page, name);

async function openPlan(app) {
  await app.open('/plans/task');
  for (const [label, value] of Object.entries({ reference: 'R-1', amount: '75', password: SECRET })) await app.page.getByLabel(label, { exact: true }).fill(value);
}

test('a run has a receipt in the page\'s words, and nothing that is stored holds a password, a cookie or a token', async ({ mynah, bank, page }) => {
  const { code, result, stdout, stderr, reason } = await run(mynah, ['task', ...VALUES, '--strict']);
  expect([code, reason]).toEqual([0, expect.stringContaining('the site accepted each change')]);
  expect(result).toMatchObject({
    evidence: 'request',
    sent: 'yes',
    changes: [
      { isSignIn: true, outcome: 'accepted' },
      { request: `POST ${new URL(bank.url).host}/payments`, fields: FIELDS, outcome: 'accepted', httpStatus: 303, answer: expect.stringContaining('as shown') },
    ],
  });
  expect(stderr).toMatch(/^Accepted: .*Reference: R-1, Amount: 75/m);
  expect([bank.signIns, bank.payments]).toEqual([[{ user: 'ada', password: SECRET }], [STORED]]);

  const report = (await mynah.cli(['runs', 'export', result.runId])).stdout;
  await page.setContent(report);
  await expect(page.locator('.card', { hasText: '/payments' }).last()).toContainText(/Accepted.*Reference\s*R-1\s*Amount\s*75.*answered as shown/);

  expect(await mynah.filesHolding('REF-4711'), 'the search reaches the recording').toContainEqual(expect.stringMatching(/\.jsonl?$/));
  const spellings = text => [text, encodeURIComponent(text), String(new URLSearchParams({ '': text })).slice(1), Buffer.from(text).toString('base64')];
  for (const secret of [...[PASSWORD, SECRET].flatMap(spellings), ...bank.issued]) {
    expect.soft(await mynah.filesHolding(secret), `files that hold ${secret}`).toEqual([]);
    expect.soft([stdout, stderr, report].some(text => text.includes(secret)), `${secret} is printed`).toBe(false);
  }
});

test('a rehearsal signs in, shows the first change, and sends nothing', async ({ mynah, bank }) => {
  const { code, result, stderr, reason } = await run(mynah, ['task', ...VALUES, '--rehearse']);
  expect([code, reason]).toEqual([0, expect.stringContaining('Nothing was sent')]);
  expect(result).toMatchObject({ rehearsal: true, sent: 'no', evidence: 'none', changes: [{ isSignIn: true, outcome: 'accepted' }, { outcome: 'rehearsed', fields: FIELDS }] });
  expect(stderr).toMatch(/^Would be sent: .*Reference: R-1/m);
  expect(bank.signIns).toHaveLength(1);

  chargeDollars(bank);
  expect(await run(mynah, ['task', ...VALUES, '--rehearse'])).toMatchObject({ code: 1, reason: expect.stringMatching(/USD.*EUR.*Nothing was sent/) });
  expect(bank.payments).toEqual([]);
});

test('a batch is rehearsed with nothing sent, and then has a receipt for each row', async ({ mynah, bank }) => {
  const sheet = await write(mynah, 'rows.csv', SHEET);
  const rehearsal = await mynah.cli(['batch', 'task', sheet, '--rehearse', '--json']);
  expect(rehearsal).toMatchObject({ code: 0, reason: '2 of 2 rows agree with what was shown. Nothing was sent.' });
  expect(rehearsal.stderr).toMatch(/^Row 3\. Would be sent: .*Reference: R-2, Amount: 80/m);
  expect(JSON.parse(rehearsal.stdout).rows[0]).toMatchObject({ row: 2, ok: true, changes: [{ isSignIn: true }, { outcome: 'rehearsed', fields: FIELDS }] });
  expect(bank.payments).toEqual([]);

  expect((await mynah.cli(['batch', 'task', sheet])).code).toBe(0);
  expect(resultsOf(mynah, sheet)).toMatchObject([
    { status: 'passed', sent: 'yes', changes: expect.stringMatching(/^Accepted: .*Reference: R-1, Amount: 75.*answered as shown/) },
    { status: 'passed', sent: 'yes', changes: expect.stringMatching(/^Accepted: .*Reference: R-2, Amount: 80/) },
  ]);
  expect(bank.references()).toEqual(['R-1', 'R-2']);
});

test('an agent rehearses through MCP, and gets the receipt', async ({ mynah, bank }) => {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: BINARY, args: ['mcp'], env: mynah.environment(), cwd: mynah.folder }));
  const call = async more => {
    const { content, isError } = await client.callTool({ name: 'plan_task', arguments: { user: 'ada', reference: 'R-1', amount: '75', ...more } });
    expect(isError, content[0].text).toBeFalsy();
    return JSON.parse(content[0].text);
  };
  try {
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === 'plan_task').inputSchema.properties.rehearse).toMatchObject({ type: 'boolean' });
    expect(await call({ rehearse: true })).toMatchObject({ sent: 'no', changes: [{ isSignIn: true }, { outcome: 'rehearsed', fields: FIELDS }] });
    expect(bank.payments).toEqual([]);
    expect(await call()).toMatchObject({ sent: 'yes', evidence: 'request', changes: [{ isSignIn: true }, { outcome: 'accepted', fields: FIELDS }] });
    expect(bank.payments).toEqual([STORED]);
  } finally {
    await client.close();
  }
});

test('with --approve, a change leaves only on a yes in the terminal', async ({ mynah, bank }) => {
  const refused = await run(mynah, ['task', ...VALUES, '--approve'], 'n\n');
  expect(refused).toMatchObject({ code: 1, reason: expect.stringMatching(/not approved.*Nothing was sent/), result: { sent: 'no', changes: [{ isSignIn: true }, { outcome: 'held' }] } });
  expect(bank.payments).toEqual([]);

  const { code, stderr } = await run(mynah, ['task', ...VALUES, '--approve'], 'y\n');
  expect(stderr.match(/^About to send.*/gm), 'a sign-in needs no approval').toEqual([expect.stringMatching(/Reference: R-1, Amount: 75.*Send it\?/)]);
  expect([code, bank.payments]).toEqual([0, [STORED]]);
});

test('the app says what a plan sends, and rehearses it from its page and before its first batch', async ({ app, page, mynah, bank }) => {
  await openPlan(app);
  const sends = page.getByRole('region', { name: 'What it sends' }).getByRole('listitem');
  await expect(sends).toHaveText([/User.*Password.*signs in with POST \/session/, /EUR.*Reference.*REF-4711.*Amount.*120.*sends POST \/payments/]);
  await inspect(page, 'what-it-sends');
  await app.button('Rehearse').click();
  await app.result('Rehearsed');
  await expect(receipt(page).last()).toContainText(/Reference\s*R-1\s*Amount\s*75.*Would be sent/);
  await picture(page, 'rehearsal');

  await openPlan(app);
  await page.getByRole('tab', { name: 'Batch' }).click();
  await page.getByLabel('Choose a sheet').setInputFiles(join(mynah.folder, await write(mynah, 'rows.csv', 'user,reference,amount\nada,R-9,90\n')));
  await app.button('Rehearse the first row').click();
  const address = await page.getByRole('link', { name: 'Open the rehearsal' }).getAttribute('href');
  await picture(page, 'batch-offer');
  await expect.poll(async () => (await mynah.post('runs/get', { runId: address.split('/').pop() })).body).toMatchObject({
    status: 'passed', changes: [{ isSignIn: true }, { outcome: 'rehearsed', fields: expect.arrayContaining([{ label: 'Reference', value: 'R-9' }]) }],
  });
  expect(bank.payments).toEqual([]);

  await app.button('Run every row').click();
  await app.result('Done');
  await openPlan(app);
  await page.getByRole('tab', { name: 'Batch' }).click();
  await page.getByRole('link', { name: 'rows.csv' }).waitFor();
  const listed = page.waitForResponse('**/api/batches/list*');
  await page.getByLabel('Choose a sheet').setInputFiles(join(mynah.folder, await write(mynah, 'more.csv', SHEET)));
  await (await listed).finished();
  await expect(app.button('Run every row')).toBeVisible();
  await expect(app.button('Rehearse the first row'), 'only a first batch has the offer').toHaveCount(0);
  expect(bank.references()).toEqual(['R-9']);
});

test('in the app a change waits for a yes, and the run\'s page has the receipt', async ({ app, page, bank }) => {
  const ask = async () => {
    await openPlan(app);
    await page.getByLabel('Ask me before each change is sent').check();
    await app.button('Run').click();
    await expect(page.getByRole('alert')).toContainText(/Send this change\?.*Reference\s*R-1\s*Amount\s*75/);
    expect(bank.payments).toEqual([]);
  };
  await ask();
  await app.button('Stop the run').click();
  await expect(receipt(page).last()).toContainText(/not approved.*Held back/);
  await expect(page.getByRole('alert')).toContainText('Nothing was sent');

  await ask();
  await picture(page, 'approval');
  await app.button('Send it').click();
  await app.result('Passed');
  await expect(receipt(page)).toHaveText([/Sign-in.*Accepted/, /Reference\s*R-1\s*Amount\s*75\s*Speed\s*Normal.*answered as shown.*Accepted/]);
  await expect(page.locator('main')).not.toContainText(SECRET);
  await picture(page, 'receipt');
  expect(bank.payments).toEqual([STORED]);
});

test('the app shows a change that differs and was held back', async ({ app, page, bank }) => {
  chargeDollars(bank);
  await openPlan(app);
  await app.run({}, 'Stopped');
  await expect(page.getByRole('alert')).toContainText(/USD.*EUR.*Nothing was sent/);
  await picture(page, 'held-change-waiting');
  await app.button('End the run').click();
  await expect(receipt(page).last()).toContainText(/USD.*Held back/);
  await picture(page, 'held-change');
  expect(bank.payments).toEqual([]);
});

test('a plan with no readable request is checked by its page, and is not offered a rehearsal', async ({ app, page, mynah, site }) => {
  site.pages['/'] = `<label>Note <input id=note></label> <button onclick="localStorage.note = note.value; out.textContent = 'Note saved'">Save</button><p id=out role=status></p>`;
  await mynah.cli(['plans', 'delete', 'task']);
  await recordIn(mynah, site.url, [], async page => {
    await type(page, 'Note', 'Buy tea');
    await page.getByRole('button').click();
    await page.getByText('Note saved').waitFor();
  });
  expect(await run(mynah, ['task', '--strict'])).toMatchObject({ code: 0, reason: expect.stringContaining('by what the page showed'), result: { evidence: 'page', changes: [] } });
  const sheet = await write(mynah, 'rows.csv', 'note\nBuy milk\n');
  for (const args of [['run', 'task', '--rehearse'], ['run', 'task', '--approve'], ['batch', 'task', sheet, '--rehearse']]) {
    expect(await mynah.cli(args), args.join(' ')).toMatchObject({ code: 2, reason: expect.stringContaining('cannot be rehearsed') });
  }
  await app.open('/plans/task');
  await expect(page.getByRole('region', { name: 'What it sends' })).toContainText('no change that Mynah can read');
  await expect(page.getByRole('form', { name: 'Run this plan' })).not.toContainText(/Rehearse|Ask me before/);
});

test('a run that nothing confirmed never says that it was checked, and fails with --strict', async ({ app, page, mynah, site }) => {
  site.pages['/'] = '<button>Save</button>';
  const file = await write(mynah, 'silent.json', planOf([{ action: 'navigate', value: site.url }, { action: 'click', target: { strategy: 'text', value: 'Save' } }]));
  const { code, result, reason } = await run(mynah, [file]);
  expect([code, result.evidence, reason]).toEqual([0, 'none', expect.stringContaining('neither the site nor its page confirmed')]);
  expect(reason).not.toContain('checked');
  expect(await run(mynah, [file, '--strict'])).toMatchObject({ code: 1, result: { evidence: 'none' } });
  await app.open(`/runs/${result.runId}`);
  await app.result('Not confirmed');
  await expect(page.locator('.page-head')).not.toContainText('checked');
});

test('a last click that only reads from the site waits for the answer, which may be a refusal', async ({ mynah, site }) => {
  site.pages['/'] = `<button onclick="fetch('/save').then(answer => answer.text()).then(html => said.innerHTML = html)">Save</button><div id=said></div>`;
  site.pages['/save'] = () => pause(1000, '<p role=alert class=error>Error: the entry could not be saved</p>');
  const file = await write(mynah, 'read.json', planOf([{ action: 'navigate', value: site.url }, { action: 'click', target: { strategy: 'text', value: 'Save' } }]));
  expect(await run(mynah, [file])).toMatchObject({ code: 1, reason: expect.stringContaining('the entry could not be saved') });
});

test('a secret is not typed on another origin', async ({ mynah, bank, site }) => {
  site.pages['/'] = `${SIGN_IN}<script>document.forms[0].password.oninput = () => {
    const request = new XMLHttpRequest();
    request.open('GET', '/typed', false);
    request.send();
  }</script>`;
  let wasTyped = false;
  site.pages['/typed'] = () => { wasTyped = true; return ''; };
  bank.pages['/'] = ({ response }) => redirect(response, site.url);
  const { code, reason } = await run(mynah, ['task']);
  expect([code, wasTyped, site.received]).toEqual([1, false, []]);
  expect(reason).toContain(`The secret was shown on ${bank.url}, and would now be typed on ${site.url}. Nothing was sent.`);
});

test('a plan that knows no changes still runs, and gets the checks once a run is confirmed', async ({ mynah, bank, plan }) => {
  await mynah.cli(['plans', 'import', await write(mynah, 'old.json', withoutTraffic(plan)), '--name', 'old']);
  const { code, result, stderr } = await run(mynah, ['old', ...VALUES]);
  expect([code, result.evidence, bank.payments]).toEqual([0, 'page', [STORED]]);
  expect(stderr).toMatch(new RegExp(`If this run did the right thing.*mynah runs accept ${result.runId}`));
  expect(await run(mynah, ['old', '--rehearse']), 'nothing is learned unasked').toMatchObject({ code: 2, reason: expect.stringContaining('does not know its changes yet') });

  expect((await mynah.cli(['runs', 'accept', result.runId])).code).toBe(0);
  for (const secret of [SECRET, ...bank.issued]) expect(await mynah.filesHolding(secret)).toEqual([]);
  expect(await run(mynah, ['old', '--var', 'reference=R-2'])).toMatchObject({ code: 0, result: { evidence: 'request' } });
  chargeDollars(bank);
  expect(await run(mynah, ['old', '--var', 'reference=R-3'])).toMatchObject({ code: 1, reason: expect.stringMatching(/USD.*EUR.*Nothing was sent/) });
  expect(bank.references()).toEqual(['R-1', 'R-2']);
});

test('a refusal stops the run where a field saves by itself, and where another origin takes the change', async ({ mynah, site }) => {
  const [api, calls] = [await startSite({}), []];
  let refused;
  const saving = name => ({ response }) => {
    calls.push(name);
    const [status, answer] = name === refused ? [422, { error: 'Locked' }] : [200, { ok: true }];
    response.writeHead(status, { 'content-type': 'application/json', 'access-control-allow-origin': '*' }).end(JSON.stringify(answer));
    return unanswered();
  };
  const steps = { nickname: 'fill', language: 'select', newsletter: 'check', publish: 'click' };
  const names = Object.keys(steps);
  for (const name of names) (name === 'publish' ? api : site).pages[`/${name}`] = saving(name);
  // The page looks the same whatever the answer is.
  site.pages['/'] = `<script>const save = (address, data) => fetch(address, { method: 'POST', body: JSON.stringify(data) }).then(() => { document.body.dataset.last = address })</script>
    <label>Nickname <input oninput="save('/nickname', { nickname: value })"></label>
    <label>Language <select onchange="save('/language', { language: value })"><option>English<option>German</select></label>
    <label><input type=checkbox onchange="save('/newsletter', { newsletter: checked })"> Newsletter</label>
    <label>Greeting <input id=greeting></label>
    <button onclick="save('${api.url.replace('localhost', '127.0.0.1')}/publish', { greeting: greeting.value })">Publish</button>`;
  try {
    await mynah.cli(['plans', 'delete', 'task']);
    const plan = await recordIn(mynah, site.url, [], async page => {
      const saved = name => page.locator(`body[data-last$="/${name}"]`).waitFor();
      await page.getByLabel('Nickname').click();
      await page.keyboard.insertText('Countess');
      await saved('nickname');
      await page.getByLabel('Language').press('ArrowDown');
      await saved('language');
      await page.getByLabel('Newsletter').click();
      await saved('newsletter');
      await type(page, 'Greeting', 'Hello all');
      await page.getByRole('button').click();
      await saved('publish');
    });
    expect(await run(mynah, ['task'])).toMatchObject({ code: 0, result: { evidence: 'request' } });
    for (refused of names) {
      const { code, reason } = await run(mynah, ['task']);
      const number = plan.steps.findIndex(({ action }) => action === steps[refused]) + 1;
      expect.soft({ code, reason, last: calls.at(-1) }, refused).toEqual({ code: 1, reason: expect.stringMatching(`^Stopped at step ${number} .*422`), last: refused });
    }
  } finally {
    api.close();
  }
});
