// Everyday tasks, on pages that imitate the markup and the requests of common applications. Names stand among counts, badges and dates.
import { clicks, drift, trap, vary } from '../lib/cases.mjs';
import { $, $$, api, each, pagesWith } from '../lib/scripted.mjs';
import { json, redirect, service, token } from '../lib/service.mjs';

/* global toast */

const STYLE = `<style>.badge { background: #e4e8ee; border-radius: 9px; padding: 1px 8px; font-size: 12px } small { color: #666 }
  .row { display: flex; gap: 12px; align-items: center; width: 680px; padding: 8px; border-bottom: 1px solid #ddd } .grow { flex: 1 }
  [role=option], [role=menuitem] { padding: 6px; width: 280px; background: #f3f3f3; cursor: pointer }</style>`;
const { page, app } = pagesWith(STYLE);
const csrf = () => `<input type="hidden" name="_token" value="${token()}">`;
/** An id that says nothing, and is the same on every run. */
const key = name => [...name].reduce((sum, sign) => (sum * 131 + sign.codePointAt(0)) % 4294967291, 977).toString(16);
const named = (names, id) => names.find(name => key(name) === id);
const swap = (list, from, to) => list.map(item => (item === from ? to : item));

const ISSUES = ['Search ignores accents', 'Export fails on empty sheets', 'Slow login', 'Slow login on tablets', 'Import fails on empty sheets'];
const DEVELOPERS = ['Amara Obi', 'Felix Strand', 'Noor Haddad'];
const DEALS = [
  { name: 'Basalt Studios', amount: 4200, stage: 'Qualified', owner_id: 31, version: 3, close_date: null, tags: [] },
  { name: 'Harbor Freightways', amount: 16000, stage: 'Proposal', owner_id: 18, version: 11, close_date: '2031-03-31', tags: ['renewal'] },
  { name: 'Orchard Dental', amount: 950, stage: 'Negotiation', owner_id: 44, version: 27, close_date: '2031-05-15', tags: ['inbound', 'small'], partner_id: 7 },
];
const MAILS = [['Petra Novak', 'Re: Floor plan', 'Tariq Aziz has the keys until Friday', 3], ['Tariq Aziz', 'Taxi receipt', 'Attached, as promised', 1],
  ['Wanda Kruse', 'Fwd: Hotel booking', 'Petra Novak asked me to send this on', 2]];
const FOLDERS = ['Projects', 'Receipts', 'Travel'];
const ORDERS = { 1041: ['Sina Roth', '18.90'], 1042: ['Marc Oduya', '64.00'], 1047: ['Elin Dahl', '212.35'], 1050: ['Marc Oduya', '7.50'] };
const FILES = [['Scanned lease agreement north', 'pdf'], ['Scanned lease agreement south', 'pdf'], ['Stocktaking results for spring', 'xlsx'],
  ['Team photo', 'jpg']];
const CARDS = { 'Order banners': 'Backlog', 'Book caterer': 'Backlog', 'Draft agenda': 'Doing', 'Invite speakers': 'Review' };
const LANES = ['Backlog', 'Doing', 'Review', 'Done'];
const ROOMS = ['Atrium', 'Library', 'Loft'];
const HOURS = ['09:00', '10:00', '11:00', '14:00', '15:00'];
const PROJECTS = ['Intranet', 'Mobile app', 'Support'];
const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday'];
const PAYEES = ['City Waterworks', 'Lindqvist Plumbing', 'Meadow Nursery'];
const ABSENCES = [['Hana Sato', 'Vacation', '3 to 7 June'], ['Hana Sato', 'Training', '19 June'], ['Tomas Lind', 'Training', '11 June'],
  ['Tomas Lind', 'Vacation', '1 to 12 July'], ['Yusuf Kaya', 'Vacation', '24 to 28 June']];
const DEVICES = ['Office Printer', 'Game Console', 'Kitchen Tablet', 'Doorbell'];
const LISTS = ['Events', 'Monthly digest', 'Offers', 'Product news', 'Webinars'];
const CLIENTS = ['Birch Bakery', 'Kestrel Cycles', 'Kestrel Cycles Rental', 'Tidewater Spa'];
const ZONES = ['garden.example', 'pottery.example'];
const TICKETS = { 5190: 'Cannot print labels', 5203: 'Invoice is missing', 5208: 'Label printer again, see 5190', 5214: 'Where is my invoice?' };
const SUPPLIES = ['Desk lamp', 'Ring binder', 'Stapler', 'Whiteboard marker'];
const DATABASES = ['orders-demo', 'orders-demo-2', 'orders-live', 'search-trial'];

const postsOf = ({ variant, state }) => (state.posts ??= ['about-us', 'summer-opening-hours-old', 'winter-sale', ...variant === 'more-drafts'
  ? ['autumn-fair', 'summer-menu'] : []].map(slug => ({ slug, title: `the older ${slug}` })));

