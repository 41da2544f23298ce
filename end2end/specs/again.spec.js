// A plan grows by what a person shows later: the task once more, or what to do where a run has stopped.
import { SHARING_THE_TAB, expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { line } from '../support/site.js';
import { recordIn } from '../support/teach.js';

test.use(SHARING_THE_TAB);

const DEEDS = ['Remind', 'Archive', 'Escalate'];

/** Lines: a button for each deed. */
function showInvoice(site, state) {
  const button = deed => `<p class=at><button name=deed value=${deed}>${deed}</button>`;
  site.pages['/'] = `<form method=post action=/done>${DEEDS.map(button).join('')}</form><dl><dt>State<dd>${state}</dl>`;
  site.pages['/done'] = '<h1>It was done</h1>';
}

async function teach(mynah, site, say, demo, flags = []) {
  const plan = await recordIn(mynah, site.url, ['--say', say, ...flags], async page => {
    await page.waitForTimeout(400);
    await demo(page);
    await page.waitForTimeout(500);
  });
  site.received.length = 0;
  return plan;
}

const press = name => page => page.getByRole('button', { name }).click();
const painted = app => app.viewport.locator('canvas:not([data-frames="0"])').waitFor();

test('a task that is shown again forks, and a stop at the fork adds a way', async ({ app, page, site, mynah }) => {
  showInvoice(site, 'Overdue');
  await teach(mynah, site, 'It says Overdue, so I remind them.', press('Remind'));
  showInvoice(site, 'Paid');
  await app.open('/plans/task');
  await app.button('Show it again').click();
  await painted(app);
  await inspect(page, 'again');
  await app.button('Record').click();
  await app.stepShown('Open ');
  await page.getByLabel('Narration in writing').fill('It says Paid, so I archive it.');
  await app.click(line(1));
  await app.stepShown('Archive');
  await app.stop('task');
  await expect(page.locator('.steps .branch')).toHaveText([/or the run stops.*If .*State.* shows “Overdue”/, /If .*State.* shows “Paid”/]);
  await inspect(page, 'branches');

  showInvoice(site, 'Disputed');
  await app.run({}, 'Stopped');
  await expect(page.getByRole('alert')).toContainText('it shows “Disputed”');
  await painted(app);
  await app.button('Show me what to do here').click();
  await page.getByText('Do what is needed here').waitFor();
  await app.click(line(2));
  await app.stepShown('Escalate');
  await inspect(page, 'showing');
  await app.button('Keep it, and go on').click();
  await app.result('Not confirmed');

  for (const state of ['Disputed', 'Overdue', 'Paid']) {
    showInvoice(site, state);
    expect((await mynah.cli(['run', 'task'])).code).toBe(0);
  }
  expect(site.received.map(({ deed }) => deed)).toEqual(['Archive', 'Escalate', 'Escalate', 'Remind', 'Archive']);
  const history = await mynah.json(['plans', 'history', 'task']);
  expect(history.map(({ note }) => note)).toEqual(['Shown what to do at a stop', 'Shown again', 'Taught']);
});

test('a missing row is made as shown, with the value of the run', async ({ app, page, site, mynah }) => {
  const names = ['Acme', 'Globex'];
  const row = name => `<li><span>${name}</span> <button name=bill value=${name}>Bill</button>`;
  site.pages['/'] = ({ form }) => {
    if (form.added) names.push(form.added);
    return `<form method=post><label class=at><input name=added>Customer</label><p class=at><button>Add</button></form>
      <form method=post action=/done><ul>${names.map(row).join('')}</ul></form>`;
  };
  site.pages['/done'] = '<h1>The bill was sent</h1>';
  const plan = await teach(mynah, site, 'Bill the customer Globex.', tab => tab.locator('li:has-text("Globex") button').click());
  plan.steps[1].timeoutMs = 1000;
  await mynah.post('plans/save', { plan, revision: 1 });
  await app.open('/plans/task');
  await app.run({ customer: 'Initech' }, 'Stopped');
  await painted(app);
  await app.button('Show me what to do here').click();
  await page.getByText('Do what is needed here').waitFor();
  await app.type(line(0), 'Initech');
  await app.click(line(1));
  await app.stepShown('Click Add');
  await app.button('Keep it, and try the step again').click();
  await app.result('Passed');

  for (const name of ['Hooli', 'Acme']) expect((await mynah.cli(['run', 'task', '--var', `customer=${name}`])).code).toBe(0);
  expect(site.received).toEqual([{ added: 'Initech' }, { bill: 'Initech' }, { added: 'Hooli' }, { bill: 'Hooli' }, { bill: 'Acme' }]);
  expect((await mynah.cli(['plans', 'show', 'task'])).stdout).toMatch(/If the step above cannot be done.*try that step again:/);
});

test('a demonstration that cannot be merged changes nothing, and says why', async ({ site, mynah }) => {
  const missing = await mynah.cli(['record', 'task', '--again']);
  expect(missing.stderr).toContain('“task”');
  expect(missing.code).toBe(2);
  showInvoice(site, 'Overdue');
  await teach(mynah, site, 'It says Overdue.', press('Remind'));
  showInvoice(site, 'Paid');
  await teach(mynah, site, 'It says Paid.', press('Archive'), ['--again']);
  await expect(teach(mynah, site, 'It says Paid.', press('Escalate'), ['--again'])).rejects.toThrow(/other steps when .*“Paid”/);
  expect(await mynah.json(['plans', 'history', 'task'])).toHaveLength(2);
});

test('a new plan says which of its steps would not find their element again', async ({ site, mynah }) => {
  site.pages['/'] = `<table>${['Globex', 'Globex', 'Acme'].map(name => `<tr><td>${name}<td><button>Pay</button>`).join('')}</table>`;
  const pay = row => page => page.getByRole('button').nth(row).click();
  expect((await teach(mynah, site, 'Pay Acme.', pay(2))).notes).toBeUndefined();
  expect((await teach(mynah, site, 'Pay Globex.', pay(1))).notes).toEqual([expect.stringMatching(/^Step 2 .* finds 2 elements/)]);
});
