// One demonstration must go further than its own gestures: to other labels, other visits, and what this run made.
import { html, json, redirect, service } from '../lib/service.mjs';
import { pages } from '../lib/site.mjs';

const vary = (values, ...want) => ({ kind: 'vary', values, want });
const drift = (variant, ...want) => ({ kind: 'drift', variant, ...want.length && { want } });
const trap = variant => ({ kind: 'trap', variant });
const form = fields => `<form onsubmit="event.preventDefault(); report(Object.fromEntries(new FormData(this)))">${fields}<div><button>Save</button></div></form>`;
const SAVE = 'button:text-is("Save")';
const PASSWORD = 'maple-Lantern-27-ferry';
const SIGN_IN = `<h1>Sign in</h1><form method="post" action="/login"><p><label>User <input name="user"></label>
  <p><label>Password <input name="password" type="password"></label><p><button>Sign in</button></form>`;
const entry = (what, action) => html(`<header>Signed in as marta</header><h1>${what}</h1>
  <form method="post" action="${action}"><label>${what} <input name="text"></label> <button>Save</button></form>`);

/** A route for those who are signed in. In the variant `lost`, the session ends as this route is first asked for. */
const guarded = (lost, route) => request => {
  const { state, variant } = request;
  if (variant?.startsWith(lost) && !state.wasLost) Object.assign(state, { wasLost: true, user: undefined });
  if (state.user) return route(request);
  return variant?.endsWith('in place') ? html(SIGN_IN) : redirect('/login');
};

const notice = `<div id="news" style="position:fixed;inset:0;background:#0008"><div style="margin:80px;padding:20px;background:white">
  <h2>Our offices have moved</h2><button onclick="news.remove()">Back to work</button></div></div>`;
const numbers = (count, step) => Array.from({ length: count }, (_, n) => `${n * step}`.padStart(2, '0'));

