import { byRole, expect, query, test } from './harness.js';

const typesOf = (tab, ...types) => tab.messages.map(({ type }) => type).filter(type => types.includes(type));

test('a click names its control as it was, and is followed by its effect', async ({ tab }) => {
  await tab.open(
    `<button onclick="this.textContent = 'Wait'; note.textContent = 'Saved'"><span>Save</span></button><p id="note" role="status"></p>`,
    'teach',
  );
  await tab.click('span');
  expect((await tab.message('click')).target.locators[0]).toEqual(byRole('button', 'Save'));
  await tab.message('state', {
    appeared: expect.arrayContaining([expect.objectContaining({ text: 'Saved', kind: 'message' })]),
  });
});

test("a page's own events are not recorded", async ({ tab }) => {
  await tab.open('<button id="go">Go</button>', 'teach');
  await tab.read(
    "for (const type of ['pointerdown', 'pointerup', 'click']) go.dispatchEvent(new PointerEvent(type, { bubbles: true }))",
  );
  await tab.call('observe');
  expect(typesOf(tab, 'press', 'click')).toEqual([]);
});

test('typing and correcting is one edit, sent before the key that ends it', async ({ tab }) => {
  await tab.open('<input aria-label="City" autofocus>', 'teach');
  await tab.click('input');
  for (const key of ['O', 's', 'k', 'Backspace', 'l', 'o', 'Enter']) await tab.page.keyboard.press(key);
  await tab.message('key', { key: 'Enter' });
  expect(tab.messages.findLast(({ type }) => type === 'input')).toMatchObject({
    before: '',
    value: 'Oslo',
    typed: 'Oslo',
  });
  expect(typesOf(tab, 'input', 'key').slice(-2)).toEqual(['input', 'key']);
  expect(typesOf(tab, 'key')).toHaveLength(1);
});

test('a password is only ever in the field of a message that is meant for it', async ({ tab }) => {
  await tab.open('<input type="password" aria-label="Password">', 'teach');
  await tab.click('input');
  await tab.page.keyboard.type('hunter');
  await tab.page.keyboard.press('Enter');
  await tab.message('input', { password: 'hunter' });
  await tab.call('report');
  expect(JSON.stringify(tab.messages.map(({ password, ...rest }) => rest))).not.toContain('hunter');
});

test('a checkbox and a select report their new values', async ({ tab }) => {
  await tab.open('<label><input type="checkbox">Urgent</label><select><option>Low<option>High</select>', 'teach');
  await tab.click('label');
  expect((await tab.message('toggle', { checked: true })).target.fingerprint.name).toBe('Urgent');
  await tab.page.keyboard.press('Tab');
  await tab.page.keyboard.press('H');
  await tab.message('choose', { labels: ['High'] });
});

test('a drag names both ends, and a slip on a button is a click', async ({ tab }) => {
  await tab.open(
    '<ul style="user-select: none"><li>One<li>Two<li id="last">Three</ul><button>Save all</button>',
    'teach',
  );
  const drag = async (from, to) => {
    await tab.page.mouse.move(from.x, from.y);
    await tab.page.mouse.down();
    await tab.page.mouse.move(to.x, to.y, { steps: 2 });
    await tab.page.mouse.up();
  };
  await drag(await tab.middleOf('li'), await tab.middleOf('#last'));
  expect(await tab.message('drag')).toMatchObject({ target: { text: 'One' }, to: { text: 'Three' } });
  const middle = await tab.middleOf('button');
  await drag(middle, { ...middle, x: middle.x + 10 });
  expect((await tab.message('click')).target.text).toBe('Save all');
});

test('pointing at an element keeps the click from the page', async ({ tab }) => {
  await tab.open('<button onclick="this.remove()">Total: 5</button>', 'teach');
  expect((await tab.pointAt('button', 'check')).text).toBe('Total: 5');
  expect(await tab.read("document.querySelectorAll('button').length")).toBe(1);
});

test("a select's list is handed to the app, and its answer is recorded", async ({ tab }) => {
  await tab.open('<select aria-label="Size"><option>S<option>M</select>', 'viewport');
  await tab.call('setMode', { person: true, pointing: null });
  await tab.click('select');
  expect((await tab.message('prompt')).prompt).toMatchObject({
    kind: 'select',
    label: 'Size',
    options: [{ label: 'S' }, { label: 'M' }],
  });
  await tab.call('answerPicker', '1');
  await tab.message('choose', { labels: ['M'] });
});

test('a copy of the page can be searched, and holds nothing that runs', async ({ tab }) => {
  await tab.open(
    '<button onclick="run()">Pay</button><button hidden>Pay</button><script>function run() {}</script>',
    'teach',
  );
  await tab.call('report');
  const { page } = await tab.message('copyOfPage');
  expect(page).not.toContain('run()');
  await tab.open('');
  await tab.call('showCopy', JSON.parse(page));
  expect(await tab.call('countHits', query(byRole('button', 'Pay')))).toBe(1);
});
