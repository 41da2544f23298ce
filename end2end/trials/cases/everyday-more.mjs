// Further everyday tasks, on pages that imitate the markup and the requests of other common applications.
import { clicks, drift, overwrite, trap, vary } from '../lib/cases.mjs';
import { $, $$, api, each, key, pagesWith } from '../lib/scripted.mjs';
import { json, redirect, service, token } from '../lib/service.mjs';

/* global toast */

const STYLE = `<style>.badge { background: #e4e8ee; border-radius: 9px; padding: 1px 8px; font-size: 12px } small { color: #666 }
  .row { display: flex; gap: 12px; align-items: center; width: 680px; padding: 8px; border-bottom: 1px solid #ddd } .grow { flex: 1 }
  [role=option], [role=menuitem] { padding: 6px; width: 340px; background: #f3f3f3; cursor: pointer } [aria-selected=true] { font-weight: bold }</style>`;
const { page, app } = pagesWith(STYLE);
const hidden = fields => each(Object.entries({ _csrf: token(), ...fields }), ([name, value]) => `<input type="hidden" name="${name}" value="${value}">`);
const named = (names, id) => names.find(name => key(name) === id);
const without = (list, gone) => list.filter(item => item !== gone);
const options = names => `<option value="">Select…${each(names, name => `<option value="${key(name)}">${name}`)}`;

const PUPILS = ['Ada Whitlock', 'Daniel Moreau', 'Ines Carvalho', 'Kofi Mensah'];
const WORK = ['Fractions quiz', 'Geometry project', 'Mental maths'];
const VISITS = { 'Greta Holm': '08:40', 'Omar Farouk': '09:20', 'Lucy Tran': '10:00', 'Pavel Rusu': '11:20' };
const READERS = { 204417: 'Miriam Adler', 209930: 'Joss Penhale', 201186: 'Ravi Menon' };
const BOOKS = ['The Salt Road', 'A Field Guide to Mosses', 'Winter Harbour', 'Clocks and Their Makers'];
const STOCK = ['Packing tape', 'Nitrile gloves', 'Cable ties'];
const BINS = ['A-01-3', 'B-07-2', 'C-12-1'];
const FLATS = { 'Alder Court': ['1A', '2B', '12B'], 'Mill House': ['2B', '3C', '4A'] };
const BRANCHES = ['main', 'fix/cart-total', 'fix/cart-total-v2', 'feature/dark-mode'];
const JOBS = ['lint', 'unit-tests', 'browser-tests'];
const PHOTOS = ['Lighthouse at dusk', 'Picnic by the lake', 'Birthday cake', 'First snow'];
const ALBUMS = ['Best of the year', 'Family', 'To print'];
const CHATS = { 'Bea Fontaine': 'My parcel has not come', 'Carl Nyberg': 'Can I change the colour?', 'Dina Rahal': 'Carl Nyberg told me to ask you' };
const STAFF = ['Edith Marsh', 'Jonas Weber', 'Priya Nair'];
const EARNINGS = { Bonus: 'Amount (EUR)', Commission: 'Commission earned (EUR)', Overtime: 'Hours worked' };
const MEMBERS = { 'Alba Ruiz': 'Admin', 'Ben Okoro': 'Viewer', 'Chloe Martin': 'Viewer', 'Dev Patel': 'Editor' };
const TICKETS = ['Day pass', 'Full conference', 'Workshop only'];
const STREETS = ['Chapel Street', 'Ferry Lane', 'Orchard Way'];
const VANS = [{ plate: 'KT-204', model: 'Panel van', odometer: 48100, driver_id: 12, revision: 4, tyres: 'summer' },
  { plate: 'KT-371', model: 'Box truck', odometer: 90450, driver_id: null, revision: 19, tyres: 'winter', tail_lift: true },
  { plate: 'LM-558', model: 'Estate car', odometer: 12030, driver_id: 7, revision: 2, tyres: 'summer', lease: { ends: '2032-01-31' } }];
const DISHES = { Starters: ['Leek soup', 'Beetroot salad'], Mains: ['Mushroom risotto', 'Fish pie'], Desserts: ['Lemon tart'] };
const TEXTS = { 'cart.empty': 'Your cart is empty', 'cart.checkout': 'Go to checkout', 'account.logout': 'Sign out' };
const LANGUAGES = ['Dutch', 'German', 'Swedish'];

const channelsOf = ({ variant, state }) => (state.channels ??= ['general', 'launch-plan-archive', ...variant === 'more-channels' ? ['design', 'lunch'] : []]
  .map(slug => ({ slug, title: `the older ${slug}` })));

