// Computer Use against real Chromium, with a stand-in for the model.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { reply } from '../support/gemini.js';
import { planOf } from '../support/mynah.js';
import { line } from '../support/site.js';
import { recordIn } from '../support/teach.js';

/** A point of the page on the model's grid. */
const grid = ({ x, y }) => ({ x: Math.ceil(x / 1.44), y: Math.ceil(y / 0.9) });
const at = (index, x) => grid(line(index, x));
const click = (index, more) => reply.calls(['click', { ...at(index), ...more }]);
const DONE = reply.text('Done.');
const SEND = '<script>const send = body => { const r = new XMLHttpRequest(); r.open("POST", "/log", false); r.send(body) }</script>';
const button = label => `<p class=at><button onclick="send('${label}'); out.textContent = 'Payment sent'">${label}</button></p>`;
const buttons = (...labels) => `${SEND}${labels.map(button).join('')}<p id=out role=status></p>`;
const PAY = { action: 'click', target: { strategy: 'role', role: 'button', name: 'Pay' }, timeoutMs: 400, assert: { kind: 'visibleText', expect: 'Payment sent', timeoutMs: 1000 } };
const lastErrors = gemini => gemini.requests.at(-1).body.contents.flatMap(({ parts }) => parts.flatMap(part => part.functionResponse?.response.error ?? []));

async function run({ mynah, site }, steps, { args = [], env, ...rest } = {}) {
  const file = join(mynah.folder, 'plan.json');
  await writeFile(file, JSON.stringify(planOf([{ action: 'navigate', value: site.url }, ...steps], rest)));
  const { runId } = await mynah.json(['run', file, ...args], env);
  return mynah.json(['runs', 'show', runId]);
}

test.beforeEach(({ site }) => {
  site.pages['/log'] = '';
});

const LOGGER = `${SEND}<p class=at><input id=f value=old></p><div style="width:4000px;height:4000px"></div><script>
  for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu', 'mousedown', 'mouseup', 'mousemove'])
    addEventListener(type, e => e.clientY > 80 && send([type, e.clientX, e.clientY, e.button, e.detail, e.shiftKey].join(' ')));
  addEventListener('keydown', e => e.key === 'Enter' && send('value ' + f.value));
  onwheel = e => send(['wheel', e.deltaX, e.deltaY].join(' '));
  send('load ' + location.pathname);
</script>`;

test('every current action reaches the page', async ({ mynah, site, gemini }) => {
  Object.assign(site.pages, { '/': LOGGER, '/next': LOGGER });
  gemini.script = [
    reply.calls(['click', { x: 500, y: 500 }], ['double_click', { x: 100, y: 200 }], ['middle_click', { x: 200, y: 200 }], ['right_click', { x: 300, y: 200 }], ['move', { x: 2000, y: '400' }]),
    reply.calls(['triple_click', at(0)], ['type', { text: 'new', press_enter: true }], ['hotkey', { keys: ['control', 'A'] }], ['type', { text: 'ab' }], ['press_key', { key: 'left' }], ['type', { text: '-' }], ['press_key', { key: 'return' }]),
    reply.calls(['key_down', { key: 'Shift' }], ['click', { x: 400, y: 200 }], ['key_up', { key: 'Shift' }], ['mouse_down', { x: 500, y: 200 }], ['mouse_up', { x: 600, y: 200 }]),
    reply.calls(['drag_and_drop', { start_x: 100, start_y: 700, end_x: 200, end_y: 800 }], ['scroll', { x: 500, y: 500, direction: 'down' }], ['scroll', { x: 500, y: 500, direction: 'right', magnitude: 500 }]),
    reply.calls(['wait', { seconds: 0.1 }], ['take_screenshot'], ['navigate', { url: `${site.url}/next` }], ['go_back'], ['go_forward'], ['navigate', { url: gemini.url }], ['fly']),
    DONE,
  ];
  const result = await run({ mynah, site }, [{ action: 'instruct', value: 'Try everything' }], { env: { GEMINI_PRICES: 'gemini-3.8-flash=1,0.1,10' } });
  expect(result.ok).toBe(true);
  expect(site.received).toEqual(expect.arrayContaining([
    'click 720 450 0 1 false', 'dblclick 144 180 0 2 false', 'auxclick 288 180 1 1 false', 'mousedown 432 180 2 1 false', 'mousemove 1438 360 0 0 false',
    'value new', 'value a-b', 'click 576 180 0 1 true', 'mousedown 720 180 0 1 false', 'mouseup 864 180 0 1 false',
    'mousedown 144 630 0 1 false', 'mouseup 288 720 0 1 false', 'wheel 0 300', 'wheel 720 0',
  ]));
  expect(site.received.filter(text => text.startsWith('load'))).toEqual(['load /', 'load /next', 'load /', 'load /next']);
  expect(lastErrors(gemini)).toEqual(['That address was not opened: stay on this site.', 'There is no action fly.']);

  const pictured = gemini.requests.at(-1).body.contents.filter(({ parts }) => parts[0].functionResponse?.parts);
  expect(pictured).toHaveLength(3);
  expect(result.events.find(event => event.type === 'token_usage')).toEqual({ type: 'token_usage', model: 'gemini-3.8-flash', input: 2000, output: 100, costUsd: expect.closeTo(0.0021, 6) });
  expect(result.costUsd).toBeCloseTo(6 * 0.0021, 6);
  const turn = result.events.find(event => event.type === 'model_turn');
  expect([turn.prompt, turn.size, turn.calls[0].moves[0].at]).toEqual([expect.stringContaining('Step: Try everything'), { x: 1440, y: 900 }, { x: 720, y: 450 }]);
});

