// Fixtures for a file whose tests share one demonstration at the bank.
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startBank, teachPayment } from './bank.js';
import { test } from './fixtures.js';
import { Mynah } from './mynah.js';

/** Each test gets a copy of the data folder in which the plan "task" was taught. `options` are those of `teachPayment`. */
export const testWithPayment = options => test.extend({
  // eslint-disable-next-line no-empty-pattern
  taught: [async ({}, use) => {
    const [teacher, bank] = [await Mynah.create(), await startBank()];
    try {
      const { stderr, ...plan } = await teachPayment(teacher, bank, options);
      await use({ home: teacher.home, bank, plan });
    } finally {
      bank.close();
      await teacher.close();
    }
  }, { scope: 'worker' }],
  mynah: async ({ mynah, taught }, use) => {
    taught.bank.reset();
    await cp(taught.home, mynah.home, { recursive: true });
    await use(mynah);
  },
  bank: async ({ taught }, use) => {
    taught.bank.reset();
    await use(taught.bank);
  },
  plan: ({ taught }, use) => use(structuredClone(taught.plan)),
});

/** Writes a sheet or a plan into the folder in which commands run, and gives its name. */
export async function write(mynah, name, content) {
  await writeFile(join(mynah.folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return name;
}

/** Gives how `mynah run --json` ended, with its answer as `result`. */
export async function run(mynah, args, input) {
  const ended = await mynah.start(['run', ...args, '--json'], {}, input).exit;
  return { ...ended, result: ended.stdout ? JSON.parse(ended.stdout) : undefined };
}

/** The plan as a release that knew nothing of changes stored it. */
export const withoutTraffic = plan => ({ ...plan, steps: plan.steps.map(({ traffic, ...step }) => step) });
