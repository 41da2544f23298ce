// A display of the test's own, for Chrome's windows.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { test as base } from './fixtures.js';

export const test = base.extend({
  /** Name it before `app`, which starts the server. `hand` runs xdotool there. */
  display: async ({ mynah }, use) => {
    const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1600x1200x24', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
    const DISPLAY = `:${String(await once(server.stdout, 'data')).trim()}`;
    mynah.env.DISPLAY = DISPLAY;
    const hand = (...args) => execFileSync('xdotool', args.map(String), { env: { PATH: process.env.PATH, DISPLAY }, encoding: 'utf8', timeout: 60_000 });
    await use({ hand });
    await mynah.stopServer();
    server.kill();
    await once(server, 'exit');
  },
});
