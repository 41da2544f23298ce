// A model's advice on a taught plan, with a stand-in for the model.
import { join } from 'node:path';
import { startChat } from '../support/chat.js';
import { expect, test } from '../support/fixtures.js';
import { KEY, reply } from '../support/gemini.js';
import { writeWav } from '../support/sound.js';
import { recordIn } from '../support/teach.js';

const ADVICE = {
  goal: 'Book a room for {f1}',
  steps: [{ id: 's3', title: 'Book the room for {f1}', intent: 'Reserve it', locatorOrder: [3, 1, 0], check: 'Room held for Porto until 18:00' }],
  variables: [{ name: 'f1', newName: 'city' }],
};
const withStep = change => reply.json({ ...ADVICE, steps: [{ ...ADVICE.steps[0], ...change }] });
const media = ({ body }) => body.contents[0].parts.flatMap(part => (part.inlineData ?? part.fileData)?.mimeType ?? []);

function teach({ mynah, site }, args = [], { password, env } = {}) {
  site.pages['/'] = `<input name=f1><input type=password><button data-testid=book onclick="out.textContent = 'Room held for ' + previousSibling.previousSibling.value + ' until 18:00'">Book</button><p id=out></p>`;
  return recordIn(mynah, site.url, args, async page => {
    await page.locator('input').first().pressSequentially('Porto');
    if (password) await page.locator('[type=password]').pressSequentially(password);
    await page.click('button');
  }, env);
}

function silence(mynah, seconds) {
  const path = join(mynah.folder, 'silence.wav');
  writeWav(path, new Int16Array(seconds * 16_000), 16_000);
  return ['--audio', path];
}

test('advice improves titles, variables, locators and checks, and the plan still runs', async ({ mynah, site, gemini }) => {
  gemini.script = [reply.json(ADVICE)];
  const plan = await teach({ mynah, site }, silence(mynah, 2));
  expect(plan.stderr).toMatch(/^A Gemini key is set.*sent to Google/);
  expect(media(gemini.requests[0])).toEqual(expect.arrayContaining(['image/jpeg', 'audio/wav']));
  expect(plan).toMatchObject({ goal: 'Book a room for {city}', vars: { city: 'Porto' } });
  expect(plan.steps[2]).toMatchObject({ title: 'Book the room for {city}', target: { strategy: 'testid' }, also: [{ kind: 'visibleText', expect: 'Room held for {city} until {*}' }] });
  expect(await mynah.filesHolding('"costUsd"')).toEqual(['gemini.jsonl']);
  expect((await mynah.cli(['run', 'task', '--var', 'city=Faro'])).code).toBe(0);
});

test('any failure leaves the rule-made plan, and says why', async ({ mynah, site, gemini }) => {
  const { steps } = await teach({ mynah, site }, [], { env: { GEMINI_API_KEY: '' } });
  const cases = [
    [withStep({ id: 's9' }), 'there is no step s9'],
    [withStep({ locatorOrder: [40] }), 'no such locator'],
    [withStep({ check: 'Payment taken' }), 'did not say “Payment taken”'],
    [withStep({ title: 'Open https://elsewhere.example/pay' }), '“https://elsewhere.example/pay” is not in it'],
    [withStep({ title: 'Enter {card}' }), '“card” is not in it'],
    [reply.text('{"goal": '), 'does not fit the recording'],
    [reply.ending('MAX_TOKENS'), 'MAX_TOKENS'],
    [reply.blocked, 'blocked'],
  ];
  for (const [answer, cause] of cases) {
    gemini.script = [answer];
    expect((await mynah.cli(['plans', 'improve', 'task'])).reason).toContain(cause);
    expect(await mynah.json(['plans', 'show', 'task'])).toMatchObject({ steps, notes: [expect.stringMatching(/^This plan was made by rules alone/)] });
  }
});

test('sound beyond the inline limit goes through the Files API, and is deleted', async ({ mynah, site, gemini }) => {
  gemini.script = [reply.json(ADVICE)];
  await teach({ mynah, site }, silence(mynah, 500));
  expect(gemini.requests[0].body.contents[0].parts.at(-1).fileData.mimeType).toBe('audio/wav');
  expect(gemini.deleted).toMatchObject([{ size: 16_000_044 }]);
});

test('with a password, neither it nor the sound is sent', async ({ mynah, site, gemini }) => {
  gemini.script = [reply.json({ goal: 'Book', steps: [], variables: [] })];
  await teach({ mynah, site }, [...silence(mynah, 2), '--say', 'the password is Very-Secret-9'], { password: 'Very-Secret-9' });
  expect(JSON.stringify(gemini.requests)).not.toContain('Very-Secret');
  expect(media(gemini.requests[0])).not.toContain('audio/wav');
});

test('the cheaper model can transcribe', async ({ mynah, site, gemini }) => {
  const words = 'Type Porto, call this the town.'.split(' ').map((text, i) => ({ text, start: i * 100, end: i * 100 + 90 }));
  gemini.script = [reply.json({ words }), reply.blocked];
  const plan = await teach({ mynah, site }, silence(mynah, 2), { env: { MYNAH_SPEECH_MODEL: 'gemini' } });
  expect([gemini.requests[0].model, plan.vars]).toEqual(['gemini-3.5-flash-lite', { town: 'Porto' }]);
});

test("Google's other variable has the key, a dropped connection is tried again, and an answer is continued", async ({ mynah, site, gemini }) => {
  const text = JSON.stringify(ADVICE);
  gemini.script = [reply.dropped, reply.unfinished(text.slice(0, 40)), reply.text(text.slice(40))];
  expect((await teach({ mynah, site }, [], { env: { GEMINI_API_KEY: undefined, GOOGLE_API_KEY: KEY } })).vars).toEqual({ city: 'Porto' });
});

test("a model of the user's own is asked in Gemini's place, behind the same checks", async ({ mynah, site, gemini }) => {
  const chat = await startChat();
  Object.assign(mynah.env, chat.env);
  chat.script = [503, `<think>Hm {}</think>\n\`\`\`json\n${JSON.stringify(ADVICE)}\n\`\`\``];
  const plan = await teach({ mynah, site }, silence(mynah, 2));
  expect([plan.vars, plan.stderr]).toEqual([{ city: 'Porto' }, expect.stringMatching(/sent to small-one at 127.0.0.1/)]);
  const choice = value => JSON.stringify({ name: 'task', values: [{ variable: 'city', value }] });
  const fits = async () => (await mynah.post('tasks/match', { sentence: 'we need beds in Faro' })).body;
  await mynah.serve();
  chat.script = [choice('Faro'), choice('Lagos')];
  expect(await fits()).toMatchObject([{ name: 'task', values: { city: 'Faro' }, doubt: expect.stringContaining('small-one') }]);
  expect(JSON.stringify(await fits())).not.toContain('Lagos');
  await mynah.data('browser', 'navigate', site.url);
  chat.script = [({ messages }) => JSON.stringify({ id: JSON.parse(messages[1].content).elements.find(([, role]) => role === 'button')[0], confidence: 0.9 })];
  expect(JSON.stringify(await mynah.data('browser', 'find', 'the thing that reserves'))).toMatch(/"name":"Book".*"model"/);
  expect((await mynah.cli(['doctor'], { MYNAH_MODEL: 'other' })).stdout).toContain('Check MYNAH_MODEL');
  chat.close();
  expect([chat.refusals, chat.script, gemini.requests]).toEqual([['model not found'], [], []]);
});