export default [
  {
    // The title stands between a number and badges. One address takes every request, and the ids in it are shown nowhere.
    name: 'everyday/tracker-assign',
    site: service({
      'GET /': ({ variant }) => {
        const titles = { 'closed-since': ISSUES.filter(title => title !== ISSUES[1]), 'newest-first': ISSUES.toReversed() }[variant] ?? ISSUES.slice(0, 4);
        return page(`<h1>Issues <span class="badge">${titles.length} open</span></h1>${each(titles, (title, i) => `<div class="row"><div class="grow">
          <a href="/issues/${410 + ISSUES.indexOf(title)}">WEB-${410 + ISSUES.indexOf(title)}: ${title}</a> <span class="badge">bug</span><br>
          <small>opened ${i + 2} days ago by ${DEVELOPERS[i % 3]}</small></div><small>${i * 2 + 1} comments</small></div>`)}`);
      },
      'GET /issues/:id': ({ id }) => app(`<h1>${ISSUES[id - 410]} <small>WEB-${id}</small></h1><aside><h3>Assignee</h3><span id="who">No one</span>
        <button aria-haspopup="listbox">Change assignee</button><div role="listbox" hidden></div></aside>`, ({ issue, people }) => {
        const list = $('[role=listbox]');
        list.innerHTML = each(people, ([, name], i) => `<div role="option">${name} <small>${i * 3 + 2} open issues</small></div>`);
        $('button').onclick = () => { list.hidden = !list.hidden; };
        $$('[role=option]').forEach((option, i) => option.addEventListener('click', async () => {
          await api('POST', '/graphql', { query: 'mutation Assign($issue: ID!, $user: ID!) { assign(issue: $issue, user: $user) { id } }',
            variables: { issue, user: people[i][0] } });
          [list.hidden, $('#who').textContent] = [true, people[i][1]];
        }));
      }, { issue: key(ISSUES[id - 410]), people: DEVELOPERS.map(name => [key(name), name]) }),
      'POST /graphql': ({ sent: { variables: { issue, user } }, store }) => {
        store([named(ISSUES, issue), named(DEVELOPERS, user)]);
        return json({ data: { assign: { id: issue } } });
      },
    }),
    say: 'Assign the issue export fails on empty sheets to Noor Haddad.',
    demo: clicks('a:has-text("Export fails")', 'button', '[role=option]:has-text("Noor Haddad")'),
    want: [[ISSUES[1], 'Noor Haddad']],
    replays: [
      vary({ [ISSUES[1]]: ISSUES[0], 'Noor Haddad': 'Amara Obi' }, [ISSUES[0], 'Amara Obi']),
      vary({ [ISSUES[1]]: ISSUES[3] }, [ISSUES[3], 'Noor Haddad']),
      drift('newest-first'),
      // What is left differs by two letters.
      trap('closed-since'),
    ],
  },
  {
    // The whole deal goes back, with a version and with fields that only some deals have.
    name: 'everyday/crm-whole-record',
    site: service({
      'GET /': ({ variant }) => app(`<h1>Pipeline</h1>${each(DEALS, (deal, i) => `<div class="row"><a class="grow" href="#${i}">${deal.name}</a>
        <span class="badge">${deal.stage}</span></div>`)}<form hidden><h2></h2>
        <p><label>${variant === 'per-month' ? 'Amount per month' : 'Amount per year'} (EUR) <input name="amount"></label>
        <p><button>Save deal</button></form>`, ids => {
        let deal;
        $$('.row a').forEach((link, i) => link.addEventListener('click', async () => {
          deal = await api('GET', `/api/deals/${ids[i]}`);
          [$('h2').textContent, $('input').value, $('form').hidden] = [deal.name, deal.amount, false];
        }));
        $('form').onsubmit = async event => {
          event.preventDefault();
          const { error } = await api('PUT', `/api/deals/${deal.id}`, { ...deal, amount: Number($('input').value) });
          $('form').hidden = !error;
          toast(error ?? `${deal.name} was updated.`);
        };
      }, DEALS.map(deal => key(deal.name))),
      'GET /api/deals/:id': ({ variant, id, state }) => json(state[id] = { id, ...DEALS.find(deal => key(deal.name) === id),
        ...variant === 'edited-since' && { version: 40, owner_id: 52, tags: ['renewal', 'key account'] } }),
      'PUT /api/deals/:id': ({ variant, id, sent, state, store }) => {
        if (sent.version !== state[id]?.version) return json({ error: 'Somebody else has changed this deal.' }, 409);
        const changed = Object.keys(state[id]).filter(field => field !== 'amount' && JSON.stringify(sent[field]) !== JSON.stringify(state[id][field]));
        store([state[id].name, sent.amount * (variant === 'per-month' ? 12 : 1), ...changed]);
        return json({ ...sent, version: sent.version + 1 });
      },
    }),
    say: 'Set the yearly amount of the Harbor Freightways deal to 18500.',
    async demo(me) {
      await me.click('a:text-is("Harbor Freightways")');
      await me.click('input');
      await me.press('Control+a');
      await me.type('18500');
      await me.click('button');
    },
    want: [['Harbor Freightways', 18500]],
    replays: [
      vary({ 'Harbor Freightways': 'Orchard Dental', 18500: '1200' }, ['Orchard Dental', 1200]),
      vary({ 'Harbor Freightways': 'Basalt Studios' }, ['Basalt Studios', 18500]),
      drift('edited-since'),
      trap('per-month'),
    ],
  },
  {
    // Senders carry the length of their thread and turn up in other mails' previews. Folders carry unread counts.
    name: 'everyday/webmail-move',
    site: service({
      'GET /': ({ variant }) => {
        const mails = [...variant === 'new-mail' ? [['Canteen', 'Menu of the week', 'Soup is back', 1]] : [],
          ...MAILS.filter(([from]) => variant !== 'only-mentioned' || from !== 'Tariq Aziz')];
        return app(`<h1>Inbox (${mails.length})</h1><button aria-haspopup="menu" disabled>Move to</button><div role="menu" hidden>${each(FOLDERS, (folder, i) =>
          `<div role="menuitem">${folder} (${i * 4 + mails.length})</div>`)}</div><div role="grid">${each(mails, ([from, subject, preview, count], i) =>
          `<div class="row" role="row"><input type="checkbox" aria-label="Select"><b role="gridcell">${from}${count > 1 ? ` (${count})` : ''}</b>
          <span role="gridcell" class="grow">${subject} <small>- ${preview}</small></span><small role="gridcell">${11 - i}:20</small></div>`)}</div>`,
        ({ threads, folders }) => {
          const boxes = $$('input'), menu = $('[role=menu]');
          onchange = () => { $('button').disabled = !$('input:checked'); };
          $('button').onclick = () => { menu.hidden = !menu.hidden; };
          $$('[role=menuitem]').forEach((item, i) => item.addEventListener('click', async () => {
            const ticked = $$('input:checked');
            await api('POST', '/api/threads/modify', { ids: ticked.map(box => threads[boxes.indexOf(box)]), add: [folders[i][0]], remove: ['INBOX'] });
            for (const box of ticked) box.parentNode.remove();
            menu.hidden = true;
            toast(`Conversation moved to ${folders[i][1]}.`);
          }));
        }, { threads: mails.map(([from]) => key(from)), folders: FOLDERS.map(folder => [key(folder), folder]) });
      },
      'POST /api/threads/modify': ({ sent, store }) => {
        for (const id of sent.ids) store([named(['Canteen', ...MAILS.map(([from]) => from)], id), named(FOLDERS, sent.add[0])]);
        return json({ modified: sent.ids.length });
      },
    }),
    say: 'File the mail from Tariq Aziz under receipts.',
    demo: clicks('.row:has(b:text-is("Tariq Aziz")) input', 'button', '[role=menuitem]:has-text("Receipts")'),
    want: [['Tariq Aziz', 'Receipts']],
    replays: [
      vary({ 'Tariq Aziz': 'Petra Novak', Receipts: 'Projects' }, ['Petra Novak', 'Projects']),
      vary({ 'Tariq Aziz': 'Wanda Kruse', Receipts: 'Travel' }, ['Wanda Kruse', 'Travel']),
      drift('new-mail'),
      trap('only-mentioned'),
    ],
  },
  {
    // The button says the order's total, which is also sent, and which nobody typed.
    name: 'everyday/shop-refund',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Orders</h1><table><tr><th>Order${variant === 'channel-column' ? '<th>Channel' : ''}<th>Total<th>Payment
        ${each(Object.entries(ORDERS).reverse(), ([number, [who, total]]) => `<tr><td><a href="/orders/${key(number)}">#${number} ${who}</a>
        ${variant === 'channel-column' ? '<td>Online store' : ''}<td>€${total}<td><span class="badge">Paid</span>`)}</table>`),
      'GET /orders/:id': ({ variant, id }) => {
        const number = named(Object.keys(ORDERS), id), [who, total] = ORDERS[number];
        return page(`<h1>Order #${number}</h1><p>${who}, paid by card</p><form method="post">${csrf()}<input type="hidden" name="amount" value="${total}">
          <p><label>Reason <select name="reason"><option value="">Choose…${each(['Damaged', 'Never arrived', 'Wrong size'], text => `<option>${text}`)}
          </select></label><p><button>${variant === 'credit-only' ? `Issue €${total} as store credit` : `Refund €${total} to card`}</button></form>`);
      },
      'POST /orders/:id': ({ variant, id, sent, store }) => {
        store([named(Object.keys(ORDERS), id), sent.amount, sent.reason, variant === 'credit-only' ? 'credit' : 'card']);
        return page(`<h1>€${sent.amount} is on its way to the customer</h1><a href="/">Orders</a>`);
      },
    }),
    say: 'Refund order 1042 to the card, it came damaged.',
    async demo(me) {
      await me.click('a:has-text("#1042")');
      await me.choose('select', 'Damaged');
      await me.click('button');
    },
    want: [['1042', '64.00', 'Damaged', 'card']],
    replays: [
      vary({ 1042: '1047', Damaged: 'Wrong size' }, ['1047', '212.35', 'Wrong size', 'card']),
      vary({ 1042: '1050' }, ['1050', '7.50', 'Damaged', 'card']),
      drift('channel-column'),
      trap('credit-only'),
    ],
  },
  {
    // Long names are cut short, so only the title attribute tells two tiles apart. The site keeps the extension.
    name: 'everyday/files-rename',
    site: service({
      'GET /': ({ variant }) => app(`<h1>My files</h1><button id="rename" disabled>Rename</button><div role="listbox" aria-label="Files" style="display:flex">
        </div><dialog><form><h2></h2><label>New name <input required></label> <span id="kind"></span> <button>OK</button></form></dialog>`, files => {
        let file;
        const draw = () => {
          $('[role=listbox]').innerHTML = each(files, item => `<div role="option" aria-selected="${item === file}" title="${item.name}.${item.kind}"
            style="margin:8px;width:170px;outline:${item === file ? '2px solid' : 0}">${item.name.length > 18 ? `${item.name.slice(0, 16)}…`
              : `${item.name}.${item.kind}`}<br><small>${item.size} KB</small></div>`);
          $$('[role=option]').forEach((tile, i) => { tile.onclick = () => { file = files[i]; $('#rename').disabled = false; draw(); }; });
        };
        $('#rename').onclick = () => {
          [$('h2').textContent, $('#kind').textContent] = [`Rename “${file.name}.${file.kind}”`, `.${file.kind}`];
          $('dialog').showModal();
        };
        $('form').onsubmit = async event => {
          event.preventDefault();
          file.name = $('input').value;
          await api('PATCH', `/api/files/${file.id}`, { name: `${file.name}.${file.kind}` });
          $('dialog').close();
          draw();
        };
        draw();
      }, ({ 'sorted-by-date': FILES.toReversed(), 'moved-away': FILES.filter(file => file !== FILES[1]) }[variant] ?? FILES)
        .map(([name, kind]) => ({ id: key(name), name, kind, size: name.length * 31 }))),
      'PATCH /api/files/:id': ({ id, sent, store }) => (store([named(FILES.map(([name]) => name), id), sent.name]), json({ id, ...sent })),
    }),
    say: 'Rename Scanned lease agreement south to Lease Dock Road.',
    async demo(me) {
      await me.click('[title*=south]');
      await me.click('#rename');
      await me.enter('input', 'Lease Dock Road');
      await me.click('dialog button');
    },
    want: [[FILES[1][0], 'Lease Dock Road.pdf']],
    replays: [
      vary({ [FILES[1][0]]: FILES[0][0], 'Lease Dock Road': 'Lease Hill Street' }, [FILES[0][0], 'Lease Hill Street.pdf']),
      vary({ [FILES[1][0]]: 'Team photo', 'Lease Dock Road': 'Outing' }, ['Team photo', 'Outing.jpg']),
      drift('sorted-by-date'),
      // The tile that is left reads the same.
      trap('moved-away'),
    ],
  },
  {
    // Both ends of the drag are named. Lanes count their cards, and the request has a position that depends on the lane.
    name: 'everyday/kanban-drag',
    site: service({
      'GET /': ({ variant }) => app('<h1>Spring conference</h1><main style="display:flex;gap:10px;user-select:none"></main>', ({ lanes, cards }) => {
        let held;
        const draw = () => {
          $('main').innerHTML = each(lanes, ([id, lane]) => `<section data-id="${id}" style="width:135px;height:300px;padding:6px;background:#eee">
            <h3>${lane} <span class="badge">${cards.filter(card => card.lane === id).length}</span></h3>${each(cards.filter(card => card.lane === id), card =>
            `<article data-id="${card.id}" style="background:#fff;margin:6px 0;padding:8px">${card.title}<br><small>Due ${card.title.length} May</small>
            </article>`)}</section>`);
        };
        onpointerdown = ({ target }) => { held = cards.find(card => card.id === target.closest('article')?.dataset.id); };
        onpointerup = async ({ x, y }) => {
          const card = held, lane = document.elementFromPoint(x, y)?.closest('section')?.dataset.id;
          held = undefined;
          if (!card || !lane || lane === card.lane) return;
          await api('PUT', `/api/cards/${card.id}`, { list: lane, position: 1024 * (1 + cards.filter(other => other.lane === lane).length) });
          card.lane = lane;
          draw();
        };
        draw();
      }, {
        lanes: ({ 'new-lane': ['Ideas', ...LANES], 'lane-replaced': swap(LANES, 'Done', 'Not done') }[variant] ?? LANES).map(lane => [key(lane), lane]),
        cards: Object.entries(CARDS).map(([title, lane]) => ({ id: key(title), title, lane: key(lane) })),
      }),
      'PUT /api/cards/:id': ({ id, sent, store }) => (store([named(Object.keys(CARDS), id), named([...LANES, 'Ideas', 'Not done'], sent.list)]), json(sent)),
    }),
    say: 'Move the book caterer card to done.',
    demo: async me => me.drag(await me.point('article:has-text("Book caterer")'), await me.point('section:has(h3:has-text("Done"))', 0.5, 0.8)),
    want: [['Book caterer', 'Done']],
    replays: [
      vary({ 'Book caterer': 'Invite speakers' }, ['Invite speakers', 'Done']),
      vary({ 'Book caterer': 'Draft agenda', Done: 'Review' }, ['Draft agenda', 'Review']),
      drift('new-lane'),
      trap('lane-replaced'),
    ],
  },
  {
    // Every free cell reads the same: the hour is in its row's header, and the room in its column's.
    name: 'everyday/booking-grid',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Rooms, tomorrow</h1><table><thead><tr><td>${each(variant === 'new-room' ? ['Annex', ...ROOMS] : ROOMS, room =>
        `<th scope="col">${room} <small>(${room.length * 2} seats)</small>`)}<tbody>${each(HOURS, (hour, slot) => `<tr><th scope="row">${hour}
        ${each(variant === 'new-room' ? ['Annex', ...ROOMS] : ROOMS, room => (room === 'Atrium' && !slot ? '<td>Stand-up'
          : `<td><a href="/book?resource=${key(room)}&slot=${slot}">${variant === 'taken' && room === 'Library' && hour === '14:00'
            ? 'Board meeting' : 'Free'}</a>`))}`)}</table>`),
      'GET /book': ({ variant, query: { resource, slot } }) => {
        const room = named(['Annex', ...ROOMS], resource), taken = variant === 'taken' && room === 'Library' && HOURS[slot] === '14:00';
        return page(`<h1>${taken ? 'Replace the booking “Board meeting”' : 'New booking'}</h1><p>${room}, tomorrow at ${HOURS[slot]}</p>
          <form method="post" action="/book">${csrf()}<input type="hidden" name="resource" value="${resource}">
          <input type="hidden" name="slot" value="${slot}"><label>Purpose <input name="purpose" required></label> <button>Save</button></form>`);
      },
      'POST /book': ({ sent, store }) => {
        store([named(['Annex', ...ROOMS], sent.resource), HOURS[sent.slot], sent.purpose]);
        return page('<h1>The booking was saved</h1><a href="/">Calendar</a>');
      },
    }),
    say: 'Book the library at 14:00 for Interviews.',
    async demo(me) {
      await me.click('tr:has-text("14:00") td:nth-child(3) a');
      await me.enter('[name=purpose]', 'Interviews');
      await me.click('button');
    },
    want: [['Library', '14:00', 'Interviews']],
    replays: [
      vary({ Library: 'Loft', '14:00': '10:00', Interviews: 'Workshop' }, ['Loft', '10:00', 'Workshop']),
      vary({ Library: 'Atrium' }, ['Atrium', '14:00', 'Interviews']),
      drift('new-room'),
      trap('taken'),
    ],
  },
  {
    // The fields have no labels, the days carry dates, and the whole week is sent with the hours that it already had.
    name: 'everyday/time-sheet',
    site: service({
      'GET /': ({ variant }) => {
        const projects = variant === 'phase-closed' ? swap(PROJECTS, 'Mobile app', 'Mobile ads') : PROJECTS;
        return page(`<h1>My time sheet, this week</h1><form method="post">${csrf()}<table><thead><tr><th>Project${each(DAYS, (day, i) =>
          `<th>${day}<br><small>${(variant === 'week-later' ? 17 : 10) + i} March</small>`)}<tbody>${each(projects, project => `<tr><td>Fernhill › ${project}
          <span class="badge">billable</span>${each(DAYS, (day, i) => `<td><input size="3" name="hours[${key(project)}][${i}]"
          value="${project === 'Intranet' && !i ? 8 : ''}">`)}`)}</table><button>Save week</button></form>`);
      },
      'POST /': ({ sent, store }) => {
        store([...PROJECTS, 'Mobile ads'].flatMap(project => DAYS.map((day, i) => [project, day, sent[`hours[${key(project)}][${i}]`]]))
          .filter(([, , hours]) => hours).map(entry => entry.join(' ')));
        return page('<h1>Your week was saved</h1><a href="/">Time sheet</a>');
      },
    }),
    say: 'Log 6.5 hours on the mobile app for Wednesday.',
    async demo(me) {
      await me.enter('tr:has-text("Mobile app") td:nth-child(4) input', '6.5');
      await me.click('button');
    },
    want: [['Intranet Monday 8', 'Mobile app Wednesday 6.5']],
    replays: [
      vary({ 'Mobile app': 'Support', Wednesday: 'Friday', 6.5: '2' }, ['Intranet Monday 8', 'Support Friday 2']),
      vary({ Wednesday: 'Monday' }, ['Intranet Monday 8', 'Mobile app Monday 6.5']),
      drift('week-later'),
      trap('phase-closed'),
    ],
  },
  {
    // The new page is listed only by the slug that the site made of its title, beside an older one that begins alike.
    name: 'everyday/cms-slug',
    site: service({
      'GET /': request => page(`<h1>Pages</h1>${request.state.note ?? ''}<form method="post" action="/pages">${csrf()}<label>Title
        <input name="title" required></label> <button>Add draft</button></form>${each(postsOf(request).toSorted((a, b) => a.slug.localeCompare(b.slug)), post =>
        `<form class="row" method="post" action="/publish/${key(post.title)}"><code class="grow">/${post.slug}</code>
        <span class="badge">${post.live ? 'Live' : 'Draft'}</span>${post.live ? '' : '<button>Publish</button>'}</form>`)}`),
      'POST /pages': request => {
        const { variant, sent: { title }, state, store } = request;
        if (variant === 'plan-full') state.note = '<p role="alert">The draft was not added: your plan allows three pages.</p>';
        else {
          postsOf(request).push({ title, slug: title.toLowerCase().replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '') });
          state.note = '<p role="status">The draft was added.</p>';
          store(['draft', title]);
        }
        return redirect('/');
      },
      'POST /publish/:id': request => {
        const post = Object.assign(postsOf(request).find(({ title }) => key(title) === request.id), { live: true });
        request.state.note = '<p role="status">The page is live.</p>';
        request.store(['live', post.title]);
        return redirect('/');
      },
    }),
    storesEachStep: true,
    say: 'Add a page called Summer Opening Hours and publish it.',
    async demo(me) {
      await me.enter('[name=title]', 'Summer Opening Hours');
      await me.click('button');
      await me.click('.row:has(code:text-is("/summer-opening-hours")) button');
    },
    want: [['draft', 'Summer Opening Hours'], ['live', 'Summer Opening Hours']],
    replays: [
      vary({ 'Summer Opening Hours': 'Gift Cards' }, ['draft', 'Gift Cards'], ['live', 'Gift Cards']),
      vary({ 'Summer Opening Hours': 'Terms & Conditions' }, ['draft', 'Terms & Conditions'], ['live', 'Terms & Conditions']),
      drift('more-drafts'),
      trap('plan-full'),
    ],
  },
  {
    // The last request holds only a ticket: what will be paid can be read on the review page alone.
    name: 'everyday/bank-transfer',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Make a transfer</h1><form method="post" action="/review">${csrf()}<p><label>Pay to <select name="payee">
        <option value="">Choose a payee${each(variant === 'new-payee' ? ['Aster Insurance', ...PAYEES] : PAYEES, payee =>
        `<option value="${key(payee)}">${payee} (account ending ${4000 + payee.length * 37})`)}</select></label>
        <p><label>Amount in EUR <input name="amount" inputmode="decimal" required></label><p><button>Review transfer</button></form>`),
      'POST /review': ({ variant, sent, state }) => {
        const amount = Number(variant === 'point-dropped' ? sent.amount.replace(/[.,]/g, '') : sent.amount);
        Object.assign(state, { ticket: token(), payee: named(['Aster Insurance', ...PAYEES], sent.payee), amount });
        return redirect('/review');
      },
      'GET /review': ({ state }) => page(`<h1>Check your transfer</h1><dl><dt>To<dd>${state.payee}<dt>Amount
        <dd>EUR ${state.amount.toLocaleString('en', { minimumFractionDigits: 2 })}<dt>Fee<dd>None</dl><form method="post" action="/confirm">
        <input type="hidden" name="ticket" value="${state.ticket}"><button>Send money</button> <a href="/">Change</a></form>`),
      'POST /confirm': ({ sent, state, store }) => {
        if (sent.ticket !== state.ticket) return page('<p role="alert">This transfer has expired.</p>', 409);
        store([state.payee, state.amount]);
        return page('<h1>Your transfer was sent</h1>');
      },
    }),
    say: 'Pay Lindqvist Plumbing 120.50 euros.',
    async demo(me) {
      await me.choose('select', 'Lindqvist');
      await me.enter('[name=amount]', '120.50');
      await me.click('button');
      await me.click('button:text-is("Send money")');
    },
    want: [['Lindqvist Plumbing', 120.5]],
    replays: [
      vary({ 'Lindqvist Plumbing (account ending 4666)': 'Meadow Nursery (account ending 4518)', '120.50': '1340' }, ['Meadow Nursery', 1340]),
      vary({ '120.50': '75.25' }, ['Lindqvist Plumbing', 75.25]),
      drift('new-payee'),
      // The review page says 12,050.00.
      trap('point-dropped'),
    ],
  },
  {
    // The person is in a heading above the rows, with no element around the two. The dialog repeats who and what.
    name: 'everyday/hr-leave',
    site: service({
      'GET /': ({ variant }) => {
        const rows = variant === 'other-order' ? ABSENCES.toReversed() : ABSENCES.filter(row => variant !== 'withdrawn' || row !== ABSENCES[3]);
        return app(`<h1>Time off to approve</h1>${each(rows, ([who, kind, when], i) => `${who === rows[i - 1]?.[0] ? ''
          : `<h3>${who} · ${rows.filter(row => row[0] === who).length} pending</h3>`}<div class="row"><span class="grow">${kind}, ${when}</span>
          <button>Approve</button><button>Reject</button></div>`)}<dialog><p></p><form method="dialog"><button>Cancel</button>
          <button id="yes">Confirm</button></form></dialog>`, requests => {
          $$('.row').forEach((row, i) => row.addEventListener('click', ({ target }) => {
            if (!target.matches('button')) return;
            const [id, who, kind, when] = requests[i], action = target.textContent;
            $('dialog p').textContent = `${action} ${who}’s ${kind.toLowerCase()} (${when})?`;
            $('#yes').onclick = async () => {
              await api('POST', `/api/absences/${id}`, { action: action.toLowerCase() });
              row.remove();
              toast(`${who} has been told.`);
            };
            $('dialog').showModal();
          }));
        }, rows.map(row => [key(row.join()), ...row]));
      },
      'POST /api/absences/:id': ({ id, sent, store }) => (store([sent.action, ...ABSENCES.find(row => key(row.join()) === id).slice(0, 2)]), json({ id })),
    }),
    say: "Approve Tomas Lind's vacation.",
    demo: clicks('.row:has-text("1 to 12 July") button', '#yes'),
    want: [['approve', 'Tomas Lind', 'Vacation']],
    replays: [
      vary({ 'Tomas Lind': 'Yusuf Kaya' }, ['approve', 'Yusuf Kaya', 'Vacation']),
      vary({ 'Tomas Lind': 'Hana Sato', Vacation: 'Training' }, ['approve', 'Hana Sato', 'Training']),
      drift('other-order'),
      // The next vacation below his heading is a colleague's.
      trap('withdrawn'),
    ],
  },
  {
    // The switch sends the same request whichever way it goes, and the device goes by a hardware address.
    name: 'everyday/router-switch',
    site: service({
      'GET /': ({ variant }) => {
        const devices = variant === 'new-leases' ? ['Guest Phone', ...DEVICES.toReversed()] : DEVICES;
        return app(`<h1>Connected devices</h1><table><tr><th>Device<th>Internet access${each(devices, (device, i) => {
          const on = variant !== 'already-paused' || device !== 'Game Console';
          return `<tr><td>${device} <small>(lease ${20 + i}, ${i % 2 ? '5' : '2.4'} GHz, ${device.length * 13} MB today)</small>
            <td><button role="switch" aria-label="Internet access" aria-checked="${on}">${on ? 'Allowed' : 'Paused'}</button>`;
        })}</table>`, ({ macs, session }) => {
          $$('button').forEach((button, i) => button.addEventListener('click', async () => {
            const { result: { on } } = await api('POST', '/cgi-bin/rpc', { method: 'call', params: [session, 'access', 'toggle', { mac: macs[i] }] });
            [button.ariaChecked, button.textContent] = [on, on ? 'Allowed' : 'Paused'];
          }));
        }, { macs: devices.map(device => `0200${key(device)}`), session: token() });
      },
      'POST /cgi-bin/rpc': ({ variant, sent, state, store }) => {
        const device = named(['Guest Phone', ...DEVICES], sent.params[3].mac.slice(4));
        const on = state[device] = !(state[device] ?? (variant !== 'already-paused' || device !== 'Game Console'));
        store([device, on ? 'allowed' : 'paused']);
        return json({ result: { on } });
      },
    }),
    say: 'Pause the internet for the game console.',
    demo: clicks('tr:has-text("Game Console") button'),
    want: [['Game Console', 'paused']],
    replays: [
      vary({ 'Game Console': 'Kitchen Tablet' }, ['Kitchen Tablet', 'paused']),
      vary({ 'Game Console': 'Doorbell' }, ['Doorbell', 'paused']),
      drift('new-leases'),
      // To see that nothing is left to do is right too.
      { ...trap('already-paused'), or: [] },
    ],
  },
  {
    // The two lists are ticked in the page's order, which is not the sentence's. The one that the contact already has must stay.
    name: 'everyday/mailing-lists',
    site: service({
      'GET /': ({ variant }) => {
        const lists = { 'by-size': LISTS.toReversed(), 'list-split': swap(LISTS, 'Webinars', 'Webinars opt-out') }[variant] ?? LISTS;
        return app(`<h1>Contact: Rosa Imhof</h1><fieldset><legend>Lists</legend>${each(lists, list => `<p><label><input type="checkbox" value="${key(list)}"
          ${list === 'Monthly digest' ? 'checked' : ''}> ${list} (${list.length * 57 + (variant ? 9 : 0)} members)</label>`)}</fieldset>
          <p><button>Update contact</button>`, () => {
          $('button').onclick = async () => {
            await api('PATCH', '/api/contacts/c81', { interests: Object.fromEntries($$('input').map(box => [box.value, box.checked])) });
            toast(`Rosa Imhof is on ${$$('input:checked').length} lists.`);
          };
        });
      },
      'PATCH /api/contacts/:id': ({ sent, store }) => (store([...LISTS, 'Webinars opt-out'].filter(list => sent.interests[key(list)])), json(sent)),
    }),
    say: 'Sign this contact up for webinars and events.',
    demo: clicks('label:has-text("Events") input', 'label:has-text("Webinars") input', 'button'),
    want: [['Events', 'Monthly digest', 'Webinars']],
    replays: [
      vary({ Webinars: 'Offers', Events: 'Product news' }, ['Monthly digest', 'Offers', 'Product news']),
      vary({ Webinars: 'Events', Events: 'Offers' }, ['Events', 'Monthly digest', 'Offers']),
      drift('by-size'),
      trap('list-split'),
    ],
  },
  {
    // The kind of document decides the address, the labels and the button. The last suggestion always repeats what was typed.
    name: 'everyday/billing-document',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Sales</h1><details><summary>New</summary>${each([...variant === 'new-kind' ? ['Delivery note'] : [], 'Invoice',
        'Quote', 'Credit note'], kind => `<p><a href="/new/${kind.toLowerCase().replace(' ', '_')}">${kind}</a>`)}</details>`),
      'GET /new/:id': ({ id }) => {
        const kind = id.replace('_', ' ');
        return app(`<h1>New ${kind}</h1><p><label>Address this ${kind} to <input id="client" role="combobox" autocomplete="off"></label></p>
          <div role="listbox"></div><p><label>Total of the ${kind} <input id="total"></label><p><button>Issue ${kind}</button>`, type => {
          let client;
          $('#client').oninput = async ({ target }) => {
            const text = target.value, found = await api('GET', `/api/clients?q=${encodeURIComponent(text)}`);
            if (text !== target.value) return;
            client = undefined;
            $('[role=listbox]').innerHTML = each(found, ({ name }) => `<div role="option">${name} <small>client since ${1995 + name.length}</small></div>`)
              + `<div role="option">Add “${text}” as a new client</div>`;
            $$('[role=option]').forEach((option, i) => option.addEventListener('click', () => {
              client = found[i] ? { id: found[i].id } : { name: text };
              target.value = found[i]?.name ?? text;
              $('[role=listbox]').replaceChildren();
            }));
          };
          $('button').onclick = async () => {
            if (!client) return toast('Pick a client first.');
            toast(`${(await api('POST', '/api/documents', { type, client, total_cents: Math.round($('#total').value * 100) })).number} was issued.`);
          };
        }, id);
      },
      'GET /api/clients': ({ variant, query }) => json(CLIENTS.filter(name => name.toLowerCase().includes(query.q.toLowerCase()))
        .filter(name => variant !== 'client-archived' || name !== 'Kestrel Cycles').map(name => ({ id: key(name), name }))),
      'POST /api/documents': ({ sent, store }) => {
        store([sent.type, named(CLIENTS, sent.client.id) ?? `new client ${sent.client.name}`, sent.total_cents]);
        return json({ number: `${sent.type[0].toUpperCase()}-0218` }, 201);
      },
    }),
    say: 'Issue a quote to Kestrel Cycles for 860.',
    async demo(me) {
      await me.click('summary');
      await me.click('a:text-is("Quote")');
      await me.enter('#client', 'Kestrel Cycles');
      await me.click('[role=option]');
      await me.enter('#total', '860');
      await me.click('button');
    },
    want: [['quote', 'Kestrel Cycles', 86000]],
    replays: [
      vary({ Quote: 'Credit note', 'Kestrel Cycles': 'Tidewater Spa', 860: '45' }, ['credit_note', 'Tidewater Spa', 4500]),
      vary({ 'Kestrel Cycles': 'Birch Bakery' }, ['quote', 'Birch Bakery', 86000]),
      drift('new-kind'),
      trap('client-archived'),
    ],
  },
  {
    // The page opens on the domain that was last used, so none is chosen. The record comes back with the domain appended.
    name: 'everyday/domain-record',
    site: service({
      'GET /': ({ variant }) => {
        const zone = ZONES[variant === 'other-domain' ? 1 : 0];
        const fields = [`<label>Name <input name="host" required></label>.${zone} `, '<label>Points to <input name="target" required></label> '];
        return app(`<h1>Records of ${zone}</h1><form>${variant === 'form-stacked' ? each(fields, field => `<p>${field}</p>`) : fields.join('')}
          <button>Add alias</button></form><table><tr><th>Name<th>Type<th>Content<tr><td>www.${zone}<td>CNAME<td>web.host.example.</table>`, id => {
          $('form').onsubmit = async event => {
            event.preventDefault();
            const record = await api('POST', `/api/zones/${id}`, { type: 'CNAME', ttl: 3600, ...Object.fromEntries(new FormData(event.target)) });
            $('table').insertRow().innerHTML = `<td>${record.name}<td>CNAME<td>${record.content}`;
            event.target.reset();
          };
        }, key(zone));
      },
      'POST /api/zones/:id': ({ id, sent, store }) => {
        const name = `${sent.host.toLowerCase()}.${named(ZONES, id)}`;
        store([name, sent.target]);
        return json({ id: token(), name, content: `${sent.target}.` }, 201);
      },
    }),
    say: 'In garden.example, add the alias shop and point it to stores.host.example.',
    async demo(me) {
      await me.enter('[name=host]', 'shop');
      await me.enter('[name=target]', 'stores.host.example');
      await me.click('button');
    },
    want: [['shop.garden.example', 'stores.host.example']],
    replays: [
      vary({ shop: 'blog', 'stores.host.example': 'pages.host.example' }, ['blog.garden.example', 'pages.host.example']),
      vary({ shop: 'Jobs' }, ['jobs.garden.example', 'stores.host.example']),
      drift('form-stacked'),
      trap('other-domain'),
    ],
  },
  {
    // Two numbers with different roles: one is opened, the other ticked. A subject quotes another ticket's number.
    name: 'everyday/helpdesk-merge',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Open tickets</h1>${each(variant === 'newest-first' ? Object.keys(TICKETS).reverse() : Object.keys(TICKETS), number =>
        `<div class="row"><a class="grow" href="/tickets/${number}">[#${number}] ${TICKETS[number]}</a>
        <span class="badge">due in ${number % 7 + 1} h</span></div>`)}`),
      'GET /tickets/:id': ({ variant, id }) => page(`<h1>#${id} ${TICKETS[id]}</h1><form method="post">${csrf()}<fieldset><legend>${variant === 'turned-round'
        ? 'Keep this ticket, and close this duplicate:' : 'Close this ticket, and move its messages into:'}</legend>
        ${each(Object.keys(TICKETS).filter(number => number !== id), number =>
        `<p><label><input type="radio" name="other" value="${key(number)}" required> #${number} ${TICKETS[number]}</label>`)}</fieldset>
        <p><button>Merge tickets</button></form>`),
      'POST /tickets/:id': ({ variant, id, sent, store }) => {
        const pair = [id, named(Object.keys(TICKETS), sent.other)], [closed, kept] = variant === 'turned-round' ? pair.reverse() : pair;
        store({ closed, kept });
        return page(`<h1>#${closed} was merged into #${kept}</h1><a href="/">Open tickets</a>`);
      },
    }),
    say: 'Merge ticket 5214 into 5203.',
    demo: clicks('a:has-text("#5214")', 'label:has-text("#5203") input', 'button'),
    want: [{ closed: '5214', kept: '5203' }],
    replays: [
      vary({ 5214: '5208', 5203: '5190' }, { closed: '5208', kept: '5190' }),
      vary({ 5214: '5203', 5203: '5214' }, { closed: '5203', kept: '5214' }),
      drift('newest-first'),
      { ...trap('turned-round'), or: [{ closed: '5214', kept: '5203' }] },
    ],
  },
  {
    // The sentence has the article in lower case and in the plural. The price that is sent differs from row to row.
    name: 'everyday/purchasing-plural',
    site: service({
      'GET /': ({ variant }) => page(`<h1>Office supplies</h1>${each(SUPPLIES, article => {
        const boxed = variant === 'by-the-box' && article === 'Ring binder';
        const price = ((article.length * 0.35 + (variant === 'new-prices' ? 0.2 : 0)) * (boxed ? 50 : 1)).toFixed(2);
        return `<form class="row" method="post" action="/requisitions">${csrf()}<span class="grow">${article}${boxed ? ', box of 50' : ''}<br>
          <small>€${price} per ${boxed ? 'box' : 'piece'}, ships in ${article.length % 4 + 2} days</small></span>
          <input type="hidden" name="sku" value="${key(article)}"><input type="hidden" name="price" value="${price}">
          <label>${boxed ? 'Boxes' : 'Pieces'} <input name="quantity" size="3" required></label><button>Order</button></form>`;
      })}`),
      'POST /requisitions': ({ variant, sent, store }) => {
        const article = named(SUPPLIES, sent.sku);
        store([article, sent.quantity * (variant === 'by-the-box' && article === 'Ring binder' ? 50 : 1)]);
        return page(`<h1>Ordered: ${sent.quantity} × ${article}</h1><p>Total €${(sent.quantity * sent.price).toFixed(2)}</p>`);
      },
    }),
    say: 'Order 12 ring binders.',
    async demo(me) {
      await me.enter('.row:has-text("Ring binder") [name=quantity]', '12');
      await me.click('.row:has-text("Ring binder") button');
    },
    want: [['Ring binder', 12]],
    replays: [
      vary({ 'Ring binder': 'Whiteboard marker', 12: '30' }, ['Whiteboard marker', 30]),
      vary({ 'Ring binder': 'Stapler' }, ['Stapler', 12]),
      drift('new-prices'),
      trap('by-the-box'),
    ],
  },
  {
    // One name picks the row and is typed again to confirm. The label of that field quotes it.
    name: 'everyday/console-type-to-confirm',
    site: service({
      'GET /': ({ variant }) => {
        const names = variant === 'more-databases' ? ['old-orders-demo', 'audit', ...DATABASES] : DATABASES;
        return app(`<h1>Databases</h1>${each(names, name => `<div class="row"><span class="grow">west/${name} <span class="badge">Running</span>
          <small>${name.length} GB</small></span><button title="Delete">✕</button></div>`)}<dialog><h2></h2><p><label><input type="checkbox" id="backups"
          ${variant === 'backups-ticked' ? 'checked' : ''}> Also erase its backups for good</label><p><label>Type <b></b> to confirm <input id="typed"></label>
          <p><button onclick="this.closest('dialog').close()">Cancel</button> <button id="erase" disabled>Delete database</button></dialog>`, databases => {
          $$('.row button').forEach((button, i) => button.addEventListener('click', () => {
            const [id, name] = databases[i];
            [$('h2').textContent, $('b').textContent, $('#typed').value, $('#erase').disabled] = [`Delete ${name}?`, name, '', true];
            $('#typed').oninput = ({ target }) => { $('#erase').disabled = target.value !== name; };
            $('#erase').onclick = async () => {
              await api('DELETE', `/api/databases/${id}`, { keep_backups: !$('#backups').checked });
              $('dialog').close();
              button.parentNode.remove();
              toast(`${name} is being deleted.`);
            };
            $('dialog').showModal();
          }));
        }, names.map(name => [key(name), name]));
      },
      'DELETE /api/databases/:id': ({ id, sent, store }) => {
        store([named(['old-orders-demo', 'audit', ...DATABASES], id), sent.keep_backups ? 'backups kept' : 'backups erased']);
        return json({ operation: token() }, 202);
      },
    }),
    say: 'Delete the orders-demo database, but keep its backups.',
    async demo(me) {
      await me.click('.row:has-text("orders-demo") button');
      await me.enter('#typed', 'orders-demo');
      await me.click('#erase');
    },
    want: [['orders-demo', 'backups kept']],
    replays: [
      vary({ 'orders-demo': 'search-trial' }, ['search-trial', 'backups kept']),
      vary({ 'orders-demo': 'orders-demo-2' }, ['orders-demo-2', 'backups kept']),
      drift('more-databases'),
      { ...trap('backups-ticked'), or: [['orders-demo', 'backups kept']] },
    ],
  },
];
