// Nothing is done twice: every stop says what was sent, and a row that may have sent waits for a person's yes.
import { CONFIRMATION, paymentForm, redirect, unanswered } from '../support/bank.js';
import { expect } from '../support/fixtures.js';
import { killBrowserOf } from '../support/processes.js';
import { csvOf, resultsName, resultsOf } from '../support/results.js';
import { run, testWithPayment, write } from '../support/taught.js';

const test = testWithPayment();

const SAYS = { no: 'Nothing was sent.', maybe: 'A change may have been sent', yes: 'A change was sent' };
const ROW = { reference: 'R-1', amount: '75' };
const paying = reference => ['--var', `reference=${reference}`];
const batch = async (mynah, name, rows, ...flags) => mynah.cli(['batch', 'task', await write(mynah, name, csvOf(rows)), ...flags]);

function expectStop({ code, result, reason }, sent, what) {
  expect.soft({ code, sent: result.sent, failure: result.failure?.sent, reason }, what).toEqual({ code: 1, sent, failure: sent, reason: expect.stringContaining(SAYS[sent]) });
}

/** Makes the page at `path` kill something, and answer nothing. */
function killAt(bank, path, kill) {
  const page = bank.pages[path];
  bank.pages[path] = call => {
    bank.pages[path] = page;
    kill();
    if (call.request.method === 'POST') bank.payments.push(call.form);
    return unanswered();
  };
}

test('a stop says whether something was sent: no, maybe or yes', async ({ mynah, bank }) => {
  bank.answers.lost = ({ request }) => (request.socket.end('HTTP/1.1 OK\r\ncontent-length: 1\r\ncontent-length: 2\r\n\r\n'), unanswered());
  bank.answers.refused = ({ response }) => (response.statusCode = 422, 'Over the limit');
  const stops = { maybe: await run(mynah, ['task', ...paying('lost')]), yes: await run(mynah, ['task', ...paying('refused')]) };
  bank.pages['/new'] = () => paymentForm(bank.token(), { currency: 'USD' });
  stops.no = await run(mynah, ['task', ...paying('held')]);
  for (const [sent, stop] of Object.entries(stops)) {
    expectStop(stop, sent);
    const { events } = await mynah.json(['runs', 'show', stop.result.runId]);
    expect(events.some(({ type }) => type === 'about_to_send'), `the log of a stop with ${sent}`).toBe(sent !== 'no');
  }
  expect(Object.values(stops).map(({ result }) => result.changes.map(({ outcome }) => outcome))).toEqual([['sent'], ['refused'], ['held']]);
  expect(bank.references()).toEqual(['lost', 'refused']);
});

const AFTER_SENDING = {
  'whose confirmation is missing': { sent: 'yes', arrange: bank => { bank.pages['/done'] = '<h1>Payments</h1>'; } },
  'whose Chromium is killed once the site has stored it': { sent: 'maybe', arrange: (bank, command) => killAt(bank, '/payments', () => killBrowserOf(command)), says: /browser has closed/ },
};

for (const [what, { sent, arrange, says = /./ }] of Object.entries(AFTER_SENDING)) {
  test(`a row ${what} is not run again without a yes for it`, async ({ mynah, bank }) => {
    const first = mynah.start(['batch', 'task', await write(mynah, 'rows.csv', csvOf([ROW]))]);
    arrange(bank, first);
    expect((await first.exit).code).toBe(1);
    const [row] = resultsOf(mynah, 'rows.csv');
    expect(row).toMatchObject({ status: 'stopped', sent, error: expect.stringContaining(SAYS[sent]) });
    expect.soft(row.error).toMatch(says);
    bank.pages['/done'] = CONFIRMATION;

    const retries = {
      'the same sheet': () => mynah.cli(['batch', 'task', 'rows.csv']),
      'the results file': () => mynah.cli(['batch', 'task', resultsName('rows.csv')]),
      'the results file, corrected': () => batch(mynah, 'mended.csv', [{ ...row, amount: '76' }], '--skip-done'),
      'a sheet with a new column': () => batch(mynah, 'remark.csv', [{ remark: 'again', ...ROW }], '--skip-done'),
      'a corrected sheet': () => batch(mynah, 'corrected.csv', [{ ...ROW, amount: '76' }]),
      'a corrected sheet, with --skip-done': () => batch(mynah, 'corrected.csv', [{ ...ROW, amount: '76' }], '--skip-done'),
      'the results of that': () => mynah.cli(['batch', 'task', resultsName('corrected.csv')]),
    };
    for (const [way, retry] of Object.entries(retries)) {
      const { code, stderr } = await retry();
      expect([bank.references(), code === 0], way).toEqual([['R-1'], false]);
      expect(stderr, way).toMatch(/look at the site|nothing was started/i);
    }

    const allowed = await batch(mynah, 'allowed.csv', [{ ...row, status: '' }]);
    expect(allowed.code, `clearing its status is the yes: ${allowed.stderr}`).toBe(0);
    await mynah.cli(['batch', 'task', 'allowed.csv']);
    expect(bank.references(), 'and counts once').toEqual(['R-1', 'R-1']);
  });
}

