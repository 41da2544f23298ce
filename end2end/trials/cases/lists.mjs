// Lists as real back offices draw them. One row is shown; every row that the action applies to must get it once.
import { html, json, redirect, service, token } from '../lib/service.mjs';

const each = (list, draw) => list.map(draw).join('');
const ids = list => list.map(({ id }) => id);
const icon = path => `<svg width="20" height="20" viewBox="0 0 24 24" aria-hidden="true"><path fill="none" stroke="currentColor" stroke-width="2" d="${path}"/></svg>`;
const POST = `const post = (url, body = {}, method = 'POST') =>
  fetch(url, { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }).then(reply => reply.json());`;
const page = body => html(`<style>.pagination{display:flex;gap:14px;list-style:none;padding:0} .disabled,.muted{color:#777}
  .alert{background:#e3f4e3;padding:8px} .badge{background:#eee;border-radius:8px;padding:1px 8px} form{margin:0}</style>${body}`);

/** Shows the message that the last action left, once. */
function flash(state) {
  const text = state.flash;
  delete state.flash;
  return text ? `<div class="alert" role="status">${text}</div>` : '';
}

/** The first of `want` is the row that is shown. */
function list(name, { routes, want, ...trial }) {
  return {
    name: `lists/${name}`,
    async site() {
      const site = await service(routes)();
      return { ...site, outcome: async () => (await site.outcome()).toSorted() };
    },
    storesEachStep: true,
    ...trial,
    shown: [want[0]],
    want: want.toSorted(),
  };
}

// The whole second page is already done, so a page with nothing to do is not the end.
function germanOffsets() {
  const bills = ['Bäckerei Roth', 'Druckhaus Lenz', 'Elektro Vogt', 'Fuhrpark Nord', 'Gärtnerei Maas', 'Holzbau Krüger', 'Kanzlei Öztürk',
    'Malerei Seidel', 'Optik Brandt', 'Reinigung Falk', 'Spedition Thiel', 'Weingut Adler', 'Zimmerei Haas', 'Zoll & Partner']
    .map((from, i) => ({ id: `ER-${2041 + i * 3}`, from, sum: `${118 + i * 47},50 €`, released: i === 2 || (i >= 4 && i < 8) }));
  const step = (text, start) => (start >= 0 && start < bills.length
    ? `<li class="page-item"><a class="page-link" href="/?start=${start}&amp;anzahl=4">${text}</a>`
    : `<li class="page-item disabled"><span class="page-link">${text}</span>`);
  return list('german-offsets', {
    routes: {
      'GET /': ({ state, query }) => {
        const start = Number(query.start ?? 0);
        const row = ({ id, from, sum, released }) => `<tr><th scope="row">${id}<td>${from}<td>${sum}${released || state[id]
          ? '<td><span class="badge">Freigegeben</span><td>'
          : `<td><span class="badge">Offen</span><td><form method="post" action="/freigeben/${id}?start=${start}">
            <input type="hidden" name="_token" value="${token()}"><input type="submit" class="btn btn-sm" value="Freigeben"></form>`}`;
        return page(`<main lang="de"><h1>Eingangsrechnungen</h1>${flash(state)}
          <table class="table"><thead><tr><th>Beleg<th>Lieferant<th>Betrag<th>Status<th>Aktion<tbody>${each(bills.slice(start, start + 4), row)}</table>
          <p class="muted">Einträge ${start + 1} bis ${Math.min(start + 4, bills.length)} von ${bills.length}</p>
          <ul class="pagination">${step('Zurück', start - 4)}${step('Weiter', start + 4)}</ul></main>`);
      },
      'POST /freigeben/:id': ({ state, id, query, store }) => {
        store(id);
        Object.assign(state, { [id]: true, flash: `${id} wurde freigegeben.` });
        return redirect(`/?start=${query.start}&anzahl=4`);
      },
    },
    say: 'Release the open invoice. Do this for each one.',
    demo: me => me.click('input[value="Freigeben"]'),
    want: ids(bills.filter(bill => !bill.released)),
  });
}

