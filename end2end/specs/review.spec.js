// Reading and editing a plan.
import { App, expect, test } from '../support/fixtures.js';
import { showInvoices, teachInvoices } from '../support/invoices.js';
import { line } from '../support/site.js';

const titles = page => page.getByRole('list', { name: 'Steps', exact: true }).locator('.title');
const stored = async mynah => (await mynah.post('plans/get', { name: 'task' })).body;

test.beforeEach(async ({ app, mynah, site }) => {
  await teachInvoices(mynah, site);
  await app.open('/plans/task');
});

test('a step shows the page before and after, with its element outlined, and moves the timeline', async ({ app, page, mynah }) => {
  await app.openStep('Click Pay');
  const before = page.getByRole('figure').filter({ hasText: 'Before' });
  await expect.poll(() => before.getByRole('img').evaluate(image => image.naturalWidth)).toBeGreaterThan(0);
  const [picture, outline] = [await before.getByRole('img').boundingBox(), await before.locator('.outline').boundingBox()];
  const scale = picture.width / await before.getByRole('img').evaluate(image => image.naturalWidth);
  expect((outline.y - picture.y) / scale).toBeCloseTo(180, -1);
  expect(outline.width / scale).toBeCloseTo(400, -1);
  const slider = page.getByRole('slider');
  expect(Math.abs(await slider.inputValue() - (await stored(mynah)).plan.steps[3].at)).toBeLessThan(101);
  const shown = await page.getByAltText('The page at this moment').getAttribute('src');
  await slider.press('End');
  await expect(page.getByAltText('The page at this moment')).not.toHaveAttribute('src', shown);
});

test('steps are edited, moved, inserted and deleted, with undo and redo', async ({ app, page, site, mynah }) => {
  await app.openStep('Enter REF-4711');
  await app.enter('Value', 'X-{reference}');
  await app.enter('Look for (s)', '2.5');
  await app.button('Move the step down').click();
  await expect(app.button('Move the step down')).toBeFocused();
  await page.getByLabel('Insert a step below').selectOption('Enter text');
  await app.enter('Which is', 'Memo');
  await app.enter('Value', 'later');
  await app.enter('Title', 'Leave a <b>memo</b>');
  await page.getByLabel('Optional').check();
  await app.openStep('Choose Transfer');
  await app.button('Delete the step').click();
  await app.button('Undo').click();
  await page.getByLabel('Turned off').check();
  await page.keyboard.press('Control+z');
  await expect(page.getByLabel('Turned off')).not.toBeChecked();
  await app.button('Redo').click();
  await page.reload();
  await expect(titles(page)).toHaveText([/^Open/, /^Choose/, 'Enter X-REF-4711 in Reference', 'Leave a <b>memo</b>', /^Click Pay/]);
  await app.button('Save and run').click();
  await app.result('Passed');
  expect(site.received).toEqual(['memo later', 'Northwind X-REF-4711 c']);
  expect((await stored(mynah)).plan.steps.slice(1, 4)).toMatchObject([{ disabled: true }, { timeoutMs: 2500 }, { optional: true }]);
});

test('a weak step says why, and a dry run tries locators and checks without the site', async ({ app, page, site }) => {
  site.pages['/'] = () => { site.received.push('visited'); };
  await app.button('Dry run').click();
  await expect(page.getByText(/On the recorded pages, \d+ passed, 0 failed, and 0 could/)).toBeVisible();
  await app.openStep('Click Pay');
  await app.enter('Expected', 'Refund sent');
  await app.openStep('Enter REF');
  await page.getByText('How the element is found').click();
  await page.getByRole('group', { name: 'Way 2' }).getByLabel('Try this way earlier').click();
  await expect(page.getByRole('group', { name: 'Way 1' }).getByLabel('By')).toHaveValue('6');
  await app.enter('Which is', 'Nowhere', page.getByRole('group', { name: 'Way 1' }));
  await app.button('Dry run').click();
  await expect(page.locator('.finding.bad')).toHaveText([/Nowhere.*nothing is found/, /Nowhere.*nothing is found/, /Refund sent.*it says “Payment sent”/]);
  expect(site.received).toEqual([]);

  await page.getByRole('group', { name: 'Way 2' }).getByLabel('Remove this way').click();
  await page.getByLabel('By', { exact: true }).selectOption('CSS path');
  await expect(page.locator('li.open')).toContainText(/Weak.*found only by its place/);
});

test('variables are renamed, fixed and made again', async ({ app, page, site }) => {
  await page.getByRole('tab', { name: 'Variables' }).click();
  await app.enter('Name', 'method', page.getByRole('group', { name: 'Variable item' }));
  await expect(page.getByRole('alert')).toContainText('There is a variable “method” already');
  await app.enter('Name', 'vendor', page.getByRole('group', { name: 'Variable item' }));
  await app.enter('Default', 'Acme', page.getByRole('group', { name: 'Variable vendor' }));
  for (const name of ['method', 'reference']) await page.getByRole('group', { name: `Variable ${name}` }).getByRole('button', { name: 'Make fixed' }).click();
  await page.getByRole('group', { name: 'Fixed value REF-4711' }).getByRole('button').click();
  await expect(page.getByRole('form').getByRole('textbox')).toHaveCount(2);
  await app.save();
  await app.run({ reference: '9' });
  expect(site.received).toEqual(['Acme 9 t']);
});

