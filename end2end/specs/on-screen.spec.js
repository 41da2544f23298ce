// What is on screen is what runs, no work lives in one tab alone, and a run's record leaves nothing out.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIRMATION, PASSWORD, unanswered } from '../support/bank.js';
import { SHARING_THE_TAB, expect } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { gate, line } from '../support/site.js';
import { testWithPayment, write } from '../support/taught.js';

const test = testWithPayment();
test.use(SHARING_THE_TAB);

const stored = async (mynah, name = 'task') => (await mynah.post('plans/get', { name })).body;
const tab = (page, name) => page.getByRole('tab', { name }).click();
const steps = page => page.getByRole('list', { name: 'Steps', exact: true });
const schedule = (mynah, rest) => mynah.post('schedules/save', { schedule: { plan: 'task', when: '0 9 1 1 *', ...rest } });
const button = name => ({ action: 'click', target: { strategy: 'role', role: 'button', name } });

async function chooseSheet(page, content) {
  await tab(page, 'Batch');
  await page.getByLabel('Choose a sheet').setInputFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer: Buffer.from(content) });
}

test.describe('what runs', () => {
  test('a plan that was changed elsewhere is shown, and not run', async ({ app, page, mynah, plan, bank }) => {
    await app.open('/plans/task');
    plan.steps.at(-1).title = 'Pay at once';
    await mynah.post('plans/save', { plan, revision: (await stored(mynah)).revision });
    await app.button('Run').click();
    await expect(page.getByRole('alert')).toContainText('changed elsewhere, so nothing was started');
    await expect(steps(page)).toContainText('Pay at once');
    expect([(await mynah.post('runs/start', { plan: 'task', manner: { revision: 1 } })).status, bank.payments]).toEqual([409, []]);
  });

  test('an unused variable is marked and not offered, and a fault stands beside its step', async ({ app, page }) => {
    await app.open('/plans/task');
    await app.openStep('Enter 120');
    await app.enter('Value', '250');
    await expect(page.getByRole('form', { name: 'Run this plan' }).getByLabel('amount')).toHaveCount(0);
    await app.button('Add a check').click();
    await expect(page.locator('li.open')).toContainText('Step 3 looks for words, and has none');
    await tab(page, 'Variables');
    await expect(page.getByRole('group', { name: 'Variable amount' })).toContainText('No step uses this variable');
  });

  test('a batch takes the Run form\'s values, retries what sent nothing, and previews a results file as such', async ({ app, page, bank }) => {
    const form = bank.pages['/new'];
    let visits = 0;
    bank.pages['/new'] = call => (++visits === 2 ? Object.assign(call.response, { statusCode: 502 }) && 'Bad gateway' : form());
    await app.open('/plans/task');
    await chooseSheet(page, 'reference\nA-1\nA-2');
    await expect(page.getByRole('region', { name: 'Preview' })).toContainText('every row gets “120”');
    await page.getByLabel('amount', { exact: true }).fill('77');
    await expect(page.getByRole('region', { name: 'Preview' }).getByRole('cell', { name: '77' })).toHaveCount(2);
    await app.button('Run every row').click();
    await app.result('Done, with failures');
    await expect(page.getByRole('row', { name: 'Row 3' })).toContainText('Stopped at step 1');
    const results = await (await page.request.get(await page.getByRole('link', { name: 'Results' }).evaluate(link => link.href))).body();
    await app.button('Retry the failed rows').click();
    await app.result('Done');
    expect(bank.payments.map(({ ref, amt }) => `${ref} ${amt}`)).toEqual(['A-1 77', 'A-2 77']);

    await app.open('/plans/task');
    await chooseSheet(page, results.toString().replace('A-2', 'A-3'));
    await expect(page.getByRole('region', { name: 'Preview' })).toContainText('1 row passed before');
    await expect(page.getByRole('region', { name: 'Preview' }).getByRole('row')).toHaveText([/reference/, /A-3/]);
    await app.button('Run the rest').click();
    await page.getByRole('row', { name: 'Row 2' }).getByRole('link').click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Run of task');
  });

  test('an offer for a sentence takes no default in doubt, can be edited, and goes with its sentence', async ({ app, page, mynah, plan, bank }) => {
    await mynah.post('plans/save', { plan: { ...plan, goal: 'Pay the invoice' }, revision: (await stored(mynah)).revision });
    await app.open('/');
    await app.enter('What should Mynah do?', 'pay the invoice from Borel');
    const offer = page.getByRole('group', { name: 'task' });
    await expect(offer.getByLabel('reference')).toHaveValue('');
    await page.getByLabel('What should Mynah do?').pressSequentially(' ');
    await expect(offer).toHaveCount(0);
    await page.keyboard.press('Enter');
    await offer.getByLabel('reference').fill('B-1');
    await offer.getByLabel('amount').fill('5');
    await app.run();
    expect(bank.payments).toMatchObject([{ ref: 'B-1', amt: '5' }]);
  });

  test('a box has On and Off, and its title and its check follow', async ({ app, page, mynah }) => {
    await mynah.save('box', [{ action: 'check', title: 'Tick Urgent', target: { strategy: 'label', value: 'Urgent' }, value: 'yes', assert: { kind: 'checked', expect: 'yes' } }]);
    await app.open('/plans/box');
    await app.openStep('Tick Urgent');
    await page.getByLabel('Value', { exact: true }).selectOption('Off');
    await expect(steps(page)).toContainText(/Untick Urgent.*Check that it is off/);
  });

  test('a dry run finds an option that is not there, and a click before the page is open', async ({ app, page, mynah, plan }) => {
    const choice = { id: 'x', action: 'select', target: { strategy: 'role', role: 'combobox', name: 'Speed' }, value: 'Overnight' };
    plan.steps = [plan.steps.at(-1), plan.steps[0], choice];
    await mynah.post('plans/save', { plan: { ...plan, name: 'moved' } });
    await app.open('/plans/moved');
    await app.button('Dry run').click();
    await expect(steps(page)).toContainText(/no page is open yet.*“Overnight”: the list has no such option/);
    await expect(page.getByText('2 failed')).toBeVisible();
  });

  test('a schedule follows a variable and a plan that are renamed, and a copy stands alone', async ({ app, page, mynah }) => {
    await schedule(mynah, { vars: { amount: '9' } });
    await app.open('/plans/task');
    await tab(page, 'Variables');
    await app.enter('Name', 'sum', page.getByRole('group', { name: 'Variable amount' }));
    for (const [action, name] of [['Rename', 'pay'], ['Copy', 'spare']]) {
      await app.button(action).click();
      await app.enter('New name', name);
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
    }
    expect(await mynah.json(['schedules', 'list'])).toMatchObject([{ plan: 'pay', vars: { sum: '9' } }]);
    expect((await mynah.cli(['plans', 'rename', 'pay', 'spare'])).code).toBe(2);
    await mynah.cli(['plans', 'copy', 'spare', 'third']);
    await mynah.cli(['plans', 'rename', 'third', 'last']);
    expect((await mynah.json(['plans', 'list'])).map(({ name }) => name).sort()).toEqual(['last', 'order-tea', 'pay', 'spare']);

    await app.open('/plans/pay');
    await app.button('Delete').click();
    await expect(page.getByRole('dialog')).toContainText('This deletes too: 1 schedule');
    await page.keyboard.press('Escape');
    await tab(page, 'Variables');
    await app.button('Make secret').first().click();
    await expect(page.getByRole('dialog')).toContainText('lose its pictures too: last, spare');
  });
});