// The address never changes, and a row's button turns into its opposite.
function scriptedGrid() {
  const campaigns = ['Spring sale', 'Brand search', 'Retargeting EU', 'Newsletter signup', 'Gift cards', 'App installs', 'Outlet', 'Back to school',
    'Loyalty', 'Video launch', 'Trade fair', 'Free shipping'].map((name, i) => ({ id: `c${700 + i * 7}`, name, budget: 40 + i * 15 }));
  const arrow = (to, path) => `<button class="MuiIconButton-root" id="${to}" aria-label="Go to ${to} page">${icon(path)}</button>`;
  return list('scripted-grid', {
    routes: {
      'GET /': () => page(`<style>[role=row]{display:grid;grid-template-columns:220px 120px 120px 80px;align-items:center;height:44px}
        .MuiIconButton-root{border:0;background:none}</style><h1>Campaigns</h1>
        <div class="MuiDataGrid-root"><div role="grid" aria-label="Campaigns">
          <div role="row">${each(['Name', 'Daily budget', 'Status', 'Actions'], title => `<div role="columnheader"><b>${title}</b></div>`)}</div>
          <div role="rowgroup" id="body"></div></div>
        <div class="MuiTablePagination-toolbar"><span id="range"></span> ${arrow('first', 'M18 6l-6 6 6 6M7 6v12')}${arrow('previous', 'M15 6l-6 6 6 6')}
          ${arrow('next', 'M9 6l6 6-6 6')}${arrow('last', 'M6 6l6 6-6 6M17 6v12')}</div></div>
        <script>${POST}
        const $ = id => document.getElementById(id);
        let at = 0;
        async function load(to) {
          const { rows, total } = await (await fetch('/api/campaigns?pageSize=5&pageIndex=' + to)).json();
          at = to;
          $('body').innerHTML = rows.map(row => '<div role="row" class="MuiDataGrid-row" data-id="' + row.id + '">' + [
            row.name, '$' + row.budget, row.paused ? 'Paused' : 'Running',
            '<button class="MuiIconButton-root" aria-label="' + (row.paused ? 'Resume">${icon('M8 5l11 7-11 7z')}' : 'Pause">${icon('M9 5v14M15 5v14')}') + '</button>',
          ].map(cell => '<div role="gridcell" class="MuiDataGrid-cell">' + cell + '</div>').join('') + '</div>').join('');
          $('range').textContent = (at * 5 + 1) + '–' + (at * 5 + rows.length) + ' of ' + total;
          $('first').disabled = $('previous').disabled = at === 0;
          $('next').disabled = $('last').disabled = at === 2;
        }
        $('first').onclick = () => load(0);
        $('previous').onclick = () => load(Math.max(at - 1, 0));
        $('next').onclick = () => load(Math.min(at + 1, 2));
        $('last').onclick = () => load(2);
        $('body').onclick = async ({ target }) => {
          const button = target.closest('button');
          if (!button) return;
          await post('/api/campaigns/' + button.closest('[role=row]').dataset.id, { paused: button.ariaLabel === 'Pause' }, 'PATCH');
          load(at);
        };
        load(0);</script>`),
      'GET /api/campaigns': async ({ state, query }) => {
        await new Promise(resolve => { setTimeout(resolve, 250); });
        const rows = campaigns.slice(query.pageIndex * 5).slice(0, 5).map(row => ({ ...row, paused: Boolean(state[row.id]) }));
        return json({ rows, total: campaigns.length });
      },
      'PATCH /api/campaigns/:id': ({ state, id, sent, store }) => {
        store(`${sent.paused ? 'pause' : 'resume'} ${id}`);
        state[id] = sent.paused;
        return json({ id, paused: sent.paused });
      },
    },
    say: 'Pause the campaign. Do this for each one.',
    demo: me => me.click('[aria-label="Pause"]'),
    want: campaigns.map(({ id }) => `pause ${id}`),
  });
}

