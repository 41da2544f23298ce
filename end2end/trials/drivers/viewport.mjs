// Teaches through the app's viewport, and replays in the browser that Mynah launches.
// The person looks at that browser through a debugging port, but each key, click and answer goes through the viewport's socket.
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { openSocket } from '../../support/socket.js';
import { start, taught } from './mynah.mjs';

/** The socket does not say when the page has had an input. */
const HANDLING_MS = 20;
const POPUP_MS = 1500;
/** Playwright ignores the answer with this id. */
const OWN_ID = -9999;
const PHASES = { mouseMoved: 'move', mousePressed: 'down', mouseReleased: 'up' };
const sessions = new WeakMap();

function inputFor({ method, params = {} }) {
  const { type, x, y, modifiers = 0, button = 'none' } = params;
  return {
    'Input.dispatchMouseEvent': type === 'mouseWheel'
      ? { type: 'wheel', x, y, dx: params.deltaX, dy: params.deltaY, modifiers }
      : { type: 'mouse', phase: PHASES[type], x, y, button: button === 'none' ? null : button, clicks: params.clickCount ?? 0, modifiers },
    'Input.dispatchKeyEvent': { type: 'key', down: type !== 'keyUp', key: params.key, code: params.code, modifiers },
    'Input.insertText': { type: 'text', text: params.text },
    'Input.imeSetComposition': { type: 'compose', text: params.text },
    'Page.handleJavaScriptDialog': { type: 'answer', value: params.accept ? params.promptText ?? '' : null },
  }[method];
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function launch() {
  const [home, port] = [await mkdtemp(join(tmpdir(), 'trial-home-')), await freePort()];
  const server = start(['serve', '--port', '0'], home, 180_000, { MYNAH_CHROME_FLAGS: `--remote-debugging-port=${port}`, MYNAH_SPEECH_MODEL: 'off' });
  const kill = () => server.child.kill();
  process.once('exit', kill);
  server.exit.then(() => process.off('exit', kill));
  const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.stdout + server.output.stderr)?.[0];
  while (!address() && server.child.exitCode === null) await pause(20);
  const post = async (endpoint, body) => {
    const answer = await fetch(`${address()}/api/${endpoint}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
    return answer.ok ? answer.json() : Promise.reject(new Error((await answer.json()).message));
  };
  const { browser } = await post('browsers/open', { url: 'http://demo.localhost/blank' });
  const viewport = await openSocket(`${address()}/browsers/${browser}/stream?frames=false`);
  const send = input => (viewport.send(input), pause(HANDLING_MS));
  const prompt = () => viewport.messages.findLast(({ type }) => type === 'view')?.prompt;

  const { webSocketDebuggerUrl } = await (await fetch(`http://127.0.0.1:${port}/json/version`)).json();
  const debugging = await openSocket(webSocketDebuggerUrl.replace('ws:', 'http:'), message => {
    if (message.method !== 'Target.attachedToTarget' || !message.params.targetInfo.openerId) return transport.onmessage(message);
    // Playwright loses a popup that Mynah resumes while it is being set up, so it hears of one only once that has loaded.
    debugging.send({ id: OWN_ID, sessionId: message.params.sessionId, method: 'Runtime.runIfWaitingForDebugger' });
    return pause(POPUP_MS).then(() => transport.onmessage(message));
  });
  const transport = {
    close: debugging.close,
    async send(message) {
      const input = inputFor(message);
      if (!input) return debugging.send(message);
      if (input.type === 'answer') await viewport.until(prompt);
      await send(input);
      return transport.onmessage({ id: message.id, sessionId: message.sessionId, result: {} });
    },
  };
  const [context] = (await chromium.connectOverCDP(transport, { noDefaults: true })).contexts();
  sessions.set(context, { home, server, post, browser, viewport, send, prompt });
  return context;
}

export function adapt(me) {
  const { viewport, send, prompt } = sessions.get(me.page.context());
  // Playwright would take a drag of the page's own away from Mynah.
  let mouse = { type: 'mouse', x: 0, y: 0, button: null, clicks: 0, modifiers: 0 };
  Object.assign(me.page.mouse, {
    move: (x, y) => send(mouse = { ...mouse, phase: 'move', x, y }),
    down: () => send({ ...mouse = { ...mouse, button: 'left' }, phase: 'down', clicks: 1 }),
    up: () => send({ ...mouse, phase: 'up', clicks: 1 }).then(() => { mouse.button = null; }),
  });
  return Object.assign(me, {
    /** The viewport shows a native list as a card. */
    async choose(target, label) {
      await me.click(target);
      const { options } = await viewport.until(prompt);
      await send({ type: 'answer', value: String(options.findIndex(option => option.label.startsWith(label))) });
      await pause(250);
    },
  });
}

export async function record({ page, say }) {
  const { home, server, post, browser, viewport } = sessions.get(page.context());
  await post('recordings/start', { browser, name: 'trial' });
  return async function stop() {
    try {
      const plan = await post('plans/synthesize', await post('recordings/stop', { browser, said: say }));
      await post('plans/save', { plan });
      return taught(home, plan, () => []);
    } catch (error) {
      await rm(home, { recursive: true, force: true });
      throw error;
    } finally {
      viewport.close();
      server.child.kill();
      await server.exit;
    }
  };
}
