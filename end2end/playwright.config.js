import { defineConfig } from '@playwright/test';
import { launchWith } from './support/launch.js';

export default defineConfig({
  testDir: 'specs',
  outputDir: 'test-results',
  // These end a test that hangs, and are long enough for a busy machine. Speed is measured in bench/.
  timeout: 300_000,
  expect: { timeout: 45_000 },
  // Tests share no port, folder or server, so several workers are safe, except for those tagged @realtime: they play sound by the clock.
  workers: 1,
  retries: 0,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 45_000,
    screenshot: 'only-on-failure',
    launchOptions: launchWith(),
  },
});
