// Teaching from the command line, in a Chrome that the test drives.
import { chromium } from '@playwright/test';
import { startBrowser } from '../trials/lib/browser.mjs';

/** Records while `demo(page)` runs. Gives the plan, with what the command wrote to `stderr`. */
export async function recordIn(mynah, url, args, demo, env) {
  const browser = await startBrowser();
  try {
    const page = (await chromium.connectOverCDP(browser.cdp)).contexts()[0].pages()[0];
    await page.goto(url);
    const command = mynah.start(['record', 'task', '--cdp', browser.cdp, '--json', ...args], env);
    await command.until(/^Recording/m);
    await demo(page);
    command.child.kill('SIGINT');
    const { code, stdout, stderr } = await command.exit;
    if (code) throw new Error(stderr);
    return Object.assign(JSON.parse(stdout), { stderr });
  } finally {
    await browser.close();
  }
}