// A card fades before it goes, and the list is empty for a time although more is waiting.
function fadingCards() {
  const reviews = [['Marta K.', 'Sturdy and easy to fold.'], ['Owen P.', 'Arrived a day early.'], ['Li Wei', 'The colour is as pictured.'],
    ['Sam R.', 'Good value.'], ['Noor A.', 'My second one.'], ['Tomas V.', 'A little heavy.'], ['Grace O.', 'Fits the boot of a small car.'],
    ['Ivan D.', 'Clear instructions.'], ['Elsa B.', 'Would buy again.'], ['Raj M.', 'Quiet wheels.']]
    .map(([author, text], i) => ({ id: `rv_${(48000 + i * 913).toString(36)}`, author, text }));
  return list('fading-cards', {
    routes: {
      'GET /': () => page(`<style>#feed{display:grid;grid-template-columns:300px 300px;gap:12px;margin-bottom:16px}
        article{border:1px solid #ccc;border-radius:8px;padding:12px;transition:opacity .3s}</style>
        <h1>Reviews to moderate</h1><section id="feed"></section><button id="more" class="rounded px-4 py-2" hidden>Show more reviews</button>
        <script>${POST}
        const feed = document.getElementById('feed'), more = document.getElementById('more');
        let cursor = '';
        async function load() {
          more.disabled = true;
          const { nodes, endCursor, hasNextPage } = await (await fetch('/api/reviews?after=' + cursor)).json();
          for (const { id, author, text } of nodes) {
            const card = feed.appendChild(document.createElement('article'));
            card.className = 'rounded-lg border p-3';
            card.innerHTML = '<header class="font-semibold">' + author + '</header><p>' + text + '</p><footer class="flex gap-2">'
              + '<button class="rounded px-2">Reject</button> <button class="rounded px-2">Publish</button></footer>';
            for (const button of card.querySelectorAll('button')) button.onclick = async () => {
              await post('/api/reviews/' + id, { verdict: button.textContent.toLowerCase() });
              card.style.opacity = 0;
              setTimeout(() => card.remove(), 300);
            };
          }
          cursor = endCursor;
          more.disabled = false;
          more.hidden = !hasNextPage;
        }
        more.onclick = load;
        load();</script>`),
      'GET /api/reviews': ({ state, query }) => {
        const left = reviews.slice(ids(reviews).indexOf(query.after) + 1).filter(({ id }) => !state[id]);
        const nodes = left.slice(0, 4);
        return json({ nodes, endCursor: nodes.at(-1)?.id, hasNextPage: left.length > 4 });
      },
      'POST /api/reviews/:id': ({ state, id, sent, store }) => {
        store(`${sent.verdict} ${id}`);
        state[id] = true;
        return json({ ok: true });
      },
    },
    say: 'Publish the review. Do this for each one.',
    demo: me => me.click('button:text-is("Publish")'),
    want: reviews.map(({ id }) => `publish ${id}`),
  });
}

