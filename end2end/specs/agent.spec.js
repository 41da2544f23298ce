// The browser commands, topics, sentences and MCP, as an agent uses them.
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from '../support/fixtures.js';
import { reply } from '../support/gemini.js';
import { showInvoices, teachInvoices } from '../support/invoices.js';
import { inspect } from '../support/look.js';
import { BINARY } from '../support/mynah.js';
import { startSite } from '../support/site.js';
import { readWav, toneIn } from '../support/sound.js';
import { startBrowser } from '../trials/lib/browser.mjs';

const browserOf = (mynah, ...flags) => (...args) => mynah.data('browser', ...args, ...flags);
const idOf = ({ elements }, name) => elements.find(element => element.name === name).id;

test('a snapshot reaches through shadow roots and frames, and its ids are targets', async ({ mynah, site }) => {
  const browser = browserOf(mynah);
  const other = await startSite({ '/': ({ response }) => (response.removeHeader('x-frame-options'), '<button onclick="textContent = `Framed, done`">Framed</button>') });
  site.pages['/'] = `<h1>Account</h1><form aria-label=Login><label>Name <input required></label><label>Password <input type=password></label><label><input type=checkbox>Stay</label></form>
    <div id=host></div><script>host.attachShadow({ mode: 'open' }).innerHTML = '<button onclick="this.remove()">Shadowed</button>'</script>
    <iframe src="${other.url.replace('localhost', '127.0.0.1')}"></iframe><button disabled>Off</button><button hidden>Hidden</button>
    <button onclick="document.title = prompt('Title?')">Rename</button><div style="height:20000px"></div><a href="/next" target=_blank>More</a>`;
  site.pages['/next'] = 'The next page';
  await browser('navigate', site.url);
  const first = await browser('snapshot');
  expect(first.elements.map(({ role, name, depth = 0, states = [] }) => [depth, role, name.replace(/^http.*/, '…'), ...states].join(' '))).toEqual([
    '0 heading Account', '0 form Login', '1 textbox Name required', '1 textbox Password', '1 checkbox Stay', '0 button Shadowed', '0 button Off disabled', '0 button Rename', '0 link More', '0 frame …', '1 button Framed',
  ]);
  const actions = [{ command: 'fill', target: idOf(first, 'Name'), value: '-Ada {x}' }, { command: 'fill', target: '[type=password]', value: 'hunter22' }, ...['Stay', 'Shadowed', 'Framed'].map(name => ({ command: 'click', target: idOf(first, name) }))];
  expect(await browser('actions', JSON.stringify(actions))).toEqual(actions.map(() => ({ success: true, data: expect.anything(), ms: expect.any(Number) })));
  const diff = await browser('snapshot', '--diff');
  expect([diff.added, diff.removed.map(({ name }) => name), diff.changed.map(({ name, value, states }) => value ?? states?.[0] ?? name)]).toEqual([[], ['Shadowed'], ['-Ada {x}', '•••', 'checked', 'Framed, done']]);
  expect(await mynah.cli(['browser', 'click', idOf(first, 'Shadowed'), '--json'])).toMatchObject({ code: 2, stdout: expect.stringContaining('Take a new snapshot') });
  await expect(browser('click', 'button')).rejects.toThrow(/Sought/);
  await expect(browser('click', 'text=Rename')).rejects.toThrow(/--accept/);
  expect((await browser('click', 'text=Rename', '--accept', 'New')).title).toBe('New');
  expect(await browser('inspect', idOf(first, 'Name'))).toMatchObject({ tag: 'input', value: '-Ada {x}', locators: expect.arrayContaining([{ strategy: 'role', role: 'textbox', name: 'Name' }]) });
  expect(await browser('find', 'the pasword field')).toMatchObject({ id: idOf(first, 'Password'), by: 'text' });
  await browser('press', 'Backspace', '--target', idOf(first, 'Name'));
  expect(await browser('exec-js', 'Promise.resolve(document.forms[0][0].value)')).toBe('-Ada {x');
  await expect(browser('exec-js', 'nothing()')).rejects.toThrow(/nothing is not defined/);

  const [plain, marked, tall] = [await browser('screenshot'), await browser('screenshot', 'ids.jpg', '--ids'), await browser('screenshot', '--full')];
  expect(readFileSync(marked.paths[0]).equals(readFileSync(plain.paths[0]))).toBe(false);
  expect([tall.complete, tall.paths.filter(existsSync).length]).toEqual([true, 3]);
  expect((await browser('scroll', 'bottom')).below).toBe(0);
  expect((await browser('click', 'text=More')).url).toBe(`${site.url}/next`);
  await browser('wait', '--text', 'The next page');
  await expect(browser('wait', '--text', 'Never', '--timeout', '0.2')).rejects.toThrow(/Never/);
  expect(await browser('tabs', '--close', '1')).toMatchObject([{ tab: 0, current: true }]);
  expect(JSON.parse((await mynah.cli(['browser', 'clik', '--json'])).stdout)).toMatchObject({ success: false, error: { type: 'invalid' } });
  expect([await browser('stop'), await browser('stop'), readdirSync(mynah.temp)]).toEqual([{ stopped: true }, { stopped: false }, []]);
  other.close();
});

