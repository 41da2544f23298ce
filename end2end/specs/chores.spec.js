// Whole chores, taught and set up in the app alone, and judged by what the sites received.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARING_THE_TAB, expect } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { showInbox, showInvoiceForm, showLedger, showOrders, showReports } from '../support/offices.js';
import { test } from '../support/person.js';
import { startSite } from '../support/site.js';
import { site as addressBook } from '../trials/apps/appbuilder.mjs';

test.use(SHARING_THE_TAB);

const opened = [];
const another = async (start = () => startSite({})) => opened[opened.push(await start()) - 1];
test.afterEach(() => Promise.all(opened.splice(0).map(site => site.close())));

const batchDone = page => expect(page.locator('.page-head .badge')).toHaveText('Done', { timeout: 780_000 });

test('contacts are added or updated from a sheet with German dates', { tag: '@long' }, async ({ app, page, me }) => {
  test.setTimeout(900_000);
  const book = await another(addressBook);
  await book.show('5.3 signed-in');
  const search = async name => {
    await me.click('a.accordion-toggle', 'Search');
    await me.click('button', 'Add Filter');
    await me.click('a.filter[name=name]');
    await me.enter('input.filter_val', name);
    await me.click('#filter_form [type=submit]');
    await expect(page.getByLabel('Address', { exact: true })).toHaveValue(/_flt_/);
  };
  const finish = async (phone, day) => {
    await me.enter('#phone', phone);
    await me.enter('#start_date', day);
    await page.keyboard.press('Tab');
    await me.click('button', 'Save');
    await me.sees('.alert-success');
    await app.stop('contacts');
  };
  await app.browse(book.url.replace('/login/', '/contacts/list/'));
  await app.record('contacts');
  await me.say('Search for Jonas Berg and edit Jonas Berg. If there is no such contact, add one instead.');
  await search('Jonas Berg');
  await me.click('td a[href*="/edit/"]');
  await finish('555-0177', '2026-03-24');
  await expect(page.locator('.notice.warn')).toContainText('add one instead” changed nothing');

  await app.button('Show it again').click();
  await me.sees('a.accordion-toggle');
  await app.button('Record').click();
  await app.stepShown('Open ');
  await search('Nora Quinn');
  await me.click('a[href$="/add"]');
  await me.enter('#name', 'Nora Quinn');
  await me.click('#department + .select2 .select2-selection');
  await me.click('.select2-results__option', 'Finance');
  await finish('555-0142', '2026-04-15');
  await expect(page.getByText('changed nothing')).toHaveCount(0);
  await inspect(page, 'add-or-update');

  const known = ['Amara Obi', 'Dana Weiss', 'Li Wei', 'Priya Rao', 'Tomas Novak'];
  const fresh = ['Tomas Nova', ...['Ada', 'Bo', 'Cy', 'Di', 'Ed'].flatMap(first => ['Ito', 'Moss', 'Costa', 'Adler'].map(last => `${first} ${last}`)).slice(1)];
  const people = [...known, ...fresh].map((name, i) => ({ name, phone: i === 2 ? '' : `555-02${10 + i}`, day: String(i + 7).padStart(2, '0') }));
  await book.show('5.3 signed-in');
  await me.chooseSheet(['Contact;Phone;Department;Starts', ...people.map(({ name, phone, day }) => `${name};${phone};Legal;${day}.12.2026`)].join('\n'));
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('phone is blank in 1 of the rows');
  await page.getByRole('group', { name: 'Column for phone' }).getByLabel('A blank cell').selectOption('Leaves the field alone');
  await expect(page.getByText('phone is blank')).toHaveCount(0);
  await page.getByLabel('start_date comes from').selectOption('Starts');
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('2026-12-07');
  await page.getByLabel('name comes from').selectOption('Contact');
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('Amara Obi');
  await inspect(page, 'columns');
  await app.button('Run every row').click();
  await batchDone(page);
  const stored = ({ name, phone, day }) => `+ ${name}, ${phone || '555-0100'}, ${known.includes(name) ? 'Support' : 'Legal'}, 2026-12-${day}`;
  expect([people.length, await book.outcome()]).toEqual([25, [...known.map(name => `- ${name}, 555-0100, Support`), ...people.map(stored).sort()]]);
});

