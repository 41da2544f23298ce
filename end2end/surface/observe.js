// Observes the surface of the binary in MYNAH by using it. Each part has a data folder and a site of its own.
// A new command, flag, MCP tool or schema property is found by itself. A new output, route, event or setting needs a line here.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { reply, startGemini } from '../support/gemini.js';
import { showInvoices } from '../support/invoices.js';
import { BINARY, Mynah, planOf } from '../support/mynah.js';
import { line, startSite } from '../support/site.js';
import { openSocket } from '../support/socket.js';
import { Surface, factsOfHelp, factsOfJson, factsOfSchema, subcommandsIn } from './facts.js';
import { Observer, button } from './observer.js';

const SPEECH = join(import.meta.dirname, '../support/speech/make-sure-it-says-completed.wav');
const SHEET = 'name,remark\nAda,first\nBo,second,extra\n';

async function eventually(what, look) {
  for (const end = Date.now() + 120_000; Date.now() < end; await pause(50)) if (await look()) return;
  throw new Error(`${what} did not happen`);
}

async function help({ mynah, surface }, words = []) {
  const { stdout } = await mynah.cli([...words, '--help']);
  surface.add(['command mynah', ...words].join(' '), ...factsOfHelp(stdout));
  for (const name of subcommandsIn(stdout)) await help({ mynah, surface }, [...words, name]);
}

async function planSchema(see) {
  const schema = JSON.parse(await see.cli('plans schema'));
  see.surface.add('plan schema', ...factsOfSchema(schema));
  for (const [name, definition] of Object.entries(schema.$defs)) see.surface.add(`plan schema: ${name}`, ...factsOfSchema(definition, schema));
}

async function libraryCommands(see) {
  await see.cli('plans import', [see.file('rich.json', see.richPlan())]);
  await see.cli('plans allow', ['rich']);
  await see.cli('plans restore', ['rich', '1']);
  await see.cli('plans export', ['rich']);
  for (const command of ['plans show', 'plans history']) await see.json(command, ['rich']);
  const { runId } = await see.json('run', ['rich']);
  await see.json('run', [see.file('stopping.json', see.stoppingPlan())], { when: 'the run stops' });
  await see.cli('run', ['nothing'], { when: 'there is no such plan' });
  await see.cli('run', ['--no-such-flag'], { when: 'the usage is bad' });
  await see.json('runs show', [runId]);
  await see.cli('runs export --format json', [runId]);
  for (const command of ['plans list', 'runs list', 'doctor']) await see.json(command);
  await see.json('doctor', [], { when: 'it finds a problem', env: { CHROME_PATH: join(see.mynah.folder, 'no-chrome') } });
  await see.json('batch --preview', ['rich', see.file('rows.csv', SHEET)]);
  await see.json('batch', ['rich', 'rows.csv'], { when: 'a row fails' });
  await see.json('do --preview', ['Greet Bo']);
  await see.json('do', ['Greet Bo']);
  await see.json('do', ['Greet'], { when: 'the sentence is in doubt' });
  const { id } = await see.json('schedules add', ['rich', '0 9 1 1 *', '--var', 'name=Bo', '--profile', 'desk', '--webhook', see.site.url]);
  await see.json('schedules list');
  for (const verb of ['pause', 'resume', 'delete']) await see.cli(`schedules ${verb}`, [id]);
  await see.cli('runs delete', [runId]);
  await see.cli('runs prune', ['--days', '0']);
  await see.cli('plans delete', ['rich']);
  await see.cli('completions', ['bash']);
  await see.cli('--version');
}

