import { by, byRole, css, expect, invoices, query, rowKey, test } from './harness.js';

const pay = (...keys) => query(byRole('button', 'Pay'), { keys });

test.describe('locating', () => {
  test('each strategy finds its element', async ({ tab }) => {
    await tab.open(
      `<label>Email <input id="email" placeholder="you@host" data-qa="mail"></label> <button id="save"><b>Sa</b>ve</button>`,
    );
    const wanted = [
      [byRole('button', 'save'), 'save'],
      [by('text', 'Save'), 'save'],
      [by('xpath', '//button'), 'save'],
      [by('label', 'Email'), 'email'],
      [by('placeholder', 'you@host'), 'email'],
      [by('testid', 'mail'), 'email'],
      [by('css', 'not a ) selector'), 'missing'],
    ];
    for (const [locator, id] of wanted) expect(await tab.find(query(locator)), locator.strategy).toBe(id);
  });

  test('shadow roots are searched, and hidden elements are passed over', async ({ tab }) => {
    await tab.open(
      `<button hidden>Go</button><div><template shadowrootmode="open"><button id="inner">Go</button></template></div>`,
    );
    expect(await tab.find(query(byRole('button', 'Go')))).toBe('inner');
  });

  test('equally good hits are ambiguous, unless they do the same', async ({ tab }) => {
    await tab.open(`${invoices()} <a id="first" href="/help">Help</a> <a href="/help">Help</a>`);
    expect(await tab.seek(pay())).toMatchObject({ state: 'ambiguous', tried: [3] });
    expect(await tab.find(query(byRole('link', 'Help')))).toBe('first');
  });

  test('twins are told apart by their section when their order changes', async ({ tab }) => {
    const section = (name, id) => `<section><h2>${name}</h2><button id="${id}">Edit</button></section>`;
    const edit = await tab.demonstrate(section('Billing', 'x-10') + section('Shipping', 'x-11'), '#x-11');
    await tab.open(section('Shipping', 'right') + section('Billing', 'wrong'));
    expect(await tab.find(edit)).toBe('right');
  });

  test('a wildcard never completes a word of a key', async ({ tab }) => {
    await tab.open(
      invoices([
        ['Jon Bergin on leave', 'Open'],
        ['Jon Berg in Sales', 'Open'],
      ]),
    );
    expect(await tab.find(pay({ ...rowKey(''), pattern: ['Jon Berg in ', ''] }))).toBe('pay-1');
  });

  test('a key that the site respells goes by its letters', async ({ tab }) => {
    await tab.open(
      invoices([
        ['/gift-cards-old', 'Open'],
        ['/gift-cards', 'Open'],
      ]),
    );
    expect(await tab.find(pay(rowKey('Gift Cards')))).toBe('missing');
    expect(await tab.find(pay({ ...rowKey('Gift Cards'), respelled: true }))).toBe('pay-1');
  });

  test('a row is found by its whole key, in its column', async ({ tab }) => {
    await tab.open(
      invoices([
        ['Acme Labs', 'Open'],
        ['Globex', 'Acme'],
        ['Acme', 'Open'],
      ]),
    );
    expect(await tab.find(pay(rowKey('Acme', 'Customer')))).toBe('pay-2');
    expect(await tab.find(pay(rowKey('Acme')))).toBe('ambiguous');
  });

  test('a missing row is reported with the rows that are there', async ({ tab }) => {
    await tab.open(invoices());
    expect(await tab.seek(pay(rowKey('Hooli')))).toMatchObject({ state: 'missing', rowFound: false });
    expect(await tab.call('whatIsThere', pay(rowKey('Hooli')))).toBe(
      'no such row; there are rows for “Acme”, “Globex”, “Initech”',
    );
  });
});