test('orders are copied into a second site, and later only the new ones', async ({ app, page, me, site }) => {
  const customers = ['Borel', 'Cato', 'Dunn', 'Eck', 'Faro'];
  const order = i => [`SO-${1040 + i}`, customers[i % 5], `${100 + 7 * i}.50`];
  const ordersFrom = (first, end) => Array.from({ length: end - first }, (_, i) => order(first + i));
  const ledger = await another();
  const booked = () => ledger.received.splice(0).map(Object.values).sort();
  showOrders(site, ordersFrom(0, 7));
  showLedger(ledger);
  await app.browse(site.url);
  await app.record('orders');
  await me.say('Copy each order into the ledger. Skip the ones that were done last week.');
  await me.point('For each item', 'tbody td:nth-child(2)');
  await expect(page.getByRole('region', { name: 'The list' })).toContainText('4 rows here, and 2 pages');
  await me.click('tbody a');
  await page.getByText('Capture', { exact: true }).click();
  await me.point('Text', 'dd');
  await me.newTab(ledger.url);
  for (const [i, name] of ['reference', 'client', 'amount'].entries()) await me.enter(`[name=${name}]`, order(6)[i]);
  await me.click('button');
  await me.sees('h1', 'saved');
  await app.stop('orders');
  await expect(page.getByRole('list', { name: 'Steps', exact: true })).toContainText('Skip what is already done, by');
  await app.run();
  await expect(page.getByRole('region', { name: 'Rows' })).toContainText('6 done, 1 done before');
  expect(booked()).toEqual(ordersFrom(0, 7));

  showOrders(site, ordersFrom(0, 10));
  await app.open('/plans/orders');
  await me.tab('Memory');
  await page.getByRole('row', { name: 'SO-1042' }).getByRole('button', { name: 'Forget' }).click();
  await expect(page.getByRole('heading', { name: '6 items remembered' })).toBeVisible();
  await inspect(page, 'memory');
  await app.run();
  expect(booked()).toEqual([order(2), ...ordersFrom(7, 10)]);
});

test('newsletters are left, personal mail is skipped, and what could not be done is listed', async ({ app, page, me, site }) => {
  const senders = { button: await another(), reason: await another(), switch: await another(), login: await another() };
  const left = () => Object.values(senders).flatMap(({ received }) => received.splice(0).map(({ list }) => list));
  showInbox(site, senders, [['Daily Deals', 'button'], ['Aunt May'], ['Garden News', 'reason']]);
  await app.browse(site.url);
  await app.record('newsletters');
  await me.say('Open the mail. Do this for each one. Click Unsubscribe. If there is no Unsubscribe link, skip the mail. Confirm.');
  await me.click('li a');
  await me.click('a', 'Unsubscribe');
  await me.click('button', 'Confirm');
  await me.sees('h1', 'removed');
  await app.stop('newsletters');
  expect(left()).toEqual(['DailyDeals']);

  const mails = [['Aunt May'], ['Garden News', 'reason'], ['Travel Club', 'switch'], ['Shoe Sale', 'button'], ['Old Bank', 'login']];
  showInbox(site, senders, mails);
  await app.button('Run').click();
  for (const [heading, label, button] of [['sorry', 'Too many mails', 'Send feedback'], ['preferences', 'No mail at all', 'Store preferences']]) {
    await me.sees('h1', heading);
    await app.button('Show me what to do here').click();
    await page.getByText('Do what is needed here').waitFor();
    await me.click('label', label);
    await me.click('button', button);
    await me.sees('h1', 'removed');
    await app.button('Keep it in place of the rest').click();
  }
  await me.sees('h1', 'Members only');
  await app.button('Leave this row, and go on').click();
  await expect(page.getByRole('region', { name: 'Rows' })).toContainText('3 done, 1 skipped, 1 left');
  expect(left()).toEqual(['ShoeSale', 'GardenNews', 'TravelClub']);
  await inspect(page, 'rows-left');

  showInbox(site, senders, [['Old Bank', 'login'], ['Book Box', 'switch'], ['Cousin Jo'], ['Tea Time', 'reason'], ['Car Talk', 'button'], ['Pet Post', 'switch']]);
  const { items, ok } = await app.mynah.json(['run', 'newsletters']);
  expect(left()).toEqual(['CarTalk', 'TeaTime', 'BookBox', 'PetPost']);
  expect([ok, items]).toMatchObject([false, { done: 4, skipped: 1, left: [{ label: 'Old Bank', link: `${site.url}/mail/11`, sent: 'no' }] }]);
});

