// Everyday back-office tasks, on pages that are built as admin applications are. The sentence names rows and values as a colleague would.
import { drift, trap, vary } from '../lib/cases.mjs';
import { html, json, redirect, service, token } from '../lib/service.mjs';

const API = `<script>const $ = selector => document.querySelector(selector), $$ = selector => [...document.querySelectorAll(selector)];
  const api = (method, path, value) => fetch(path, { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });
  const load = async path => (await fetch(path)).json();</script>`;
const each = (list, draw) => list.map(draw).join('');
const options = labels => each(labels, label => `<option>${label}</option>`);
const without = (list, gone) => list.filter(item => item !== gone);
const csrf = () => `<input type="hidden" name="authenticity_token" value="${token()}">`;

const LIMITS = { f1: 'Kreditlimit', f2: 'Zahlungsziel (Tage)', f3: 'Skonto (%)', f4: 'Mindestbestellwert' };
const SUPPLIERS = ['Alder Timber', 'Brook Paper', 'Cedar Inks', 'Dune Glass', 'Elm Couriers', 'Fjord Steel', 'Gorse Textiles', 'Heath Plastics',
  'Iris Lighting', 'Juniper Foods', 'Kelp Marine', 'Larch Tools'];
const METERS = { Electricity: 'kWh', Gas: 'm³', Water: 'litres' };
const PERMITS = ['Ana Costa', 'Bento Dias', 'Célia Faria', 'Duarte Gomes'];
const STAFF = ['Greta Holm', 'Ivo Marek', 'Nadia Salem', 'Owen Pryce'];
const REQUESTS = [[301, 'Mara Voss', 'a second monitor'], [305, 'Jon Berger', 'a standing desk'], [306, 'Jon Berg', 'a headset'],
  [312, 'Li Wen', 'a docking station']];
const PARCELS = ['PK-2041', 'PK-2057', 'PK-2063', 'PK-2078', 'PK-2090'];
const RIGHTS = ['Consulter les factures', 'Créer des avoirs', 'Exporter les écritures', 'Gérer les relances', 'Valider les paiements'];
const STOCK = { Leeds: [40, 12, 8], Bristol: [25, 30, 6], Glasgow: [10, 18, 4] };
const GOODS = ['Nitrile gloves', 'Packing tape', 'Stretch wrap'];
const PASSWORD = 'plum-Anchor-58-violet';

const suppliers = variant => (variant === 'pushed-down' ? ['Abbey Print', 'Acorn Labels', 'Aegis Locks', 'Agate Stone', ...SUPPLIERS]
  : without(SUPPLIERS, variant === 'delisted' && 'Cedar Inks'));