test('every legacy action reaches the page', async ({ mynah, site, gemini }) => {
  site.pages['/'] = LOGGER;
  gemini.script = [
    reply.calls(['open_web_browser'], ['click_at', { x: 500, y: 500 }], ['hover_at', { x: 250, y: 250 }], ['type_text_at', { ...at(0), text: 'one', press_enter: true }]),
    reply.calls(['type_text_at', { ...at(0, 380), text: ' two', clear_before_typing: false }], ['key_combination', { keys: 'Enter' }]),
    reply.calls(['drag_and_drop', { x: 100, y: 700, destination_x: 200, destination_y: 800 }], ['scroll_at', { x: 500, y: 500, direction: 'down', magnitude: 100 }], ['scroll_document', { direction: 'up' }]),
    reply.calls(['search'], ['wait_5_seconds']),
    DONE,
  ];
  const result = await run({ mynah, site }, [{ action: 'instruct', value: 'Try everything' }], { env: { GEMINI_COMPUTER_MODEL: 'gemini-3-flash-preview' } });
  expect(result.ok).toBe(true);
  expect(site.received).toEqual(expect.arrayContaining(['click 720 450 0 1 false', 'mousemove 360 225 0 0 false', 'value one', 'value one two', 'mouseup 288 720 0 1 false', 'wheel 0 90', 'wheel 0 -720']));
  expect(lastErrors(gemini)).toEqual([expect.stringContaining('search engine')]);
  expect(gemini.requests.at(-1).at - gemini.requests.at(-2).at).toBeGreaterThan(5000);
});

test('the model finds what rules cannot, is kept off other buttons, and its revision needs no model', async ({ mynah, site, gemini }) => {
  site.pages['/'] = buttons('Pay', 'Print');
  const taught = await recordIn(mynah, site.url, [], page => page.click('text=Pay'), { GEMINI_API_KEY: '' });
  site.pages['/'] = buttons('Print', 'Refund', 'Settle up').replace("send('Settle up')", "send('Pay')");
  gemini.script = [click(0), click(1), click(2)];
  const result = await run({ mynah, site }, [{ ...taught.steps[1], timeoutMs: 600 }]);
  expect([result.ok, site.received]).toEqual([true, ['Pay', 'Pay']]);
  expect(lastErrors(gemini)).toEqual([expect.stringContaining('showed it as a different element'), expect.stringContaining('does something else')]);
  expect((await run({ mynah, site }, result.proposal.steps.slice(1), { args: ['--computer-use', 'never'] })).ok).toBe(true);
});

test('once the model has cleared the way, rules do the step', async ({ mynah, site, gemini }) => {
  site.pages['/'] = `${buttons('Pay')}<div style="position:fixed;inset:0;background:#fff" onclick="this.remove()">Tap anywhere</div>`;
  gemini.script = [click(5)];
  const result = await run({ mynah, site }, [PAY]);
  expect([result.ok, site.received]).toEqual([true, ['Pay']]);
});

