// A person at the app's viewport. All input goes through the app. To know where things are in the picture, the test reads
// the teaching browser's pages through a debugging port that a wrapper around Chromium opens.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as base } from './fixtures.js';
import { openSocket } from './socket.js';

/** In the page: the middle of an element once it is painted, on top and still. */
async function placeOf(selector, text) {
  const find = () => [...document.querySelectorAll(selector)].find(element => element.checkVisibility() && element.textContent.includes(text));
  const middle = () => {
    const box = find()?.getBoundingClientRect();
    return box && { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
  };
  if (document.readyState !== 'complete' || !performance.getEntriesByName('first-contentful-paint').length) return undefined;
  const before = middle();
  await new Promise(resolve => { setTimeout(resolve, 250); });
  const now = middle();
  return now && JSON.stringify(now) === JSON.stringify(before) && find().contains(document.elementFromPoint(now.x, now.y)) ? now : undefined;
}

class Person {
  constructor(app) {
    Object.assign(this, { app, page: app.page });
  }

  /** The tabs of the browser that was launched last. */
  async #tabs() {
    const { temp } = this.app.mynah;
    const files = readdirSync(temp).flatMap(folder => readdirSync(join(temp, folder)).map(inner => join(temp, folder, inner, 'DevToolsActivePort')));
    const [newest] = files.filter(file => existsSync(file)).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    const [port] = readFileSync(newest, 'utf8').split('\n');
    return (await (await fetch(`http://127.0.0.1:${port}/json`)).json()).filter(({ type }) => type === 'page');
  }

  async #look(selector, text) {
    const address = await this.page.getByLabel('Address', { exact: true }).inputValue();
    const tab = (await this.#tabs()).find(({ url }) => url === address);
    if (!tab) return undefined;
    const socket = await openSocket(tab.webSocketDebuggerUrl.replace('ws:', 'http:'));
    const expression = `(${placeOf})(${JSON.stringify(selector)}, ${JSON.stringify(text)})`;
    socket.send({ id: 1, method: 'Runtime.evaluate', params: { expression, awaitPromise: true, returnByValue: true } });
    await socket.until(() => socket.messages.length);
    socket.close();
    return socket.messages[0].result?.result.value;
  }

  /** Waits until the tab in front shows the first element that fits `selector` and has `text`. */
  async sees(selector, text = '') {
    let place;
    await expect.poll(async () => (place = await this.#look(selector, text)), `${selector} ${text}`).toBeTruthy();
    return place;
  }

  async click(selector, text) {
    await this.app.click(await this.sees(selector, text));
  }

  async enter(selector, value) {
    await this.click(selector);
    await this.page.keyboard.press('Control+a');
    await this.page.keyboard.type(value, { delay: 10 });
  }

  /** Presses a button of the app that asks for an element, and points at this one. */
  async point(button, selector, text) {
    await this.app.point(button, await this.sees(selector, text));
  }

  async newTab(url) {
    await this.app.button('New tab').click();
    await expect(this.page.getByLabel('Address', { exact: true })).toHaveValue('');
    await this.app.enter('Address', url);
  }

  say(narration) {
    return this.page.getByLabel('Narration in writing').fill(narration);
  }

  tab(name) {
    return this.page.getByRole('tab', { name }).click();
  }

  async chooseSheet(content) {
    await this.tab('Batch');
    await this.page.getByLabel('Choose a sheet').setInputFiles({ name: 'sheet.csv', mimeType: 'text/csv', buffer: Buffer.from(content) });
  }
}

export const test = base.extend({
  mynah: async ({ mynah }, use) => {
    const chromium = process.env.CHROME_PATH ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
    mynah.env.CHROME_PATH = join(mynah.folder, 'chromium');
    writeFileSync(mynah.env.CHROME_PATH, `#!/bin/sh\nexec '${chromium}' --remote-debugging-port=0 "$@"\n`);
    chmodSync(mynah.env.CHROME_PATH, 0o755);
    await use(mynah);
  },
  me: ({ app }, use) => use(new Person(app)),
});
