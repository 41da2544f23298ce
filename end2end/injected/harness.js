// Runs the injected script as Mynah does: in an isolated world, called over CDP, reporting through a binding. The
// sources are bundled at the start. All tests share one tab, and each loads its own page from a loopback server.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as base, expect } from '@playwright/test';
import { bundle } from '../../server/browser/injected/bundle.js';

export { expect };

const WORLD = 'mynah';

export const byRole = (role, name) => ({ strategy: 'role', role, name });
export const by = (strategy, value) => ({ strategy, value });
export const query = (locator, more) => ({ locators: [locator].flat(), keys: [], ...more });
export const css = selector => query(by('css', selector));
export const rowKey = (text, column = '') => ({ pattern: [text], column, level: 0 });

/** A table of invoices, from rows of a customer and a note. Each Pay button has the id `pay-` and its row's index. */
export const invoices = (
  rows = [
    ['Acme', 'Open'],
    ['Globex', 'Open'],
    ['Initech', 'Late'],
  ],
) => `
  <table>
    <thead><tr><th>Customer</th><th>Note</th><th>Actions</th></tr></thead>
    <tbody>${rows.map(([name, note], i) => `<tr><td>${name}</td><td>${note}</td><td><button id="pay-${i}">Pay</button></td></tr>`).join('')}</tbody>
  </table>`;

/** A plan leaves out the empty fields of a fingerprint. */
const withoutEmpty = print => Object.fromEntries(Object.entries(print).filter(([, value]) => value?.length !== 0));

class Tab {
  /** What the script has sent since the page was opened. */
  messages = [];
  /** What the script has thrown, outside a call. */
  exceptions = [];
  html = '';
  #cdp;
  #context;
  #injection;

  constructor(page, scripts) {
    Object.assign(this, { page, scripts });
  }

  async connect(url) {
    this.url = url;
    const cdp = (this.#cdp = await this.page.context().newCDPSession(this.page));
    const { frameTree } = await cdp.send('Page.getFrameTree');
    cdp.on('Runtime.executionContextCreated', ({ context }) => {
      if (context.name === WORLD && context.auxData.frameId === frameTree.frame.id) this.#context = context.uniqueId;
    });
    cdp.on('Runtime.bindingCalled', ({ payload }) => this.messages.push(JSON.parse(payload)));
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails }) =>
      this.exceptions.push(exceptionDetails.exception?.description),
    );
    await cdp.send('Page.enable');
    await cdp.send('Runtime.enable');
    await cdp.send('Runtime.addBinding', { name: 'mynahSend', executionContextName: WORLD });
  }

  /** Loads a page with the script of an entry point in it. */
  async open(html, entry = 'replay') {
    if (this.#injection?.entry !== entry) {
      if (this.#injection)
        await this.#cdp.send('Page.removeScriptToEvaluateOnNewDocument', { identifier: this.#injection.identifier });
      const source = this.scripts[`${entry}.js`];
      this.#injection = {
        entry,
        ...(await this.#cdp.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: WORLD })),
      };
    }
    this.html = `<!doctype html><html lang="en"><title>Test</title><body>${html}`;
    await this.page.goto(this.url);
    // Messages arrive in order, so after a reply none of the last page's are still on their way.
    await this.#cdp.send('Page.getFrameTree');
    this.messages = [];
  }

  /** Evaluates a function in the script's world. */
  async evaluate(functionDeclaration, ...args) {
    const { result, exceptionDetails } = await this.#cdp.send('Runtime.callFunctionOn', {
      functionDeclaration,
      arguments: args.map(value => ({ value })),
      uniqueContextId: this.#context,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    return result.value;
  }

  /** Calls a function that the script offers. */
  call(name, ...args) {
    return this.evaluate('(name, ...rest) => (mynahStart(), mynah[name](...rest))', name, ...args);
  }

  seek(query, purpose) {
    return this.call('seek', query, { use: 'look', slot: 'target', first: true, ...purpose });
  }

  /** The id of the element that a query finds, or else the state of the search. */
  async find(query, purpose) {
    const { state } = await this.seek(query, purpose);
    return state === 'ready' ? this.evaluate("() => mynah.elementIn('target').id") : state;
  }

  /** The verdict on a check, tried for `ms`. With a `step`, the target's value is remembered as filled in. */
  check(check, { ms = 0, step = null } = {}) {
    return this.call(
      'check',
      { pattern: [], name: '', query: null, fit: 'exact', values: [], ...check },
      ms,
      step,
      !!step,
    );
  }

  /** A trusted click, at a point or in the middle of what a selector finds. */
  async click(where, options) {
    const { x, y } = typeof where === 'string' ? await this.middleOf(where) : where;
    await this.page.mouse.click(x, y, options);
  }

  middleOf(selector) {
    const middle = selector => {
      const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    };
    return this.evaluate(String(middle), selector);
  }

  /** The value of an expression in the page's own world. */
  async read(expression) {
    return (await this.#cdp.send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
  }

  /** Waits for a message of a type, and gives the first that has these fields. */
  async message(type, fields = {}) {
    const wanted = expect.objectContaining({ type, ...fields });
    await expect.poll(() => this.messages, { intervals: [10] }).toContainEqual(wanted);
    return this.messages.find(message => wanted.asymmetricMatch(message));
  }

  /** What the script reports when a person points at an element. */
  async pointAt(selector, purpose = 'target') {
    this.messages = [];
    await this.call('setMode', { person: true, pointing: { purpose } });
    await this.click(selector);
    return this.message('pointed');
  }

  /** The query that a plan would hold for an element of this page. */
  async demonstrate(html, selector) {
    await this.open(html);
    const { target } = await this.pointAt(selector);
    return query(target.locators, { print: withoutEmpty(target.fingerprint) });
  }
}

export const test = base.extend({
  sharedTab: [
    async ({ browser }, use) => {
      const tab = new Tab(await browser.newPage({ viewport: { width: 800, height: 600 } }), await bundle());
      const server = createServer((_, response) =>
        response.setHeader('content-type', 'text/html; charset=utf-8').end(tab.html),
      );
      await once(server.listen(0, '127.0.0.1'), 'listening');
      await tab.connect(`http://127.0.0.1:${server.address().port}/`);
      await use(tab);
      await tab.page.close();
      server.close().closeAllConnections();
    },
    { scope: 'worker' },
  ],
  async tab({ sharedTab }, use) {
    await use(sharedTab);
    expect(sharedTab.exceptions.splice(0)).toEqual([]);
  },
});