test('a click that reached the site is not tried again when its check fails', async ({ mynah, site, gemini }) => {
  site.pages['/'] = buttons('Settle up').replace('Payment sent', 'Queued');
  gemini.script = [click(0), click(0)];
  const result = await run({ mynah, site }, [PAY]);
  expect([result.ok, site.received, gemini.requests.length]).toEqual([false, ['Settle up'], 1]);
});

test('a missing or ambiguous value stops the run without asking', async ({ mynah, site, gemini }) => {
  site.pages['/'] = `<table>${['Acme Holdings', 'Borel', 'Borel'].map(name => `<tr><td>${name}<td><button>Pay</button>`).join('')}</table>`;
  for (const [vendor, when] of [['Acme', 'fallback'], ['Borel', 'fallback'], ['Acme', 'always']]) {
    const result = await run({ mynah, site }, [{ ...PAY, scope: [{ text: '{vendor}' }] }], { vars: { vendor }, args: ['--computer-use', when] });
    expect(result.failure.found).toMatch(vendor === 'Acme' ? /no such row/ : /equally good/);
  }
  expect(gemini.requests).toEqual([]);
});

test('with the model on every step, a secret is typed and never sent', async ({ mynah, site, gemini }) => {
  site.pages['/'] = `${SEND}<label class=at><input id=u>User</label><label class=at><input id=p type=password oninput="value.length > 12 && send(value)">Password</label>`;
  const fill = (name, value) => ({ action: 'fill', value, target: { strategy: 'label', value: name } });
  const type = text => ['type', { text }];
  gemini.script = [reply.calls(['click', at(0)], type('desk')), reply.calls(type('{pin}')), reply.calls(['click', at(1)], type('{pin}'))];
  const options = { secrets: ['pin'], args: ['--computer-use', 'always'], env: { MYNAH_SECRET_PIN: 'Very-Secret-9' } };
  const result = await run({ mynah, site }, [fill('User', 'desk'), fill('Password', '{pin}')], options);
  expect([result.ok, site.received, lastErrors(gemini)]).toEqual([true, ['Very-Secret-9'], [expect.stringContaining('secret was not typed')]]);
  expect(JSON.stringify(gemini.requests)).not.toContain('Very-Secret');
  expect(await mynah.filesHolding('Very-Secret')).toEqual([]);

  site.pages['/'] = 'Your password is Very-Secret-9';
  expect((await run({ mynah, site }, [PAY], options)).failure.found).toContain('shows a secret');
});

const CAREFUL = { intent: 'Pay the bill', safety_decision: { decision: 'require_confirmation', explanation: 'This spends money.' } };

test('a safety decision waits for a yes or a no in the app', async ({ gemini, app, page, site, mynah }) => {
  site.pages['/'] = buttons('Pay');
  await mynah.save('pay', [{ action: 'navigate', value: site.url }, { action: 'instruct', value: 'Pay the bill' }]);
  for (const [answer, result, received] of [['Stop the run', 'Stopped', []], ['Allow', 'Not confirmed', ['Pay']]]) {
    gemini.script = [click(0, CAREFUL), DONE];
    await app.open('/plans/pay');
    await expect(page.getByText('pictures of the page are sent to Google')).toBeVisible();
    await app.run({}, 'Running');
    await expect(page.getByRole('alert')).toContainText('This spends money.');
    expect(site.received).toEqual([]);
    await app.button(answer).click();
    await expect(page.locator('.page-head .badge')).toHaveText(result);
    expect(site.received).toEqual(received);
  }
});