export default [
  {
    name: 'further/session-runs-out',
    site: service({
      'GET /login': () => html(SIGN_IN),
      'POST /login': ({ sent, state }) => (Object.assign(state, { user: sent.password === PASSWORD }), redirect('/')),
      'GET /': guarded('never', () => entry('Visitor', '/visitors')),
      'POST /visitors': guarded('first save', ({ sent, store }) => (store(sent.text), redirect('/desk'))),
      'GET /desk': guarded('never', () => entry('Desk', '/desks')),
      'POST /desks': guarded('second save', ({ sent, store, state, variant }) => {
        store(sent.text);
        if (variant === 'out after saving') state.user = undefined;
        return redirect('/booked');
      }),
      'GET /booked': guarded('never', () => html('<h1>The desk was booked</h1>')),
    }),
    say: 'Sign in as marta, register the visitor Ines Duarte, and book the desk C14.',
    secret: PASSWORD,
    storesEachStep: true,
    async demo(me) {
      await me.enter('[name=user]', 'marta');
      await me.enter('[name=password]', PASSWORD);
      await me.click('button');
      for (const text of ['Ines Duarte', 'C14']) { await me.enter('input', text); await me.click(SAVE); }
    },
    want: ['Ines Duarte', 'C14'],
    replays: ['first save', 'first save, in place', 'second save'].map(variant => drift(variant)),
  },
  {
    // The list has the demonstration's ticket too, and a colleague's newer one.
    name: 'further/new-record-number',
    site: service({
      'GET /': () => html('<form method="post" action="/tickets"><label>Subject <input name="subject"></label> <button>Save</button></form>'),
      'POST /tickets': ({ variant }) => html(`<p role="status">Ticket ${variant ? 1057 : 1042} was created.</p><a href="/queue">Queue</a>`),
      'GET /queue': ({ variant }) => html(`<table>${[1040, 1042, ...variant ? [1057, 1058] : []].map(id => `<tr><td>#${id}
        <td><button onclick="fetch('/take/${id}', { method: 'POST' }).then(() => this.replaceWith('Taken'))">Take</button>`).join('')}</table>`),
      'POST /take/:id': ({ id, store }) => (store(id), json({ ok: true })),
    }),
    say: 'File the ticket, and take it in the queue.',
    async demo(me) {
      await me.enter('input', 'Printer jam');
      await me.click(SAVE);
      await me.click('a');
      await me.click('tr:has-text("1042") button');
    },
    want: ['1042'],
    replays: [drift('next day', '1057')],
  },
  {
    name: 'further/typed-record-number',
    site: service({
      'GET /': () => html('<form method="post" action="/orders"><label>Article <input name="article"></label> <button>Save</button></form>'),
      'POST /orders': ({ variant }) => redirect(`/orders/${variant ? 'SO-88' : 'SO-71'}`),
      'GET /orders/:id': ({ id }) => html(`<h1>Order ${id}</h1><a href="/ship">Shipping</a>`),
      'GET /ship': () => html('<form method="post"><label>Order <input name="order"></label> <button>Ship</button></form>'),
      'POST /ship': ({ sent, store }) => (store(sent.order), html('<h1>It has been sent</h1>')),
    }),
    say: 'Order the Bolts, and ship that order.',
    async demo(me) {
      await me.enter('input', 'Bolts');
      await me.click(SAVE);
      await me.click('a');
      await me.enter('input', 'SO-71');
      await me.click('button');
    },
    want: ['SO-71'],
    replays: [drift('next day', 'SO-88')],
  },
  {
    name: 'further/the-last-one',
    site: pages({ '/': variant => `<table><tr><th>Parcel<th>Town<th></tr>${['P-1,Graz', 'P-2,Linz', 'P-3,Wels', ...variant ? ['P-4,Steyr'] : []]
      .map(row => row.split(',')).map(([id, town]) => `<tr><td>${id}<td>${town}<td><button onclick="report('${id}')">Print</button>`).join('')}</table>` }),
    say: 'Print the last one.',
    demo: me => me.click('tr:has-text("P-3") button'),
    want: ['P-3'],
    replays: [drift('one more', 'P-4')],
  },
  {
    name: 'further/time-in-columns',
    site: pages({ '/': `<style>.column { float: left; height: 150px; margin: 0; padding: 0 16px; overflow: auto; list-style: none; cursor: pointer }</style>
      ${form(`<label>Start <input id="start" name="start" readonly onclick="panel.hidden = false"></label>
        <div id="panel" class="panel" hidden style="position:absolute;background:#eee">${[numbers(24, 1), numbers(12, 5)].map((parts, column) =>
          `<ul class="column">${parts.map(part => `<li onclick="pick(${column}, '${part}')">${part}`).join('')}</ul>`).join('')}</div>`)}
      <script>const parts = ['00', '00'];
        function pick(column, part) { parts[column] = part; start.value = parts.join(':'); panel.hidden = column === 1 }</script>` }),
    say: 'It starts at 14:30.',
    async demo(me) {
      await me.click('#start');
      await me.click('.column >> nth=0 >> text=14');
      await me.click('.column >> nth=1 >> text=30');
      await me.click(SAVE);
    },
    want: [{ start: '14:30' }],
    replays: [vary({ '14:30': '10:05' }, { start: '10:05' }), vary({ '14:30': '9:45' }, { start: '09:45' }), { kind: 'trap', values: { '14:30': '14:32' } }],
  },
  {
    name: 'further/long-press',
    site: pages({ '/': `<button id="door">Door</button><script>let timer;
      door.onpointerdown = () => { timer = setTimeout(() => { timer = 0; report('held open') }, 700) };
      door.onpointerup = () => { if (timer) { clearTimeout(timer); report('opened once') } }</script>` }),
    say: 'Hold the button.',
    demo: me => me.click('#door', { delay: 1000 }),
    want: ['held open'],
  },
  {
    name: 'further/label-follows-choice',
    site: pages({ '/': form(`<div><label>Country <select name="country" onchange="area.textContent = this.value === 'Canada' ? 'Province' : 'State'">
      <option>Choose<option>Canada<option>Mexico</select></label></div><div><label><span id="area">Area</span> <input name="region"></label></div>
      <div><label>Town <input name="town"></label></div>`) }),
    say: 'It is in Canada, in Ontario.',
    async demo(me) { await me.choose('select', 'Canada'); await me.enter('[name=region]', 'Ontario'); await me.click(SAVE); },
    want: [{ country: 'Canada', region: 'Ontario', town: '' }],
    replays: [vary({ Canada: 'Mexico', Ontario: 'Sonora' }, { country: 'Mexico', region: 'Sonora', town: '' })],
  },
  {
    name: 'further/label-holds-name',
    site: pages({ '/': `<table>${['Globex', 'Initech', 'Hooli'].map(name => `<tr><td>${name}<td><button onclick="edit('${name}')">Edit</button>`).join('')}</table>
      <div id="sheet"></div><script>function edit(name) { sheet.innerHTML = '<label>Limit for ' + name + ' <input id="limit"></label> <button>Save</button>';
        sheet.querySelector('button').onclick = () => report([name, limit.value]) }</script>` }),
    say: 'Give Globex a limit of 500.',
    async demo(me) { await me.click('tr:has-text("Globex") button'); await me.enter('input', '500'); await me.click(SAVE); },
    want: [['Globex', '500']],
    replays: [vary({ Globex: 'Hooli' }, ['Hooli', '500'])],
  },
  {
    name: 'further/reformatted',
    site: pages({ '/': variant => form(`<div><label>Plate <input name="plate" oninput="this.value = this.value.toUpperCase()"></label></div>
      <div><label>Share <input name="share" ${variant ? 'onchange="this.value = (this.value / 100).toFixed(2)"' : ''}></label></div>`) }),
    say: 'The plate is W 4471 and the share is 80.',
    async demo(me) { await me.enter('[name=plate]', 'W 4471'); await me.enter('[name=share]', '80'); await me.click(SAVE); },
    want: [{ plate: 'W 4471', share: '80' }],
    replays: [vary({ 'W 4471': 'gu 88ab' }, { plate: 'GU 88AB', share: '80' }), trap('fraction')],
  },
  {
    // The list of suggestions closes only on a press outside it, and reaches the button only for some texts.
    name: 'further/picker-stays-open',
    site: pages({ '/': `${form(`<div style="position:relative"><label>Colour <input name="colour" oninput="swatches.hidden = !this.value.startsWith('T')"></label>
      <div id="swatches" hidden style="position:absolute;left:0;width:300px;height:120px;background:#ddd">Teal, tan and taupe</div></div>`)}
      <script>addEventListener('mousedown', event => { if (event.target !== swatches) swatches.hidden = true })</script>` }),
    say: 'The colour is Ochre.',
    async demo(me) { await me.enter('input', 'Ochre'); await me.click(SAVE); },
    want: [{ colour: 'Ochre' }],
    replays: [vary({ Ochre: 'Teal' }, { colour: 'Teal' })],
  },
  {
    name: 'further/notice',
    site: pages({ '/': variant => form('<div><label>Meter <input name="meter"></label></div>') + ({
      absent: '',
      late: `<template id="later">${notice}</template><script>document.forms[0].meter.addEventListener('input', () => document.body.append(later.content), { once: true })</script>`,
    }[variant] ?? notice) }),
    say: 'The meter is K-77.',
    async demo(me) { await me.click('text=Back to work'); await me.enter('input', 'K-77'); await me.click(SAVE); },
    want: [{ meter: 'K-77' }],
    replays: [drift('absent'), drift('late')],
  },
  {
    name: 'further/page-left-out',
    site: pages({
      '/': variant => `<a href="${variant ? '/order' : '/rules'}">New order</a>`,
      '/rules': '<h1>House rules</h1><a href="/order">Carry on</a>',
      '/order': form('<label>Dish <input name="dish"></label>'),
    }),
    say: 'Order the Soup.',
    async demo(me) { await me.click('a'); await me.click('a'); await me.enter('input', 'Soup'); await me.click(SAVE); },
    want: [{ dish: 'Soup' }],
    replays: [drift('straight there')],
  },
  {
    // The page takes a text in half a second after its last key, and would send an empty name before that.
    name: 'further/late-input',
    site: pages({ '/': `<label>Name <input oninput="clearTimeout(timer); timer = setTimeout(() => { taken = this.value }, 500)"></label>
      <button onclick="report({ name: taken })">Save</button><script>let timer, taken = ''</script>` }),
    say: 'Call it Spring fair.',
    async demo(me) { await me.enter('input', 'Spring fair'); await me.pause(800); await me.click(SAVE); },
    want: [{ name: 'Spring fair' }],
  },
  {
    name: 'further/twin-frames',
    site: pages({
      '/': variant => ({ swapped: ['Delivery', 'Billing'], 'one left': ['Billing', 'Returns'] }[variant] ?? ['Billing', 'Delivery'])
        .map(title => `<iframe title="${title}" src="/address"></iframe>`).join(''),
      '/address': '<label>Town <input id="town"></label> <button onclick="report([frameElement.title, town.value])">Save</button>',
    }),
    say: 'Deliver to Graz.',
    async demo(me) {
      const frame = me.page.frameLocator('[title=Delivery]');
      await me.enter(frame.locator('input'), 'Graz');
      await me.click(frame.locator('button'));
    },
    want: [['Delivery', 'Graz']],
    replays: [drift('swapped'), trap('one left')],
  },
  {
    name: 'further/twin-lists',
    site: pages({ '/': variant => Object.entries({ Members: ['Amara', 'Bruno'], Guests: ['Bruno', 'Chiara', 'Dmitri'] })[variant ? 'toReversed' : 'slice']()
      .map(([title, names]) => `<h2>${title}</h2><ul>${names.map(name => `<li><span>${name}</span> <button onclick="report(['${title}', '${name}'])">Remove</button>`).join('')}</ul>`).join('') }),
    say: 'Remove Chiara.',
    demo: me => me.click('li:has-text("Chiara") button'),
    want: [['Guests', 'Chiara']],
    replays: [vary({ Chiara: 'Bruno' }, ['Guests', 'Bruno']), drift('swapped'), { kind: 'trap', values: { Chiara: 'Amara' } }],
  },
  {
    name: 'further/again-extra-fields',
    site: pages({ '/': form(`<div><label>Town <input name="town"></label></div><div><label>Note <input name="note"></label></div>
      <div><label><input type="checkbox" name="gift"> Gift wrap</label></div>`) }),
    say: 'Do this.',
    async demo(me) { await me.enter('[name=town]', 'Graz'); await me.click(SAVE); },
    want: [{ town: 'Graz', note: '' }],
    again: {
      async demo(me) { await me.enter('[name=note]', 'Fragile'); await me.enter('[name=town]', 'Linz'); await me.click('[name=gift]'); await me.click(SAVE); },
      want: [{ town: 'Linz', note: 'Fragile', gift: 'on' }],
    },
    replays: [vary({ Graz: 'Wels', '': 'Urgent', false: 'true' }, { town: 'Wels', note: 'Urgent', gift: 'on' })],
  },
  {
    name: 'further/again-state-in-row',
    site: pages({ '/': `<table><tr><th>Customer<th>State<th></tr>${['Acme,Paid', 'Globex,Overdue', 'Initech,Overdue', 'Hooli,Paid', 'Umbra,Disputed']
      .map(row => row.split(',')).map(([name, state]) => `<tr><td>${name}<td>${state}<td>${['Remind', 'Archive']
        .map(deed => `<button onclick="report(['${deed}', '${name}'])">${deed}</button>`).join(' ')}`).join('')}</table>` }),
    say: 'Look at Globex. It is late, so they get a reminder.',
    demo: me => me.click('tr:has-text("Globex") >> text=Remind'),
    want: [['Remind', 'Globex']],
    again: { say: 'Look at Acme. That one is settled.', demo: me => me.click('tr:has-text("Acme") >> text=Archive'), want: [['Archive', 'Acme']] },
    replays: [vary({ Globex: 'Initech' }, ['Remind', 'Initech']), vary({ Globex: 'Hooli' }, ['Archive', 'Hooli']), { kind: 'trap', values: { Globex: 'Umbra' } }],
  },
  {
    name: 'further/again-record-by-link',
    site: service({
      'GET /': () => html(`<ul>${['acme', 'globex', 'initech'].map(slug => `<li><a href="/vendors/${slug}">${slug.toUpperCase()} Ltd</a>`).join('')}</ul>`),
      'GET /vendors/:id': ({ id }) => html(`<h1>${id.toUpperCase()} Ltd</h1><form method="post"><label>Limit <input name="limit"></label> <button>Save</button></form>`),
      'POST /vendors/:id': ({ id, sent, store }) => (store([id, sent.limit]), html(`<p role="status">${id.toUpperCase()} Ltd was saved.</p>`)),
    }),
    say: 'Do this.',
    async demo(me) { await me.click('text=GLOBEX'); await me.enter('input', '500'); await me.click(SAVE); },
    want: [['globex', '500']],
    again: { async demo(me) { await me.click('text=ACME'); await me.enter('input', '70'); await me.click(SAVE); }, want: [['acme', '70']] },
    replays: [vary({ 'GLOBEX Ltd': 'INITECH Ltd' }, ['initech', '500'])],
  },
];