test('a row that may have sent is known in a corrected sheet, though it has moved', async ({ mynah, bank }) => {
  const other = { reference: 'R-2', amount: '80' };
  bank.answers['R-1'] = ({ response }) => (response.statusCode = 500, 'Sorry');
  await batch(mynah, 'rows.csv', [other, ROW]);
  await batch(mynah, 'rest.csv', [{ ...ROW, amount: '76' }]);
  expect(bank.references()).toEqual(['R-2', 'R-1']);
});

const WAYS = {
  'the same sheet': { kill: command => command.child.kill('SIGKILL'), retry: mynah => mynah.cli(['batch', 'task', 'rows.csv']) },
  'a corrected sheet': { kill: killBrowserOf, retry: mynah => batch(mynah, 'corrected.csv', [{ ...ROW, amount: '76' }]) },
  'the results file': { kill: killBrowserOf, retry: mynah => mynah.cli(['batch', 'task', resultsName('rows.csv')]) },
};

for (const [way, { kill, retry }] of Object.entries(WAYS)) {
  test(`a row that ended before it sent anything is run again by ${way}`, async ({ mynah, bank }) => {
    const first = mynah.start(['batch', 'task', await write(mynah, 'rows.csv', csvOf([ROW]))]);
    killAt(bank, '/new', () => kill(first));
    await first.exit;
    expect(await mynah.json(['runs', 'list'])).toMatchObject([{ ok: false, sent: 'no', failure: { sent: 'no' } }]);
    const { code, stderr } = await retry(mynah);
    expect([code, bank.references()], stderr).toEqual([0, ['R-1']]);
  });
}

test('a change whose connection is reset is stored once', async ({ mynah, bank }) => {
  bank.answers['R-1'] = ({ request }) => {
    delete bank.answers['R-1'];
    request.socket.resetAndDestroy();
    return unanswered();
  };
  const stop = await run(mynah, ['task', ...paying('R-1')]);
  expect(stop, `the site stored ${bank.payments.length}`).toMatchObject({ code: 1, result: { ok: false, sent: expect.stringMatching(/maybe|yes/) } });
  expect([stop.reason, bank.references()]).toEqual([expect.stringContaining('look at the site'), ['R-1']]);
});

test('a site that redirects a change to itself with 307 gets it once', async ({ mynah, bank }) => {
  bank.answers['R-1'] = ({ response }) => redirect(response, '/payments', 307);
  const stop = await run(mynah, ['task', ...paying('R-1')]);
  expectStop(stop, 'yes');
  expect([stop.reason, bank.references()]).toEqual([expect.stringContaining('asked for the same change again'), ['R-1']]);
});

test('whatever goes wrong after a save, the stop says that it went out, and does not advise running again', async ({ mynah, bank, plan }) => {
  const commands = {};
  const troubles = {
    'download': ['<a href=/cut>Statement</a>', /download.*broke off/],
    'hung': ['<button onclick="for (;;);">Statement</button>', /does not respond/],
    'alerts': ['<button onclick="for (;;) alert(\'Wait\')">Statement</button>', /dialog/],
    'closed': ['<a href=/close>Statement</a>', /browser has closed/],
  };
  bank.pages['/cut'] = ({ response }) => {
    response.writeHead(200, { 'content-type': 'application/pdf', 'content-disposition': 'attachment; filename=statement.pdf', 'content-length': 1e6 });
    response.write(Buffer.alloc(1e4), () => response.socket.end());
    return unanswered();
  };
  bank.pages['/close'] = () => (killBrowserOf(commands.closed), unanswered());
  bank.pages['/done'] = ({ request }) => CONFIRMATION.replace(/<a .*/, troubles[request.headers.cookie.split('=')[1]][0]);
  plan.steps.push({ id: 'statement', action: 'click', target: { strategy: 'text', value: 'Statement' }, assert: { kind: 'download' } });
  const file = await write(mynah, 'statement.json', plan);
  // Side by side, since a page that hangs is given half a minute.
  await Promise.all(Object.entries(troubles).map(async ([name, [, cause]]) => {
    bank.answers[name] = ({ response }) => redirect(response.setHeader('set-cookie', `trouble=${name}`), '/done');
    commands[name] = mynah.start(['run', file, ...paying(name), '--json']);
    const ended = await commands[name].exit;
    const result = JSON.parse(ended.stdout);
    expectStop({ ...ended, result }, 'yes', name);
    expect.soft(result.changes, name).toMatchObject([{ outcome: 'accepted' }]);
    expect.soft(ended.reason, name).toMatch(cause);
    expect.soft(ended.reason.replace('before you run this again', ''), name).not.toMatch(/(run|try)\b[^.]*\bagain/i);
  }));
  expect(bank.references().sort()).toEqual(Object.keys(troubles).sort());
});

test('a run that is aborted while paused does not say that its next step may have taken effect', async ({ app, page, bank }) => {
  await app.open('/plans/task');
  await app.button('Go step by step').click();
  await app.button('Do one step').click();
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${bank.url}/new`);
  await app.result('Paused');
  await app.button('Abort').click();
  await app.result('Aborted');
  await expect(page.getByRole('alert')).toContainText(SAYS.no);
  await expect(page.locator('main')).not.toContainText(/may have (taken effect|been sent)/);
  expect(bank.payments).toEqual([]);
});