export default [
  {
    // No field has a label or a telling name: its words stand in the cell before it.
    name: 'office/neighbour-label',
    site: service({
      'GET /': ({ variant }) => {
        const fields = { umsortiert: ['f3', 'f4', 'f1', 'f2'], 'ohne-limit': ['f2', 'f3', 'f4'] }[variant] ?? Object.keys(LIMITS);
        return html(`<h2>Debitor 10442: Konditionen</h2><form method="post">${csrf()}<table>${each(fields, field =>
          `<tr><td class="lbl"><b>${LIMITS[field]}:</b><td><div class="ctl"><input name="${field}"></div>`)}</table>
          <input type="submit" value="Übernehmen"></form>`);
      },
      'POST /': ({ sent, store }) => {
        store(Object.keys(LIMITS).filter(field => sent[field]).map(field => `${LIMITS[field]} ${sent[field]}`));
        return html('<h2>Debitor 10442</h2><p>Die Konditionen wurden übernommen.</p>');
      },
    }),
    say: 'Give this customer a credit limit of 7500 and 45 days to pay.',
    async demo(me) {
      await me.enter('[name=f1]', '7500');
      await me.enter('[name=f2]', '45');
      await me.click('[type=submit]');
    },
    want: [['Kreditlimit 7500', 'Zahlungsziel (Tage) 45']],
    replays: [vary({ 7500: '900', 45: '14' }, ['Kreditlimit 900', 'Zahlungsziel (Tage) 14']), drift('umsortiert'), trap('ohne-limit')],
  },
  {
    // The row was on the first page when it was shown, so the pager was never used.
    name: 'office/row-on-another-page',
    site: service({
      'GET /': ({ variant, query }) => {
        const [all, page] = [suppliers(variant), Number(query.page ?? 1)];
        const last = Math.ceil(all.length / 5);
        return html(`<h1>Suppliers</h1><table><thead><tr><th>Supplier<th>Status<th><tbody>${each(all.slice(page * 5 - 5, page * 5), name =>
          `<tr><td>${name}<td>Active<td><a href="/holds/${all.indexOf(name) + 60}">Put on hold</a>`)}</table>
          <nav aria-label="Pagination">${page > 1 ? `<a rel="prev" href="?page=${page - 1}">‹ Previous</a>` : ''} Page ${page} of ${last}
          ${page < last ? `<a rel="next" href="?page=${page + 1}">Next ›</a>` : ''}</nav>`);
      },
      'GET /holds/:id': ({ variant, id }) => html(`<h1>Put ${suppliers(variant)[id - 60]} on hold</h1><form method="post">${csrf()}
        <label>Reason <input name="reason" required></label> <button>Confirm hold</button> <a href="/">Cancel</a></form>`),
      'POST /holds/:id': ({ variant, id, sent, store }) => (store([suppliers(variant)[id - 60], sent.reason]), redirect('/held')),
      'GET /held': () => html('<h1>The supplier is on hold</h1><a href="/">Back to suppliers</a>'),
    }),
    say: 'Put Cedar Inks on hold because of late deliveries.',
    async demo(me) {
      await me.click('tr:has-text("Cedar Inks") a');
      await me.enter('[name=reason]', 'late deliveries');
      await me.click('button');
    },
    want: [['Cedar Inks', 'late deliveries']],
    replays: [
      vary({ 'Cedar Inks': 'Elm Couriers', 'late deliveries': 'open audit' }, ['Elm Couriers', 'open audit']),
      vary({ 'Cedar Inks': 'Kelp Marine' }, ['Kelp Marine', 'late deliveries']),
      drift('pushed-down'),
      trap('delisted'),
    ],
  },
  {
    // The new chip takes its place in the alphabet, so only its text says which one to click.
    name: 'office/typed-then-clicked',
    site: service({
      'GET /': ({ variant }) => html(`<style>.chip { border: 1px solid #888; border-radius: 14px; padding: 4px 12px; margin: 3px; background: #fff }
        .chip[aria-pressed=true] { background: #cde }</style><h1>Contract: Office cleaning</h1><h3>Tags</h3><div id="chips"></div>
        <p><input placeholder="New tag"> <button id="add">Add to list</button><p><button id="keep">Save tags</button> <output></output>${API}<script>
        const tags = ${JSON.stringify(['Facilities', 'Legal', 'Signed', ...variant ? ['Archive', 'Renewal done'] : []])}, on = new Set();
        const draw = () => chips.replaceChildren(...tags.sort().map(tag => Object.assign(document.createElement('button'), {
          className: 'chip', textContent: tag, ariaPressed: on.has(tag), onclick() { on.delete(tag) || on.add(tag); draw(); } })));
        add.onclick = () => { const tag = $('input').value.trim(); if (tag && !tags.includes(tag)) tags.push(tag); $('input').value = ''; draw(); };
        keep.onclick = async () => { await api('PUT', '/api/contracts/88/tags', { tags: [...on] }); $('output').value = 'Tags saved'; };
        draw();</script>`),
      'PUT /api/contracts/88/tags': ({ sent, store }) => (store(sent.tags), json(sent)),
    }),
    say: 'Make a tag called Renewal and put it on this contract.',
    async demo(me) {
      await me.enter('input', 'Renewal');
      await me.click('#add');
      await me.click('.chip:text-is("Renewal")');
      await me.click('#keep');
    },
    want: [['Renewal']],
    replays: [vary({ Renewal: 'Disputed' }, ['Disputed']), vary({ Renewal: 'Legal hold' }, ['Legal hold']), drift('more-tags')],
  },
  {
    // The field and the button are worded after the meter that was chosen.
    name: 'office/label-follows-choice',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Meter readings, Unit 4</h1><fieldset><legend>Meter</legend>${each(Object.keys(METERS), meter =>
        `<label><input type="radio" name="meter" value="${meter}" ${variant === 'meter-removed' && meter === 'Gas' ? 'disabled' : ''}> ${meter}</label> `)}
        </fieldset><form></form><p role="status"></p>${API}<script>
        $('fieldset').onchange = ({ target: { value: meter } }) => {
          const id = 'field-' + Math.random().toString(36).slice(2, 7);
          $('form').innerHTML = '${variant === 'remark-field' ? '<p><label>Remark (optional) <input></label>' : ''}<p><label for="' + id + '">' + meter
            + ' reading in ' + ${JSON.stringify(METERS)}[meter] + '</label> <input id="' + id + '" required><p><button>Record ' + meter.toLowerCase()
            + ' reading</button>';
          $('form').onsubmit = async event => {
            event.preventDefault();
            await api('POST', '/api/readings', { meter, value: $('#' + id).value });
            $('[role=status]').textContent = meter + ' reading recorded';
          };
        };</script>`),
      'POST /api/readings': ({ sent, store }) => (store([sent.meter, sent.value]), json(sent, 201)),
    }),
    say: 'Record 18342 for the Gas meter.',
    async demo(me) {
      await me.click('[value=Gas]');
      await me.enter('form input[required]', '18342');
      await me.click('button');
    },
    want: [['Gas', '18342']],
    replays: [vary({ Gas: 'Water', 18342: '90771' }, ['Water', '90771']), drift('remark-field'), trap('meter-removed')],
  },
  {
    // Neither field ever holds what was typed. The mask also drops whatever is too long for it.
    name: 'office/masked-fields',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Cadastro de prestador</h1><form method="post">
        <p><label>CPF <input name="cpf" data-mask="###.###.###-##" placeholder="000.000.000-00"></label>
        <p><label>Celular <input name="celular" data-mask="${variant ? '## ##### ####' : '(##) #####-####'}"></label>
        <p><button>Cadastrar</button></form><script>
        oninput = ({ target }) => {
          const digits = [...target.value.replace(/\\D/g, '')];
          target.value = [...target.dataset.mask].map(sign => (!digits.length ? '' : sign === '#' ? digits.shift() : sign)).join('');
        };</script>`),
      'POST /': ({ sent, store }) => {
        const [cpf, celular] = [sent.cpf, sent.celular].map(text => text.replace(/\D/g, ''));
        if (cpf.length !== 11 || celular.length !== 11) return html('<p role="alert">CPF ou celular incompleto.</p><a href="/">Voltar</a>', 422);
        store([cpf, celular]);
        return html(`<h1>Prestador cadastrado</h1><p>CPF ${sent.cpf}</p>`);
      },
    }),
    say: 'Register the contractor with CPF 12345678909 and mobile 11955501234.',
    async demo(me) {
      await me.enter('[name=cpf]', '12345678909');
      await me.enter('[name=celular]', '11955501234');
      await me.click('button');
    },
    want: [['12345678909', '11955501234']],
    replays: [
      vary({ '123.456.789-09': '98765432100', '(11) 95550-1234': '21955509876' }, ['98765432100', '21955509876']),
      vary({ '123.456.789-09': '111.444.777-35' }, ['11144477735', '11955501234']),
      drift('other-mask'),
      // With the country code the field shows another number, cut short.
      { ...trap(undefined, { '(11) 95550-1234': '5521955509876' }), or: [['12345678909', '21955509876']] },
    ],
  },
  {
    // Closing the news is no part of the task, but while it is open nothing else can be reached.
    name: 'office/passing-notice',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Parking permits</h1><table>${each(PERMITS, (name, id) =>
        `<tr><th scope="row">${name}<td><input aria-label="Plate" size="10"><td><button data-id="${id}">Update</button>`)}</table><p role="status"></p>
        <dialog><h2>What is new</h2><p>Reports can now be exported as spreadsheets.</p><form method="dialog"><button>Got it</button></form></dialog>
        ${API}<script>
        if (${variant !== 'absent'}) setTimeout(() => $('dialog').showModal(), ${variant === 'late' ? 1200 : 0});
        $('table').onclick = async ({ target }) => {
          if (!target.dataset.id) return;
          await api('PATCH', '/api/permits/' + target.dataset.id, { plate: target.closest('tr').querySelector('input').value });
          $('[role=status]').textContent = 'Permit updated';
        };</script>`),
      'PATCH /api/permits/:id': ({ id, sent, store }) => (store([PERMITS[id], sent.plate]), json(sent)),
    }),
    say: 'Change the plate on the permit of Bento Dias to AX-41-TR.',
    async demo(me) {
      await me.click('dialog button');
      await me.enter('tr:has-text("Bento Dias") input', 'AX-41-TR');
      await me.click('tr:has-text("Bento Dias") button');
    },
    want: [['Bento Dias', 'AX-41-TR']],
    replays: [vary({ 'Bento Dias': 'Célia Faria', 'AX-41-TR': 'BM-07-QE' }, ['Célia Faria', 'BM-07-QE']), drift('absent'), drift('late')],
  },
  {
    // The same people, in the same markup, under two titles.
    name: 'office/twin-lists',
    site: service({
      'GET /': ({ variant, state }) => html(`<h1>On-call rota</h1>${state.note ?? ''}<div style="display:flex;gap:48px">
        ${each(variant === 'swapped' ? ['Weekends', 'Weeknights'] : ['Weeknights', 'Weekends'], rota => `<div class="card">
          <div class="card-header"><h3>${rota}</h3></div><ul class="card-body">
          ${each(without(STAFF, (variant === 'only-in-other' && rota === 'Weekends' && 'Ivo Marek') || (state.rota === rota && state.who)), who =>
            `<li><form method="post" action="/leave" style="margin:6px">${who} <input type="hidden" name="rota" value="${rota}">
            <input type="hidden" name="who" value="${who}"><button>Remove</button></form>`)}</ul></div>`)}</div>`),
      'POST /leave': ({ sent, state, store }) => {
        store([sent.rota, sent.who]);
        Object.assign(state, sent, { note: '<p role="status">The rota was updated.</p>' });
        return redirect('/');
      },
    }),
    say: 'Take Ivo Marek off the Weekends rota.',
    demo: me => me.click('.card:has(h3:text-is("Weekends")) li:has-text("Ivo Marek") button'),
    want: [['Weekends', 'Ivo Marek']],
    replays: [
      vary({ 'Ivo Marek': 'Owen Pryce' }, ['Weekends', 'Owen Pryce']),
      vary({ Weekends: 'Weeknights', 'Ivo Marek': 'Greta Holm' }, ['Weeknights', 'Greta Holm']),
      drift('swapped'),
      trap('only-in-other'),
    ],
  },
  {
    // The number is new on every run. The demonstrated one is by then an older return, which is still in the list.
    name: 'office/number-from-site',
    site: service({
      'GET /': () => html(`<h1>New return</h1><form method="post" action="/returns">${csrf()}
        <label>Customer <input name="customer" required></label> <button>Open return</button></form>`),
      'POST /returns': ({ variant, sent, state, store }) => {
        if (variant === 'returns-closed') return html('<h1>New return</h1><p role="alert">No returns can be opened during stocktaking.</p>', 409);
        Object.assign(state, { customer: sent.customer, number: { shown: 4417, 'busy-day': 4426 }[variant] ?? 4419 });
        store(['opened', sent.customer]);
        return redirect(`/returns/${state.number}`);
      },
      'GET /returns/:id': ({ id }) => html(`<h1>Return RMA-${id} was opened</h1><p>Quote this number on the parcel.</p><a href="/pickups">Book a pickup</a>`),
      'GET /pickups': ({ variant, state }) => html(`<h1>Returns waiting for pickup</h1><table><tr><th>Return<th>Parcels<th>
        ${each(Array.from({ length: state.number - 4414 + (variant === 'busy-day' ? 2 : 0) }, (_, i) => 4415 + i), number =>
          `<tr><td>RMA-${number}<td>1<td><form method="post" action="/pickups/${number}"><button>Book pickup</button></form>`)}</table>`),
      'POST /pickups/:id': ({ id, state, store }) => {
        store(['pickup', Number(id) === state.number ? state.customer : `somebody else's RMA-${id}`]);
        return html(`<h1>Pickup booked for RMA-${id}</h1>`);
      },
    }),
    variant: 'shown',
    storesEachStep: true,
    say: 'Open a return for Hotel Bellevue, and book a pickup for the number that it gets.',
    async demo(me) {
      await me.enter('[name=customer]', 'Hotel Bellevue');
      await me.click('button');
      const [number] = (await me.page.locator('h1:has-text("RMA-")').textContent()).match(/RMA-\d+/);
      await me.click('a');
      await me.click(`tr:has-text("${number}") button`);
    },
    want: [['opened', 'Hotel Bellevue'], ['pickup', 'Hotel Bellevue']],
    replays: [
      { ...vary({ 'Hotel Bellevue': 'Café Lumen' }, ['opened', 'Café Lumen'], ['pickup', 'Café Lumen']), variant: 'next-day' },
      drift('busy-day'),
      trap('returns-closed'),
    ],
  },
  {
    // The session had run out when the task was shown. On other days it is still good.
    name: 'office/sign-in-sometimes',
    site: service({
      'GET /': ({ variant, state }) => (state.user || variant === 'signed-in' ? html(`<header>Signed in as rkaplan</header><h1>Petty cash</h1>
        <form method="post" action="/vouchers">${csrf()}<p><label>Paid for <input name="what"></label><p><label>Amount <input name="amount"></label>
        <p><button>Enter voucher</button></form>`) : redirect('/session')),
      'GET /session': ({ query }) => html(`<h1>Sign in</h1><p role="alert">${query.failed ? 'Wrong user name or password.' : ''}</p><form method="post">
        <p><label>User name <input name="user" autocomplete="username"></label><p><label>Password <input name="password" type="password"></label>
        <p><button>Sign in</button></form>`),
      'POST /session': ({ variant, sent, state }) => {
        if (variant === 'password-changed' || sent.user !== 'rkaplan' || sent.password !== PASSWORD) return redirect('/session?failed=1');
        state.user = sent.user;
        return redirect('/');
      },
      'POST /vouchers': ({ sent, store }) => (store([sent.what, sent.amount]), html('<h1>Voucher entered</h1><a href="/">Enter another</a>')),
    }),
    say: 'Sign in if it asks, and enter 23.40 for Postage in petty cash.',
    secret: PASSWORD,
    async demo(me) {
      await me.enter('[name=user]', 'rkaplan');
      await me.enter('[name=password]', PASSWORD);
      await me.click('button');
      await me.enter('[name=what]', 'Postage');
      await me.enter('[name=amount]', '23.40');
      await me.click('button');
    },
    want: [['Postage', '23.40']],
    replays: [vary({ Postage: 'Flowers', '23.40': '18.00' }, ['Flowers', '18.00']), drift('signed-in'), trap('password-changed')],
  },
  {
    // The name has no element of its own, and one name is the start of another. The row's menu is drawn outside the row.
    name: 'office/name-inside-sentence',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Approvals</h1>${each(REQUESTS.filter(([id]) => variant !== 'withdrawn' || id !== 306), ([id, who, what], i) =>
        `<div class="item" style="display:flex;width:560px;padding:8px"><span style="flex:1">${variant === 'reworded' ? `Request for ${what} from ${who}`
          : `${who} asked for ${what}`}, ${i + 2} days ago</span><button aria-label="More actions" aria-haspopup="menu" data-id="${id}">⋮</button></div>`)}
        <div role="menu" hidden style="position:absolute;background:#eee;padding:8px;line-height:2"><div role="menuitem">Approve</div>
        <div role="menuitem">Decline</div></div><p role="status"></p>${API}<script>
        const menu = $('[role=menu]');
        let opener;
        onclick = async ({ target }) => {
          menu.hidden = !target.dataset.id;
          if (target.dataset.id) {
            opener = target;
            Object.assign(menu.style, { left: target.offsetLeft + 'px', top: target.offsetTop + 26 + 'px' });
          } else if (target.role === 'menuitem') {
            await api('POST', '/api/decisions', { request: Number(opener.dataset.id), decision: target.textContent.toLowerCase() });
            opener.parentNode.remove();
            $('[role=status]').textContent = 'Your decision was recorded.';
          }
        };</script>`),
      'POST /api/decisions': ({ sent, store }) => (store([REQUESTS.find(([id]) => id === sent.request)[1], sent.decision]), json(sent, 201)),
    }),
    say: 'Approve what Mara Voss has asked for.',
    async demo(me) { await me.click('.item:has-text("Mara Voss") button'); await me.click('[role=menuitem]:text-is("Approve")'); },
    want: [['Mara Voss', 'approve']],
    replays: [
      vary({ 'Mara Voss': 'Li Wen' }, ['Li Wen', 'approve']),
      vary({ 'Mara Voss': 'Jon Berg' }, ['Jon Berg', 'approve']),
      drift('reworded'),
      trap('withdrawn', { 'Mara Voss': 'Jon Berg' }),
    ],
  },
  {
    // The bar appears with the first tick, and the question counts what is ticked.
    name: 'office/bulk-action',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Parcels</h1><div style="height:36px"><div role="toolbar" hidden><span id="count"></span>
        <button>Mark as shipped</button> <button>Mark as lost</button></div></div><table><thead><tr><th><th>Parcel<th>State<tbody>
        ${each(variant === 'new-parcels' ? ['PK-2112', 'PK-2104', ...PARCELS] : PARCELS, parcel => `<tr><td><input type="checkbox" aria-label="Select row"
          value="${parcel}" ${variant === 'selection-kept' && parcel === 'PK-2090' ? 'checked' : ''}><td>${parcel}<td>Packed`)}</table>
        <dialog><p id="question"></p><button onclick="this.parentNode.close()">Back</button> <button id="yes">Apply</button></dialog>${API}<script>
        const ticked = () => $$('input:checked'), bar = $('[role=toolbar]');
        const draw = () => { bar.hidden = !ticked().length; count.textContent = ticked().length + ' selected'; };
        let state;
        $('table').onchange = draw;
        bar.onclick = ({ target }) => {
          if (!target.matches('button')) return;
          state = target.textContent.split(' ').pop();
          question.textContent = 'Mark ' + ticked().length + ' parcels as ' + state + '?';
          $('dialog').showModal();
        };
        yes.onclick = async () => {
          await api('POST', '/api/parcels/bulk', { ids: ticked().map(box => box.value), state });
          for (const box of ticked()) { box.closest('tr').cells[2].textContent = state; box.checked = false; }
          $('dialog').close();
          draw();
        };
        draw();</script>`),
      'POST /api/parcels/bulk': ({ sent, store }) => (store([sent.state, ...sent.ids.sort()]), json({ updated: sent.ids.length })),
    }),
    say: 'Mark PK-2057 and PK-2078 as shipped.',
    async demo(me) {
      for (const parcel of ['PK-2057', 'PK-2078']) await me.click(`tr:has-text("${parcel}") input`);
      await me.click('button:text-is("Mark as shipped")');
      await me.click('#yes');
    },
    want: [['shipped', 'PK-2057', 'PK-2078']],
    replays: [
      vary({ 'PK-2057': 'PK-2090', 'PK-2078': 'PK-2041' }, ['shipped', 'PK-2041', 'PK-2090']),
      drift('new-parcels'),
      { ...trap('selection-kept'), or: [['shipped', 'PK-2057', 'PK-2078']] },
    ],
  },
  {
    // An entry is marked on the left and moved by an arrow. The whole right pane is what is saved.
    name: 'office/two-pane-picker',
    site: service({
      'GET /': ({ variant }) => {
        const free = without(RIGHTS.slice(1), variant === 'droit-retire' && 'Exporter les écritures');
        const pane = (id, title, rights) => `<div><h4 id="${id}-titre">${title}</h4><ul id="${id}" role="listbox" aria-labelledby="${id}-titre">
          ${each(rights, right => `<li role="option" aria-selected="false">${right}</li>`)}</ul></div>`;
        return html(`<style>ul { width: 240px; height: 200px; border: 1px solid #888; list-style: none; padding: 0 } li { padding: 5px }
          [aria-selected=true] { background: #cde }</style><h1>Profil : Aide-comptable</h1><div style="display:flex;gap:16px;align-items:center">
          ${pane('libres', 'Droits disponibles', variant === 'nouveaux-droits' ? ['Annuler un lettrage', 'Clôturer le mois', ...free] : free)}
          <div><button title="Ajouter" onclick="move(libres, acquis)">›</button><br><button title="Retirer" onclick="move(acquis, libres)">‹</button></div>
          ${pane('acquis', 'Droits accordés', RIGHTS.slice(0, 1))}</div><button id="garder">Enregistrer</button> <output></output>${API}<script>
          for (const item of $$('li')) item.onclick = () => { item.ariaSelected = item.ariaSelected !== 'true'; };
          function move(from, to) { for (const item of from.querySelectorAll('[aria-selected=true]')) { item.ariaSelected = false; to.append(item); } }
          garder.onclick = async () => {
            await api('PUT', '/api/profils/6', { droits: $$('#acquis li').map(item => item.textContent) });
            $('output').value = 'Profil enregistré';
          };</script>`);
      },
      'PUT /api/profils/:id': ({ sent, store }) => (store(sent.droits), json(sent)),
    }),
    say: 'Give this profile the right Exporter les écritures.',
    async demo(me) {
      await me.click('li:text-is("Exporter les écritures")');
      await me.click('[title=Ajouter]');
      await me.click('#garder');
    },
    want: [[RIGHTS[0], 'Exporter les écritures']],
    replays: [
      vary({ 'Exporter les écritures': 'Gérer les relances' }, [RIGHTS[0], 'Gérer les relances']),
      drift('nouveaux-droits'),
      trap('droit-retire'),
    ],
  },
  {
    // Each step is a POST to one address, with the same button. Nothing is ordered before the last.
    name: 'office/wizard',
    site: service({
      'GET /': ({ variant, state, query: { step = '1' } }) => html(`<h1>Equip a new starter</h1><p>Step ${step} of 3</p><form method="post" action="/">
        ${csrf()}<input type="hidden" name="step" value="${step}">${{
          1: `<p><label>Full name <input name="who" required></label>${variant === 'desk-field' ? '<p><label>Desk (optional) <input name="desk"></label>' : ''}
            <p><label>Department <select name="team">${options(['Finance', 'Logistics', 'Marketing'])}</select></label>`,
          2: each(['Desktop', 'Laptop', 'Tablet'], kit => `<p><label><input type="radio" name="kit" value="${kit}" required
            ${variant === 'out-of-stock' && kit === 'Laptop' ? `disabled> ${kit} (out of stock)` : `> ${kit}`}</label>`),
          3: `<dl><dt>For<dd>${state.who}<dt>Department<dd>${state.team}<dt>Equipment<dd>${state.kit}</dl>`,
        }[step]}<p><button>${step === '3' ? 'Place order' : 'Continue'}</button></form>`),
      'POST /': ({ sent, state, store }) => {
        Object.assign(state, sent);
        if (sent.step !== '3') return redirect(`/?step=${Number(sent.step) + 1}`);
        store([state.who, state.team, state.kit]);
        return redirect('/ordered');
      },
      'GET /ordered': ({ state }) => html(`<h1>Order placed</h1><p>IT will get in touch with ${state.who}.</p>`),
    }),
    say: 'Order a Laptop for Priya Nair, who starts in Logistics.',
    async demo(me) {
      await me.enter('[name=who]', 'Priya Nair');
      await me.choose('select', 'Logistics');
      await me.click('button');
      await me.click('[value=Laptop]');
      await me.click('button');
      await me.click('button:text-is("Place order")');
    },
    want: [['Priya Nair', 'Logistics', 'Laptop']],
    replays: [
      vary({ 'Priya Nair': 'Émile Roux', Logistics: 'Marketing', Laptop: 'Tablet' }, ['Émile Roux', 'Marketing', 'Tablet']),
      vary({ Logistics: 'Finance' }, ['Priya Nair', 'Finance', 'Laptop']),
      drift('desk-field'),
      trap('out-of-stock'),
    ],
  },
  {
    // Every tab has the same rows. The cell to edit shows only its old number, which differs from row to row.
    name: 'office/tabs-inline-edit',
    site: service({
      'GET /': ({ variant }) => html(`<style>[aria-selected=true] { font-weight: bold } td[data-field] { cursor: text; border-bottom: 1px dashed }</style>
        <h1>Stock levels</h1><div role="tablist">${each(without(Object.keys(STOCK), variant === 'depot-closed' && 'Bristol'), depot =>
          `<button role="tab">${depot}</button>`)}</div><div role="tabpanel"></div><p role="status"></p>${API}<script>
        const columns = [['minimum', 'Reorder at'], ['maximum', 'Fill up to']]${variant === 'columns-swapped' ? '.reverse()' : ''};
        const panel = $('[role=tabpanel]');
        async function show(tab) {
          for (const other of $$('[role=tab]')) other.ariaSelected = other === tab;
          panel.textContent = 'Loading…';
          const lines = await load('/api/depots/' + tab.textContent);
          if (tab.ariaSelected !== 'true') return;
          panel.innerHTML = '<table><tr><th>Item' + columns.map(([, title]) => '<th>' + title).join('') + lines.map(line => '<tr><td>' + line.item
            + columns.map(([field]) => '<td title="Click to edit" data-field="' + field + '">' + line[field]).join('')).join('') + '</table>';
        }
        panel.onclick = ({ target: cell }) => {
          if (!cell.dataset.field || cell.firstElementChild) return;
          const old = cell.textContent, input = Object.assign(document.createElement('input'), { value: old, size: 4 });
          cell.replaceChildren(input);
          input.select();
          input.onkeydown = async ({ key }) => {
            if (key === 'Escape') cell.textContent = old;
            if (key !== 'Enter') return;
            const change = { item: cell.parentNode.cells[0].textContent, [cell.dataset.field]: Number(input.value) };
            await api('PATCH', '/api/depots/' + $('[aria-selected=true]').textContent, change);
            [cell.textContent, $('[role=status]').textContent] = [input.value, 'Level updated'];
          };
        };
        for (const tab of $$('[role=tab]')) tab.onclick = () => show(tab);
        show($('[role=tab]'));</script>`),
      'GET /api/depots/:id': ({ id }) => json(GOODS.map((item, i) => ({ item, minimum: STOCK[id][i], maximum: STOCK[id][i] * 5 }))),
      'PATCH /api/depots/:id': ({ id, sent, store }) => (store({ depot: id, ...sent }), json(sent)),
    }),
    say: 'In Bristol, reorder Packing tape at 55 from now on.',
    async demo(me) {
      await me.click('[role=tab]:text-is("Bristol")');
      await me.click('tr:has-text("Packing tape") [data-field=minimum]');
      await me.type('55');
      await me.press('Enter');
    },
    want: [{ depot: 'Bristol', item: 'Packing tape', minimum: 55 }],
    replays: [
      vary({ Bristol: 'Glasgow', 'Packing tape': 'Stretch wrap', 55: '9' }, { depot: 'Glasgow', item: 'Stretch wrap', minimum: 9 }),
      drift('columns-swapped'),
      trap('depot-closed'),
    ],
  },
];