async function browserCommands(see) {
  const browser = (command, ...args) => see.json(`browser ${command}`, args);
  see.site.pages['/'] = `<h1>Desk</h1><form aria-label=Order><label>City <input required></label><label>Size <select><option>Small</select></label></form>
    <button onclick="this.after(document.createElement('textarea')); gone.remove()">Swap</button><button id=gone>Swap back</button>`;
  const topic = (await see.json('topic init', ['Enter the city'])).data;
  await browser('start --sound');
  await browser('navigate', see.site.url);
  await browser('snapshot');
  await browser('find', 'Swap');
  await browser('fill', 'input', 'Porto');
  await browser('inspect', 'input');
  await browser('press', 'Tab');
  await browser('click', 'button:not(#gone)');
  await browser('snapshot --diff');
  await browser('scroll', 'bottom');
  await browser('wait', '--text', 'Desk');
  await browser('exec-js', '1 + 1');
  await browser('screenshot');
  await browser('tabs');
  await browser('actions', '[{"command": "wait", "text": "Desk"}]');
  await see.json('browser wait', ['--text', 'Never', '--timeout', '0.05'], { when: 'it fails' });
  await see.json('browser click', [], { when: 'the usage is bad' });
  await see.json('topic log --action note', ['--data', '{"text": "A note"}']);
  await see.json('topic plan', ['city']);
  await see.json('topic find', ['city']);
  for (const command of ['topic log', 'topic list', 'topic archive']) await see.json(command);
  const { stdout } = await see.mynah.cli(['topic', 'log', '--json'], { MYNAH_TOPIC: topic.id });
  see.setting('MYNAH_TOPIC', stdout.includes('A note'));
  await see.json('topic use', [topic.id]);
  await see.json('topic use', ['nothing'], { when: 'there is no such topic' });
  await browser('audio start');
  await browser('exec-js', `new Promise(onended => {
    const context = new AudioContext(), tone = Object.assign(new OscillatorNode(context), { onended: () => onended(true) });
    tone.connect(context.destination); tone.start(); tone.stop(1);
  })`);
  await browser('audio stop');
}

const RECIPES = {
  in_page: ['chrome-js', 'recipe.js', '({ params: window.__FRAGO_PARAMS__ })'],
  in_shell: ['shell', 'recipe.sh', `echo "{\\"params\\": $1, \\"secrets\\": $FRAGO_SECRETS, \\"env\\": {\\"SHOP\\": \\"$SHOP\\"},
    \\"mynah\\": $(mynah recipe run in_page --params "$1"), \\"frago\\": $(frago recipe run in_page --params "$1")}"`],
  in_python: ['python', 'recipe.py', `import json, sys
from frago.recipes import RecipeExecutionError, RecipeRunner
params = json.loads(sys.argv[1])
try:
    RecipeRunner().run("nothing")
except RecipeExecutionError as error:
    print(json.dumps({"params": params, "RecipeRunner": RecipeRunner().run("in_page", params), "RecipeExecutionError": str(error)}))`],
};

/** Each recipe answers with what its helpers gave it. */
async function recipes(see) {
  for (const [name, [runtime, script, source]] of Object.entries(RECIPES)) {
    see.file(`shelf/atomic/system/${name}/${script}`, source);
    see.file(`shelf/atomic/system/${name}/recipe.md`, `---\n${[
      `name: ${name}`, 'type: atomic', `runtime: ${runtime}`, 'version: "1.0"', 'description: Tells what it was given', 'use_cases: [Testing]',
      'output_targets: [stdout]', 'system_packages: true', 'inputs: { who: { type: string, required: false, default: you, description: Whom } }',
      'env: { SHOP: { default: corner } }', 'secrets: { pin: { required: false } }',
    ].join('\n')}\n---\nNotes`);
  }
  Object.assign(see.mynah.env, { MYNAH_RECIPES: join(see.mynah.folder, 'shelf'), MYNAH_SECRET_PIN: 'a-pin-for-this-test' });
  const listed = (await see.json('recipe list')).data;
  see.setting('MYNAH_RECIPES', listed.some(({ name }) => name === 'in_page'));
  for (const [name, [runtime]] of Object.entries(RECIPES)) {
    const given = await see.mynah.data('recipe', 'run', name);
    see.surface.add(`recipe helpers in ${runtime}`, ...factsOfJson(given));
    if (runtime === 'shell') see.setting('MYNAH_SECRET_<NAME>', 'pin' in given.secrets);
  }
  await see.json('recipe run', ['inspect_tab']);
  await see.json('recipe info', ['in_page']);
  await see.json('recipe validate');
  await see.json('recipe new', ['fresh']);
  await see.json('recipe copy', ['inspect_tab']);
}

