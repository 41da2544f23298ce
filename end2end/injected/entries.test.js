import { expect, test } from './harness.js';

test('the page sees nothing of the script', async ({ tab }) => {
  await tab.open('', 'viewport');
  expect(await tab.read("Object.keys(window).filter(name => name.startsWith('mynah'))")).toEqual([]);
});

test('the script starts again for a new document, and only then', async ({ tab }) => {
  await tab.open('');
  expect(await tab.evaluate('() => { const old = mynah; mynahStart(); return mynah === old; }')).toBe(true);
  expect(
    await tab.evaluate('() => { const old = mynah; mynahDocument = null; mynahStart(); return mynah === old; }'),
  ).toBe(false);
});

test('each entry point offers its own parts', async ({ tab }) => {
  const parts = {
    teach: ['report'],
    replay: ['seek', 'answerPicker'],
    viewport: ['report', 'seek', 'answerPicker'],
    agent: ['report', 'seek', 'snapshot'],
  };
  for (const [entry, names] of Object.entries(parts)) {
    await tab.open('', entry);
    const offered = await tab.evaluate('() => Object.keys(mynah)');
    expect(['report', 'seek', 'answerPicker', 'snapshot'].filter(name => offered.includes(name))).toEqual(names);
  }
});
