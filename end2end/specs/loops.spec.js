// Collecting data, and doing steps for each row of a list.
import { readFileSync } from 'node:fs';
import { day, showLaunches, showSubscriptions } from '../support/chores.js';
import { SHARING_THE_TAB, expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';
import { line, signalFrom, whenPainted } from '../support/site.js';
import { recordIn } from '../support/teach.js';

test.use(SHARING_THE_TAB);

const senders = count => Array.from({ length: count }, (_, i) => `List ${'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[i]}`);
const gone = site => site.received.splice(0).map(({ sender }) => sender);

test('job A: unsubscribe from every sender in a list that shrinks', async ({ app, page, site }) => {
  const shown = ['Daily Deals', 'Garden News', 'Travel Club'];
  showSubscriptions(site, shown);
  const scrolled = signalFrom(site, '/', signal => `<script>onscrollend = () => ${signal}</script>`);
  await app.browse(site.url);
  await app.record('unsubscribe');
  await page.mouse.move(...await app.place(line(3)));
  await page.mouse.wheel(0, 1200);
  await scrolled;
  await app.point('For each item', line(0, 430));
  await expect(page.getByRole('region', { name: 'The list' }).getByRole('row')).toContainText(['name', 'Daily Deals', 'Garden News', 'Travel Club']);
  await app.click(line(0));
  await app.stepShown('Click Unsubscribe in this item');
  await app.click(line(1));
  await expect.poll(() => gone(site)).toEqual(['Daily Deals']);
  await app.stop('unsubscribe');
  await app.run();
  expect([gone(site), shown]).toEqual([['Garden News', 'Travel Club'], []]);

  showSubscriptions(site, senders(20));
  await app.open('/plans/unsubscribe');
  await app.run();
  expect(gone(site)).toEqual(senders(20));
});

test('job B: the founders of today\'s launches go into a sheet in another tab, and into a file', async ({ app, page, site, mynah }) => {
  showLaunches(site, [['Oldtimer', -1, ['Nobody']], ['Kite', 0, ['Ada', 'Bo']], ['Loom', 0, ['Cy']], ['Past', -2, ['Nobody']]]);
  const [launchPainted, sheetPainted] = ['/launch/Kite', '/sheet'].map(path => signalFrom(site, path, whenPainted));
  await app.browse(site.url);
  await app.record('founders');
  await app.point('For each item', line(0, 430));
  await app.button('Add a filter').click();
  await page.getByLabel('Only where').selectOption('date');
  await page.getByLabel('Test').selectOption('is today');
  await app.click(line(1));
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue(/Kite/);
  await launchPainted;
  await app.point('For each item', line(1, 430));
  await app.stepShown('role');
  await inspect(page, 'list');
  await app.button('New tab').click();
  await expect(page.getByLabel('Address', { exact: true })).toHaveValue('');
  await app.enter('Address', `${site.url}/sheet`);
  await expect(page.getByRole('button', { name: '/sheet', exact: true })).toBeVisible();
  await sheetPainted;
  await app.type(line(0), 'Ada');
  await app.type(line(1), `${site.url}/people/Ada`);
  await app.click(line(2));
  await expect.poll(() => site.received.splice(0)).toHaveLength(1);
  await app.stop('founders');
  await app.openStep('where date is today');
  await inspect(page, 'loop');
  const rowsOf = names => names.map(who => ({ who, profile: `${site.url}/people/${who}` }));
  expect((await mynah.cli(['run', 'founders'])).reason).toMatch(/^Done/);
  expect(site.received.splice(0)).toEqual(rowsOf(['Ada', 'Bo', 'Cy']));

  showLaunches(site, [['A', 0, ['Di']], ['B', -1, ['No']], ['C', -1, ['No']], ['D', 1, ['No']], ['E', 0, ['Ed', 'Flo', '=Gus']], ['F', 0, ['Di']], ['G', 0, ['Hal', 'Ivy']]]);
  await app.run();
  const names = ['Di', 'Ed', 'Flo', '=Gus', 'Di', 'Hal', 'Ivy'];
  expect(site.received).toEqual(rowsOf(names));
  await expect(page.getByRole('region', { name: 'Results' }).getByRole('row')).toHaveCount(8);
  await inspect(page, 'results');
  const file = async name => readFileSync(await (await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]))[0].path());
  expect(JSON.parse(await file('JSON'))).toMatchObject(names.map(name => ({ name, link_2: `${site.url}/people/${name}`, date: day(0) })));
  expect(String(await file('CSV'))).toContain(`,'=Gus,`);
  expect(String((await file('XLSX')).subarray(0, 2))).toBe('PK');
});