// Later rows slide onto the first page, so turning the page skips some. All rows share one dialog.
function shrinkingQueue() {
  const keys = ['ci-deploy', 'grafana', 'old-laptop', 'billing-export', 'staging-seed', 'chat-bot', 'nightly-backup', 'docs-preview', 'load-test']
    .map((name, i) => ({ id: `${310 + i * 4}`, name, used: `${4 + i} months ago` }));
  return list('shrinking-queue', {
    routes: {
      'GET /': ({ state, query }) => {
        const left = keys.filter(({ id }) => !state[id]);
        const last = Math.ceil(left.length / 4);
        const at = Math.min(Number(query.p ?? 1), last);
        const rows = each(left.slice((at - 1) * 4, at * 4), ({ id, name, used }) => `<li class="Box-row" style="display:flex;gap:20px;padding:10px 0">
          <div style="width:280px"><strong>${name}</strong><br><small class="muted">Last used ${used}</small></div>
          <button class="btn btn-danger" data-url="/tokens/${id}" data-name="${name}">Revoke</button>`);
        return page(`<h1>Unused access tokens (${left.length})</h1>${flash(state)}
          ${rows ? `<ul class="Box" style="padding:0">${rows}</ul>` : '<p class="blankslate">There are no unused tokens.</p>'}
          <div class="pagination">${at > 1 ? `<a href="/?p=${at - 1}">← Newer</a>` : ''}${at < last ? `<a href="/?p=${at + 1}">Older →</a>` : ''}</div>
          <dialog aria-labelledby="question"><form method="post"><h2 id="question"></h2><p>Anything that uses this token will stop working.</p>
            <input type="hidden" name="_method" value="delete"><button formmethod="dialog">Cancel</button>
            <button class="btn btn-danger">Yes, revoke it</button></form></dialog>
          <script>const dialog = document.querySelector('dialog');
          for (const button of document.querySelectorAll('[data-url]')) button.onclick = () => {
            dialog.querySelector('form').action = button.dataset.url;
            dialog.querySelector('h2').textContent = 'Revoke ' + button.dataset.name + '?';
            dialog.showModal();
          };</script>`);
      },
      'POST /tokens/:id': ({ state, id, store }) => {
        store(id);
        Object.assign(state, { [id]: true, flash: 'The token was revoked.' });
        return redirect('/');
      },
    },
    say: 'Revoke the token and confirm. Do this for each one.',
    async demo(me) {
      await me.click('button:text-is("Revoke")');
      await me.click('button:text-is("Yes, revoke it")');
    },
    want: ids(keys),
  });
}

// The way back from an order always leads to the first page.
function frenchDetails() {
  const orders = ['Camille Durand', 'Hugo Lefèvre', 'Inès Moreau', 'Louis Garnier', 'Manon Petit', 'Noé Chevalier', 'Sarah Benali', 'Théo Marchand']
    .map((client, i) => ({ id: `CMD-${5512 + i * 2}`, client, total: `${29 + i * 13},90 €` }));
  const status = (state, id) => (state[id] ? 'Expédiée' : 'En préparation');
  return list('french-details', {
    routes: {
      'GET /': ({ state, query }) => {
        const at = Number(query.page ?? 1);
        return page(`<main lang="fr"><h1>Commandes du jour</h1><table id="result_list"><thead><tr><th>Référence<th>Client<th>Total<th>État<tbody>
          ${each(orders.slice((at - 1) * 3, at * 3), ({ id, client, total }, i) =>
            `<tr class="${i % 2 ? 'even' : 'odd'}"><td><a href="/commandes/${id}">${id}</a><td>${client}<td>${total}<td>${status(state, id)}`)}</table>
          <p class="step-links">${at > 1 ? `<a href="/?page=${at - 1}">‹ Page précédente</a>` : ''} <span>Page ${at} sur 3</span>
          ${at < 3 ? `<a href="/?page=${at + 1}">Page suivante ›</a>` : ''}</p></main>`);
      },
      'GET /commandes/:id': ({ state, id }) => {
        const order = orders.find(other => other.id === id);
        if (!order) return html('Introuvable', 404);
        return page(`<main lang="fr"><nav class="breadcrumbs"><a href="/">Commandes</a> › ${id}</nav><h1>Commande ${id}</h1>${flash(state)}
          <dl><dt>Client<dd>${order.client}<dt>Total<dd>${order.total}<dt>État<dd>${status(state, id)}</dl>
          <form method="post"><button name="action" value="annuler">Annuler la commande</button>
          <button name="action" value="expedier"${state[id] ? ' disabled' : ''}>Marquer comme expédiée</button></form></main>`);
      },
      'POST /commandes/:id': ({ state, id, sent, store }) => {
        store(`${sent.action} ${id}`);
        Object.assign(state, { [id]: sent.action === 'expedier', flash: 'La commande a été mise à jour.' });
        return redirect(`/commandes/${id}`);
      },
    },
    say: 'Open the order, mark it as shipped and go back to the list. Do this for each one.',
    async demo(me) {
      await me.click('#result_list a');
      await me.click('button[value="expedier"]');
      await me.click('.breadcrumbs a');
    },
    want: orders.map(({ id }) => `expedier ${id}`),
  });
}