async function transcripts(see) {
  const lines = [
    { type: 'user', timestamp: '2026-01-02T03:04:05Z', message: { content: 'Find the price' } },
    { type: 'assistant', message: { id: 'm1', usage: { input_tokens: 9, output_tokens: 7 }, content: [{ type: 'tool_use', id: 't1', name: 'Bash', input: {} }] } },
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 't1', is_error: true, content: 'No page is open' }] } },
  ].map(entry => `${JSON.stringify(entry)}\n`).join('');
  see.file('agent.cjs', `const fs = require('fs'), folder = process.env.CLAUDE_CONFIG_DIR + '/projects/' + process.cwd().replace(/[^a-z0-9]/gi, '-');
    fs.mkdirSync(folder, { recursive: true }); fs.writeFileSync(folder + '/own.jsonl', ${JSON.stringify(lines)})`);
  // Nothing is on the path, so no real agent can start.
  const { data } = await see.json('agent', ['Find the price'], { env: { MYNAH_AGENT_COMMAND: `"${process.execPath}" agent.cjs`, PATH: see.mynah.folder } });
  for (const name of ['MYNAH_AGENT_COMMAND', 'CLAUDE_CONFIG_DIR']) see.setting(name, data.transcript?.id === 'own');
  await see.json('transcripts watch --once');
  await see.json('transcripts list');
  await see.json('transcripts show', ['own']);
}

async function mcp({ mynah, surface }) {
  const client = new Client({ name: 'surface', version: '1' });
  await client.connect(new StdioClientTransport({ command: BINARY, args: ['mcp'], env: mynah.environment(), cwd: mynah.folder }));
  try {
    for (const { name, inputSchema } of (await client.listTools()).tools) surface.add(`MCP tool ${name}`, ...factsOfSchema(inputSchema));
  } finally {
    await client.close();
  }
}

async function agentRoutes(see) {
  await see.mynah.serve();
  await see.api('recipes/list');
  await see.api('recipes/run', { name: 'in_page' }, { optional: ['params', 'url'] });
  await see.api('recipes/runs', { name: 'in_page' });
  const [{ id }] = await see.api('topics/list');
  await see.api('topics/get', { id });
  await see.page('/topics/{id}', id);
  await see.page('/recipes/{name}', 'in_page');
}

/** Gives the recording of a click on Pay. */
async function teachingRoutes(see) {
  const { mynah, site, surface } = see;
  showInvoices(site);
  const { browser } = await see.api('browsers/open', { url: site.url }, { optional: ['profile'] });
  const socket = await openSocket(`${mynah.url}/browsers/${browser}/stream`);
  const view = () => socket.messages.findLast(({ type }) => type === 'view');
  const click = point => ['move', 'down', 'up'].forEach(phase => {
    socket.send({ type: 'mouse', phase, ...point, button: phase === 'move' ? null : 'left', clicks: 1, modifiers: 0 });
  });
  for (const route of ['/record/{id}', '/browse/{id}', '/viewport/browsers/{id}']) await see.page(route, browser);
  await see.api('browsers/advance', { browser, plan: planOf([{ action: 'expect', assert: { kind: 'visibleText', expect: 'Acme' } }]), vars: {} });
  await socket.until(() => socket.pictures.length);
  const pointed = see.api('browsers/point', { browser, step: { id: 's1', action: 'click', target: button('Settle') }, vars: {} });
  await Promise.all([pointed, socket.until(() => view()?.pointing).then(() => click(line(0)))]);
  await socket.until(() => !view().pointing);
  const { recording } = await see.api('recordings/start', { browser, name: 'pay' });
  await socket.until(() => view().steps.length);
  click(line(3));
  await socket.until(() => view().steps.some(title => title.includes('Pay')));
  socket.send({ type: 'flush' });
  await socket.until(() => socket.messages.some(({ type }) => type === 'flushed'));
  surface.add('socket /browsers/{id}/stream', 'sends pictures: true', ...socket.messages.flatMap(message => factsOfJson(message, message.type)));
  await see.api('recordings/stop', { browser, said: 'Pay the invoice from Northwind' });
  await see.api('browsers/close', await see.api('browsers/open', { url: site.url, profile: 'desk' }));
  await see.api('profiles/list');
  for (const verb of ['get', 'timeline', 'learn']) await see.api(`recordings/${verb}`, { recording });
  await see.api('recordings/list');
  return recording;
}

