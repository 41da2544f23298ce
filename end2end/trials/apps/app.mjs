// Runs a real application from its package, in a fresh state for each demonstration and replay.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

export const run = (command, args, options) => execFileSync(command, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'], ...options });

/** A folder that `make` fills once, and that later runs find ready. */
export function kept(name, make) {
  const folder = join(tmpdir(), `trial-${name}`);
  if (!existsSync(folder)) make(folder);
  return folder;
}

/** The folder of programs of a virtual environment that has this package. */
export const fromPip = (name, version) => join(kept(`${name}-${version}`, folder => {
  run('python3', ['-m', 'venv', folder]);
  run(join(folder, 'bin/pip'), ['install', '-q', `${name}==${version}`]);
}), 'bin');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  return port;
}

/**
 * A case's `site`. It is taught on the first of `releases`; the variant `newer` is the second.
 * `seed(release, folder)` makes the data, `command(release, folder, port)` serves it, and `changes` reads the outcome.
 */
export const application = ({ name, releases, path, seed, command, changes }) => async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}${path}`;
  let running;
  async function close() {
    if (!running) return;
    running.child.kill('SIGKILL');
    await running.exited;
    rmSync(running.folder, { recursive: true });
    running = undefined;
  }
  return {
    url, close,
    async show(variant) {
      await close();
      const [release, folder] = [releases[variant ? 1 : 0], mkdtempSync(join(tmpdir(), 'trial-app-'))];
      cpSync(kept(`${name}-${release}-data`, data => seed(release, data)), folder, { recursive: true });
      const [program, ...args] = command(release, folder, port);
      const child = spawn(program, args, { cwd: folder, stdio: 'ignore' });
      running = { release, folder, child, exited: once(child, 'exit') };
      for (let tries = 0; !await fetch(url).catch(() => false); tries++) {
        if (tries > 300) throw new Error(`${name} ${release} did not start`);
        await pause(200);
      }
    },
    outcome: () => changes(running.release, running.folder, url),
  };
};

/** Replays with other values on the same release, and with both sets of values on the newer one. */
export const acrossReleases = (values, want) => [
  { kind: 'vary', values, want },
  { kind: 'drift', variant: 'newer' },
  { kind: 'drift', variant: 'newer', label: 'newer, other values', values, want },
];
