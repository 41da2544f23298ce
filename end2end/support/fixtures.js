import { test as base, expect } from '@playwright/test';
import { KEY, startGemini } from './gemini.js';
import { arriveLate } from './lag.js';
import { launchWith } from './launch.js';
import { Mynah } from './mynah.js';
import { startSite } from './site.js';

export { expect };

/** For tests that record: an open question about sharing the tab would block the page's buttons. */
export const SHARING_THE_TAB = { launchOptions: launchWith('--auto-accept-this-tab-capture') };

export const test = base.extend({
  /** Environment variables for Mynah. */
  settings: [{}, { option: true }],
  /** The stand-in. A request that it refuses fails the test. Name it before `app`, which starts the server. */
  gemini: async ({ mynah }, use) => {
    const gemini = await startGemini();
    Object.assign(mynah.env, { GEMINI_API_KEY: KEY, GEMINI_BASE_URL: gemini.url });
    await use(gemini);
    gemini.close();
    expect(gemini.refusals).toEqual([]);
  },
  mynah: async ({ settings }, use) => {
    const mynah = Object.assign(await Mynah.create(), { env: { ...settings } });
    await use(mynah);
    await mynah.close();
  },
  // eslint-disable-next-line no-empty-pattern
  site: async ({}, use) => {
    const site = await startSite({});
    await use(site);
    site.close();
  },
  /** The web app in a page. Any error in its console fails the test. */
  app: async ({ mynah, page }, use) => {
    const errors = [];
    page.on('pageerror', error => errors.push(error.message));
    page.on('console', message => message.type() === 'error' && !/status of 4\d\d|WebSocket connection|net::ERR_(FAILED|CONNECTION_|EMPTY_RESPONSE)/.test(message.text()) && errors.push(message.text()));
    if (process.env.TEST_LAG_MS) await page.context().addInitScript(arriveLate, Number(process.env.TEST_LAG_MS));
    await mynah.serve();
    await use(Object.assign(new App(page, mynah), { errors }));
    expect(errors).toEqual([]);
  },
});

export class App {
  constructor(page, mynah) {
    Object.assign(this, { page, mynah, viewport: page.frameLocator('iframe[title=Viewport]') });
  }

  async open(path) {
    await this.page.goto(this.mynah.url + path);
    await this.page.locator('body[data-ready]').waitFor();
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  async browse(url, profile = '') {
    await this.open('/record');
    await this.page.getByLabel('Address of the site').fill(url);
    await this.page.getByLabel('Browser profile').fill(profile);
    await this.button('Open').click();
    await this.viewport.locator('canvas:not([data-frames="0"])').waitFor();
  }

  async record(name) {
    await this.page.getByLabel('Name of the task').fill(name);
    await this.button('Record').click();
    await this.stepShown('Open ');
  }

  /** Waits until the microphone and the tab are both being captured. What is missing is told only once Stop is enabled. */
  async capturing() {
    await expect(this.button('Stop')).toBeEnabled();
    await expect(this.page.locator('.notice')).toHaveCount(0);
  }

  stepShown(text) {
    return expect(this.page.getByRole('list', { name: 'Steps so far' })).toContainText(text);
  }

  async stop(name) {
    await this.button('Stop').click();
    await this.page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
  }

  /** Where a point of the backend's page is in the app's. */
  async place({ x, y }) {
    await this.page.locator('iframe[title=Viewport]').scrollIntoViewIfNeeded();
    const box = await this.page.locator('iframe[title=Viewport]').boundingBox();
    return [box.x + x * box.width / 1440, box.y + y * box.width / 1440];
  }

  async click(point, options) {
    await this.page.mouse.click(...await this.place(point), options);
  }

  async type(point, text) {
    await this.click(point);
    await this.page.keyboard.type(text, { delay: 10 });
  }

  /** Saves the plan whose page is open. */
  async save() {
    await this.button('Save').click();
    await expect(this.page.getByText(/^Saved as version/)).toBeVisible();
  }

  /** Runs the plan whose page is open, and waits for this result. */
  async run(values = {}, result = 'Passed') {
    for (const [label, value] of Object.entries(values)) await this.page.getByLabel(label, { exact: true }).fill(value);
    await this.button('Run').click();
    await this.result(result);
  }

  result(text) {
    return expect(this.page.locator('.page-head .badge')).toHaveText(text, { timeout: 180_000 });
  }

  openStep(title) {
    return this.page.getByRole('list', { name: 'Steps', exact: true }).getByRole('button', { name: title }).click();
  }

  /** Fills a field that takes its value when it is left. */
  async enter(label, value, within = this.page) {
    const field = await within.getByLabel(label, { exact: true }).elementHandle();
    await field.fill(value);
    await field.press('Enter');
  }

  /** Presses a button that asks for an element, and clicks that in the viewport. */
  async point(button, point) {
    await this.viewport.locator('canvas:not([data-frames="0"])').waitFor();
    await this.button(button).last().click();
    await this.page.getByText('The site does not get this click').waitFor();
    await this.click(point);
  }

  async confirm(label) {
    await this.button(label).first().click();
    await this.page.getByRole('dialog').getByRole('button', { name: label }).click();
  }
}