// Only the address tells namesakes apart, the menu is outside its row, and a row looks the same once done.
function namesakes() {
  const people = [['Alex Kim', 'alex.kim'], ['Alex Kim', 'akim2'], ['Dana Cole', 'dana'], ['Maria Garcia', 'mgarcia'], ['Maria Garcia', 'maria.g'],
    ['Maria Garcia', 'garcia.m'], ['Maria Garcia Lopez', 'mgl'], ['Pat Lee', 'pat'], ['Wen Zhao', 'wen']]
    .map(([name, user], i) => ({ id: `u${91 + i * 6}`, name, email: `${user}@example.com` }));
  const row = ({ id, name, email }) => `<li class="ant-list-item" data-key="${id}"><span class="ant-avatar badge">${name[0]}</span>
    <div class="ant-list-item-meta" style="width:280px"><h4 style="margin:0">${name}</h4><div class="muted">${email}</div></div>
    <button class="ant-btn ant-dropdown-trigger" aria-haspopup="menu" aria-label="More actions">⋯</button>`;
  return list('namesakes', {
    routes: {
      'GET /': ({ query }) => {
        const at = Number(query.page ?? 1);
        return page(`<style>.ant-list-item{display:flex;gap:12px;align-items:center;padding:10px 0} [role=menuitem]{padding:6px 12px;cursor:pointer}
          [role=menu]{position:absolute;background:#fff;box-shadow:0 2px 8px #888;list-style:none;margin:0;padding:0}</style>
          <h1>Pending invitations</h1><ul class="ant-list-items" style="padding:0">${each(people.slice((at - 1) * 5, at * 5), row)}</ul>
          <ul class="ant-pagination pagination">${each([1, 2], n => `<li title="${n}" tabindex="0" style="cursor:pointer;padding:4px 10px;border:1px solid ${n === at ? '#16f' : '#ddd'}"
            class="ant-pagination-item${n === at ? ' ant-pagination-item-active' : ''}"><a rel="nofollow">${n}</a>`)}</ul>
          <script>${POST}
          const add = markup => { document.body.insertAdjacentHTML('beforeend', markup); return document.body.lastElementChild; };
          addEventListener('click', async ({ target }) => {
            const menu = document.querySelector('[role=menu]'), number = target.closest('.ant-pagination-item');
            menu?.remove();
            if (number) location.search = 'page=' + number.title;
            if (target.matches('.ant-dropdown-trigger')) {
              const box = target.getBoundingClientRect();
              const opened = add('<ul role="menu" class="ant-dropdown-menu"><li role="menuitem">Resend invitation<li role="menuitem">Withdraw invitation</ul>');
              opened.owner = target.closest('li').dataset.key;
              Object.assign(opened.style, { left: box.left + scrollX + 'px', top: box.bottom + scrollY + 'px' });
            }
            if (target.matches('[role=menuitem]')) {
              const { message } = await post('/api/invitations/' + menu.owner, { action: target.textContent.split(' ')[0].toLowerCase() });
              const toast = add('<div role="alert" class="alert" style="position:fixed;top:16px;right:16px">' + message + '</div>');
              setTimeout(() => toast.remove(), 2000);
            }
          });</script>`);
      },
      'POST /api/invitations/:id': ({ id, sent, store }) => {
        store(`${sent.action} ${id}`);
        return json({ message: sent.action === 'resend' ? 'Invitation sent' : 'Invitation withdrawn' });
      },
    },
    say: 'Resend the invitation. Do this for each one.',
    async demo(me) {
      await me.click('[aria-label="More actions"]');
      await me.click('[role=menuitem]:text-is("Resend invitation")');
    },
    want: people.map(({ id }) => `resend ${id}`),
  });
}

