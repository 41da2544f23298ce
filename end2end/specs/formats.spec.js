// Data folders as earlier releases left them. They are never changed, and every later release must open them.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';

test('a data folder of format 1 opens whole', async ({ mynah }) => {
  cpSync(join(import.meta.dirname, '../formats/1'), mynah.home, { recursive: true });
  const plan = await mynah.json(['plans', 'show', 'sencha']);
  expect([plan.vars, (await mynah.json(['plans', 'history', 'sencha'])).length]).toEqual([{ tea: 'Sencha', name: 'Back office', packets: '3' }, 2]);
  expect((await mynah.cli(['recordings', 'learn', plan.recording])).stdout).toContain('Click Place order');
  const [{ runId }] = await mynah.json(['runs', 'list']);
  const run = await mynah.json(['runs', 'show', runId]);
  expect([run.status, run.vars.name, run.events.at(-1)]).toEqual(['passed', 'First floor', { type: 'run_finished', ok: true }]);
  expect(await mynah.json(['schedules', 'list'])).toMatchObject([{ plan: 'sencha', when: '0 9 1 1 *', zone: 'Europe/Lisbon', paused: true }]);
  expect((await mynah.data('topic', 'log', 'order-the-sencha')).at(-1)).toMatchObject({ action: 'click', status: 'success' });
  expect((await mynah.data('transcripts', 'show', 'one')).steps[0].text).toBe('Order the Sencha');
  expect(await mynah.data('recipe', 'run', 'echo')).toEqual({ params: {} });

  const url = await mynah.serve();
  expect((await mynah.post('recipes/runs', { name: 'echo' })).body.at(-1).output).toBe('{"params":{"a":1}}');
  expect((await fetch(`${url}/files/${run.screenshot}`)).status).toBe(200);
  const [batch] = (await mynah.post('batches/list')).body;
  expect(await (await fetch(`${url}/export/batches/${batch.id}`)).text()).toMatch(/First floor,,passed.*\r\nSecond floor,extra,invalid/);
  const sheet = { name: 'more.csv', content: btoa('tea,name\nAssam,Attic') };
  const id = (await mynah.post('batches/start', { plan: 'sencha', sheet })).body;
  await expect.poll(async () => (await mynah.post('batches/get', { id })).body.batch.passed).toBe(1);
});

test('a data folder of format 2 opens whole', async ({ mynah }) => {
  cpSync(join(import.meta.dirname, '../formats/2'), mynah.home, { recursive: true });
  const plan = await mynah.json(['plans', 'show', 'task']);
  const fieldsOf = ({ steps }) => steps.at(-1).traffic.changes[0].fields.map(({ name }) => name);
  expect(fieldsOf(plan)).toEqual(['csrf', 'ccy', 'ref', 'amt', 'spd']);
  await mynah.cli(['recordings', 'learn', plan.recording]);
  expect(fieldsOf(await mynah.json(['plans', 'show', 'task 2'])), 'learned again').toEqual(fieldsOf(plan));
  const runs = await Promise.all((await mynah.json(['runs', 'list'])).map(({ runId }) => mynah.json(['runs', 'show', runId])));
  expect(runs.map(({ vars, sent, evidence, changes }) => [vars.reference, sent, evidence, changes[0].outcome]).sort()).toEqual([
    ['R-1', 'yes', 'request', 'accepted'],
    ['R-2', 'yes', 'none', 'sent'],
  ]);

  writeFileSync(join(mynah.folder, 'rest.csv'), 'reference,amount\nR-2,80');
  const { stderr } = await mynah.cli(['batch', 'task', 'rest.csv']);
  expect([stderr, (await mynah.json(['runs', 'list'])).length], 'the row in doubt is not run').toEqual([expect.stringMatching(/look at the site/i), 2]);
});

test('a data folder of format 3 opens whole', async ({ mynah }) => {
  cpSync(join(import.meta.dirname, '../formats/3'), mynah.home, { recursive: true });
  const plan = await mynah.json(['plans', 'show', 'task']);
  const ways = plan.branches.map(({ id, checks }) => [checks[0].expect, plan.steps.find(({ branch }) => branch === id).title]);
  expect(ways).toEqual([['Overdue', 'Click Remind'], ['Paid', 'Click Archive'], ['Disputed', 'Click Escalate']]);
  expect(await mynah.json(['plans', 'history', 'task'])).toHaveLength(3);
  const runs = await Promise.all((await mynah.json(['runs', 'list'])).map(({ runId }) => mynah.json(['runs', 'show', runId])));
  expect(runs.flatMap(({ events }) => events).filter(({ stuck }) => stuck)).toMatchObject([{ type: 'run_paused', stuck: 'unknownState' }]);
});

test('a data folder of format 4 opens whole', async ({ mynah }) => {
  cpSync(join(import.meta.dirname, '../formats/4'), mynah.home, { recursive: true });
  const plan = await mynah.json(['plans', 'show', 'task']);
  expect(plan).toMatchObject({ groupBy: 'Invoice', remember: '{customer}', rules: { price: { blank: 'refuse', spelling: 'comma' } } });
  expect([plan.steps[2].action, plan.steps[3].fromSecondLine, plan.steps.at(-1).action]).toEqual(['lines', true, 'message']);
  expect(await mynah.json(['memory', 'list', 'task'])).toMatchObject([{ key: 'Cato', isDone: true }, { key: 'Borel', isDone: true }]);
  expect(await mynah.json(['runs', 'list'])).toMatchObject([{ deliveries: ['Sent to localhost: Entered for Cato'] }]);
  expect(await mynah.json(['schedules', 'list'])).toMatchObject([{ sheet: 'invoices.csv', paused: true }]);

  const url = await mynah.serve();
  const [batch] = (await mynah.post('batches/list')).body;
  expect(await (await fetch(`${url}/export/batches/${batch.id}`)).text()).toMatch(/Shelf.*passed.*\r\n.*Hook.*passed.*\r\n.*Lamp.*skipped/);
});

test('a data folder of format 5 opens whole', async ({ mynah }) => {
  cpSync(join(import.meta.dirname, '../formats/5'), mynah.home, { recursive: true });
  const plan = await mynah.json(['plans', 'show', 'task']);
  const access = { secrets: ['password', 'code'], codes: ['code'], browser: { locale: 'en-US', timeZone: 'UTC', viewport: { width: 1440 } } };
  await mynah.cli(['recordings', 'learn', plan.recording]);
  expect([plan, await mynah.json(['plans', 'show', 'task 2'])]).toMatchObject([access, access]);
  expect(await mynah.json(['schedules', 'list'])).toMatchObject([{ paused: true, signedOutAt: expect.any(Number) }]);
  const [asked, alone] = await Promise.all((await mynah.json(['runs', 'list'])).map(({ runId }) => mynah.json(['runs', 'show', runId])));
  expect([asked.events.filter(({ type }) => type === 'code_needed'), alone.failure]).toMatchObject([[{ name: 'code' }], { isSignedOut: true }]);
});