test.describe('work', () => {
  test('Ctrl+S saves a text that is being typed, and nothing else saves or drops an edit unasked', async ({ app, page, mynah }) => {
    await app.open('/plans/task');
    await app.openStep('Click Pay');
    await page.getByLabel('Title').fill('Pay it');
    await page.keyboard.press('Control+s');
    await expect.poll(async () => (await stored(mynah)).plan.steps.at(-1).title).toBe('Pay it');
    await app.enter('Title', 'Not saved');
    await app.button('Export').click();
    await expect(page.getByRole('dialog')).toContainText('without your latest changes');
    await page.keyboard.press('Escape');
    await tab(page, 'Versions');
    await app.button('Restore').first().click();
    await expect(page.getByRole('dialog')).toContainText('not saved');
    const [warning] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
    await warning.accept();
    expect([warning.type(), (await stored(mynah)).plan.steps.at(-1).title]).toEqual(['beforeunload', 'Pay it']);
  });

  test('a draft of a deleted plan is not saved over a new plan of its name', async ({ app, page, mynah }) => {
    await mynah.save('mine', [{ action: 'reload', title: 'Old' }]);
    await app.open('/plans/mine');
    await app.openStep('Old');
    await app.enter('Title', 'Edited');
    await mynah.post('plans/delete', { name: 'mine' });
    await mynah.save('mine', [{ action: 'back', title: 'New' }]);
    await app.button('Save').click();
    await expect(page.locator('.save-bar')).toContainText('changed elsewhere');
    expect((await stored(mynah, 'mine')).plan.steps[0].title).toBe('New');
  });

  test('a recording outlives a reload, a visit to another page and a cut, and its plan keeps its profile', async ({ app, page, site, mynah }) => {
    site.pages['/'] = '<ul style="margin:0"><li class=at><b>Oak</b> <i>tall</i><li class=at><b>Elm</b> <i>low</i></ul>';
    const network = { isCut: false, sockets: [] };
    await page.route('**/api/**', route => (network.isCut ? route.abort() : route.continue()));
    await page.routeWebSocket(/stream/, socket => (network.isCut ? socket.close() : network.sockets.push(socket) && socket.connectToServer()));
    await app.browse(site.url, 'office');
    await app.record('trees');
    await app.button('Stop').click();
    await expect(page.getByRole('alert')).toContainText('Nothing is recorded yet');
    await page.getByText('Capture', { exact: true }).click();
    await app.point('Whole list', { x: 55, y: 10 });
    await app.button('Add a filter').click();
    await app.enter('This text', 'Elm');
    await page.getByLabel('Narration in writing').fill('Read the trees. The password is hunter-2.');
    await app.button('Sound').click();
    await app.button('Stop the sound').waitFor();

    await app.open('/runs');
    await inspect(page, 'ongoing');
    await page.getByRole('link', { name: 'Resume' }).click();
    await expect(page.getByLabel('Narration in writing')).toHaveValue(/^Read the trees/);
    await expect(page.getByLabel('This text')).toHaveValue('Elm');
    await page.getByText('Capture', { exact: true }).click();
    await app.button('Stop the sound').waitFor();

    network.isCut = true;
    await Promise.all(network.sockets.map(socket => socket.close()));
    await expect(page.getByText('Mynah cannot be reached')).toBeVisible();
    network.isCut = false;
    await expect(page.getByText('Mynah cannot be reached')).toBeHidden();
    await page.getByRole('link', { name: 'Schedules' }).click();
    await app.button('End').click();
    await expect(page.getByLabel('Browser profile')).toHaveValue('office');
    await expect(steps(page)).toContainText('where name is “Elm”');
    await page.getByLabel('Browser profile').fill('ofice');
    await expect(page.getByText('There is no profile of this name')).toBeVisible();
    expect([(await stored(mynah, 'trees')).plan.goal, await mynah.filesHolding('hunter-2')]).toEqual([expect.stringContaining('Read the trees'), []]);
  });

  test('Record from here loses nothing to Escape or an early Stop, and keeps a variable\'s name', async ({ app, page, bank }) => {
    bank.pages['/new'] = '<form method=post action=/payments><label class=at><input name=amt>Amount</label></form>';
    await app.open('/plans/task');
    await app.openStep('Enter 120');
    await app.button('Record from here').click();
    await app.button('Record').click();
    await app.stepShown('Open ');
    await app.button('Stop').click();
    await expect(page.getByRole('alert')).toContainText('Nothing is recorded yet');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Escape');
    await app.type(line(0), '55');
    await app.stepShown('Enter 55');
    await app.button('Stop').click();
    await expect(page.getByLabel('amount', { exact: true })).toHaveValue('55');
  });

  test('a recipe outlives a reload of its page, and its whole result is kept', async ({ app, page, mynah, site }) => {
    const [folder, held] = [join(mynah.home, 'recipes', 'atomic', 'system', 'slow'), gate()];
    const asked = new Promise(resolve => { site.pages['/'] = () => { resolve(); return held.promise; }; });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'recipe.md'), '---\nname: slow\ntype: atomic\nruntime: python\nversion: "1.0"\ndescription: Waits\nuse_cases: [waiting]\noutput_targets: [stdout]\ninputs:\n  size: {type: number, default: 3000}\n---\n');
    writeFileSync(join(folder, 'recipe.py'), `import json, sys, urllib.request\nurllib.request.build_opener(urllib.request.ProxyHandler({})).open("${site.url}")\nprint(json.dumps({"text": "x" * json.loads(sys.argv[1])["size"] + "end"}))`);
    await app.open('/recipes/slow');
    await app.button('Run').click();
    await asked;
    await page.reload();
    held.resolve('');
    await page.getByRole('table').locator('summary').click();
    await expect(page.getByRole('table').locator('pre')).toContainText(`${'x'.repeat(3000)}end`);
  });
});