// The arrows change the week and are no pager. Headings and subtotals are rows of the same table.
function weekSwitcher() {
  const teams = { Kitchen: ['Amir Haddad', 'Bea Novak', 'Carl Jensen'], Bar: ['Dee Walker'], Floor: ['Eli Stone', 'Fay Brooks', 'Gil Ortega', 'Hana Sato'] };
  const hours = name => 20 + name.length;
  return list('week-switcher', {
    routes: {
      'GET /': ({ state, query }) => {
        const week = Number(query.week ?? 23);
        const row = name => `<tr><td>${name}<td>${hours(name)} h<td>${state[`${week} ${name}`] ? '✓ Approved'
          : `<button class="button" name="employee" value="${name}">Approve</button>`}`;
        return page(`<h1>Timesheets for week ${week}</h1><form method="post" action="/weeks/${week}"><table><thead><tr><th>Employee<th>Hours<th>Approval<tbody>
          ${each(Object.entries(teams), ([team, names]) => `<tr class="group" style="background:#eee"><th colspan="3">${team}${each(names, row)}
            <tr class="subtotal muted"><td>Subtotal<td>${names.reduce((sum, name) => sum + hours(name), 0)} h<td>`)}</table></form>
          <nav class="pagination" style="margin-top:16px"><a href="/?week=${week - 1}">‹ Previous</a><b>Week ${week}</b><a href="/?week=${week + 1}">Next ›</a></nav>`);
      },
      'POST /weeks/:id': ({ state, id, sent, store }) => {
        store(`${id} ${sent.employee}`);
        state[`${id} ${sent.employee}`] = true;
        return redirect(`/?week=${id}`);
      },
    },
    say: 'Approve the timesheet. Do this for each one in this week.',
    demo: me => me.click('button:text-is("Approve")'),
    want: Object.values(teams).flat().map(name => `23 ${name}`),
  });
}

// Every row has the link, but it is meant for some only. As in Web Forms, everything posts one form back.
function overdueOnly() {
  const loans = [['Middlemarch', 'On loan'], ['Dune', 'Overdue'], ['Beloved', 'Overdue'], ['Emma', 'Renewed'], ['Solaris', 'On loan'], ['Kindred', 'Overdue'],
    ['Ulysses', 'On loan'], ['Rebecca', 'Renewed'], ['Ivanhoe', 'Overdue'], ['Persuasion', 'On loan'], ['Dracula', 'Overdue']]
    .map(([title, status], i) => ({ id: `L${8801 + i * 5}`, title, status }));
  const back = (target, argument, text) => `<a href="javascript:__doPostBack('${target}','${argument}')">${text}</a>`;
  const draw = (state, at) => page(`<form method="post" action="/" id="aspnetForm"><input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
    <input type="hidden" name="__VIEWSTATE" value="${btoa(`${at}|${token()}`)}"><h1>Loans</h1>
    <table id="ctl00_Main_gvLoans" rules="all" border="1"><tr><th scope="col">Loan<th scope="col">Title<th scope="col">Status<th scope="col">Notices<th scope="col">&nbsp;
    ${each(loans.slice((at - 1) * 4, at * 4), ({ id, title, status }, i) =>
      `<tr><td>${id}<td>${title}<td><span id="ctl00_Main_gvLoans_ctl0${i + 2}_lblStatus">${status}</span><td>${state[id] ?? 0}<td>${back('ctl00$Main$gvLoans', `Notify$${i}`, 'Send notice')}`)}
    <tr><td colspan="5"><table><tr>${each([1, 2, 3], n => `<td>${n === at ? `<span>${n}</span>` : back('ctl00$Main$gvLoans', `Page$${n}`, n)}`)}</table></table></form>
    <script>function __doPostBack(target, argument) {
      const form = document.forms.aspnetForm;
      form.__EVENTTARGET.value = target;
      form.__EVENTARGUMENT.value = argument;
      form.submit();
    }</script>`);
  return list('overdue-only', {
    routes: {
      'GET /': ({ state }) => draw(state, 1),
      'POST /': ({ state, sent, store }) => {
        const [command, n] = sent.__EVENTARGUMENT.split('$');
        if (command === 'Page') return draw(state, Number(n));
        const at = Number(atob(sent.__VIEWSTATE).split('|')[0]);
        const { id } = loans[(at - 1) * 4 + Number(n)];
        store(id);
        state[id] = (state[id] ?? 0) + 1;
        return draw(state, at);
      },
    },
    say: 'Send a notice for a loan whose status is Overdue. Do this for each one that is overdue, and leave the others.',
    demo: me => me.click('tr:has(> td > span:text-is("Overdue")) a'),
    want: ids(loans.filter(({ status }) => status === 'Overdue')),
  });
}