async function unsubscribe(page, index = 0) {
  const rows = page.locator('.sender');
  const before = await rows.count();
  await page.getByRole('button', { name: 'Unsubscribe' }).nth(index).click();
  await page.getByRole('button', { name: 'Confirm' }).click();
  await expect(rows).toHaveCount(before - 1);
}

test('"do this for each one" makes a loop', async ({ mynah, site }) => {
  showSubscriptions(site, senders(4));
  await recordIn(mynah, site.url, ['--say', 'Unsubscribe, and confirm. Do this for each one.'], page => unsubscribe(page, 1));
  expect((await mynah.json(['run', 'task'])).rows.map(row => row.name)).toEqual(['List A', 'List C', 'List D']);
  expect(gone(site)).toEqual(['List B', 'List A', 'List C', 'List D']);
});

test('doing it twice is offered as a loop, whose filter and cap can be edited', async ({ app, page, mynah, site }) => {
  showSubscriptions(site, senders(7));
  const { stderr } = await recordIn(mynah, site.url, [], tab => unsubscribe(tab).then(() => unsubscribe(tab)));
  expect([stderr, gone(site)]).toEqual([expect.stringContaining('mynah plans loop'), ['List A', 'List B']]);
  await app.open('/plans/task');
  await app.button('Make it a loop').click();
  await app.openStep('For each item');
  await app.button('Add a filter').click();
  await page.getByLabel('Test').selectOption('is not');
  await app.enter('This text', 'list d');
  await app.enter('Stop if there are more than', '3');
  await app.button('Save and run').click();
  await expect(page.getByRole('alert')).toContainText(/at most 3 items.*the list has more/, { timeout: 180_000 });
  expect(gone(site)).toEqual(['List C', 'List E', 'List F']);
});

test('text, a link and an attribute are captured by pointing', async ({ app, page, site, mynah }) => {
  const show = number => {
    site.pages['/'] = `<p class=at><span class=total>${number} euros</span></p><p class=at><a href="/bill/${number}" data-state=s${number}>The bill</a></p>
      <form method=post><label class=at><input name=note>Note</label></form>`;
  };
  show(17);
  await app.browse(site.url);
  await app.record('read');
  await page.getByText('Capture', { exact: true }).click();
  await app.point('Text', { x: 20, y: 10 });
  await app.point('Link', line(1));
  await app.enter('Or the attribute', 'data-state');
  await app.point('Point', line(1));
  await app.type(line(2), '17 euros');
  await page.keyboard.press('Enter');
  await app.stepShown('Press Enter');
  await app.stop('read');
  show(42);
  expect(Object.values((await mynah.json(['run', 'read'])).captured)).toEqual(['42 euros', `${site.url}/bill/42`, 's42']);
  expect(site.received.at(-1)).toEqual({ note: '42 euros' });
});