async function taughtPlanRoutes(see) {
  const [recording, name] = [await teachingRoutes(see), 'pay'];
  const plan = await see.api('plans/synthesize', { recording });
  await see.get('/files/recordings/{id}/{file}', `/files/recordings/${recording}/keyframe-1.jpg`);
  await see.api('plans/rehearse', { plan });
  await see.api('plans/splice', { plan, from: 1, to: 2, recording });
  for (const verb of ['progress', 'improve', 'loop']) await see.api(`plans/${verb}`, { name });
  showInvoices(see.site, { pay: 'Pay now' });
  for (const verdict of ['reject', 'accept']) {
    const runId = await (await see.startRun({ plan: name })).end();
    await see.api('runs/proposal', { runId });
    await see.api('plans/proposals', { name });
    await see.api(`runs/${verdict}`, { runId });
  }
  await see.json('recordings list');
  await see.cli('recordings learn', [recording]);
  await see.api('recordings/delete', { recording });
  await see.api('plans/purge', { name });
}

async function libraryRoutes(see) {
  const [plan, name] = [see.richPlan(), 'rich'];
  await see.api('plans/save', { plan }, { optional: ['revision', 'note'] });
  await see.api('plans/save', { plan }, { when: 'the name is taken' });
  await see.api('plans/save', { plan: 3 }, { when: 'the input is bad' });
  await see.api('plans/get', { name: 'nothing' }, { when: 'there is no such plan' });
  await see.api('plans/restore', { name, revision: 1 }, { optional: ['newest'] });
  await see.api('plans/revision', { name, revision: 1 });
  for (const verb of ['get', 'revisions']) await see.api(`plans/${verb}`, { name });
  for (const format of ['json', 'recorder', 'playwright']) {
    await see.api('plans/export', { name, format });
    await see.get(`/export/plans/{name}/${format}`, `/export/plans/${name}/${format}`);
  }
  await see.api('plans/import', { text: JSON.stringify({ ...plan, name: 'copy' }) }, { optional: ['name', 'file'] });
  await see.api('plans/conceal', { name: 'copy', variable: 'name', revision: 1 });
  await see.api('plans/delete', { name: 'copy' });

  const runId = await (await see.startRun({ plan: name })).end();
  const { screenshot } = await see.api('runs/get', { runId });
  await see.get('/files/runs/{id}/{file}', `/files/${screenshot}`);
  await see.api('runs/rows', { runId }, { optional: ['limit'] });
  await see.api('runs/list', {}, { optional: ['plan', 'limit'] });
  await see.api('plans/list');
  for (const format of ['html', 'junit', 'csv', 'xlsx', 'json']) await see.get(`/export/runs/{id}/${format}`, `/export/runs/${runId}/${format}`);
  for (const route of ['/runs/{id}', '/viewport/runs/{id}']) await see.page(route, runId);
  await see.api('runs/delete', { runId });

  await see.page('/plans/{name}', name);
  for (const route of ['/', '/record', '/recordings', '/schedules', '/recipes', '/topics', '/runs']) await see.page(route);
  for (const route of ['/pkg/mynah.js', '/pkg/mynah_bg.wasm', '/pkg/mynah.css', '/favicon.svg', '/plan.schema.json']) await see.get(route);
  see.surface.add('GET of an unknown page', `status: ${(await fetch(`${see.mynah.url}/no-such-page`)).status}`);
  await see.api('settings/get');
  await see.api('tasks/match', { sentence: 'Greet Bo' });
}