test('each fault of the service, and each limit, stops the run with its cause', async ({ mynah, site, gemini }) => {
  site.pages['/'] = buttons('Pay');
  const idle = reply.calls(['take_screenshot']);
  const cases = [
    [[click(0, CAREFUL)], "wants a person's yes first: This spends money."],
    [[click(0, { safety_decision: { decision: 'blocked', explanation: 'No.' } })], 'forbids this action'],
    [[reply.calls(['give_up', { reason: 'There is no bill.' }])], 'gave up: There is no bill.'],
    [[reply.blocked], 'blocked the request (SAFETY)'],
    [[reply.ending('PROHIBITED_CONTENT')], 'blocked the request (PROHIBITED_CONTENT)'],
    [[reply.ending('MALFORMED_FUNCTION_CALL'), reply.ending('STOP')], 'no usable answer (it is empty)'],
    [[reply.error(429, { violations: [{ quotaId: 'GenerateRequestsPerDayPerProject' }] }, { retryDelay: '1s' })], 'quota for the day'],
    [[reply.error(429, { violations: [{ quotaId: 'GenerateRequestsPerDayPerProject-FreeTier', quotaValue: '0' }] })], 'no quota for this model'],
    [Array(5).fill(reply.error(429, { retryDelay: '0.01s' })), 'more often than'],
    [[reply.error(403, { reason: 'SERVICE_DISABLED' })], 'does not allow this: error 403'],
    [Array(5).fill(reply.error(503, { retryDelay: '0.01s' })), 'error 503'],
    [[idle, idle], 'did not finish in 2 turns', { GEMINI_MAX_TURNS: '2' }],
    [[idle], 'reached its limit', { GEMINI_MAX_COST: '0.0001' }],
    [[], 'refused the key', { GEMINI_API_KEY: 'wrong' }],
    [[], 'no model “gemini-2.5-computer-use-preview-10-2025”', { GEMINI_COMPUTER_MODEL: 'gemini-2.5-computer-use-preview-10-2025' }],
  ];
  for (const [script, cause, env] of cases) {
    gemini.script = script;
    expect((await run({ mynah, site }, [{ action: 'instruct', value: 'Pay the bill' }], { env })).failure.found).toContain(cause);
    expect(gemini.script).toEqual([]);
  }
  expect(site.received).toEqual([]);
  expect(gemini.refusals.splice(0)).toEqual(['API key not valid', expect.stringContaining('is not found')]);
});

test('a 429 is tried again after the delay that it asks for', async ({ mynah, site, gemini }) => {
  site.pages['/'] = 'Nothing covers this';
  gemini.script = [reply.error(429, { retryDelay: '2.5s' }), DONE];
  expect((await run({ mynah, site }, [{ action: 'instruct', value: 'Close whatever covers the page' }])).ok).toBe(true);
  expect(gemini.requests[1].at - gemini.requests[0].at).toBeGreaterThan(2500);
});

test('a step in plain words is refused at the start without a key', async ({ mynah }) => {
  await mynah.serve();
  await mynah.save('words', [{ action: 'instruct', value: 'Do it' }]);
  expect(await mynah.cli(['run', 'words'])).toMatchObject({ code: 2, reason: expect.stringContaining('Set GEMINI_API_KEY') });
});

test('the live service finds a renamed button', async ({ mynah, site }) => {
  test.skip(!process.env.LIVE_GEMINI_API_KEY, 'Set LIVE_GEMINI_API_KEY to ask the real service. It costs a few cents.');
  site.pages['/'] = buttons('Print', 'Settle this bill');
  const result = await run({ mynah, site }, [{ ...PAY, intent: 'Pay the bill' }], { env: { GEMINI_API_KEY: process.env.LIVE_GEMINI_API_KEY } });
  expect([result.failure, site.received]).toEqual([null, ['Settle this bill']]);
});

test('the model can start and stop capturing sound', { tag: '@realtime' }, async ({ mynah, site, gemini }) => {
  site.pages['/'] = '<p class=at><button onclick="c = new AudioContext(); o = c.createOscillator(); o.connect(c.destination); o.start(); o.stop(1)">Play</button></p>';
  gemini.script = [reply.calls(['start_audio_capture', {}], ['click', at(0)], ['stop_audio_capture', {}]), DONE];
  const { ok, sounds } = await run({ mynah, site }, [{ action: 'instruct', value: 'Record the jingle' }]);
  expect(gemini.requests[0].body.tools[1].functionDeclarations.map(({ name }) => name)).toEqual(['give_up', 'start_audio_capture', 'stop_audio_capture']);
  expect([ok, sounds.length, Math.max(...sounds[0].peaks) > 100]).toEqual([true, 1, true]);
});