test('yesterday\'s report is saved under its date, and a message goes only if a figure is over its limit', async ({ app, page, me, site, mynah }) => {
  const yesterday = timeZone => new Date(Date.now() - 86_400_000).toLocaleDateString('sv', { timeZone });
  // These two are 25 hours apart, so one of them never has this machine's day.
  const zone = ['Pacific/Kiritimati', 'Pacific/Pago_Pago'].find(name => yesterday(name) !== yesterday());
  const [hook, file] = [await another(() => startSite({ '/': '' })), name => join(mynah.folder, 'Reports', name)];
  showReports(site, day => (day === yesterday() ? '€120.00' : '€1,204.00'));
  await app.browse(site.url);
  await app.record('report');
  await me.say('Get the report for yesterday. Save it as Reports/report-{day}.csv. Tell me if Refunds is over 500.');
  await me.enter('input', yesterday());
  await me.click('button');
  await page.getByText('Capture', { exact: true }).click();
  await me.point('Text', '#refunds');
  await me.click('a', 'Download');
  await app.stepShown('Download');
  await expect.poll(() => mynah.filesHolding('"type":"download"')).toHaveLength(1);
  await app.stop('report');
  await app.openStep('Send the message');
  await app.enter('To (a webhook or a mail address)', hook.url);
  await inspect(page, 'message');
  await me.tab('Variables');
  await expect(page.getByRole('group', { name: 'Variable day' })).toContainText(`A run today would enter ${yesterday()}`);
  await inspect(page, 'day');
  await app.button('Save and run').click();
  await app.result('Passed');
  expect([readFileSync(file(`report-${yesterday()}.csv`), 'utf8'), hook.received]).toEqual([expect.stringContaining(yesterday()), []]);

  await app.open('/plans/report');
  await me.tab('Schedule');
  await app.enter('When', 'every 5 seconds');
  await app.enter('Time zone', zone);
  await app.button('Add the schedule').click();
  await expect.poll(() => existsSync(file(`report-${yesterday(zone)} (2).csv`))).toBe(true);
  expect(readFileSync(file(`report-${yesterday(zone)}.csv`), 'utf8')).toContain(yesterday(zone));
  expect(JSON.parse(hook.received[0])).toMatchObject({ kind: 'message', plan: 'report', text: 'refunds is €1,204.00, which is over 500' });
});

test('invoices of one to six lines are entered from one sheet', async ({ app, page, me, site }) => {
  showInvoiceForm(site);
  await app.browse(site.url);
  await app.record('invoices');
  await me.say('Enter the customer and a line. Do this for each line. Save.');
  await me.enter('[name=customer]', 'Borel');
  for (const [index, line] of [['Oak desk', '2', '120.50'], ['Lamp', '3', '19.90']].entries()) {
    if (index) await me.click('#add');
    for (const [i, name] of ['text', 'count', 'price'].entries()) await me.enter(`[name="lines[${index}][${name}]"]`, line[i]);
  }
  await me.click('button', 'Save');
  await me.sees('h1', 'saved');
  await app.stop('invoices');
  await inspect(page, 'lines');
  site.received.length = 0;

  const invoices = [3, 1, 6, 2].map((count, i) => ({
    number: `R-${i}`,
    customer: ['Cato', 'Dunn'][i % 2],
    lines: Array.from({ length: count }, (_, line) => [`Part ${i}${line}`, String(line + 1), `1.${i}0${line},50`]),
  }));
  const rows = invoices.flatMap(({ number, customer, lines }) => lines.map((line, i) => [...i ? ['', ''] : [number, customer], ...line].join(';')));
  await me.chooseSheet(['Invoice;Customer;Description;Quantity;Price', ...rows].join('\n'));
  await page.getByLabel('Rows are one run if they have the same').selectOption('Invoice');
  await expect(page.getByRole('heading', { name: 'sheet.csv: 4 runs' })).toBeVisible();
  await inspect(page, 'groups');
  await app.button('Run every row').click();
  await batchDone(page);
  const fieldsOf = ([text, count, price], i) => Object.entries({ text, count, price: price.replace('.', '').replace(',', '.'), unit: 'piece' }).map(([name, value]) => [`lines[${i}][${name}]`, value]);
  expect(site.received).toEqual(invoices.map(({ customer, lines }) => ({ customer, ...Object.fromEntries(lines.flatMap(fieldsOf)) })));
});