async function queueRoutes(see) {
  const [plan, sheet] = ['rich', { name: 'rows.csv', content: btoa(SHEET) }];
  await see.api('batches/preview', { plan, sheet }, { optional: ['vars', 'sheet.name', 'sheet.content'] });
  const id = await see.api('batches/start', { plan, sheet }, { optional: ['vars', 'profile', 'again', 'skipDone'] });
  await eventually('the end of the batch', async () => {
    const { batch } = (await see.mynah.post('batches/get', { id })).body;
    return batch.passed && !batch.isGoing;
  });
  await see.api('batches/get', { id });
  await see.api('batches/list', {}, { optional: ['plan'] });
  await see.page('/batches/{id}', id);
  await see.get('/export/batches/{id}', `/export/batches/${id}`);
  await see.api('batches/resume', { id }, { optional: ['secrets'] });
  await see.api('batches/pause', { id });
  await see.api('batches/delete', { id });

  const schedule = { plan, when: '0 9 1 1 *' };
  const optional = ['plan', 'when', 'id', 'zone', 'vars', 'profile', 'webhook', 'catchUp', 'paused'].map(field => `schedule.${field}`);
  await see.api('schedules/times', { schedule }, { optional });
  const saved = await see.api('schedules/save', { schedule }, { optional });
  await see.api('schedules/list');
  await see.api('schedules/delete', { id: saved.id });
}

async function steeringRoutes(see) {
  const { mynah, site, gemini, surface } = see;
  await mynah.post('plans/save', { plan: see.stoppingPlan() });
  const held = await see.startRun({ plan: 'stopping', computerUse: 'never', manner: { hold: true } });
  await held.event('run_paused');
  await see.api('runs/steer', { runId: held.runId, order: { type: 'skip' } });
  await held.end();
  // The run is over, so an order that is understood is refused for that.
  for (const type of ['pause', 'resume', 'step', 'skip', 'end', 'repair']) {
    const { body } = await mynah.post('runs/steer', { runId: held.runId, order: { type, step: { id: 's1', action: 'reload' } } });
    if (!body?.message.includes('unknown variant')) surface.add('POST /api/runs/steer', `order.type may be ${type}`);
  }
  await (await see.startRun({ plan: 'stopping', computerUse: 'never' })).end();

  const endless = { action: 'expect', assert: { kind: 'visibleText', expect: 'Never', timeoutMs: 600_000 } };
  await mynah.save('endless', [{ action: 'navigate', value: `${site.url}/ticking` }, endless]);
  const watched = await see.startRun({ plan: 'endless' }, '');
  await watched.event('frame_rate');
  await watched.socket.until(() => watched.socket.pictures.length);
  await see.api('runs/abort', { runId: watched.runId });
  await watched.end();

  showInvoices(site);
  const pay = more => reply.calls(['click', { x: 100, y: 228, ...more }]);
  gemini.script = [pay({ safety_decision: { decision: 'require_confirmation', explanation: 'This spends money.' } }), reply.text('Done.')];
  await mynah.save('words', [{ action: 'navigate', value: site.url }, { action: 'instruct', value: 'Pay the bill' }]);
  const asking = await see.startRun({ plan: 'words', attended: true });
  await asking.event('confirmation_needed');
  await see.api('runs/confirm', { runId: asking.runId, allow: true });
  await see.api('runs/get', { runId: await asking.end() });
  for (const name of ['GEMINI_API_KEY', 'GEMINI_BASE_URL', 'GEMINI_COMPUTER_MODEL']) see.setting(name, gemini.requests[0].model === mynah.env.GEMINI_COMPUTER_MODEL);
  gemini.script = [pay(), reply.text('Done.'), reply.blocked];
  await see.api('tasks/explore', { sentence: `Settle up at ${site.url}` });
}

async function signIn(see) {
  const token = 'a-token-of-some-length';
  const url = await see.mynah.serve({ MYNAH_TOKEN: token });
  const status = async (path, options) => (await fetch(url + path, { redirect: 'manual', ...options })).status;
  see.setting('MYNAH_TOKEN', await status('/') === 401 && await status('/', { headers: { authorization: `Bearer ${token}` } }) === 200);
  see.surface.add('POST /sign-in', `status: ${await status('/sign-in', { method: 'POST', body: new URLSearchParams({ token }) })}`);
  await see.mynah.stopServer();
  see.noteEnd('serve', await see.mynah.server.exit);
}

