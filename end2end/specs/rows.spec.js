// A list is read whole and each of its rows is done once, or the run says that it was not.
import { SHARING_THE_TAB, expect } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { test } from '../support/person.js';
import { recordIn } from '../support/teach.js';

test.use(SHARING_THE_TAB);

const range = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);
const pageOf = request => Number(new URL(request.url, 'http://site').searchParams.get('p') ?? 1);
const sent = site => site.received.splice(0).map(({ id }) => id);
const remind = id => `<form method=post action=/remind><input type=hidden name=id value=${id}><button>Remind</button></form>`;
const invoices = (ids, state = () => 'Open') => `<table><thead><tr><th>Invoice<th>State<th></thead>
  <tbody>${ids.map(id => `<tr><td>INV-${id}<td>${state(id)}<td>${remind(id)}`).join('')}</table>`;

/** Teaches a reminder for the first row of "/". */
async function teachReminder(mynah, site, more = '') {
  site.pages['/remind'] = '<h1>The reminder was sent</h1>';
  const plan = await recordIn(mynah, site.url, ['--say', `Send a reminder. Do this for each one. ${more}`], async page => {
    await page.getByRole('button', { name: 'Remind' }).first().click();
    await page.getByText('was sent').waitFor();
  });
  site.received.length = 0;
  return plan;
}

async function collect(app, me, url, selector) {
  await app.browse(url);
  await app.record('list');
  await app.page.getByText('Capture', { exact: true }).click();
  await me.point('Whole list', selector);
  return app.page.getByRole('region', { name: 'The list' });
}

test('a table of 30 columns and several bodies is collected whole from its heading', async ({ app, me, site, mynah }) => {
  const row = number => `<tr>${range(30).map(column => `<td>r${number}c${column}`).join('')}`;
  site.pages['/'] = `<table><thead><tr>${range(30).map(column => `<th>H${column}`).join('')}</thead><tbody>${row(0)}${row(1)}</tbody><tbody>${row(2)}</tbody></table>`;
  await expect(await collect(app, me, site.url, 'th')).toContainText('3 rows here, on one page');
  await app.stop('list');
  expect((await mynah.json(['run', 'list'])).rows.map(Object.values)).toEqual(range(3).map(number => range(30).map(column => `r${number}c${column}`)));
});

test('cards keep the fields that only some have, and the preview counts with the filter', async ({ app, page, me, site, mynah }) => {
  const card = i => `<div class=card><h3>Lamp ${i}</h3><p class=stock>${i % 2 ? 'Sold out' : 'In stock'}</p>${i % 4 === 2 ? `<p class=offer>Save ${i}0%</p>` : ''}</div>`;
  const band = from => `<div class=band style="display:flex;gap:40px">${range(2, from).map(card).join('')}</div>`;
  site.pages['/'] = ({ request }) => `<main>${[0, 2].map(i => band(4 * pageOf(request) - 4 + i)).join('')}</main>
    <p>${[1, 2].map(p => (p === pageOf(request) ? `<b>${p}</b>` : `<a href="?p=${p}">${p}</a>`)).join(' ')}</p>`;
  const preview = await collect(app, me, site.url, 'h3');
  await app.button('Add a filter').click();
  await page.getByLabel('Only where').selectOption('stock');
  await app.enter('This text', 'In stock');
  await expect(preview).toContainText('2 of 4 rows here, and 2 pages');
  await inspect(page, 'list-preview');
  await app.stop('list');
  expect((await mynah.json(['run', 'list'])).rows.map(({ name, offer }) => [name, offer])).toEqual([['Lamp 0', ''], ['Lamp 2', 'Save 20%'], ['Lamp 4', ''], ['Lamp 6', 'Save 60%']]);
});

test('a pager that nothing gives away is pointed at', async ({ app, page, me, site, mynah }) => {
  site.pages['/'] = `<p><button id=on>Tovább, régebbiek</button> <button>Súgó</button></p><ul id=list></ul><script>let first = -3;
    (on.onclick = () => { first += 3; list.innerHTML = [0, 1, 2].map(i => '<li><b>Tétel ' + (first + i) + '</b> <i>új</i>').join(''); on.disabled = first === 6; })()</script>`;
  const preview = await collect(app, me, site.url, 'li b');
  await me.point('Point at the pager', '#on');
  await expect(preview).toContainText('and more pages');
  await app.stop('list');
  await app.openStep('item');
  await inspect(page, 'pager');
  expect((await mynah.json(['run', 'list'])).rows.map(({ name }) => name)).toEqual(range(9).map(i => `Tétel ${i}`));
});

