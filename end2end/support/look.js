// Checks a screen at both widths and in both themes. With SCREENSHOTS set to a folder, it keeps a picture of each.
import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from '@playwright/test';

export async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [[390, 'dark'], [390, 'light'], [1280, 'dark'], [1280, 'light']]) {
    await page.setViewportSize({ width, height: 1000 });
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const { violations } = await page.evaluate(() => window.axe.run({ iframes: false }));
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect.soft(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), `${name}, ${width} px, ${colorScheme}`).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), `${name} fits ${width} px`).toBeLessThanOrEqual(width);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${width}-${colorScheme}.png`), fullPage: !await page.getByRole('dialog').count() });
  }
}
