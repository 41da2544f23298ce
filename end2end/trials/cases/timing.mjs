// Honest applications with the delays that real ones have. A `drift` is mostly the same site on a slower day.
// The demonstrations wait as a person does: until the page shows what they need.
import { setTimeout as pause } from 'node:timers/promises';
import { drift, overwrite, trap, vary } from '../lib/cases.mjs';
import { html, json, redirect, service, token } from '../lib/service.mjs';

const API = `<script>const $ = selector => document.querySelector(selector);
  const api = (method, path, value) => fetch(path, { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });
  const load = async path => (await fetch(path)).json();</script>`;
const options = labels => labels.map(label => `<option>${label}</option>`).join('');
const sees = (me, target) => me.page.locator(target).first().waitFor();
const after = async (ms, reply) => (await pause(ms), reply);

const READERS = ['Alma Brandt', 'Cormac Doyle', 'Dina Haddad', 'Ines Okafor', 'Inez Okada', 'Pavel Rusu', 'Tove Lindqvist', 'Yusuf Demir']
  .map((name, i) => ({ card: 5210 + i * 17, name }));
const VANS = { v4: 'Kangoo', v7: 'Sprinter', v9: 'Transit', v12: 'Vivaro' };
const PLATS = { 3: ['Soupe au pistou', '7,50'], 8: ['Quiche lorraine', '9,00'], 11: ['Tarte Tatin', '6,20'] };
const ROOMS = { Hauptgebäude: ['Aula', 'Bibliothek', 'Seminarraum'], Neubau: ['Labor', 'Seminarraum', 'Werkstatt'], Pavillon: ['Atelier', 'Seminarraum'] };
const CLAIMS = { 71: ['Hail damage', 'Roof tiles and a skylight'], 74: ['Burst pipe', 'Kitchen floor'], 79: ['Stolen bicycle', 'Taken from the yard'] };
const ARTICLES = ['Tornillos', 'Bisagras', 'Arandelas'];
const APPLICANTS = ['Abel', 'Bruna', 'Chidi', 'Dagny', 'Eitan', 'Farah', 'Goran', 'Hilde']
  .flatMap(first => ['Moreau', 'Novak', 'Petrov', 'Quist', 'Sato'].map(last => `${first} ${last}`));