test.describe('the record', () => {
  test('a repair is confirmed first, is not saved by a run that stops, and can be undone', async ({ app, page, site, mynah }) => {
    site.pages['/'] = '<form method=post action=/do><p class=at><button name=do value=void>Void</button><p class=at><button name=do value=settle>Settle</button></form>';
    site.pages['/do'] = ({ form }) => (form.do === 'settle' ? 'It is paid' : 'It is void');
    await mynah.save('pay', [{ action: 'navigate', value: site.url }, { ...button('Pay'), timeoutMs: 300 }, { action: 'expect', assert: { kind: 'visibleText', expect: 'paid', timeoutMs: 300 } }]);
    const repair = async (index, title) => {
      await app.open('/plans/pay');
      await app.run({}, 'Stopped');
      await app.point('Point at the right element', line(index));
      await expect(page.getByRole('alert')).toContainText(`The step would now be: ${title}`);
      expect(site.received.splice(0)).toHaveLength(index);
      await app.button('Do that').click();
    };
    await repair(0, 'Click Void');
    await app.button('End the run').click();
    await expect(page.getByRole('region', { name: 'Repair' })).toContainText('not saved in the plan. The run did not pass');
    expect((await stored(mynah, 'pay')).revision).toBe(1);
    await repair(1, 'Click Settle');
    await expect(page.getByRole('region', { name: 'Repair' })).toContainText('saved in the plan, as version 2');
    await expect(page.getByRole('complementary')).toContainText('Click Settle');
    await inspect(page, 'repair');
    await app.button('Undo').click();
    await expect.poll(async () => (await stored(mynah, 'pay')).plan.steps[1].target.name).toBe('Pay');
  });

  test('what is sent in a take-over is on record, and lists say who waits and when Mynah has gone', async ({ app, page, site, mynah }) => {
    Object.assign(site.pages, { '/': '<form method=post action=/pay><p class=at><button>Pay Borel</button></form>', '/pay': CONFIRMATION });
    await mynah.save('look', [{ action: 'navigate', value: site.url }, { action: 'expect', assert: { kind: 'visibleText', expect: 'Payment sent' } }]);
    await schedule(mynah, { when: 'every 2 seconds', plan: 'task', vars: { amount: '9' } });
    await app.open('/');
    await expect(page.getByRole('group', { name: 'Scheduled chore' })).toContainText(/Amount.*9/);
    await mynah.post('runs/start', { plan: 'look', attended: true, manner: { hold: true, paused: true } });
    await expect(page.getByRole('region', { name: 'Needs you' })).toContainText('A run of look waits');
    await inspect(page, 'overview');
    await page.getByRole('link', { name: 'Answer' }).click();
    await app.button('Do one step').click();
    await expect(page.getByLabel('Address', { exact: true })).toHaveValue(`${site.url}/`);
    await app.viewport.locator('canvas:not([data-frames="0"])').waitFor();
    await app.click(line(0));
    await expect(page.getByLabel('Address', { exact: true })).toHaveValue(/pay$/);
    const id = page.url().split('/').pop();
    await app.open('/runs');
    await expect(page.getByRole('row', { name: 'look' })).toContainText('Waits for you');
    await mynah.post('runs/steer', { runId: id, order: { type: 'resume' } });
    await expect(page.getByRole('row', { name: 'look' })).toContainText(/Passed|Not confirmed/);
    await page.getByRole('link', { name: 'look' }).click();
    await expect(page.getByRole('region', { name: 'Done by hand' })).toContainText(`POST ${site.url}/pay`);
    await expect(page.locator('.page-head')).toContainText('sent by hand on the way was not checked');
    await app.open('/runs');
    await mynah.stopServer();
    await expect(page.getByText('Mynah does not answer')).toBeVisible();
  });
});

