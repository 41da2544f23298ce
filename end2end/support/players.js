// The real tools that play Mynah's exports.
import { execFile } from 'node:child_process';
import { mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PuppeteerRunnerExtension, createRunner, parse } from '@puppeteer/replay';
import puppeteer from 'puppeteer-core';

const MODULES = join(import.meta.dirname, '../../node_modules');

export async function replayFlow(text) {
  const browser = await puppeteer.launch({ executablePath: process.env.CHROME_PATH, args: ['--no-sandbox'] });
  try {
    const page = await browser.newPage();
    const passed = await (await createRunner(parse(JSON.parse(text)), new PuppeteerRunnerExtension(browser, page, { timeout: 5000 }))).run();
    // A flow may end with its last request still on the way.
    await page.waitForNetworkIdle({ idleTime: 200, timeout: 2000 }).catch(() => {});
    return passed;
  } finally {
    await browser.close();
  }
}

/** Gives what the runner printed, and its exit code if it failed. */
export async function runPlaywright(source, env = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'mynah-export-'));
  await symlink(MODULES, join(folder, 'node_modules'));
  await writeFile(join(folder, 'task.spec.js'), source);
  await writeFile(join(folder, 'playwright.config.js'), `export default { use: { launchOptions: { executablePath: ${JSON.stringify(process.env.CHROME_PATH)} } } };`);
  const options = { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...env } };
  return promisify(execFile)(join(MODULES, '.bin/playwright'), ['test'], options).catch(failure => failure).finally(() => rm(folder, { recursive: true }));
}