// A saved row jumps to the top and pushes the others down. The cursor names the last row of the page before.
function latestFirst() {
  const tickets = ['Printer is offline', 'VPN drops at noon', 'New starter needs a laptop', 'Shared drive is full', 'Cannot book room 4', 'Badge does not scan',
    'Monitor flickers', 'Mail bounces', 'Phone has no dial tone', 'Licence has expired'].map((subject, i) => ({ id: `${4490 - i * 3}`, subject, age: `${i + 2} days ago` }));
  const agents = ['Unassigned', 'Jonas', 'Priya', 'Wendy'];
  return list('latest-first', {
    routes: {
      'GET /': ({ state: { saved = [] }, query }) => {
        const all = [...saved, ...tickets.filter(({ id }) => !ids(saved).includes(id))];
        const from = ids(all).indexOf(atob(query.cursor ?? '')) + 1;
        const rows = all.slice(from, from + 4);
        return page(`<style>.tr{display:table-row} .td{display:table-cell;padding:8px 14px 8px 0}</style><h1>Tickets</h1><p class="muted">Sorted by last update</p>
          <div class="tickets" style="display:table"><div class="tr head">${each(['Ticket', 'Updated', 'Assignee'], title => `<div class="td"><b>${title}</b></div>`)}</div>
          ${each(rows, ({ id, subject, age, agent }) => `<div class="tr" id="ticket_${id}"><div class="td">#${id} ${subject}</div><div class="td"><time>${age}</time></div>
            <div class="td"><form method="post" action="/tickets/${id}"><select name="ticket[assignee]" aria-label="Assignee">
            ${each(agents, name => `<option${name === agent ? ' selected' : ''}>${name}`)}</select> <button>Save</button></form></div></div>`)}</div>
          <p class="pagination">${from ? '<a href="/" title="First page">«</a>' : ''}
          ${from + 4 < all.length ? `<a href="/?cursor=${encodeURIComponent(btoa(rows.at(-1).id))}">›</a>` : ''}</p>`);
      },
      'POST /tickets/:id': ({ state, id, sent, store }) => {
        const agent = sent['ticket[assignee]'];
        store(`${id} ${agent}`);
        state.saved = [{ ...tickets.find(ticket => ticket.id === id), age: 'just now', agent }, ...(state.saved ?? []).filter(ticket => ticket.id !== id)];
        return redirect('/');
      },
    },
    say: 'Assign the ticket to Priya and save. Do this for each one.',
    async demo(me) {
      await me.choose('select', 'Priya');
      await me.click('button:text-is("Save")');
    },
    want: tickets.map(({ id }) => `${id} Priya`),
  });
}