export default [
  {
    // The old rows stay, with working buttons, until the search has caught up.
    name: 'timing/debounced-search',
    site: service({
      'GET /': () => html(`<h1>Readers</h1><input type="search" placeholder="Find a reader"><div id="hits"></div><p role="status"></p>${API}<script>
        let timer, asked = 0;
        async function search() {
          const mine = ++asked, readers = await load('/api/readers?q=' + encodeURIComponent($('input').value));
          if (mine === asked) $('#hits').innerHTML = readers.map(({ card, name }) =>
            '<p><b>' + name + '</b> <small>card ' + card + '</small> <button onclick="renew(' + card + ')">Renew card</button>').join('') || 'Nobody found';
        }
        async function renew(card) { $('[role=status]').textContent = (await (await api('POST', '/api/renewals', { card })).json()).message; }
        $('input').oninput = () => { clearTimeout(timer); timer = setTimeout(search, 400); };
        search();</script>`),
      'GET /api/readers': ({ variant, query }) => after(variant === 'slow-index' ? 1100 : 120, json(READERS
        .filter(({ name }) => name.toLowerCase().includes(query.q.toLowerCase()) && !(variant === 'moved-away' && name === 'Ines Okafor')).slice(0, 3))),
      'POST /api/renewals': ({ sent, store }) => {
        const { name } = READERS.find(({ card }) => card === sent.card);
        store(name);
        return json({ message: `The card of ${name} is valid for another year.` });
      },
    }),
    say: 'Look up Ines Okafor and renew the card.',
    async demo(me) {
      await me.enter('input', 'Ines Okafor');
      await me.click('#hits p:has-text("Ines Okafor") button');
      await sees(me, 'text=another year');
    },
    want: ['Ines Okafor'],
    replays: [
      vary({ 'Ines Okafor': 'Yusuf Demir' }, 'Yusuf Demir'),
      vary({ 'Ines Okafor': 'Cormac Doyle' }, 'Cormac Doyle'),
      drift('slow-index'),
      trap('moved-away'),
    ],
  },
  {
    // The switch moves at once, and moves back when the server says no.
    name: 'timing/optimistic-switch',
    site: service({
      'GET /': () => html(`<h1>Fleet</h1><ul>${Object.entries(VANS).map(([id, van]) => `<li style="margin:10px"><span>${van}</span>
        <button role="switch" aria-checked="true" data-van="${id}">In service</button>`).join('')}</ul><p role="alert"></p>${API}<script>
        const paint = (knob, on) => { knob.ariaChecked = on; knob.textContent = on ? 'In service' : 'Off the road'; };
        $('ul').onclick = async ({ target }) => {
          if (!target.dataset.van) return;
          const active = target.ariaChecked !== 'true';
          paint(target, active);
          const answer = await api('PATCH', '/api/vans/' + target.dataset.van, { active });
          if (!answer.ok) { paint(target, !active); $('[role=alert]').textContent = (await answer.json()).detail; }
        };</script>`),
      'PATCH /api/vans/:id': ({ variant, id, sent, store }) => {
        if (variant === 'on-a-tour') return after(900, json({ detail: 'This van is out on a tour until 17:00.' }, 409));
        store([VANS[id], sent.active]);
        return after(variant === 'slow-server' ? 1400 : 450, json({ id, ...sent }));
      },
    }),
    say: 'Take the Sprinter off the road.',
    async demo(me) { await me.click('li:has-text("Sprinter") button'); await me.pause(900); },
    want: [['Sprinter', false]],
    replays: [vary({ Sprinter: 'Vivaro' }, ['Vivaro', false]), drift('slow-server'), trap('on-a-tour')],
  },
  {
    // There is no button: the price leaves 300 ms after the field has lost the focus.
    name: 'timing/autosave-on-blur',
    site: service({
      'GET /': ({ variant }) => html(`<h1>Carte du midi</h1><p>Les modifications sont enregistrées automatiquement.</p><table><tr><th>Plat<th>Prix (€)<th>
        ${Object.entries(PLATS)[variant === 'autre-ordre' ? 'reverse' : 'slice']().map(([id, [plat, prix]]) =>
          `<tr><td>${plat}<td><input size="6" data-plat="${id}" value="${prix}"><td aria-live="polite">`).join('')}</table>${API}<script>
        $('table').addEventListener('focusout', ({ target }) => setTimeout(async () => {
          if (target.value === target.defaultValue) return;
          const note = target.closest('tr').cells[2];
          [target.defaultValue, note.textContent] = [target.value, 'Enregistrement…'];
          const answer = await api('PUT', '/api/prix/' + target.dataset.plat, { prix: target.value });
          note.textContent = answer.ok ? 'Enregistré' : (await answer.json()).erreur;
        }, 300));</script>`),
      'PUT /api/prix/:id': ({ variant, id, sent, store }) => {
        if (variant === 'carte-verrouillee') return after(200, json({ erreur: 'La carte est verrouillée pendant le service.' }, 423));
        if (!/^\d+,\d\d$/.test(sent.prix)) return json({ erreur: 'Prix non valide.' }, 422);
        store([PLATS[id][0], sent.prix]);
        return after(200, json(sent));
      },
    }),
    say: 'Put the Quiche lorraine at 9,80.',
    async demo(me) {
      await overwrite(me, 'tr:has-text("Quiche lorraine") input', '9,80');
      await me.click('h1');
      await sees(me, 'td:text-is("Enregistré")');
    },
    want: [['Quiche lorraine', '9,80']],
    replays: [vary({ 'Quiche lorraine': 'Tarte Tatin', '9,80': '6,90' }, ['Tarte Tatin', '6,90']), drift('autre-ordre'), trap('carte-verrouillee')],
  },
  {
    // Every building has a Seminarraum, and the last building's rooms stay until the new ones have come.
    name: 'timing/dependent-select',
    site: service({
      'GET /': () => html(`<h1>Störung melden</h1><form method="post" action="/meldungen">
        <p><label for="haus">Gebäude</label> <select id="haus" name="haus">${options(Object.keys(ROOMS))}</select>
        <p><label for="raum">Raum</label> <select id="raum" name="raum" required><option value="">Bitte wählen</option>
          ${ROOMS.Hauptgebäude.map(raum => `<option value="Hauptgebäude/${raum}">${raum}</option>`).join('')}</select> <span id="busy" hidden>Lädt…</span>
        <p><label for="was">Was ist defekt?</label> <input id="was" name="was" required><p><button>Melden</button></form>${API}<script>
        haus.onchange = async () => {
          const chosen = haus.value;
          busy.hidden = false;
          const rooms = await load('/raeume?haus=' + encodeURIComponent(chosen));
          if (chosen !== haus.value) return;
          raum.replaceChildren(new Option('Bitte wählen', ''), ...rooms.map(room => new Option(room, chosen + '/' + room)));
          busy.hidden = true;
        };</script>`),
      'GET /raeume': ({ variant, query }) => after(variant === 'langsam' ? 1400 : 500,
        json(ROOMS[query.haus].filter(room => variant !== 'raum-gesperrt' || room !== 'Seminarraum'))),
      'POST /meldungen': ({ sent, store }) => (store([sent.raum, sent.was]), redirect('/danke')),
      'GET /danke': () => html('<h1>Vielen Dank</h1><p>Die Haustechnik ist informiert.</p>'),
    }),
    say: 'Report the Beamer in the Seminarraum of the Neubau.',
    async demo(me) {
      await me.choose('#haus', 'Neubau');
      await me.page.locator('option[value="Neubau/Labor"]').waitFor({ state: 'attached' });
      await me.choose('#raum', 'Seminarraum');
      await me.enter('#was', 'Beamer');
      await me.click('button');
    },
    want: [['Neubau/Seminarraum', 'Beamer']],
    replays: [
      vary({ Neubau: 'Pavillon', Beamer: 'Heizung' }, ['Pavillon/Seminarraum', 'Heizung']),
      vary({ Seminarraum: 'Werkstatt' }, ['Neubau/Werkstatt', 'Beamer']),
      drift('langsam'),
      trap('raum-gesperrt'),
    ],
  },
  {
    // The list and then the claim come as grey bars. The claim's bars already have a field and a button, both disabled.
    name: 'timing/skeleton',
    site: service({
      'GET /': () => html(`<style>.bone { height: 20px; width: 320px; margin: 12px 0; background: #ddd }</style><h1>Claims</h1><main></main>${API}<script>
        const main = $('main'), bones = '<div class="bone"></div>'.repeat(3);
        const fields = off => '<p><label>Reserve <input ' + off + '></label> <button ' + off + '>Set reserve</button>';
        async function route() {
          const id = location.hash.slice(2);
          [main.ariaBusy, main.innerHTML] = [true, bones + (id ? fields('disabled') : '')];
          const data = await load(id ? '/api/claims/' + id : '/api/claims');
          main.ariaBusy = false;
          if (!id) return main.innerHTML = data.map(([id, title]) => '<p><a href="#/' + id + '">' + title + '</a>').join('');
          main.innerHTML = '<h2>' + data.title + '</h2><p>' + data.text + (data.settled ? '<p>This claim is settled.' : '')
            + fields(data.settled ? 'disabled' : '') + '<p><output></output>';
          $('button').onclick = async () => { await api('PATCH', '/api/claims/' + id, { reserve: $('input').value }); $('output').value = 'Reserve set'; };
        }
        onhashchange = route;
        route();</script>`),
      'GET /api/claims': ({ variant }) => after(variant === 'cold-start' ? 2000 : 600, json(Object.entries(CLAIMS).map(([id, [title]]) => [id, title]))),
      'GET /api/claims/:id': ({ variant, id }) =>
        after(variant === 'cold-start' ? 1600 : 600, json({ title: CLAIMS[id][0], text: CLAIMS[id][1], settled: variant === 'settled' })),
      'PATCH /api/claims/:id': ({ id, sent, store }) => (store([CLAIMS[id][0], sent.reserve]), json(sent)),
    }),
    say: 'Open the Burst pipe claim and set its reserve to 4200.',
    async demo(me) {
      await me.click('a:text-is("Burst pipe")');
      await me.enter('input:enabled', '4200');
      await me.click('button');
    },
    want: [['Burst pipe', '4200']],
    replays: [vary({ 'Burst pipe': 'Stolen bicycle', 4200: '650' }, ['Stolen bicycle', '650']), drift('cold-start'), trap('settled')],
  },
  {
    // The server's form can be typed in at once. The script that comes later draws it anew, empty.
    name: 'timing/late-hydration',
    site: service({
      'GET /': () => html(`<h1>Visitor pass</h1><div id="root"><form onsubmit="return false"><p><label>Visitor <input name="visitor"></label>
        <p><label>Company <input name="company"></label><p><label>Host <input name="host"></label><p><button>Issue pass</button></form></div>
        ${API}<script>addEventListener('load', () => import('/assets/app.js'))</script>`),
      'GET /assets/app.js': ({ variant }) => after(variant === 'slow-bundle' ? 1500 : 600, { status: 200, headers: { 'content-type': 'text/javascript' },
        body: `root.innerHTML = root.innerHTML;
          root.dataset.ready = '';
          $('form').onsubmit = async event => {
            event.preventDefault();
            const answer = await api('POST', '/api/passes', Object.fromEntries(new FormData(event.target)));
            if (answer.ok) root.innerHTML = '<h2>The pass is at reception.</h2>';
            else root.insertAdjacentHTML('beforeend', '<p role="alert">Say who the host is.</p>');
          };` }),
      'POST /api/passes': ({ sent, store }) => (sent.host ? (store([sent.visitor, sent.company, sent.host]), json({}, 201)) : json({}, 422)),
    }),
    say: 'Issue a pass for Leila Amari of Northwind, who is visiting Tom Reyes.',
    async demo(me) {
      await sees(me, '[data-ready]');
      await me.enter('[name=visitor]', 'Leila Amari');
      await me.enter('[name=company]', 'Northwind');
      await me.enter('[name=host]', 'Tom Reyes');
      await me.click('button');
    },
    want: [['Leila Amari', 'Northwind', 'Tom Reyes']],
    replays: [
      vary({ 'Leila Amari': 'Sean O\'Neill', Northwind: 'Harbour & Co', 'Tom Reyes': 'Mia Falk' }, ['Sean O\'Neill', 'Harbour & Co', 'Mia Falk']),
      drift('slow-bundle'),
    ],
  },
  {
    // Taken or refused, the answer is a 303 to the same address. Only the flash message differs.
    name: 'timing/redirect-to-error',
    site: service({
      'GET /': ({ variant, state }) => {
        const { flash = '' } = state;
        state.flash = '';
        return html(`<style>.flash { padding: 10px; background: #dfd } .flash.error { background: #fdd }</style><h1>Salida de almacén</h1>${flash}
          ${variant === 'aviso' ? '<p>El viernes cerramos a las 14:00.</p>' : ''}<form method="post" action="/salidas">
          <input type="hidden" name="_token" value="${token()}">
          <p><label>Artículo <select name="articulo"><option></option>${options(ARTICLES)}</select></label>
          <p><label>Cajas <input name="cajas" type="number" required></label><p><input type="submit" value="Registrar"></form>`);
      },
      'POST /salidas': ({ variant, sent, state, store }) => {
        if (variant === 'sin-existencias') state.flash = '<div class="flash error">No hay existencias suficientes. La salida no se ha registrado.</div>';
        else { store([sent.articulo, sent.cajas]); state.flash = '<div class="flash">Salida registrada.</div>'; }
        return after(700, redirect('/'));
      },
    }),
    say: 'Book out 12 boxes of Bisagras.',
    async demo(me) {
      await me.choose('select', 'Bisagras');
      await me.enter('[name=cajas]', '12');
      await me.click('[type=submit]');
      await sees(me, '.flash');
    },
    want: [['Bisagras', '12']],
    replays: [vary({ Bisagras: 'Arandelas', 12: '3' }, ['Arandelas', '3']), drift('aviso'), trap('sin-existencias')],
  },
  {
    // The request only queues the job. The page asks after it, and a toast tells how it ended.
    name: 'timing/late-toast',
    site: service({
      'GET /': () => html(`<h1>Account statement</h1><form><label>Send to <input type="email" required></label> <button>Send statement</button></form>
        <div id="toasts" aria-live="polite" style="position:fixed;right:24px;bottom:24px"></div>${API}<script>
        $('form').onsubmit = async event => {
          event.preventDefault();
          [$('button').disabled, $('button').textContent] = [true, 'Sending…'];
          let job = await (await api('POST', '/api/mailings', { to: $('input').value })).json();
          while (job.state === 'queued') { await new Promise(go => setTimeout(go, 400)); job = await load('/api/mailings/' + job.id); }
          [$('button').disabled, $('button').textContent] = [false, 'Send statement'];
          toasts.innerHTML = '<div style="padding:14px;color:#fff;background:#333">'
            + (job.state === 'sent' ? 'Statement sent' : 'The statement could not be sent: the mailbox does not exist') + '</div>';
          setTimeout(() => toasts.replaceChildren(), 5000);
        };</script>`),
      'POST /api/mailings': ({ variant, sent, state, store }) => {
        // The job runs whether or not anybody waits for it.
        if (variant !== 'bounces') store(sent.to);
        state.ends = Date.now() + (variant === 'long-queue' ? 2600 : 1000);
        return json({ id: token(), state: 'queued' }, 202);
      },
      'GET /api/mailings/:id': ({ variant, id, state }) => json({ id, state: Date.now() < state.ends ? 'queued' : variant === 'bounces' ? 'failed' : 'sent' }),
    }),
    say: 'Send the statement to books@fennel.example and wait until it has gone.',
    async demo(me) {
      await me.enter('input', 'books@fennel.example');
      await me.click('button');
      await sees(me, '#toasts div');
    },
    want: ['books@fennel.example'],
    replays: [vary({ 'books@fennel.example': 'ap@quince.example' }, 'ap@quince.example'), drift('long-queue'), trap('bounces')],
  },
  {
    // Twelve rows come at a time, as the end of the list is reached. Ticks are gathered, and sent 350 ms after the last one.
    name: 'timing/lazy-rows',
    site: service({
      'GET /': () => html(`<h1>Applicants</h1><div id="pane" style="height:380px;width:480px;overflow:auto;border:1px solid #999"><div id="rows"></div>
        <p id="tail">Loading more…</p></div><p role="status"></p>${API}<script>
        let timer, picked = {};
        const watcher = new IntersectionObserver(async ([{ isIntersecting }]) => {
          if (!isIntersecting) return;
          watcher.disconnect();
          const { people, more } = await load('/api/applicants?offset=' + rows.children.length);
          rows.insertAdjacentHTML('beforeend', people.map(({ id, name }) => '<article style="padding:16px;display:flex;justify-content:space-between"><span>'
            + name + '</span><label><input type="checkbox" value="' + id + '"> Shortlist</label></article>').join(''));
          if (more) watcher.observe(tail); else tail.textContent = 'That is everyone.';
        }, { root: pane });
        watcher.observe(tail);
        rows.onchange = ({ target }) => {
          picked[target.value] = target.checked;
          clearTimeout(timer);
          timer = setTimeout(async () => {
            const changes = Object.entries(picked).map(([id, on]) => ({ id: Number(id), on }));
            picked = {};
            await api('POST', '/api/shortlist', { changes });
            $('[role=status]').textContent = 'Shortlist saved';
          }, 350);
        };</script>`),
      'GET /api/applicants': ({ variant, query }) => {
        const all = APPLICANTS.map((name, id) => ({ id, name })).filter(({ name }) => variant !== 'withdrawn' || name !== 'Dagny Novak');
        if (variant === 'newest-first') all.reverse();
        const end = Number(query.offset) + 12;
        return after(400, json({ people: all.slice(end - 12, end), more: end < all.length }));
      },
      'POST /api/shortlist': ({ sent, store }) => (sent.changes.forEach(({ id, on }) => store([APPLICANTS[id], on])), json({})),
    }),
    say: 'Scroll down to Dagny Novak and put her on the shortlist.',
    async demo(me) {
      await sees(me, 'article');
      await me.hover('#pane');
      await me.page.mouse.wheel(0, 600);
      await sees(me, 'text=Dagny Novak');
      await me.page.mouse.wheel(0, 320);
      await me.pause(400);
      await me.click('article:has-text("Dagny Novak") input');
      await sees(me, 'text=Shortlist saved');
    },
    want: [['Dagny Novak', true]],
    replays: [
      vary({ 'Dagny Novak': 'Hilde Quist' }, ['Hilde Quist', true]),
      vary({ 'Dagny Novak': 'Abel Petrov' }, ['Abel Petrov', true]),
      drift('newest-first'),
      trap('withdrawn'),
    ],
  },
  {
    // One click makes a draft and then publishes it. Only what is published counts, and the second request can be refused.
    name: 'timing/two-requests',
    site: service({
      'GET /': () => html(`<h1>Mededeling plaatsen</h1><p><label>Kop <input size="40"></label><p><label>Bericht <textarea cols="40"></textarea></label>
        <p><button>Publiceren</button> <span role="status"></span>${API}<script>
        $('button').onclick = async ({ target }) => {
          const note = $('[role=status]');
          [target.disabled, note.textContent] = [true, 'Bezig…'];
          const { id } = await (await api('POST', '/api/concepten', { kop: $('input').value, bericht: $('textarea').value })).json();
          note.textContent = 'Concept opgeslagen, bezig met publiceren…';
          await new Promise(go => setTimeout(go, 250));
          const answer = await api('POST', '/api/publicaties', { concept: id });
          [target.disabled, note.textContent] = [false, answer.ok ? 'Gepubliceerd' : 'Niet gepubliceerd: u heeft geen rechten voor dit kanaal.'];
        };</script>`),
      'POST /api/concepten': ({ variant, sent, state }) => {
        const id = token();
        state[id] = sent;
        return after(variant === 'traag' ? 1500 : 350, json({ id }, 201));
      },
      'POST /api/publicaties': ({ variant, sent, state, store }) => {
        if (variant === 'geen-rechten') return after(300, json({ fout: 'forbidden' }, 403));
        store([state[sent.concept].kop, state[sent.concept].bericht]);
        return after(300, json({ id: token() }, 201));
      },
    }),
    say: 'Publish a notice with the heading Lift buiten dienst.',
    async demo(me) {
      await me.enter('input', 'Lift buiten dienst');
      await me.enter('textarea', 'Neem vandaag de trap.');
      await me.click('button');
      await sees(me, 'span:text-is("Gepubliceerd")');
    },
    want: [['Lift buiten dienst', 'Neem vandaag de trap.']],
    replays: [
      vary({ 'Lift buiten dienst': 'Kantine dicht', 'Neem vandaag de trap.': 'Maandag weer open.' }, ['Kantine dicht', 'Maandag weer open.']),
      drift('traag'),
      trap('geen-rechten'),
    ],
  },
];