test('the commands act in a running Chrome, capture its sound, and leave it open', { tag: '@realtime' }, async ({ mynah, site }) => {
  site.pages['/'] = '<button onclick="const c = new AudioContext(), o = new OscillatorNode(c); o.connect(new GainNode(c, { gain: 0.4 })).connect(c.destination); o.start(0.2); o.stop(1.2); o.onended = () => this.after(`Ended`)">Play</button>';
  const chrome = await startBrowser();
  try {
    for (const [browser, ...flags] of [[browserOf(mynah, '--cdp', chrome.cdp)], [browserOf(mynah), '--sound']]) {
      await browser('start', ...flags);
      await browser('navigate', site.url);
      await browser('audio', 'start');
      await browser('click', 'text=Play');
      await browser('wait', '--text', 'Ended');
      expect(toneIn(readWav(readFileSync((await browser('audio', 'stop')).path))).hertz).toBeCloseTo(440, -1);
      await browser('stop');
    }
    expect(await (await fetch(`${chrome.cdp}/json/list`)).text()).toContain(site.url);
  } finally {
    await mynah.cli(['browser', 'stop', '--cdp', chrome.cdp]);
    await chrome.close();
  }
});

test('work in a topic is logged, found again, and becomes a plan that takes new values', async ({ app, page, mynah, site }) => {
  const browser = browserOf(mynah);
  showInvoices(site);
  site.pages['/'] += '<input type=password aria-label=PIN>';
  await app.open('/topics');
  await expect(page.getByText('No topics yet')).toBeVisible();
  const topic = await mynah.data('topic', 'init', 'Pay the invoice from Northwind');
  expect(readdirSync(topic.path)).toEqual(expect.arrayContaining(['logs', 'outputs', 'screenshots', 'scripts']));
  await browser('navigate', site.url);
  const seen = await browser('snapshot');
  await browser('fill', idOf(seen, 'Reference'), 'REF-1');
  await browser('fill', idOf(seen, 'Method'), 'Transfer');
  await browser('fill', idOf(seen, 'PIN'), 'pin-90210');
  await expect(browser('fill', idOf(seen, 'Method'), 'Cheque')).rejects.toThrow(/Cheque/);
  expect((await browser('find', 'Pay')).confidence).toBeLessThan(0.6);
  await browser('click', (await browser('find', 'Pay in the row of Northwind')).id);
  await browser('wait', '--text', 'Payment sent');
  expect((await browser('screenshot')).paths[0]).toContain(join(topic.path, 'screenshots'));
  const plan = await mynah.data('topic', 'plan', 'pay');
  expect(Object.values(plan.vars)).toEqual(['REF-1', 'Transfer', 'Northwind']);
  const vars = Object.keys(plan.vars).flatMap((name, index) => ['--var', `${name}=${['REF-2', 'Card', 'Borel'][index]}`]);
  expect((await mynah.json(['run', 'pay', ...vars], { MYNAH_SECRET_PIN: 'pin-90210' })).failure).toBeNull();
  expect(site.received).toEqual(['Northwind REF-1 t', 'Borel REF-2 c']);
  expect(await mynah.filesHolding('pin-90210')).toEqual([]);

  const log = readFileSync(join(topic.path, 'logs/execution.jsonl'), 'utf8').trim().split('\n').map(line => JSON.parse(line));
  expect(log.map(({ action, status }) => (status === 'success' ? action : status))).toEqual(['navigate', 'snapshot', 'fill', 'fill', 'fill', 'error', 'find', 'find', 'click', 'wait', 'screenshot', 'run']);
  expect(log[2]).toMatchObject({ run_id: topic.id, timestamp: expect.stringMatching(/^20.*Z$/), action_type: 'interaction', execution_method: 'command', data: { value: 'REF-1' } });
  await mynah.data('topic', 'archive');
  await mynah.data('topic', 'init', 'Water the plants');
  expect((await mynah.data('topic', 'list')).map(({ id }) => id)).toEqual(['water-the-plants']);
  expect((await mynah.data('topic', 'find', 'northwnd invoices')).map(({ id }) => id)).toEqual([topic.id]);
  expect(await mynah.data('topic', 'use', topic.id)).toMatchObject({ active: true, archived: false });
  await app.open('/topics');
  await inspect(page, 'topics');
});