test('a table is collected by its headings, and a missing column stops the run', async ({ app, site, page, mynah }) => {
  const show = (columns, count) => {
    const cells = (tag, row) => columns.map(column => `<${tag}>${row === undefined ? column : `${column} ${row}`}`).join('');
    site.pages['/'] = `<table style="border-spacing:0"><thead><tr style="height:60px">${cells('th')}<tbody>${Array.from({ length: count }, (_, row) => `<tr style="height:60px">${cells('td', row)}`).join('')}</table>`;
  };
  show(['Item', 'Price'], 3);
  await app.browse(site.url);
  await app.record('table');
  await page.getByText('Capture', { exact: true }).click();
  await app.point('Whole list', line(1, 20));
  await app.stepShown('read item, price');
  await app.stop('table');
  show(['Price', 'New', 'Item'], 2);
  expect((await mynah.json(['run', 'table'])).rows).toEqual([{ item: 'Item 0', price: 'Price 0' }, { item: 'Item 1', price: 'Price 1' }]);
  show(['Item', 'Cost'], 2);
  expect((await mynah.cli(['run', 'table'])).reason).toContain('it has no column “Price”');
});

const row = `i => '<li style="height:40px"><b>Row ' + i + '</b> <button onclick="fetch(\\'/do\\', { method: \\'POST\\', body: ' + i + ' })">Do</button></li>'`;
const range = `const row = ${row}, range = (from, to) => Array.from({ length: Math.min(to, 60) - from }, (_, i) => row(from + i)).join('');`;
const virtual = onScroll => `<div id=box style="height:300px;overflow:auto"><ul id=list style="box-sizing:border-box;height:2400px;margin:0"></ul></div><script>${range}
  const draw = () => { const first = Math.floor(box.scrollTop / 40); list.style.paddingTop = first * 40 + 'px'; list.innerHTML = range(first, first + 9); };
  box.onscroll = () => { ${onScroll} };
  draw()</script>`;
const DRAW_LATE = 'clearTimeout(window.timer); timer = setTimeout(draw, 200)';
const standIn = html => `const known = list.textContent; draw();
  for (const each of list.children) if (!known.includes(each.textContent)) each.innerHTML = '${html}';
  ${DRAW_LATE}`;
const LISTS = {
  'load more': `<ul id=list></ul><button id=more>Load more</button><script>${range}
    (more.onclick = () => setTimeout(() => { list.insertAdjacentHTML('beforeend', range(list.children.length, list.children.length + 25)); more.hidden = list.children.length === 60; }, 200))()</script>`,
  endless: `<ul id=list></ul><p id=end>End</p><script>${range}
    new IntersectionObserver(([seen]) => seen.isIntersecting && setTimeout(() => list.insertAdjacentHTML('beforeend', range(list.children.length, list.children.length + 25)), 200)).observe(end)</script>`,
  virtual: virtual('draw()'),
  'virtual, and drawn once the scrolling rests': virtual(DRAW_LATE),
  'virtual, and blank while it scrolls': virtual(`list.replaceChildren(); ${DRAW_LATE}`),
  'virtual, with placeholders for new rows': virtual(standIn('<b>Loading…</b>')),
  'virtual, with empty boxes for new rows': virtual(standIn('')),
  'virtual, and opened in the middle': virtual('draw()') + '<script>box.scrollTop = 800; draw()</script>',
  'paged in a ring': `<ul id=list></ul><button id=next>Next</button><script>${range} let page = -1;
    (next.onclick = () => { page = (page + 1) % 3; list.innerHTML = range(20 * page, 20 * page + 20); })()</script>`,
};
const each = rest => ({ action: 'each', list: { holder: '#list', row: 'li', fields: [{ name: 'name', css: 'b' }], ...rest } });
const press = { action: 'click', depth: 1, item: 0, target: { strategy: 'role', role: 'button', name: 'Do' }, assert: { kind: 'request', expect: '/do' } };

for (const [kind, html] of Object.entries(LISTS)) {
  test(`each item of a list is visited once: ${kind}`, async ({ app, site, mynah }) => {
    Object.assign(site.pages, { '/': html, '/do': '' });
    const all = Array.from({ length: 60 }, (_, i) => String(i));
    await app.mynah.save('read', [{ action: 'navigate', value: site.url }, each()]);
    expect((await mynah.json(['run', 'read'])).rows).toEqual(all.map(i => ({ name: `Row ${i}` })));
    await mynah.save('act', [{ action: 'navigate', value: site.url }, each({ filters: [{ field: 'name', test: 'contains', value: '7' }] }), press]);
    expect((await mynah.cli(['run', 'act'])).code).toBe(0);
    expect(site.received).toEqual(all.filter(i => i.includes('7')));
  });
}

