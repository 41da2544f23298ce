import { byRole, expect, invoices, query, test } from './harness.js';

const LIST = { holder: 'tbody', row: 'tr', fields: [{ name: 'Customer', css: '', column: 'Customer' }] };

test('pointing at a cell describes its table', async ({ tab }) => {
  await tab.open(invoices());
  const { listing } = await tab.pointAt('tbody td', 'list');
  expect(listing.list.fields.map(({ name }) => name)).toEqual(['Customer', 'Note']);
  expect(listing).toMatchObject({ count: 3, values: ['Acme', 'Open'], hasPager: false });
});

test('cards are recognised as rows by looking alike', async ({ tab }) => {
  const card = name =>
    `<div class="card"><h3 class="title">${name}</h3><p class="price">5 €</p><button>Buy</button></div>`;
  await tab.open(`<main>${['Tea', 'Rice', 'Salt'].map(card).join('')}</main>`);
  const { target } = await tab.pointAt('.card:nth-child(2) button');
  expect(target.rows).toMatchObject([
    {
      shape: 'div.card',
      count: 3,
      cells: [
        { text: 'Rice', unique: true },
        { text: '5 €', unique: false },
        { text: 'Buy', control: true },
      ],
    },
  ]);
});

test('notes and placeholders are no rows, and a lost column is reported', async ({ tab }) => {
  await tab.open(
    invoices().replace('</tbody>', '<tr><td colspan="3">3 in all</td></tr><tr><td>Loading…</td><td></td></tr></tbody>'),
  );
  const { entries } = await tab.call('readList', LIST, null);
  expect(entries.map(({ values }) => values)).toEqual([['Acme'], ['Globex'], ['Initech']]);
  const lost = { ...LIST, fields: [{ name: 'Due', css: '', column: 'Due' }] };
  expect(await tab.call('readList', lost, null)).toMatchObject({ missingColumn: 'Due', isUnreadable: true });
});

test("a loop's row is found again after the list is sorted", async ({ tab }) => {
  await tab.open(invoices());
  const { mark } = (await tab.call('readList', LIST, null)).entries[1];
  const item = { depth: 0, turn: 1, list: LIST, key: 'Globex', mark, nth: 0, isAlone: true, outer: null };
  await tab.open(
    invoices([
      ['Globex', 'Paid'],
      ['Acme', 'Open'],
    ]),
  );
  expect(await tab.find(query(byRole('button', 'Pay'), { item }))).toBe('pay-0');
});

for (const [name, pager, isFound] of [
  ['a Next button is a pager', '<button id="it">Nächste Seite</button>', true],
  [
    'the next page number is a pager',
    '<nav><a href="?1">1</a> <a href="?2" aria-current="page">2</a> <a id="it" href="?3">3</a></nav>',
    true,
  ],
  ['a disabled button is no pager', '<button disabled>Next</button>', false],
  ['a button that posts a form is no pager', '<form method="post"><button>Next</button></form>', false],
]) {
  test(name, async ({ tab }) => {
    await tab.open(invoices() + pager);
    expect(await tab.call('pagerPoint', LIST, null)).toEqual(isFound ? await tab.middleOf('#it') : null);
  });
}

test('a list that grows as it is scrolled shows its later rows', async ({ tab }) => {
  await tab.open(`
    <ul style="height: 100px; overflow: auto" onscroll="this.children.length < 11 && this.insertAdjacentHTML('beforeend', '<li>Late')">
      ${'<li>Early'.repeat(10)}
    </ul>`);
  const list = { holder: 'ul', row: 'li', fields: [{ name: 'name', css: '' }] };
  expect(await tab.call('scrollList', list, null)).toBe(true);
  await expect.poll(async () => (await tab.call('readList', list, null)).entries.at(-1).values).toEqual(['Late']);
});