/** A setting is heeded if an odd value changes what a command says. */
async function settings(see) {
  const { mynah } = see;
  const said = async (args, env) => {
    const { stdout, stderr } = await mynah.cli(args, { ...see.withGemini, CHROME_PATH: join(mynah.folder, 'no-chrome'), ...env });
    return stdout + stderr;
  };
  const usual = await said(['doctor']);
  see.setting('MYNAH_HOME', existsSync(join(mynah.home, 'mynah.db')));
  see.setting('CHROME_PATH', usual.includes('no-chrome'));
  const odd = ['MYNAH_SLOTS', 'MYNAH_THROTTLE', 'MYNAH_SPEECH_MODEL', 'MYNAH_ARTIFACTS', 'DATABASE_URL', 'REDIS_URL', 'GEMINI_MODEL', 'GEMINI_MAX_TURNS',
    'GEMINI_MAX_COST', 'GEMINI_KEPT_SCREENSHOTS', 'GEMINI_PRICES'];
  if (await said(['doctor']) !== usual) throw new Error('settings: doctor says something else each time');
  for (const name of odd) see.setting(name, await said(['doctor'], { [name]: 'odd' }) !== usual);
  see.setting('MYNAH_LOG', await said(['doctor'], { MYNAH_LOG: 'trace' }) !== usual);
  const local = see.file('local.json', planOf([{ action: 'navigate', value: `file://${see.file('note.txt', 'A note')}` }]));
  see.setting('MYNAH_SCHEMES', (await mynah.cli(['run', local], { MYNAH_SCHEMES: 'file' })).code === 0);
}

async function narration(see) {
  const { mynah, site, gemini } = see;
  site.pages['/'] = 'Nothing to do';
  const recording = mynah.start(['record', 'spoken', '--url', site.url, '--audio', SPEECH, '--json']);
  await recording.until(/^Recording/m);
  recording.child.kill('SIGINT');
  see.noteEnd('record --json', await recording.exit);
  const improve = async env => (await mynah.cli(['plans', 'improve', 'spoken'], env)).stderr;
  see.setting('HF_ENDPOINT', (await improve({ MYNAH_SPEECH_MODEL: 'tiny', HF_ENDPOINT: site.url })).includes(site.url));
  if (!process.env.TEST_SPEECH_MODEL) throw new Error('TEST_SPEECH_MODEL is not set. Run need_speech from scripts/setup.sh.');
  const inNoLanguage = await improve({ MYNAH_SPEECH_MODEL: process.env.TEST_SPEECH_MODEL, MYNAH_SPEECH_LANGUAGE: 'no-such-code' });
  see.setting('MYNAH_SPEECH_LANGUAGE', inNoLanguage.includes('no-such-code'));
  gemini.script = [reply.json({ words: [] }), reply.blocked];
  await improve({ ...see.withGemini, MYNAH_SPEECH_MODEL: 'gemini', GEMINI_SPEECH_MODEL: 'gemini-3-flash-preview' });
  see.setting('GEMINI_SPEECH_MODEL', gemini.requests[0]?.model === 'gemini-3-flash-preview');
}

const stopBrowser = see => see.json('browser stop');
const serve = see => see.mynah.serve();
function serveWithGemini(see) {
  Object.assign(see.mynah.env, see.withGemini, { GEMINI_COMPUTER_MODEL: 'gemini-3-flash-preview' });
  return see.mynah.serve();
}

/** The parts of a group share a data folder, and run in order. The groups run at once, since each mostly waits. */
const GROUPS = [
  [mcp, browserCommands, recipes, transcripts, agentRoutes, stopBrowser],
  [help, planSchema, libraryCommands],
  [serve, taughtPlanRoutes, libraryRoutes, queueRoutes],
  [serveWithGemini, steeringRoutes],
  [settings, narration, signIn],
];

/** `faults` are the uses that failed. What would have followed one in its part is then missing from `surface`. */
export async function observe() {
  const [surface, faults] = [new Surface(), []];
  await Promise.all(GROUPS.map(async parts => {
    const [mynah, site, gemini] = [await Mynah.create(), await startSite({}), await startGemini()];
    const see = new Observer(surface, mynah, site, gemini);
    for (const part of parts) await part(see).catch(error => faults.push(`${part.name}: ${error.message}`));
    await mynah.close();
    site.close();
    gemini.close();
  }));
  return { surface: surface.toJSON(), faults };
}