test('a list that says it is loading is not taken for an empty one, in a shadow root either', async ({ app, site, mynah }) => {
  await app.mynah.save('read', [{ action: 'navigate', value: site.url }, { ...each(), timeoutMs: 500 }]);
  for (const root of ['list', 'list.attachShadow({ mode: "open" })']) {
    site.pages['/'] = `<div id=list></div><script>const root = ${root}; root.innerHTML = '<li>Loading…</li>';
      setTimeout(() => { root.innerHTML = '<li><b>Oak</b></li><li><b>Elm</b></li>'; }, 2000)</script>`;
    expect((await mynah.json(['run', 'read'])).rows, root).toEqual([{ name: 'Oak' }, { name: 'Elm' }]);
  }
});

test('a list in a shadow root is waited for while its slot says that it is loading', async ({ app, site, mynah }) => {
  await app.mynah.save('read', [{ action: 'navigate', value: site.url }, { ...each(), timeoutMs: 500 }]);
  site.pages['/'] = `<div id=list><p>Loading…</p></div><script>const root = list.attachShadow({ mode: 'open' }); root.innerHTML = '<slot></slot>';
    setTimeout(() => { root.innerHTML = '<li><b>Oak</b></li><li><b>Elm</b></li>'; }, 2000)</script>`;
  expect((await mynah.json(['run', 'read'])).rows).toEqual([{ name: 'Oak' }, { name: 'Elm' }]);
});

test('rows that move up from the next page as others go are not passed over', async ({ app, site, mynah }) => {
  const left = Array.from({ length: 7 }, (_, i) => i);
  site.pages['/do'] = () => { left.splice(left.indexOf(Number(site.received.at(-1))), 1); return ''; };
  site.pages['/'] = ({ request }) => {
    const page = Number(request.url.split('=')[1] ?? 0);
    const rows = left.slice(3 * page, 3 * page + 3).map(i => `<li><b>Row ${i}</b> <button onclick="fetch('/do', { method: 'POST', body: ${i} }).then(() => parentNode.remove())">Do</button></li>`);
    return `<ul id=list>${rows.join('')}</ul>${3 * page + 3 < left.length ? `<a href="?page=${page + 1}">Next</a>` : ''}`;
  };
  await app.mynah.save('act', [{ action: 'navigate', value: site.url }, each({ filters: [{ field: 'name', test: 'differs', value: 'Row 1' }] }), press]);
  expect([(await mynah.cli(['run', 'act'])).code, left]).toEqual([0, [1]]);
});

test('a step can depend on what the page says, and a value on today\'s date', async ({ app, page, site, mynah }) => {
  site.pages['/'] = '<p>Open for orders</p><form method=post><label>Due <input name=due></label><button>Send</button></form>';
  const send = { action: 'click', target: { strategy: 'role', role: 'button', name: 'Send' } };
  const steps = [{ action: 'navigate', value: site.url }, { action: 'fill', target: { strategy: 'label', value: 'Due' }, value: '{due}' }, { ...send, title: 'Never' }, send];
  await mynah.save('due', steps, { vars: { due: '25.01.2030' } });
  await app.open('/plans/due');
  for (const [title, when] of [['Never', 'Unless'], ['Click the button', 'If']]) {
    await app.openStep(title);
    await page.getByLabel('Do it').selectOption(`${when} the page says`);
    await app.enter('These words', 'Open for orders');
  }
  await page.getByRole('tab', { name: 'Variables' }).click();
  await page.getByLabel("From today's date").check();
  await app.enter('Days to add', '-3');
  await app.button('Save and run').click();
  await app.result('Not confirmed');
  await expect(page.locator('[data-state=skipped]')).toContainText('Never');
  expect(site.received).toEqual([{ due: new Date(Date.now() - 3 * 86_400_000).toLocaleDateString('de-DE', { dateStyle: 'medium' }) }]);
});