test.describe('healing', () => {
  const button = name => `<button id="it">${name}</button> <button>Help</button>`;
  const field = name => `<label>${name} <input id="it"></label>`;
  const box = name => `<label><input id="it" type="checkbox"> ${name}</label>`;

  for (const [page, before, after, reason] of [
    [button, 'Save', 'Speichern', 'its name means the same'],
    [button, 'Inbox (3)', 'Inbox (12)', 'only a number in its name differs'],
    [field, 'Zip', 'Postcode', 'its name means the same'],
  ]) {
    test(`“${after}” is taken for “${before}”`, async ({ tab }) => {
      const demonstrated = await tab.demonstrate(page(before), '#it');
      await tab.open(page(after));
      expect(await tab.find(demonstrated)).toBe('missing');
      const { healed } = await tab.seek(demonstrated, { heal: true });
      expect(healed.evidence).toBe(`Took “${after}” for “${before}”: ${reason}.`);
    });
  }

  for (const [page, before, after] of [
    [button, 'Save', 'Delete'],
    [button, 'Delete', 'Delete all'],
    [button, 'Publish', 'Unpublish'],
    [field, 'Weight (kg)', 'Weight (lb)'],
    [field, 'Rent per year', 'Rent per month'],
    [box, 'Notify the customer', 'Do not notify the customer'],
  ]) {
    test(`“${after}” is not taken for “${before}”, even with its id`, async ({ tab }) => {
      const demonstrated = await tab.demonstrate(page(before), '#it');
      await tab.open(page(after));
      expect(await tab.find(demonstrated, { heal: true })).toBe('missing');
    });
  }

  test('a field with another unit after it is another field', async ({ tab }) => {
    const quantity = unit => `<p><label for="it">Quantity</label> <input id="it" type="number"> <b>${unit}</b>`;
    const demonstrated = await tab.demonstrate(quantity('pieces'), '#it');
    for (const [unit, found] of [
      ['', 'it'],
      ['pieces in all', 'it'],
      ['cartons of 24', 'missing'],
    ]) {
      await tab.open(quantity(unit));
      expect(await tab.find(demonstrated, { heal: true }), unit).toBe(found);
    }
  });

  test('neighbours whose counts have moved on are no sign of a rewording', async ({ tab }) => {
    const lists = (own, count) =>
      [own, 'Events', 'Offers']
        .map(name => `<p><label><input type="checkbox"> ${name} (${count} members)</label>`)
        .join('');
    const demonstrated = await tab.demonstrate(lists('Webinars', 40), 'p:first-child input');
    await tab.open(lists('Webinars opt-out', 41));
    expect(await tab.find(demonstrated, { heal: true })).toBe('missing');
  });

  test('a value that the user named is never approximated', async ({ tab }) => {
    const demonstrated = await tab.demonstrate(button('Acme Ltd'), '#it');
    await tab.open(button('Acme Ltd Group'));
    const exact = { ...demonstrated, locators: demonstrated.locators.slice(0, 1) };
    expect(await tab.find(exact, { heal: true })).toBe('it');
    expect(await tab.find({ ...exact, named: true, values: ['Acme Ltd'] }, { heal: true })).toBe('missing');
  });

  test('two equally good candidates are a stop', async ({ tab }) => {
    const demonstrated = await tab.demonstrate('<button>Save</button>', 'button');
    await tab.open('<button>Update</button> <button>Apply</button>');
    expect(await tab.find(demonstrated, { heal: true })).toBe('ambiguous');
  });
});

test.describe('revealing', () => {
  test('a closed section is opened', async ({ tab }) => {
    await tab.open('<details><summary>Advanced</summary><input id="inner"></details>');
    const move = await tab.call('open', css('#inner'));
    expect(move).toMatchObject({ by: 'click', note: 'Opened “Advanced” to reach it.' });
    await tab.click(move.point);
    expect(await tab.find(css('#inner'))).toBe('inner');
  });

  test('the next page is offered for a row that is not on this one', async ({ tab }) => {
    await tab.open(`${invoices()}<button id="next">Next ›</button>`);
    expect(await tab.call('turnPage', pay(rowKey('Hooli')), null)).toEqual(await tab.middleOf('#next'));
  });
});
