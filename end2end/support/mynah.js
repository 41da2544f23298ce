// The binary under test, with a data folder of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const BINARY = process.env.MYNAH ?? join(import.meta.dirname, '../../target/debug/mynah');
const SETTINGS = /^(MYNAH_|GEMINI_|HF_ENDPOINT$|GOOGLE_API_KEY$|DATABASE_URL$|REDIS_URL$|AWS_|DISPLAY$|WAYLAND_DISPLAY$)/;

export class Mynah {
  #children = new Set();
  /** Settings for every command. */
  env = {};
  /** A command that each is run under. */
  wrapper = [];

  static async create() {
    const mynah = new Mynah();
    mynah.folder = await mkdtemp(join(tmpdir(), 'mynah-test-'));
    mynah.home = join(mynah.folder, 'home');
    mynah.temp = join(mynah.folder, 'tmp');
    await mkdir(mynah.temp);
    return mynah;
  }

  /** It reaches nothing of the user's own. */
  environment() {
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !SETTINGS.test(name)));
    const own = { HOME: this.folder, MYNAH_HOME: this.home, MYNAH_FILES: this.folder, XDG_CONFIG_HOME: join(this.folder, '.config'), XDG_DATA_HOME: join(this.folder, '.local/share'), TMPDIR: this.temp, XDG_CACHE_HOME: join(this.folder, 'cache'), CLAUDE_CONFIG_DIR: join(this.folder, 'agent') };
    return { ...inherited, ...own, MYNAH_SPEECH_MODEL: 'off', DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.temp, 'no-bus')}`, ...this.env };
  }

  /** Starts a command. `until` waits for a pattern in its output, and `exit` gives how it ended. */
  start(args, env = {}, input = '') {
    const [program, ...before] = [...this.wrapper, BINARY];
    const child = spawn(program, [...before, ...args], { env: { ...this.environment(), ...env }, cwd: this.folder });
    child.stdin.on('error', () => {}).end(input);
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) child[stream].setEncoding('utf8').on('data', text => { output[stream] += text; });
    const exit = once(child, 'close').then(([code]) => ({ code, ...output, reason: output.stderr.trim().split('\n').at(-1) }));
    const until = pattern => new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output.stdout + output.stderr);
        if (match) resolve(match);
      };
      for (const stream of ['stdout', 'stderr']) child[stream].on('data', look);
      look();
      exit.then(({ stderr }) => reject(new Error(`mynah ${args[0]} ended: ${stderr}`)));
    });
    const started = { child, exit, until };
    this.#children.add(started);
    return started;
  }

  cli(args, env) {
    return this.start(args, env).exit;
  }

  async json(args, env) {
    return JSON.parse((await this.cli([...args, '--json'], env)).stdout);
  }

  /** What a command for agents answers. A failure throws. */
  async data(...args) {
    const answer = await this.json(args);
    if (!answer.success) throw new Error(answer.error.message);
    return answer.data;
  }

  async serve(env, port = 0) {
    await this.stopServer();
    this.server = this.start(['serve', '--port', String(port)], env);
    [this.url] = await this.server.until(/http:\/\/127\.0\.0\.1:\d+/);
    return this.url;
  }

  async stopServer() {
    this.server?.child.kill();
    await this.server?.exit;
  }

  async post(endpoint, body = {}) {
    const response = await fetch(`${this.url}/api/${endpoint}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }

  /** Saves a plan of these steps, which get ids in order. */
  async save(name, steps, rest = {}) {
    const saved = await this.post('plans/save', { plan: planOf(steps, { name, ...rest }) });
    if (saved.status !== 200) throw new Error(saved.body.message);
  }

  async filesHolding(text) {
    const files = (await readdir(this.home, { recursive: true, withFileTypes: true })).filter(entry => entry.isFile());
    const holding = await Promise.all(files.map(async file => ((await readFile(join(file.parentPath, file.name))).includes(text) ? file.name : [])));
    return holding.flat();
  }

  async close() {
    for (const { child } of this.#children) child.kill('SIGTERM');
    // A worker takes the first as leave to finish its run.
    const insisting = setInterval(() => this.#children.forEach(({ child }) => child.kill('SIGTERM')), 500);
    await Promise.all([...this.#children].map(({ exit }) => exit));
    clearInterval(insisting);
    if (existsSync(join(this.home, 'browsers/own.json'))) await this.cli(['browser', 'stop']);
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export const planOf = (steps, rest = {}) => ({ format: 1, ...rest, steps: steps.map((step, index) => ({ id: `s${index + 1}`, ...step })) });
