// The ways of using one Mynah, each of which notes what it answers.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEY } from '../support/gemini.js';
import { planOf } from '../support/mynah.js';
import { TICKING } from '../support/site.js';
import { openSocket } from '../support/socket.js';
import { factsOfJson } from './facts.js';

export const button = name => ({ strategy: 'role', role: 'button', name });

export class Observer {
  constructor(surface, mynah, site, gemini) {
    Object.assign(this, { surface, mynah, site, gemini });
    this.withGemini = { GEMINI_API_KEY: KEY, GEMINI_BASE_URL: gemini.url };
  }

  file(path, content) {
    const whole = join(this.mynah.folder, path);
    mkdirSync(join(whole, '..'), { recursive: true });
    writeFileSync(whole, typeof content === 'string' ? content : JSON.stringify(content));
    return whole;
  }

  /** `command` is the words that name it, and `when` names a case that is no plain success. Gives its JSON, or else its text. */
  async cli(command, args = [], { when, env } = {}) {
    return this.noteEnd(command, await this.mynah.cli([...command.split(' '), ...args], env), when);
  }

  json(command, args = [], options = {}) {
    return this.cli(`${command} --json`, args, options);
  }

  noteEnd(command, { code, stdout, reason }, when) {
    const subject = `output of mynah ${command}${when ? `, when ${when}` : ''}`;
    if (code !== 0 && !when) throw new Error(`${subject}: exit code ${code}. ${reason} ${stdout}`);
    this.surface.add(subject, `exit code: ${code}`);
    if (!/--json|--format json/.test(command)) return stdout;
    const answer = JSON.parse(stdout);
    this.surface.add(subject, ...factsOfJson(answer), ...answer.error?.type ? [`type of error: ${answer.error.type}`] : []);
    return answer;
  }

  /** Calls a server function with what it needs. Whether it takes those, and each of `optional`, is asked apart. */
  async api(endpoint, body = {}, { optional = [], when } = {}) {
    const subject = `POST /api/${endpoint}${when ? `, when ${when}` : ''}`;
    for (const name of when ? [] : [...Object.keys(body), ...optional]) {
      if (await this.#takes(endpoint, name)) this.surface.add(subject, `takes ${name}`);
    }
    const { status, body: answer } = await this.mynah.post(endpoint, body);
    if (status !== 200 && !when) throw new Error(`${subject}: status ${status}. ${answer.message}`);
    this.surface.add(subject, `status: ${status}`, ...factsOfJson(answer), ...status === 200 ? [] : [`type of error: ${answer.type}`]);
    return answer;
  }

  /**
   * An unknown argument is ignored, so a call that succeeds proves nothing. This one is cut short, and so never carried out. A known
   * argument is refused for its value, which fits no type, and an unknown one of the same length for the cut.
   */
  async #takes(endpoint, path) {
    const refusal = async names => {
      const body = `${names.map(name => `{"${name}":`).join('')}-1.5,`;
      return (await fetch(`${this.mynah.url}/api/${endpoint}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body })).text();
    };
    const names = path.split('.');
    return await refusal(names) !== await refusal(names.with(-1, '_'.repeat(names.at(-1).length)));
  }

  async get(route, path = route) {
    const response = await fetch(this.mynah.url + path);
    const type = response.headers.get('content-type')?.split(';')[0];
    await response.arrayBuffer();
    if (!response.ok) throw new Error(`GET ${route}: status ${response.status}`);
    const download = /^attachment.*?(?:\.|%2E)(\w+)$/.exec(response.headers.get('content-disposition'));
    this.surface.add(`GET ${route}`, `content type: ${type}`, ...download ? [`download: ${download[1]}`] : []);
  }

  page(route, id) {
    return this.get(route, route.replace(/\{\w+\}/, id));
  }

  /** Starts a run. `event` waits for one of a type, and `end` notes them all. */
  async startRun(body, query = '?frames=false') {
    const optional = ['vars', 'profile', 'computerUse', 'attended', ...['hold', 'paused', 'pictures', 'sound'].map(flag => `manner.${flag}`)];
    const { runId } = await this.api('runs/start', body, { optional });
    const socket = await openSocket(`${this.mynah.url}/runs/${runId}/stream${query}`);
    const event = wanted => socket.until(() => socket.messages.find(({ type }) => type === wanted));
    const end = async () => {
      await event('run_finished');
      for (const each of socket.messages) this.surface.add(`run event ${each.type}`, ...factsOfJson(each));
      this.surface.add(`socket /runs/{id}/stream${query}`, `sends pictures: ${socket.pictures.length > 0}`);
      return runId;
    };
    return { runId, socket, event, end };
  }

  setting(name, isHeeded) {
    if (!isHeeded) throw new Error(`setting ${name}: it has no effect`);
    this.surface.add(`setting ${name}`, 'is heeded');
  }

  /** A plan that fills, skips, captures, downloads and loops, so that its result has every field. */
  richPlan() {
    this.site.pages['/rich'] = `<label>Name <input></label><b id=total>17</b><a download=bill.txt href="data:text/plain,17">Bill</a>
      <ul id=list><li><b>Oak</b><li><b>Elm</b></ul><script>console.error('A widget broke')</script>`;
    return planOf([
      { action: 'navigate', value: `${this.site.url}/rich` },
      { action: 'fill', target: { strategy: 'label', value: 'Name' }, value: '{name}' },
      { action: 'click', target: button('Absent'), optional: true, timeoutMs: 50 },
      { action: 'extract', target: { strategy: 'css', value: '#total' }, into: 'total' },
      { action: 'click', target: { strategy: 'text', value: 'Bill' }, assert: { kind: 'download' } },
      { action: 'each', list: { holder: '#list', row: 'li', onePage: true, fields: [{ name: 'tree', css: 'b' }] } },
    ], { name: 'rich', goal: 'Greet {name}', vars: { name: 'Ada' } });
  }

  stoppingPlan() {
    this.site.pages['/ticking'] = TICKING;
    const never = { action: 'expect', assert: { kind: 'visibleText', expect: 'Never', timeoutMs: 50 } };
    return planOf([{ action: 'navigate', value: `${this.site.url}/ticking` }, never], { name: 'stopping' });
  }
}