test('the official MCP client lists and calls a taught plan, a recipe and the browser', async ({ mynah, site }) => {
  await teachInvoices(mynah, site);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: BINARY, args: ['mcp'], env: mynah.environment(), cwd: mynah.folder }));
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  try {
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === 'plan_task')).toMatchObject({ description: 'Pay the invoice from Northwind', inputSchema: { required: ['reference', 'method', 'item'], properties: { item: { type: 'string' } } } });
    expect((await call('plan_task', { reference: 'R-9', method: 'Card', item: 'Acme' })).isError).toBeFalsy();
    expect(await call('plan_task', { reference: 'R-9', method: 'Card' })).toMatchObject({ isError: true, content: [{ text: '“item” is required.' }] });
    expect(await call('plan_task', { reference: 'R-9', method: 'Card', item: 'Nobody' })).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('Nobody') }] });
    expect(site.received).toEqual(['Acme R-9 c']);
    await call('browser_navigate', { url: site.url });
    expect((await call('browser_snapshot')).content[0].text).toMatch(/e\d+ row "Borel Open"\n e\d+ button "Pay"/);
    expect((await call('browser_screenshot')).content[1].mimeType).toBe('image/jpeg');
    expect(JSON.parse((await call('recipe_inspect_tab')).content[0].text).counts.buttons).toBe(3);
  } finally {
    await client.close();
  }
});

test('a sentence runs the plan that it means: on the command line, in a sheet and in the app', async ({ app, page, mynah, site }) => {
  await teachInvoices(mynah, site);
  await mynah.data('do', 'Please pay the invoice from Acme with reference X-7');
  for (const sentence of ['pay the invoice', 'delete the invoice from Acme', 'water the plants']) {
    expect(await mynah.cli(['do', sentence]), sentence).toMatchObject({ code: 2, reason: expect.stringMatching(/^Nothing was run|^No plan/) });
  }
  writeFileSync(join(mynah.folder, 'tasks.csv'), 'Task,method,reference\npay the invoice from Borel,Card,B-1\ndo not pay the invoice from Acme,Card,B-2\n');
  expect((await mynah.json(['batch', 'tasks.csv'])).batch).toMatchObject({ passed: 1, failed: 1 });
  await app.open('/');
  await app.enter('What should Mynah do?', 'pay the invoice from Northwind');
  await expect(page.getByRole('group', { name: 'task' }).getByLabel('item')).toHaveValue('Northwind');
  await inspect(page, 'sentence');
  await app.button('Run').click();
  await app.result('Passed');
  expect(site.received).toEqual(['Acme X-7 t', 'Borel B-1 c', 'Northwind REF-4711 t']);
});

test('with a key, a task that nothing fits is explored and saved, and a model cannot invent a value', async ({ gemini, mynah, site }) => {
  showInvoices(site);
  gemini.script.push(reply.json({ name: '', values: [] }), reply.calls(['click', { x: 100, y: 228 }]), reply.text('Done.'));
  const { name } = await mynah.data('do', 'Pay the invoice from Northwind', '--url', site.url);
  await mynah.data('do', 'Pay the invoice from Borel');
  gemini.script.push(reply.json({ name, values: [{ variable: 'item', value: 'Acme' }] }), reply.json({ name, values: [{ variable: 'item', value: 'Acme' }] }));
  await expect(mynah.data('do', 'Pay the invoice')).rejects.toThrow(/Nothing was run/);
  await mynah.data('do', 'Settle up with Acme');
  expect(site.received).toEqual(['Northwind  c', 'Borel  c', 'Acme  c']);
  await mynah.data('browser', 'navigate', site.url);
  const id = idOf(await mynah.data('browser', 'snapshot'), 'Memo');
  gemini.script.push(reply.json({ id, confidence: 0.9 }));
  expect(await mynah.data('browser', 'find', 'where a note goes')).toMatchObject({ id, by: 'model', confidence: 0.9 });
});