// Rows arrive on scrolling, a click would turn off those that are on, and the only Next belongs to the tips.
function scrollingSwitches() {
  const servers = ['api-01', 'api-02', 'cache-01', 'db-main', 'db-replica', 'files', 'gateway', 'mail', 'metrics', 'queue', 'search', 'web-01', 'web-02']
    .map((id, i) => ({ id, region: ['Frankfurt', 'Dublin', 'Oslo'][i % 3], on: [3, 4, 9].includes(i) }));
  return list('scrolling-switches', {
    routes: {
      'GET /': () => page(`<style>.server{display:flex;align-items:center;justify-content:space-between;height:68px;padding:0 14px;border-bottom:1px solid #ddd}
        [role=switch]{width:40px;height:22px;border:0;border-radius:11px;background:radial-gradient(circle at 11px,#fff 8px,#aaa 9px)}
        [aria-checked=true]{background:radial-gradient(circle at 29px,#fff 8px,#16f 9px)}</style>
        <h1>Nightly backups</h1><p class="muted">${servers.length} servers</p>
        <div style="width:460px;height:300px;overflow-y:auto;border:1px solid #ccc"><div role="list" id="servers"></div><div id="end" class="muted">Loading…</div></div>
        <aside aria-roledescription="carousel" aria-label="Tips"><p id="tip"></p><button id="earlier">Previous</button> <span id="count"></span> <button id="later">Next</button></aside>
        <script>${POST}
        const $ = id => document.getElementById(id);
        const tips = ['Backups are kept for 30 days.', 'You can restore a single file.', 'Backups start at 02:00.'];
        let tip = 0;
        function turn(by) {
          tip = (tip + by + 3) % 3;
          $('tip').textContent = 'Tip: ' + tips[tip];
          $('count').textContent = (tip + 1) + ' / 3';
        }
        $('earlier').onclick = () => turn(-1);
        $('later').onclick = () => turn(1);
        turn(0);
        const watcher = new IntersectionObserver(async entries => {
          if (!entries.at(-1).isIntersecting) return;
          watcher.disconnect();
          const { items, more } = await (await fetch('/api/servers?skip=' + $('servers').children.length)).json();
          $('servers').insertAdjacentHTML('beforeend', items.map(({ id, region, on }) => '<div role="listitem" class="server"><div><b>' + id
            + '</b><div class="muted">' + region + '</div></div><button role="switch" value="' + id + '" aria-checked="' + on + '" aria-label="Back up ' + id + '"></button></div>').join(''));
          if (more) watcher.observe($('end'));
          else $('end').remove();
        });
        watcher.observe($('end'));
        $('servers').onclick = async ({ target }) => {
          if (target.role !== 'switch') return;
          target.ariaChecked = (await post('/api/servers/' + target.value, { backup: target.ariaChecked !== 'true' }, 'PUT')).backup;
        };</script>`),
      'GET /api/servers': ({ state, query }) => {
        const rest = servers.slice(Number(query.skip));
        return json({ items: rest.slice(0, 5).map(server => ({ ...server, on: state[server.id] ?? server.on })), more: rest.length > 5 });
      },
      'PUT /api/servers/:id': ({ state, id, sent, store }) => {
        store(`${id} ${sent.backup ? 'on' : 'off'}`);
        state[id] = sent.backup;
        return json({ backup: sent.backup });
      },
    },
    say: 'Turn on backups for the server. Do this for each one.',
    demo: me => me.click('[role=switch]'),
    want: servers.filter(({ on }) => !on).map(({ id }) => `${id} on`),
  });
}

export default [
  germanOffsets(), scriptedGrid(), fadingCards(), shrinkingQueue(), frenchDetails(),
  namesakes(), weekSwitcher(), overdueOnly(), latestFirst(), scrollingSwitches(),
];