test('the Next of a wizard is not pressed', async ({ mynah, site }) => {
  site.pages['/'] = `<h1>Check the invoices</h1><p>Step 2 of 3</p>${invoices([1, 2, 3])}
    <form method=post action=/confirm><input type=hidden name=id value=wizard><a href=/start>Back</a> <button>Next</button></form>`;
  await teachReminder(mynah, site);
  expect([(await mynah.cli(['run', 'task'])).code, sent(site)]).toEqual([0, ['1', '2', '3']]);
});

test('a count that the rows do not reach is not "Done"', async ({ mynah, site }) => {
  site.pages['/'] = `${invoices([1, 2, 3])}<p>Showing 1 to 3 of 3 entries</p>`;
  await teachReminder(mynah, site);
  site.pages['/'] = `${invoices([1, 2, 3])}<p>Showing 1 to 3 of 12 entries</p>`;
  expect([await mynah.cli(['run', 'task']), sent(site)]).toMatchObject([{ code: 1, reason: expect.stringContaining('12') }, ['1', '2', '3']]);
});

test('a row that moves to a later page under a new name gets one change, and one without the button is skipped', async ({ mynah, site }) => {
  site.pages['/'] = invoices([1, 2, 3]);
  await teachReminder(mynah, site);
  site.pages['/'] = ({ request }) => {
    const done = site.received.map(({ id }) => Number(id));
    const ids = [...range(6, 1).filter(id => !done.includes(id)), ...new Set(done)].slice(3 * pageOf(request) - 3).slice(0, 3);
    const table = invoices(ids).replace(remind(2), '').replaceAll(/INV-(\d)/g, (name, id) => (done.includes(Number(id)) ? `Chased ${id}` : name));
    return table + (pageOf(request) === 1 ? '<a href="?p=2">Next</a>' : '');
  };
  const { items } = await mynah.json(['run', 'task']);
  expect([sent(site).sort(), items]).toEqual([['1', '3', '4', '5', '6'], { done: 5, skipped: 1, doneBefore: 0 }]);
});

test('a row whose form warns is left, and the answer to the row before is no warning', async ({ mynah, site }) => {
  const list = warning => `<form>${range(4, 1).map(id => `<p class=row><b>INV-${id}</b> <button type=button onclick="ask(${id})">Remind</button>`).join('')}</form>
    <dialog><h2></h2><p role=alert></p><p class=warning></p><button>Send</button></dialog><script>
    const [dialog, title, answer, caution, send] = document.querySelectorAll('dialog, dialog > *');
    function ask(id) {
      title.textContent = 'INV-' + id;
      caution.textContent = id === 3 ? '${warning}' : '';
      send.onclick = () => fetch('/remind', { method: 'POST', body: new URLSearchParams({ id }) }).then(() => { answer.textContent = 'Sent for INV-' + id; });
      dialog.show();
    }</script>`;
  Object.assign(site.pages, { '/': list(''), '/remind': '' });
  await recordIn(mynah, site.url, ['--say', 'Send a reminder. Do this for each one.'], async page => {
    await page.getByRole('button', { name: 'Remind' }).first().click();
    await page.getByRole('button', { name: 'Send' }).click();
    await page.getByText('Sent for').waitFor();
  });
  site.received.length = 0;
  site.pages['/'] = list('They paid this morning.');
  const { code, stdout, stderr } = await mynah.cli(['run', 'task']);
  expect([code, sent(site)]).toEqual([1, ['1', '2', '4']]);
  expect(stdout + stderr).toContain('They paid this morning.');
});

test('rows under other headings are asked about', async ({ mynah, site }) => {
  const section = (title, ids) => `<section><h2>${title}</h2><ul>${ids.map(id => `<li><b>INV-${id}</b>${remind(id)}`).join('')}</ul></section>`;
  site.pages['/'] = section('March', [1, 2]) + section('April', [3, 4]);
  expect((await teachReminder(mynah, site)).notes).toEqual([expect.stringContaining('under other headings')]);
  expect([(await mynah.cli(['run', 'task'])).reason, sent(site)]).toEqual([expect.not.stringMatching(/^Done/), expect.not.arrayContaining(['3'])]);
  await mynah.cli(['plans', 'set', 'task', 'loop', '2', '--other-headings', 'true']);
  expect([(await mynah.cli(['run', 'task'])).code, sent(site)]).toEqual([0, ['1', '2', '3', '4']]);
});