test('a variable that is made secret is scrubbed from all that is stored', async ({ app, page, site, mynah }) => {
  await mynah.cli(['run', 'task', '--var', 'reference=REF-0815', '--pictures']);
  expect(await mynah.filesHolding('REF-4711')).not.toEqual([]);
  await page.getByRole('tab', { name: 'Variables' }).click();
  await page.getByRole('group', { name: 'Variable reference' }).getByRole('button', { name: 'Make secret' }).first().click();
  await page.getByRole('dialog').getByRole('button', { name: 'Make secret' }).click();
  await expect(page.getByText('given for each run, and never stored')).toBeVisible();
  expect([...await mynah.filesHolding('REF-47'), ...await mynah.filesHolding('REF-08'), ...await mynah.filesHolding('JFIF')]).toEqual([]);
  await app.run({ reference: 'REF-2222' });
  expect(site.received.at(-1)).toBe('Northwind REF-2222 t');
  expect(await mynah.filesHolding('REF-2222')).toEqual([]);
});

test('a save is a version with a diff, and a second tab cannot overwrite it unseen', async ({ app, page, context, mynah }) => {
  const other = new App(await context.newPage(), mynah);
  await other.open('/plans/task');
  for (const [tab, title] of [[app, 'Mine'], [other, 'Theirs']]) {
    await tab.openStep('Click Pay');
    await tab.enter('Title', title);
  }
  await other.button('Save').click();
  await expect(other.page.getByText('Saved as version 2')).toBeVisible();
  await app.button('Save').click();
  await expect(page.locator('.save-bar')).toContainText(/changed elsewhere.*Theirs/);
  expect((await stored(mynah)).plan.steps[3].title).toBe('Theirs');
  await app.button('Save mine over it').click();
  await expect(page.getByText('Saved as version 3')).toBeVisible();
  await page.getByRole('tab', { name: 'Versions' }).click();
  await expect(page.locator('.changes').locator('del, ins')).toHaveText(['Theirs', 'Mine']);
  await app.button('Restore').last().click();
  await expect(page.getByText('Restored revision 1')).toBeVisible();
  expect((await stored(mynah)).plan.steps[3].title).toMatch(/^Click Pay/);
});

test('a new target is picked in the viewport, and only in the right row', async ({ app, page, site }) => {
  showInvoices(site, { pay: 'Refund' });
  await app.openStep('Click Pay');
  await app.button('Pick the element again').click();
  await app.point('Point at the element', line(2));
  await expect(page.getByRole('alert')).toContainText('Point at the one for “Northwind”');
  await app.point('Point at the element', line(3));
  await expect(titles(page).last()).toHaveText('Click Refund in the row of Northwind');
  await expect(page.locator('li.open').getByRole('figure')).toHaveCount(0);
  await expect(page.locator('li.open')).not.toContainText('Check that the page says');
  expect(site.received).toEqual([]);
  await app.save();
  await app.run({ item: 'Borel' });
  expect(site.received).toEqual(['Borel REF-4711 t']);
});

test('a plan is recorded again from a step, with a check added by pointing', async ({ app, page, site }) => {
  await app.openStep('Click Pay');
  await app.button('Record from here').click();
  await app.button('Do the earlier steps').click();
  await expect(app.button('Do the earlier steps')).toBeHidden();
  await app.button('Record').click();
  await app.stepShown('Open ');
  await app.type(line(6), 'urgent');
  await app.click(line(3));
  await app.stepShown('Click Pay');
  await app.point('Add a check', { x: 520, y: 190 });
  await app.stepShown('Check that');
  await app.button('Stop').click();
  await expect(titles(page)).toHaveText([/^Open/, /^Enter REF/, /^Choose/, 'Enter urgent in Memo', 'Click Pay in the row of Northwind', /^Check that the text “Open” in the row of “Northwind”/]);
  expect(site.received.splice(0)).toEqual(['memo urgent', 'Northwind REF-4711 t']);
  await app.save();
  await app.run({ item: 'Acme', memo: 'soon' });
  expect(site.received).toEqual(['memo soon', 'Acme REF-4711 t']);
});

test('a heal waits on the plan with pictures, and can be rejected', async ({ app, page, site, mynah }) => {
  showInvoices(site, { pay: 'Pay now' });
  await mynah.cli(['run', 'task']);
  await mynah.cli(['run', 'task']);
  await app.open('/plans/task');
  const proposal = page.getByRole('region', { name: 'Proposal' });
  await expect(proposal).toContainText('Took “Pay now” for “Pay”');
  await expect(proposal.locator('.shot .outline')).toHaveCount(2);
  await app.button('Reject').click();
  await expect(page.getByText('The plan stays as it was')).toBeVisible();
  expect([(await mynah.post('plans/proposals', { name: 'task' })).body, (await stored(mynah)).revision]).toEqual([[], 1]);
});

test('runs, recordings and plans are deleted with their files', async ({ app, page, mynah }) => {
  const { runId } = await mynah.json(['run', 'task']);
  await app.open(`/runs/${runId}`);
  await app.confirm('Delete');
  await expect(page.getByText('No runs yet')).toBeVisible();
  await app.open('/recordings');
  await app.button('Learn as a new plan').click();
  await expect(page.getByRole('heading', { name: 'task 2' })).toBeVisible();
  await app.confirm('Delete');
  await expect(page.getByRole('link', { name: 'task', exact: true })).toBeVisible();
  expect(await mynah.filesHolding('JFIF'), 'another plan has the same recording').not.toEqual([]);
  await app.open('/recordings');
  await app.confirm('Delete');
  await expect(page.getByText('No recordings yet')).toBeVisible();
  expect(await mynah.filesHolding('JFIF')).toEqual([]);
  expect((await mynah.cli(['run', 'task'])).code).toBe(0);
  await mynah.cli(['plans', 'delete', 'task', '--all']);
  expect([await mynah.filesHolding('JFIF'), await mynah.json(['runs', 'list'])]).toEqual([[], []]);
});
