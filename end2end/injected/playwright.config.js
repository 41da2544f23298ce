import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '*.test.js',
  outputDir: '../test-results/injected',
  timeout: 15_000,
  workers: 1,
  retries: 0,
  forbidOnly: !!process.env.CI,
  reporter: 'dot',
  use: { launchOptions: { executablePath: process.env.CHROME_PATH } },
});