test.describe('ordinary things', () => {
  test('a plan\'s own export is imported under another name, and Back keeps a search', async ({ app, page, mynah, plan }) => {
    for (const number of [1, 2, 3, 4]) await mynah.save(`chore ${number}`, [{ action: 'reload' }]);
    await app.open('/');
    const upload = content => page.getByLabel('Import').setInputFiles({ name: 'task.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(content)) });
    await upload([1]);
    await expect(page.getByRole('alert')).toContainText('This file is no plan');
    await upload({ ...plan, goal: 'Pay {reference}' });
    await app.enter('New name', 'twin');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('twin');
    await page.getByRole('link', { name: 'Plans' }).click();
    await page.getByRole('searchbox').pressSequentially('twin');
    await expect(page.getByRole('row')).toHaveText([/^Plan/, /twinPay REF-4711/]);
    await page.getByRole('link', { name: 'twin' }).click();
    await page.getByRole('tablist').waitFor();
    await page.goBack();
    await expect(page.getByRole('searchbox')).toHaveValue('twin');
  });

  test('a secret is asked for by a batch, a sentence, a recipe and a schedule, and a batch can be aborted', async ({ app, page, mynah, site }) => {
    site.pages['/'] = unanswered;
    const fill = name => ({ action: 'fill', target: { strategy: 'label', value: name }, value: `{${name}}` });
    await mynah.save('enter', [{ action: 'navigate', value: site.url }, fill('code'), fill('pin'), { action: 'press', value: 'Enter' }], { goal: 'Unlock the door', vars: { code: '1' }, secrets: ['pin'] });
    await app.open('/plans/enter');
    await tab(page, 'Schedule');
    await app.button('Add the schedule').click();
    await expect(page.getByRole('alert')).toContainText('would lack the secret “pin”');
    await expect(page.getByRole('form', { name: 'Missing secrets' })).toContainText('MYNAH_SECRET_PIN');
    await inspect(page, 'missing-secret');
    await page.getByRole('form', { name: 'Run this plan' }).getByLabel('pin').fill(PASSWORD);
    await chooseSheet(page, 'code\n7\n8');
    await app.button('Run every row').click();
    await expect(page.getByRole('row', { name: 'Row 2' })).toContainText('Running');
    await app.button('Abort').click();
    await expect(page.getByRole('row', { name: 'Row 2' })).toContainText('Aborted');
    site.pages['/'] = '<form method=post><label>code <input name=code></label><label>pin <input name=pin type=password></label><button>Go</button></form>';
    await page.getByLabel('pin').fill('4455');
    await app.button('Resume').click();
    await app.result('Done');
    await app.open('/');
    await app.enter('What should Mynah do?', 'unlock the door');
    await page.getByLabel('pin').fill('6677');
    await app.run({ code: '9' }, /Passed|Not confirmed/);
    await mynah.data('recipe', 'new', 'enter', '--plan', 'enter');
    await app.open('/recipes/enter');
    await page.getByLabel('pin').fill('8899');
    await app.enter('code', '3');
    await page.getByRole('region', { name: 'Result' }).waitFor();
    expect(site.received.map(Object.values)).toEqual([['7', '4455'], ['8', '4455'], ['9', '6677'], ['3', '8899']]);
  });

  test('in the viewport Cancel records nothing, groups tell options apart, suggestions are shown, and a file goes by its name', async ({ app, page, mynah, site }) => {
    site.pages['/'] = `<form method=post><label class=at><select name=size><option>S<option>M</select>Size</label>
      <label class=at><select name=city><option>None<optgroup label=France><option value=fr>Paris</optgroup><optgroup label=Texas><option value=tx>Paris</optgroup></select>City</label>
      <label class=at><input name=tea list=teas>Tea</label><datalist id=teas><option>Assam<option>Sencha</datalist>
      <label class=at><input type=file>Photo</label><p class=at><button>Send</button></form>`;
    await app.browse(site.url);
    await app.record('order');
    await app.click(line(0));
    await app.viewport.getByRole('button', { name: 'Cancel' }).click();
    for (const [point, option] of [[line(1), 'Texas › Paris'], [line(2, 390), 'Sencha']]) {
      await expect(app.viewport.getByRole('dialog')).toHaveCount(0);
      await app.click(point);
      await app.viewport.getByRole('option', { name: option }).click();
    }
    await app.stepShown('Sencha');
    await app.click(line(3, 30));
    await app.viewport.getByLabel('File', { exact: true }).setInputFiles(join(mynah.folder, await write(mynah, 'me.txt', 'hello')));
    await app.stepShown('Attach me.txt');
    await app.click(line(4));
    await expect.poll(() => site.received.splice(0)).toHaveLength(1);
    await app.stop('order');
    await expect(page.getByRole('main')).not.toContainText(/uploads|Size to|in Size/);
    await inspect(page, 'upload');
    const pins = await page.locator('.pins .mark').evaluateAll(all => all.map(pin => pin.getBoundingClientRect()).map(({ left, right }) => [left, right]).flat());
    expect(pins.map(Math.round)).toEqual(pins.map(Math.round).sort((a, b) => a - b));
    await app.run({}, /Passed|Not confirmed/);
    expect(site.received).toEqual([{ size: 'S', city: 'tx', tea: 'Sencha' }]);
  });
});