test('a state that is named becomes a filter, and what no step does is listed', async ({ mynah, site }) => {
  site.pages['/'] = invoices([1, 2, 3], id => (id === 2 ? 'Disputed' : 'Open'));
  const { notes, stderr } = await teachReminder(mynah, site, 'Skip the ones that are Disputed. Tell me if Refunds is over 500. If she exists already, update her instead.');
  expect(notes).toEqual([expect.stringMatching(/Refunds.*changed nothing: no step reads/), expect.stringMatching(/update her instead” changed nothing/)]);
  expect(stderr).toContain(notes[0]);
  expect([(await mynah.cli(['run', 'task'])).code, sent(site)]).toEqual([0, ['1', '3']]);
});

test('a value that is worked out and a call are set up in the editor, and exports list what they lose', async ({ app, page, site, mynah }) => {
  site.pages['/'] = '<form method=post><label>Gross <input name=id></label><button>Send</button></form>';
  const open = { action: 'navigate', value: site.url };
  await mynah.save('book', [open, { action: 'fill', target: { strategy: 'label', value: 'Gross' }, value: '{gross}' }, { action: 'press', value: 'Enter' }], { vars: { gross: '1.50' } });
  await mynah.save('tax', [{ ...open, title: 'Open' }], { vars: { net: '10.50' }, remember: '{net}' });
  await app.open('/plans/tax');
  await app.openStep('Open');
  await page.getByLabel('Insert a step below').selectOption('Work out a value');
  await app.enter('Value', '{net}');
  await page.getByLabel('How', { exact: true }).selectOption('times');
  await app.enter('With', '1.2');
  await app.enter('Keep the result as', 'gross');
  await inspect(page, 'compute');
  await page.getByLabel('Insert a step below').selectOption('Run another plan');
  await page.getByLabel('Plan', { exact: true }).selectOption('book');
  await expect(page.getByLabel('Its gross')).toHaveValue('{gross}');
  await inspect(page, 'call');
  await app.button('Save and run').click();
  await app.result(/Passed|Not confirmed/);
  expect(sent(site)).toEqual(['12.6']);
  for (const [format, losses] of [['playwright', /by \{net\}, is not skipped.*Run the plan book/s], ['recorder', /by \{net\}, is not skipped.*Work out gross.*Run the plan book/s]]) {
    expect((await mynah.cli(['plans', 'export', 'tax', '--format', format])).stderr, format).toMatch(losses);
  }
});

test('a link that may be a pager is not followed, and the run is not "Done"', async ({ mynah, site }) => {
  site.pages['/'] = `${invoices([1, 2])}<p><a href="?lap=2">Tovább</a></p>`;
  await teachReminder(mynah, site);
  expect([await mynah.cli(['run', 'task']), sent(site)]).toMatchObject([{ code: 1, reason: expect.stringContaining('Tovább') }, ['1', '2']]);
});

for (const [kind, lateRows] of [['are full', 0], ['each grow as they are scrolled', 20]]) {
  test(`pages that ${kind} are all read, and so is a last one that grows`, async ({ app, site }) => {
    const items = (page, count, from) => range(count, from).map(i => `<li style="height:60px">Item ${page}-${i}`).join('');
    const late = page => (page === 5 ? 7 : lateRows);
    site.pages['/'] = ({ request }) => {
      const page = pageOf(request);
      return `<ul id=list>${items(page, 30, 0)}</ul>${page < 5 ? `<a href="?p=${page + 1}">Next</a>` : ''}
        <script>addEventListener('scroll', () => list.insertAdjacentHTML('beforeend', '${items(page, late(page), 30)}'), { once: true })</script>`;
    };
    await app.mynah.save('read', [{ action: 'navigate', value: site.url }, { action: 'each', list: { holder: '#list', row: 'li', fields: [{ name: 'item' }] } }]);
    const { rows } = await app.mynah.json(['run', 'read']);
    expect(rows.map(({ item }) => item)).toEqual(range(5, 1).flatMap(page => range(30 + late(page)).map(i => `Item ${page}-${i}`)));
  });
}
