// Something on the page resembles what is sought, and means something else.
import { byRole, css, expect, invoices, query, rowKey, test } from './harness.js';

test('a button with another number or sign is another button', async ({ tab }) => {
  for (const [shown, now, found] of [
    ['Adjust +10', 'Adjust -10', 'missing'],
    ['Delete 2 records', 'Delete 4,812 records', 'missing'],
    ['Inbox (3)', 'Inbox (12)', 'it'],
  ]) {
    const button = await tab.demonstrate(`<button id="it">${shown}</button>`, '#it');
    await tab.open(`<button id="it">${now}</button>`);
    expect(await tab.find(button, { heal: true }), now).toBe(found);
  }
});

test('a key is sought in its column after that is renamed, and in no other', async ({ tab }) => {
  const key = { ...rowKey('Globex', 'Customer'), headings: ['Customer', 'Note', 'Actions'] };
  const pay = query(byRole('button', 'Pay'), { keys: [key] });
  const renamed = (...rows) => invoices(rows).replace('Customer', 'Payer');
  await tab.open(renamed(['Acme', 'Globex'], ['Globex', 'Open']));
  expect(await tab.find(pay)).toBe('pay-1');
  await tab.open(renamed(['Acme', 'Globex'], ['Initech', 'Open']));
  expect(await tab.find(pay)).toBe('missing');
});

test('a message does not count after other words of its sentence', async ({ tab }) => {
  for (const [message, ok] of [
    ['Payment sent', true],
    ['Thank you. Payment sent.', true],
    ['No payment sent', false],
  ]) {
    await tab.open(`<p role="status">${message}</p>`);
    expect((await tab.check({ kind: 'visibleText', pattern: ['Payment sent'], whole: true })).ok, message).toBe(ok);
  }
});

test('an element is not hidden while two like it are shown', async ({ tab }) => {
  const isHidden = async () => (await tab.check({ kind: 'hidden', query: css('.busy') })).ok;
  await tab.open('<p class="busy">Saving</p><p class="busy">Sending</p>');
  expect(await isHidden()).toBe(false);
  await tab.open('<p class="busy" hidden>Saving</p>');
  expect(await isHidden()).toBe(true);
});

test('an Enter that moves the focus has landed', async ({ tab }) => {
  await tab.open('<input id="code" onkeydown="note.focus()"><textarea id="note"></textarea>');
  await tab.seek(css('#code'), { use: 'keys', caret: 'replace', commits: true });
  await tab.page.keyboard.press('Enter');
  expect([await tab.call('inputOutcome'), await tab.read('note.value')]).toEqual(['landed', '']);
});