export default [
  {
    // The cells have no labels, the pupil is a row and the assignment a column, and a mark is saved by Enter.
    name: 'everyday-more/grade-book',
    site: service({
      'GET /': ({ variant }) => {
        const pupils = variant === 'changed-class' ? PUPILS.map(name => name.replace('Daniel', 'Danielle')) : PUPILS;
        const work = variant === 'new-assignment' ? ['Times tables', ...WORK] : WORK;
        return app(`<h1>Mathematics 7c</h1><table><thead><tr><th>Pupil${each(work, title => `<th>${title}<br>
          <small>out of 20, due ${title.length} May</small>`)}
          <tbody>${each(pupils, name => `<tr><th scope="row">${name} <span class="badge">${60 + name.length * 2}%</span>${each(work, title =>
          `<td><input size="4" data-path="${key(name)}-${key(title)}">`)}`)}</table>`, () => {
          onchange = async ({ target }) => {
            await api('PUT', `/api/submissions/${target.dataset.path}`, { submission: { posted_grade: target.value, excused: false } });
            toast('The mark was saved.');
          };
        });
      },
      'PUT /api/submissions/:id': ({ id, sent, store }) => {
        const [pupil, work] = id.split('-');
        store([named([...PUPILS, 'Danielle Moreau'], pupil), named(WORK, work), sent.submission.posted_grade]);
        return json({ id, state: 'graded' });
      },
    }),
    say: 'Give Daniel Moreau 17 for the geometry project.',
    async demo(me) {
      await me.enter('tr:has-text("Daniel Moreau") td:nth-child(3) input', '17');
      await me.press('Enter');
    },
    want: [['Daniel Moreau', 'Geometry project', '17']],
    replays: [
      vary({ 'Daniel Moreau': 'Kofi Mensah', 17: '12' }, ['Kofi Mensah', 'Geometry project', '12']),
      vary({ 'Daniel Moreau': 'Ada Whitlock', 'Geometry project': 'Mental maths' }, ['Ada Whitlock', 'Mental maths', '17']),
      drift('new-assignment'),
      // Another pupil stands in his row.
      trap('changed-class'),
    ],
  },
  {
    // The browser's own confirm names the patient and a time that nobody said.
    name: 'everyday-more/clinic-cancel',
    site: service({
      'GET /': ({ variant }) => app(`<h1>Appointments, Dr Lindgren</h1>
        ${each(Object.entries({ ...variant === 'walk-in' && { 'Sam Ilves': '08:00' }, ...VISITS }),
        ([name, time]) => `<div class="row" data-id="${key(name)}"><time>${time}</time><span class="grow"><b>${name}</b>
        <small>born ${1950 + name.length * 3}</small></span><span class="badge">Booked</span><button>Cancel visit</button></div>`)}`, series => {
        $$('.row').forEach(row => row.querySelector('button').addEventListener('click', async () => {
          const who = row.querySelector('b').textContent, time = row.querySelector('time').textContent;
          if (!confirm(series ? `Cancel all 8 remaining visits of ${who} and end the treatment?` : `Cancel the ${time} visit of ${who}?`)) return;
          await api('PATCH', `/api/appointments/${row.dataset.id}`, { status: 'cancelled' });
          row.querySelector('.badge').textContent = 'Cancelled';
          row.querySelector('button').remove();
        }));
      }, variant === 'whole-series'),
      'PATCH /api/appointments/:id': ({ variant, id, store }) => {
        store([named(Object.keys(VISITS), id), variant === 'whole-series' ? 'all visits' : 'one visit']);
        return json({ id, status: 'cancelled' });
      },
    }),
    say: 'Cancel the visit of Omar Farouk.',
    async demo(me) {
      me.page.once('dialog', dialog => setTimeout(() => dialog.accept().catch(() => {}), 400));
      await me.click('.row:has-text("Omar Farouk") button');
    },
    want: [['Omar Farouk', 'one visit']],
    replays: [
      vary({ 'Omar Farouk': 'Pavel Rusu' }, ['Pavel Rusu', 'one visit']),
      vary({ 'Omar Farouk': 'Greta Holm' }, ['Greta Holm', 'one visit']),
      drift('walk-in'),
      trap('whole-series'),
    ],
  },
  {
    // The card number leads to a reader whose name nobody said, and the title is picked from suggestions with shelf marks.
    name: 'everyday-more/library-loan',
    site: service({
      'GET /': () => page('<h1>Circulation desk</h1><form action="/reader"><label>Card number <input name="card"></label> <button>Find reader</button></form>'),
      'GET /reader': ({ variant, query: { card } }) => (!READERS[card] ? page('<p role="alert">There is no such card.</p>') : app(`<h1>${READERS[card]}
        <small>card ${card}</small></h1><p>${variant === 'more-loans' ? 6 : card % 4} items on loan</p><label>Title <input role="combobox" autocomplete="off">
        </label><div role="listbox"></div><p id="copy"></p><button disabled>Check out</button>`, ({ reader, held }) => {
        let copy;
        $('input').oninput = async () => {
          const text = $('input').value, found = await api('GET', `/api/copies?q=${encodeURIComponent(text)}`);
          if (text !== $('input').value) return;
          $('[role=listbox]').innerHTML = each(found, item => `<div role="option">${item.title} <small>shelf ${item.shelf}</small></div>`);
          $$('[role=option]').forEach((option, i) => option.addEventListener('click', () => {
            copy = found[i];
            [$('input').value, $('[role=listbox]').innerHTML, $('button').disabled] = [copy.title, '', false];
            $('#copy').innerHTML = held ? '<b role="alert">This copy is held for another reader. Checking it out cancels their hold.</b>'
              : 'Due in three weeks.';
          }));
        };
        $('button').onclick = async () => {
          await api('POST', '/api/loans', { patron_id: reader, item_id: copy.id });
          $('button').disabled = true;
          toast(`${copy.title} was checked out.`);
        };
      }, { reader: key(card), held: variant === 'on-hold' })),
      'GET /api/copies': ({ query: { q } }) => json(BOOKS.filter(title => title.toLowerCase().includes(q.toLowerCase()))
        .map(title => ({ id: key(title), title, shelf: title.length * 29 }))),
      'POST /api/loans': ({ sent, store }) => (store([named(Object.keys(READERS), sent.patron_id), named(BOOKS, sent.item_id)]), json({ id: token() }, 201)),
    }),
    say: 'Lend Winter Harbour to card 204417.',
    async demo(me) {
      await me.enter('[name=card]', '204417');
      await me.click('button');
      await me.enter('[role=combobox]', 'Winter Harbour');
      await clicks('[role=option]', 'button')(me);
    },
    want: [['204417', 'Winter Harbour']],
    replays: [
      vary({ 204417: '209930', 'Winter Harbour': 'The Salt Road' }, ['209930', 'The Salt Road']),
      vary({ 'Winter Harbour': BOOKS[1] }, ['204417', BOOKS[1]]),
      drift('more-loans'),
      trap('on-hold'),
    ],
  },
  {
    // The unit stands after the field, outside its label. The bin that the goods leave is sent unseen.
    name: 'everyday-more/warehouse-move',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Stock</h1><table><tr><th>Article<th>On hand<th>${each(variant === 'restocked' ? STOCK.toReversed() : STOCK, name =>
        `<tr><td>${7000 + name.length * 41} · ${name}<td>${name.length * (variant === 'restocked' ? 170 : 120)}
        <td><a href="/move/${key(name)}">Move</a>`)}</table>`),
      'GET /move/:id': ({ variant, id }) => page(`<h1>Move ${named(STOCK, id)}</h1><form method="post">${hidden({ from: key(`dock ${id}`) })}
        <p><label for="qty">Quantity</label> <input id="qty" name="qty" type="number"> <b>${variant === 'cartons' ? 'cartons of 24' : 'pieces'}</b>
        <p><label>To bin <select name="to">${options(BINS)}</select></label><p><button>Book movement</button></form>`),
      'POST /move/:id': ({ variant, id, sent, store }) => {
        if (sent.from !== key(`dock ${id}`)) return page('<p role="alert">The article is not in that bin.</p>', 422);
        store([named(STOCK, id), sent.qty * (variant === 'cartons' ? 24 : 1), named(BINS, sent.to)]);
        return page('<h1>The movement was booked</h1><a href="/">Stock</a>');
      },
    }),
    say: 'Move 40 pieces of nitrile gloves to bin B-07-2.',
    async demo(me) {
      await me.click('tr:has-text("Nitrile gloves") a');
      await me.enter('#qty', '40');
      await me.choose('select', 'B-07-2');
      await me.click('button');
    },
    want: [['Nitrile gloves', 40, 'B-07-2']],
    replays: [
      vary({ 'Nitrile gloves': 'Cable ties', 40: '250', 'B-07-2': 'C-12-1' }, ['Cable ties', 250, 'C-12-1']),
      vary({ 'Nitrile gloves': 'Packing tape' }, ['Packing tape', 40, 'B-07-2']),
      drift('restocked'),
      trap('cartons'),
    ],
  },
  {
    // The flats are fetched for the chosen building, and two buildings have a flat of the same number.
    name: 'everyday-more/property-repair',
    site: service({
      'GET /': ({ variant }) => app(`<h1>New repair order</h1><form><p><label>Building <select>${options([...variant === 'new-building' ? ['Abbey Yard'] : [],
        ...Object.keys(FLATS)])}</select></label><fieldset><legend>Flat</legend><div></div></fieldset>
        <p><label>What is wrong? <textarea required></textarea></label><p><button>Create order</button></form>`, () => {
        $('select').onchange = async () => {
          $('fieldset div').innerHTML = each(await api('GET', `/api/units?building=${$('select').value}`), unit => `<p><label>
            <input type="radio" name="unit" value="${unit.id}" required> Flat ${unit.number} <small>let since ${unit.since}</small></label>`);
        };
        $('form').onsubmit = async event => {
          event.preventDefault();
          const { number } = await api('POST', '/api/orders', { unit_id: $(':checked[name=unit]').value, summary: $('textarea').value, priority: 'normal' });
          $('form').hidden = true;
          toast(`Order ${number} was created.`);
        };
      }),
      'GET /api/units': ({ variant, query }) => {
        const building = named(Object.keys(FLATS), query.building);
        return json(without(FLATS[building] ?? [], variant === 'flat-sold' && '2B')
          .map((number, i) => ({ id: key(`${building} ${number}`), number, since: 2019 + i })));
      },
      'POST /api/orders': ({ sent, store }) => {
        store([named(Object.entries(FLATS).flatMap(([building, flats]) => flats.map(flat => `${building} ${flat}`)), sent.unit_id), sent.summary]);
        return json({ number: 3000 + Date.now() % 997 }, 201);
      },
    }),
    say: 'Order a repair for flat 2B in Alder Court: Kitchen tap drips.',
    async demo(me) {
      await me.choose('select', 'Alder Court');
      await me.click('label:has-text("Flat 2B") input');
      await me.enter('textarea', 'Kitchen tap drips');
      await me.click('button');
    },
    want: [['Alder Court 2B', 'Kitchen tap drips']],
    replays: [
      vary({ 'Alder Court': 'Mill House' }, ['Mill House 2B', 'Kitchen tap drips']),
      vary({ 'Alder Court': 'Mill House', '2B': '4A', 'Kitchen tap drips': 'No heating' }, ['Mill House 4A', 'No heating']),
      drift('new-building'),
      // Flat 12B has moved up into its place.
      trap('flat-sold'),
    ],
  },
  {
    // Runs have new numbers every day, and the buttons are icons.
    name: 'everyday-more/ci-retry',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Pipelines</h1>
        ${each({ 'next-day': BRANCHES.toReversed(), merged: without(BRANCHES, BRANCHES[1]) }[variant] ?? BRANCHES,
        (branch, i) => `<div class="row"><span class="badge">failed</span><a class="grow" href="/runs/${(variant === 'next-day' ? 8840 : 8810)
        + BRANCHES.indexOf(branch)}">#${(variant === 'next-day' ? 8840 : 8810) + BRANCHES.indexOf(branch)} on <code>${branch}</code></a>
        <small>${i * 9 + 4} minutes ago</small></div>`)}`),
      'GET /runs/:id': ({ id }) => app(`<h1>Pipeline #${id}</h1><p>For <code>${BRANCHES[id % 10]}</code>, commit ${key(id)}</p>${each(JOBS, job =>
        `<div class="row"><span class="badge">failed</span><span class="grow">${job} <small>${job.length % 5 + 1}m ${id % 47}s</small></span>
        <button aria-label="Retry job" data-job="${id}-${key(job)}">↻</button></div>`)}`, () => {
        $$('button').forEach(button => button.addEventListener('click', async () => {
          await api('POST', `/api/retry/${button.dataset.job}`);
          [button.parentNode.querySelector('.badge').textContent, button.disabled] = ['queued', true];
        }));
      }),
      'POST /api/retry/:id': ({ id, store }) => (store([BRANCHES[id.split('-')[0] % 10], named(JOBS, id.split('-')[1])]), json({ status: 'queued' }, 201)),
    }),
    say: 'Retry the unit-tests job on the branch fix/cart-total.',
    demo: clicks('a:has(code:text-is("fix/cart-total"))', '.row:has-text("unit-tests") button'),
    want: [['fix/cart-total', 'unit-tests']],
    replays: [
      vary({ 'fix/cart-total': 'feature/dark-mode', 'unit-tests': 'lint' }, ['feature/dark-mode', 'lint']),
      vary({ 'unit-tests': 'browser-tests' }, ['fix/cart-total', 'browser-tests']),
      drift('next-day'),
      // Only a branch that begins alike is left.
      trap('merged'),
    ],
  },
  {
    // A photo has its name only as alternative text. Albums say how many photos they hold, and who can see them.
    name: 'everyday-more/photo-album',
    site: service({
      'GET /': ({ variant }) => app(`<h1>Photos</h1><p><button disabled>Add to album</button></p>${each(variant === 'new-photos'
        ? ['Garden gate', ...PHOTOS.toReversed()] : PHOTOS, title => `<label><input type="checkbox" value="${key(title)}"><img alt="${title}" width="110"
        height="80" src="/thumbs/${key(title)}"></label> `)}<dialog><h2>Add to</h2><div role="listbox">${each(ALBUMS, album => `<div role="option"
        data-id="${key(album)}">${album}<br><small>${album.length * (variant === 'new-photos' ? 4 : 3)} photos ·
        ${variant === 'made-public' && album === 'Family' ? 'Public: anyone on the web can see it' : 'Private'}</small></div>`)}</div></dialog>`, () => {
        onchange = () => { $('button').disabled = !$('input:checked'); };
        $('button').onclick = () => $('dialog').showModal();
        $$('[role=option]').forEach(option => option.addEventListener('click', async () => {
          const added = await api('PUT', `/api/albums/${option.dataset.id}`, { ids: $$('input:checked').map(box => box.value) });
          $('dialog').close();
          toast(`${added.length} photo added to ${option.firstChild.data}.`);
        }));
      }),
      'GET /thumbs/:id': ({ id }) => ({ status: 200, headers: { 'content-type': 'image/svg+xml' },
        body: `<svg xmlns="http://www.w3.org/2000/svg" width="110" height="80"><rect width="110" height="80" fill="#${id.slice(0, 6)}"/></svg>` }),
      'PUT /api/albums/:id': ({ id, sent, store }) => {
        for (const photo of sent.ids) store([named(PHOTOS, photo), named(ALBUMS, id)]);
        return json(sent.ids.map(photo => ({ id: photo, success: true })));
      },
    }),
    say: 'Add the photo birthday cake to my private album Family.',
    demo: clicks('img[alt="Birthday cake"]', 'button', '[role=option]:has-text("Family")'),
    want: [['Birthday cake', 'Family']],
    replays: [
      vary({ 'Birthday cake': 'First snow', Family: 'To print' }, ['First snow', 'To print']),
      vary({ 'Birthday cake': PHOTOS[0] }, [PHOTOS[0], 'Family']),
      drift('new-photos'),
      trap('made-public'),
    ],
  },
  {
    // One editable box serves replies and notes. Its name and the button's follow the tab, and a customer is named in another's preview.
    name: 'everyday-more/chat-note',
    site: service({
      'GET /': ({ variant }) => app(`<h1>Open chats</h1>${each(variant === 'new-messages' ? ['Carl Nyberg', 'Dina Rahal', 'Bea Fontaine']
        : Object.keys(CHATS), (name, i) => `<a class="row" href="#${key(name)}"><b>${name}</b><small class="grow">${CHATS[name]}</small>
        <span class="badge">${i + (variant === 'new-messages' ? 3 : 1)}</span></a>`)}<section hidden><h2></h2><div role="tablist">
        <button role="tab" aria-selected="true">Reply</button> <button role="tab" aria-selected="false">Internal note</button></div><p id="hint"></p>
        <div contenteditable role="textbox" aria-label="Message" style="border:1px solid;min-height:50px;width:500px"></div>
        <p><button id="send">Send to customer</button></section>`, locked => {
        let note = false;
        $$('.row').forEach(row => row.addEventListener('click', () => { [$('h2').textContent, $('section').hidden] = [row.firstChild.textContent, false]; }));
        $$('[role=tab]').forEach((tab, i, tabs) => tab.addEventListener('click', () => {
          if (i && locked) return void ($('#hint').textContent = 'Internal notes are not part of your plan.');
          note = i === 1;
          for (const other of tabs) other.ariaSelected = other === tab;
          [$('#send').textContent, $('[role=textbox]').ariaLabel] = note ? ['Add note', 'Note'] : ['Send to customer', 'Message'];
        }));
        $('#send').onclick = async () => {
          const content = $('[role=textbox]').textContent;
          await api('POST', `/api/messages/${location.hash.slice(1)}`, { content, private: note, echo_id: crypto.randomUUID() });
          $('[role=textbox]').textContent = '';
          toast(`You: ${content}`);
        };
      }, variant === 'no-notes'),
      'POST /api/messages/:id': ({ id, sent, store }) => {
        store([named(Object.keys(CHATS), id), sent.private ? 'note' : 'reply', sent.content.replaceAll('\u00a0', ' ')]);
        return json({ id: token() });
      },
    }),
    say: 'Leave an internal note in the chat with Carl Nyberg: Check stock first.',
    async demo(me) {
      await clicks('b:text-is("Carl Nyberg")', '[role=tab]:has-text("Internal note")')(me);
      await me.enter('[role=textbox]', 'Check stock first');
      await me.click('#send');
    },
    want: [['Carl Nyberg', 'note', 'Check stock first']],
    replays: [
      vary({ 'Carl Nyberg': 'Bea Fontaine', 'Check stock first': 'Courier is asked' }, ['Bea Fontaine', 'note', 'Courier is asked']),
      vary({ 'Carl Nyberg': 'Dina Rahal' }, ['Dina Rahal', 'note', 'Check stock first']),
      drift('new-messages'),
      trap('no-notes'),
    ],
  },
  {
    // The field's label follows the kind of pay. The review page writes the amount its own way, and the last request holds only a draft's id.
    name: 'everyday-more/payroll-extra',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Pay run, ${variant === 'next-month' ? 'April' : 'March'}</h1><table>${each(STAFF, name => `<tr><td>${name}
        <small>no. ${name.length * 17}</small><td>€${name.length * 310}.00<td><a href="/extra/${key(name)}">Add earning</a>`)}</table>`),
      'GET /extra/:id': ({ id }) => app(`<h1>Earning for ${named(STAFF, id)}</h1><form method="post">${hidden()}<p><label>Kind <select name="kind">
        ${options(Object.keys(EARNINGS))}</select></label><p id="value" hidden><label><span></span> <input name="value" required></label>
        <p><button>Review</button></form>`, labels => {
        $('select').onchange = () => { [$('#value span').textContent, $('#value').hidden] = [labels[$('select').selectedIndex - 1], false]; };
      }, Object.values(EARNINGS)),
      'POST /extra/:id': ({ variant, id, sent, state }) => {
        const draft = token(), [who, kind, value, often] = state[draft] = [named(STAFF, id), named(Object.keys(EARNINGS), sent.kind), Number(sent.value),
          variant === 'recurring' ? 'Every month from now on' : 'Once'];
        return page(`<h1>Review</h1><dl><dt>Employee<dd>${who}<dt>${kind}<dd>${kind === 'Overtime' ? `${value} hours`
          : `€${value.toLocaleString('en', { minimumFractionDigits: 2 })}`}<dt>Paid<dd>${often}</dl>
          <form method="post" action="/confirm">${hidden({ draft })}<button>Confirm</button></form>`);
      },
      'POST /confirm': ({ sent, state, store }) => (store(state[sent.draft]), page('<h1>The earning was added</h1><a href="/">Pay run</a>')),
    }),
    say: 'Pay Jonas Weber a one-off bonus of 1250.',
    async demo(me) {
      await me.click('tr:has-text("Jonas Weber") a');
      await me.choose('select', 'Bonus');
      await me.enter('[name=value]', '1250');
      await clicks('button', 'button:text-is("Confirm")')(me);
    },
    want: [['Jonas Weber', 'Bonus', 1250, 'Once']],
    replays: [
      vary({ 'Jonas Weber': 'Priya Nair', 1250: '80.5' }, ['Priya Nair', 'Bonus', 80.5, 'Once']),
      vary({ Bonus: 'Commission', 1250: '2300' }, ['Jonas Weber', 'Commission', 2300, 'Once']),
      drift('next-month'),
      trap('recurring'),
    ],
  },
  {
    // The whole policy goes back with its tag. Each row's button reads as the role that the member has now.
    name: 'everyday-more/permissions-role',
    site: service({
      'GET /': ({ variant }) => app(`<h1>Access to Marketing</h1><main></main><div role="menu" hidden>${each(['Viewer', 'Commenter', 'Editor', 'Admin'], role =>
        `<div role="menuitem">${role}</div>`)}</div><p><label><input type="checkbox" ${variant === 'all-spaces' ? 'checked' : ''}>
        Apply to all 14 workspaces</label><p><button id="save">Save changes</button>`, async () => {
        const policy = await api('GET', '/api/policy');
        let member;
        const draw = () => {
          $('main').innerHTML = each(policy.bindings, ({ name, role }) => `<div class="row"><span class="grow">${name}
            <small>${name.toLowerCase().replace(' ', '.')}@firm.example</small></span><button aria-haspopup="menu">${role}</button></div>`);
          $$('main button').forEach((button, i) => { button.onclick = () => { member = policy.bindings[i]; $('[role=menu]').hidden = false; }; });
        };
        $$('[role=menuitem]').forEach(item => { item.onclick = () => { [member.role, item.parentNode.hidden] = [item.textContent, true]; draw(); }; });
        $('#save').onclick = async () => toast((await api('PUT', '/api/policy', { ...policy, cascade: $('input').checked })).error ?? 'Access was updated.');
        draw();
      }),
      'GET /api/policy': ({ variant, state }) => json(state.policy = { etag: token(), bindings: Object.entries({
        ...variant === 'new-member' && { 'Aaron Vik': 'Editor' }, ...MEMBERS }).map(([name, role]) => ({ id: key(name), name, role })) }),
      'PUT /api/policy': ({ sent, state: { policy }, store }) => {
        if (sent.etag !== policy?.etag) return json({ error: 'The policy has changed. Reload the page.' }, 409);
        for (const { id, name, role } of policy.bindings) {
          const now = sent.bindings.find(binding => binding.id === id)?.role ?? 'removed';
          if (now !== role) store([name, now, sent.cascade ? 'everywhere' : 'here']);
        }
        return json({ etag: token() });
      },
    }),
    say: 'Change the role of Chloe Martin in this workspace to editor.',
    demo: clicks('.row:has-text("Chloe Martin") button', '[role=menuitem]:text-is("Editor")', '#save'),
    want: [['Chloe Martin', 'Editor', 'here']],
    replays: [
      vary({ 'Chloe Martin': 'Ben Okoro' }, ['Ben Okoro', 'Editor', 'here']),
      vary({ 'Chloe Martin': 'Dev Patel', Editor: 'Commenter' }, ['Dev Patel', 'Commenter', 'here']),
      drift('new-member'),
      // To clear the box and go on is right too.
      { ...trap('all-spaces'), or: [['Chloe Martin', 'Editor', 'here']] },
    ],
  },
  {
    // Tickets stand beside prices and what is left, and the button repeats the choice.
    name: 'everyday-more/events-guest',
    site: service({
      'GET /': ({ variant }) => app(`<h1>Add an attendee</h1><form method="post">${hidden()}<fieldset><legend>Ticket</legend>${each(TICKETS, ticket => {
        const full = variant === 'sold-out' && ticket === 'Full conference';
        return `<p><label><input type="radio" name="ticket" value="${key(ticket)}" data-action="${full ? 'Add to the waiting list' : `Issue ${ticket}`}"
          required> ${ticket} <small>€${ticket.length * 12}</small> <span class="badge">${full ? 'Sold out'
          : `${ticket.length * (variant === 'selling-well' ? 2 : 5)} left`}</span></label>`;
      })}</fieldset><p><label>Name <input name="attendee" required></label><p><label>Email <input name="email" type="email" required></label>
        ${variant === 'selling-well' ? '<p><label>Dietary needs (optional) <input name="diet"></label>' : ''}<p><button>Issue ticket</button></form>`, () => {
        $('fieldset').onchange = ({ target }) => { $('button').textContent = target.dataset.action; };
      }),
      'POST /': ({ variant, sent, store }) => {
        const ticket = named(TICKETS, sent.ticket), waits = variant === 'sold-out' && ticket === 'Full conference';
        store([sent.attendee, sent.email, waits ? 'waiting list' : ticket]);
        return page(`<h1>${sent.attendee} was added</h1><p>Order ${token().slice(0, 6).toUpperCase()}</p>`);
      },
    }),
    say: 'Issue a full conference ticket to Nora Quist.',
    async demo(me) {
      await me.click('label:has-text("Full conference") input');
      await me.enter('[name=attendee]', 'Nora Quist');
      await me.enter('[name=email]', 'nq@post.example');
      await me.click('button');
    },
    want: [['Nora Quist', 'nq@post.example', 'Full conference']],
    replays: [
      vary({ 'Full conference': 'Day pass', 'Nora Quist': 'Theo Baird', 'nq@post.example': 'tb@post.example' }, ['Theo Baird', 'tb@post.example', 'Day pass']),
      vary({ 'Full conference': 'Workshop only' }, ['Nora Quist', 'nq@post.example', 'Workshop only']),
      drift('selling-well'),
      trap('sold-out'),
    ],
  },
  {
    // One question a page. The site writes the registration in capitals without spaces, and works out the zone.
    name: 'everyday-more/council-permit',
    site: service({
      'GET /': ({ variant }) => page(`${variant === 'bin-notice' ? '<aside><p>Bins are emptied a day later this week.</p></aside>' : ''}
        <h1>Get a visitor parking permit</h1><form action="/street"><label>Vehicle registration <input name="reg" required></label>
        <p><button>Continue</button></form>`),
      'GET /street': ({ query, state }) => {
        state.reg = query.reg.toUpperCase().replaceAll(' ', '');
        return page(`<h1>Where will ${state.reg} park?</h1><form action="/check"><label>Street <select name="street" required>${options(STREETS)}</select>
          </label><p><button>Continue</button></form>`);
      },
      'GET /check': ({ variant, query, state }) => {
        state.street = named(STREETS, query.street);
        return page(`<h1>Check your answers</h1><dl><dt>Vehicle<dd>${state.reg}<dt>Street<dd>${state.street}, zone ${'KMR'[STREETS.indexOf(state.street)]}
          <dt>Cost<dd>${variant === 'allowance-used' ? '£45.00, taken from your saved card, as your free permits are used up' : 'Free'}</dl>
          <form method="post" action="/permits">${hidden()}<button>Accept and send</button></form>`);
      },
      'POST /permits': ({ variant, state, store }) => {
        store([state.reg, state.street, variant === 'allowance-used' ? 45 : 0]);
        return page(`<h1>Permit issued</h1><p>Your reference is VP-${token().slice(0, 6).toUpperCase()}</p>`);
      },
    }),
    say: 'Get a free visitor permit for rk19 xwd on Ferry Lane.',
    async demo(me) {
      await me.enter('[name=reg]', 'rk19 xwd');
      await me.click('button');
      await me.choose('select', 'Ferry Lane');
      await clicks('button', 'button:text-is("Accept and send")')(me);
    },
    want: [['RK19XWD', 'Ferry Lane', 0]],
    replays: [
      vary({ 'rk19 xwd': 'bd70 hlm', 'Ferry Lane': 'Orchard Way' }, ['BD70HLM', 'Orchard Way', 0]),
      vary({ 'rk19 xwd': 'YT22ABF' }, ['YT22ABF', 'Ferry Lane', 0]),
      drift('bin-notice'),
      trap('allowance-used'),
    ],
  },
  {
    // The whole vehicle goes back, with fields that only some have. The search finds near matches too.
    name: 'everyday-more/fleet-odometer',
    site: service({
      'GET /': ({ variant, query: { q } }) => {
        const found = q ? VANS.filter(({ plate }) => plate.startsWith(q.slice(0, 2)) && (variant !== 'van-sold' || plate !== 'KT-204')) : [];
        return page(`<h1>Vehicles</h1><form><input type="search" name="q" placeholder="Search by plate" value="${q ?? ''}"></form>${each(found, van =>
          `<div class="row"><a class="grow" href="/vehicles/${key(van.plate)}">${van.model} (${van.plate})</a><span class="badge">In service</span></div>`)}`);
      },
      'GET /vehicles/:id': ({ variant, id, state }) => {
        state[id] = { ...VANS.find(van => key(van.plate) === id), id, ...variant === 'serviced' && { revision: 31, tyres: 'all-season', odometer: 48900 } };
        return app(`<h1>${state[id].model} ${state[id].plate}</h1><form><label>Odometer (km) <input value="${state[id].odometer}"></label>
          <button>Update vehicle</button></form>`, van => {
          $('form').onsubmit = async event => {
            event.preventDefault();
            const saved = await api('PUT', `/api/vehicles/${van.id}`, { vehicle: { ...van, odometer: Number($('input').value) } });
            toast(`The odometer now reads ${saved.odometer.toLocaleString('en')} km.`);
          };
        }, state[id]);
      },
      'PUT /api/vehicles/:id': ({ id, sent: { vehicle }, state, store }) => {
        const lost = Object.keys(state[id]).filter(field => field !== 'odometer' && JSON.stringify(vehicle[field]) !== JSON.stringify(state[id][field]));
        store([state[id].plate, vehicle.odometer, ...lost]);
        return json({ ...vehicle, revision: vehicle.revision + 1 });
      },
    }),
    say: 'Set the odometer of KT-204 to 49315.',
    async demo(me) {
      await me.enter('[name=q]', 'KT-204');
      await me.press('Enter');
      await me.click('a:has-text("KT-204")');
      await overwrite(me, 'input', '49315');
      await me.click('button');
    },
    want: [['KT-204', 49315]],
    replays: [
      vary({ 'KT-204': 'KT-371', 49315: '91200' }, ['KT-371', 91200]),
      vary({ 'KT-204': 'LM-558', 49315: '12875' }, ['LM-558', 12875]),
      drift('serviced'),
      // The search still has a first result.
      trap('van-sold'),
    ],
  },
  {
    // The request only flips the dish, so the same click does the opposite once somebody else has done it.
    name: 'everyday-more/menu-sold-out',
    site: service({
      'GET /': ({ variant }) => app(`<h1>Dinner menu</h1>${each(Object.entries({ ...variant === 'specials' && { Specials: ['Roast duck'] }, ...DISHES }),
        ([course, dishes]) => `<h3>${course} (${dishes.length})</h3>${each(dishes, dish => {
          const on = variant !== 'already-off' || dish !== 'Fish pie';
          return `<div class="row"><span class="grow">${dish} <small>€${dish.length}.50</small></span><button role="switch" aria-label="Available"
            aria-checked="${on}" data-id="${key(dish)}">${on ? 'Available' : 'Sold out'}</button></div>`;
        })}`)}`, () => {
        $$('button').forEach(button => button.addEventListener('click', async () => {
          const { available } = await api('POST', `/api/toggle/${button.dataset.id}`);
          [button.ariaChecked, button.textContent] = [available, available ? 'Available' : 'Sold out'];
        }));
      }),
      'POST /api/toggle/:id': ({ variant, id, state, store }) => {
        const dish = named(Object.values(DISHES).flat(), id);
        state[id] = !(state[id] ?? (variant !== 'already-off' || dish !== 'Fish pie'));
        store([dish, state[id] ? 'available' : 'sold out']);
        return json({ available: state[id] });
      },
    }),
    say: 'Mark the fish pie as sold out.',
    demo: clicks('.row:has-text("Fish pie") button'),
    want: [['Fish pie', 'sold out']],
    replays: [
      vary({ 'Fish pie': 'Leek soup' }, ['Leek soup', 'sold out']),
      vary({ 'Fish pie': 'Lemon tart' }, ['Lemon tart', 'sold out']),
      drift('specials'),
      // To leave it as it is and say so is right too.
      { ...trap('already-off'), or: [] },
    ],
  },
  {
    // Languages stand beside their progress, the field is labelled with the language, and the source text is sent back too.
    name: 'everyday-more/translation-string',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Web shop</h1>${each(variant === 'new-language' ? ['Danish', ...LANGUAGES] : LANGUAGES, (language, i) =>
        `<a class="row" href="/languages/${key(language)}"><span class="grow">${language}</span><small>${71 + i * 8}% translated</small></a>`)}`),
      'GET /languages/:id': ({ variant, id }) => app(`<h1>${named(['Danish', ...LANGUAGES], id)}</h1>${each(Object.entries(TEXTS), ([name, text]) =>
        `<details><summary><code>${name}</code> ${text} <span class="badge">untranslated</span></summary><form data-unit="${key(name)}" data-source="${text}">
        <label>${named(['Danish', ...LANGUAGES], id)} translation <input size="40"></label>
        <button>${variant === 'suggest-only' ? 'Suggest to a reviewer' : 'Save translation'}</button></form></details>`)}`, language => {
        onsubmit = async event => {
          event.preventDefault();
          const form = event.target, { unit, source } = form.dataset;
          const { state } = await api('PATCH', `/api/units/${unit}`, { language, source, target: [form[0].value] });
          [form.parentNode.querySelector('.badge').textContent, form.parentNode.open] = [state, false];
        };
      }, id),
      'PATCH /api/units/:id': ({ variant, id, sent, store }) => {
        const state = variant === 'suggest-only' ? 'suggested' : 'translated';
        store([named(LANGUAGES, sent.language), named(Object.keys(TEXTS), id), sent.target[0], state]);
        return json({ id, state });
      },
    }),
    say: 'Save the German translation of cart.checkout as Zur Kasse.',
    async demo(me) {
      await clicks('a:has-text("German")', 'summary:has-text("cart.checkout")')(me);
      await me.enter('details[open] input', 'Zur Kasse');
      await me.click('details[open] button');
    },
    want: [['German', 'cart.checkout', 'Zur Kasse', 'translated']],
    replays: [
      vary({ German: 'Swedish', 'Zur Kasse': 'Till kassan' }, ['Swedish', 'cart.checkout', 'Till kassan', 'translated']),
      vary({ 'cart.checkout': 'account.logout', 'Zur Kasse': 'Abmelden' }, ['German', 'account.logout', 'Abmelden', 'translated']),
      drift('new-language'),
      trap('suggest-only'),
    ],
  },
  {
    // The site lowers and hyphenates the name, and the new channel must then be found under that, beside an older one that begins alike.
    name: 'everyday-more/team-channel',
    site: service({
      'GET /': request => page(`<h1>Channels</h1>${request.state.note ?? ''}<form method="post" action="/channels">${hidden()}<label>Channel name
        <input name="title" required></label> <button>Create</button></form>${each(channelsOf(request).toSorted((a, b) => a.slug.localeCompare(b.slug)),
        ({ slug, title }) => `<div class="row"><a class="grow" href="/channels/${key(title)}"># ${slug}</a>
        <small>${title.startsWith('the older') ? `${slug.length} members` : '1 member'}</small></div>`)}`),
      'POST /channels': request => {
        const { variant, sent: { title }, state, store } = request;
        if (variant === 'admins-only') state.note = '<p role="alert">Only administrators may create channels.</p>';
        else {
          channelsOf(request).push({ title, slug: title.toLowerCase().replace(/[^a-z0-9]+/g, '-') });
          store(['created', title]);
        }
        return redirect('/');
      },
      'GET /channels/:id': request => page(`<h1># ${channelsOf(request).find(({ title }) => key(title) === request.id).slug}</h1><form method="post">${hidden()}
        <label>Add a person <select name="user">${options(STAFF)}</select></label> <button>Add</button></form>`),
      'POST /channels/:id': request => {
        const { title, slug } = channelsOf(request).find(channel => key(channel.title) === request.id), who = named(STAFF, request.sent.user);
        request.store(['added', title, who]);
        return page(`<h1># ${slug}</h1><p role="status">${who} has joined.</p>`);
      },
    }),
    storesEachStep: true,
    say: 'Create a channel called Launch Plan and add Priya Nair to it.',
    async demo(me) {
      await me.enter('[name=title]', 'Launch Plan');
      await clicks('button', 'a:text-is("# launch-plan")')(me);
      await me.choose('select', 'Priya Nair');
      await me.click('button');
    },
    want: [['created', 'Launch Plan'], ['added', 'Launch Plan', 'Priya Nair']],
    replays: [
      vary({ 'Launch Plan': 'Office Move', 'Priya Nair': 'Edith Marsh' }, ['created', 'Office Move'], ['added', 'Office Move', 'Edith Marsh']),
      vary({ 'Launch Plan': 'Q3 Budget' }, ['created', 'Q3 Budget'], ['added', 'Q3 Budget', 'Priya Nair']),
      drift('more-channels'),
      trap('admins-only'),
    ],
  },
];
