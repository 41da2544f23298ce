import { css, expect, invoices, test } from './harness.js';

test('a snapshot lists what is shown, in its sections and rows', async ({ tab }) => {
  await tab.open(
    `<h1>Invoices</h1><button hidden>Secret</button>${invoices([['Acme', 'Open']])}<p role="status">1 found</p>`,
    'agent',
  );
  const { lines } = await tab.call('snapshot', 1);
  expect(lines.map(({ depth, role, name }) => `${depth} ${role} ${name}`.trim())).toEqual([
    '0 heading Invoices',
    '0 table',
    '1 row Acme Open',
    '2 button Pay',
    '0 message 1 found',
  ]);
});

test('fields show their values and states, but no password', async ({ tab }) => {
  await tab.open(
    '<input type="password" value="hunter"><input type="date" required><select><option>S<option>M</select>',
    'agent',
  );
  expect((await tab.call('snapshot', 1)).lines).toMatchObject([
    { value: '•••' },
    { states: ['YYYY-MM-DD', 'required'] },
    { value: 'S', options: ['S', 'M'] },
  ]);
});

test('an id stays with its element, and goes with it', async ({ tab }) => {
  await tab.open('<button id="old">Old</button>', 'agent');
  const { next } = await tab.call('snapshot', 7);
  await tab.read("old.insertAdjacentHTML('beforebegin', '<button>New</button>')");
  expect((await tab.call('snapshot', next)).lines.map(({ id }) => id)).toEqual(['e8', 'e7']);
  expect(await tab.find(css('@e7'))).toBe('old');
  await tab.read('old.remove()');
  expect(await tab.call('hasId', 'e7')).toBe(false);
});

test('an app that scrolls in a box of its own is scrolled there', async ({ tab }) => {
  await tab.open('<div style="height: 500px; overflow: auto"><div style="height: 2000px"></div></div>', 'agent');
  expect(await tab.call('scrollPage', 'down', null)).toEqual({ top: 450, below: 1050 });
});
