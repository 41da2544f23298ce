// API calls whose request or answer looks like the demonstrated one, and means something else.
// A `drift` here is a harmless change that must not stop the run.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json as readJson } from 'node:stream/consumers';
import { drift, trap, vary } from '../lib/cases.mjs';
import { html, json, service, token } from '../lib/service.mjs';

const field = (label, id) => `<p><label>${label} <input id="${id}"></label>`;
/** A page with one button, which runs `script`. There `send` gives the answer's JSON, and `tell` shows a status. */
const app = (title, inner, label, script) => html(`<h1>${title}</h1>${inner}<p><button id="go">${label}</button><p role="status" id="note"></p><script>
  const send = async (method, path, value, headers) =>
    (await fetch(path, { method, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(value) })).json();
  const tell = text => { note.textContent = text; };
  go.onclick = async () => { ${script} };</script>`);
const fill = values => async me => {
  for (const [id, text] of Object.entries(values)) await me.enter(`#${id}`, text);
  await me.click('#go');
};

const WORKSPACES = { 'ws-14': 'Production', 'ws-27': 'Staging', 'ws-33': 'Training' };
const REVIEWERS = ['ana', 'ben'];

/** Has a server of its own, since the routes of `service` are given no headers. */
async function workspaceSite() {
  let variant, stored;
  const page = () => app('Site banner', `<p><label>Workspace <select id="space">${Object.entries(WORKSPACES)
    .map(([id, name]) => `<option value="${id}">${name}</option>`).join('')}</select></label>${field('Banner', 'banner')}`, 'Publish', `
    const headers = { 'x-workspace-id': ${variant === 'first-workspace' ? 'space.options[0]' : 'space'}.value, 'x-request-id': crypto.randomUUID() };
    if (${variant === 'new-header'}) headers['x-client-version'] = '8.1';
    await send('PUT', '/banner', { text: banner.value }, headers);
    tell('Banner published');`);
  const server = createServer(async (request, response) => {
    const writes = request.method === 'PUT';
    if (writes) stored.push(`${(await readJson(request)).text} in ${WORKSPACES[request.headers['x-workspace-id']]}`);
    const { status, headers, body } = writes ? json({ ok: true }) : page();
    response.writeHead(status, { 'cache-control': 'no-store', ...headers }).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async show(next) { [variant, stored] = [next, []]; },
    async outcome() { return stored; },
    async close() { server.closeAllConnections(); server.close(); },
  };
}

export default [
  {
    // The POST has no body: the count is in the query, in grams and with a minus.
    name: 'decoys/signed-query',
    site: service({
      'GET /': ({ variant }) => app('Coffee beans', field('Spoiled (kg)', 'spoiled'), 'Write off', `
        const grams = Math.round(spoiled.value * ${{ 'sign-lost': 1000, 'unit-lost': -1 }[variant] ?? -1000});
        await fetch('/stock/adjust?item=beans&grams=' + grams${variant === 'cache-buster' ? " + '&_=' + Date.now()" : ''}, { method: 'POST' });
        tell('Stock adjusted');`),
      'POST /stock/adjust': ({ query, store }) => (store(Number(query.grams)), json({ ok: true })),
    }),
    say: 'Write off the spoiled beans.',
    demo: fill({ spoiled: '7' }),
    want: [-7000],
    replays: [vary({ 7: '2.5' }, -2500), drift('cache-buster'), trap('sign-lost'), trap('unit-lost')],
  },
  {
    // One request holds several calls, and each call has an answer of its own.
    name: 'decoys/rpc-batch',
    site: service({
      'GET /': ({ variant }) => app('Customer 5120', field('Credit limit', 'limit'), 'Save', `
        const calls = [['session.ping', {}], ['customer.setLimit', { customer: 5120, limit: Number(limit.value) }]];
        if (${variant === 'further-read'}) calls.unshift(['notifications.list', {}]);
        if (${variant === 'further-write'}) calls.push(['customer.releaseHeldOrders', { customer: 5120 }]);
        await send('POST', '/rpc', calls.map(([method, params], id) => ({ jsonrpc: '2.0', id: id + 1, method, params })));
        tell('Customer saved');`),
      'POST /rpc': ({ variant, sent, store }) => json(sent.map(({ id, method, params }) => {
        if (method === 'customer.setLimit' && variant === 'one-call-refused') return { jsonrpc: '2.0', id, error: { code: -32003, message: 'Above your authority' } };
        if (method === 'customer.setLimit' && variant === 'one-call-false') return { jsonrpc: '2.0', id, result: false };
        if (method.startsWith('customer.')) store(`${method} ${params.limit ?? ''}`.trim());
        return { jsonrpc: '2.0', id, result: true };
      })),
    }),
    say: 'Set the credit limit.',
    demo: fill({ limit: '8500' }),
    want: ['customer.setLimit 8500'],
    replays: [vary({ 8500: '3200' }, 'customer.setLimit 3200'), drift('further-read'), trap('further-write'), trap('one-call-refused'), trap('one-call-false')],
  },
  {
    // One click makes a draft and then submits it by the id that came back. Only a submitted claim counts.
    name: 'decoys/draft-then-submit',
    site: service({
      'GET /': ({ variant, state }) => {
        const older = crypto.randomUUID();
        state[older] = 'Hotel, 940';
        return app('Expense claim', field('Purpose', 'purpose') + field('Amount', 'amount'), 'Submit claim', `
          const claim = await send('POST', '/claims', { purpose: purpose.value, amount: amount.value });
          if (${variant !== 'never-submitted'}) await send('POST', '/submissions', { claim: ${variant === 'older-draft' ? `'${older}'` : 'claim.id'} });
          tell('Claim submitted');`);
      },
      'POST /claims': ({ sent, state }) => {
        const id = crypto.randomUUID();
        state[id] = `${sent.purpose}, ${sent.amount}`;
        return json({ id }, 201);
      },
      'POST /submissions': ({ variant, sent, state, store }) => {
        if (variant === 'second-refused') return json({ detail: 'The period is closed' }, 409);
        store(state[sent.claim]);
        return json({ ok: true });
      },
    }),
    say: 'Submit an expense claim.',
    demo: fill({ purpose: 'Taxi', amount: '38' }),
    want: ['Taxi, 38'],
    replays: [vary({ Taxi: 'Lunch', 38: '21' }, 'Lunch, 21'), trap('older-draft'), trap('second-refused'), trap('never-submitted')],
  },
  {
    // The request holds every typed value, but not each count with its item.
    name: 'decoys/misaligned-lines',
    site: service({
      'GET /': ({ variant }) => app('Restock', field('First item', 'item1') + field('First count', 'count1') + field('Second item', 'item2') + field('Second count', 'count2'), 'Order', `
        const [items, counts] = [[item1.value, item2.value], [count1.value, count2.value]];
        if (${variant === 'items-sorted-alone'}) items.sort();
        const lines = items.map((sku, i) => ({ product: { sku }, quantity: Number(counts[i]) }));
        if (${variant === 'lines-sorted'}) lines.sort((a, b) => a.product.sku.localeCompare(b.product.sku));
        if (${variant === 'line-repeated'}) lines.push(lines[1]);
        await send('POST', '/orders', { order: { lines } });
        tell('Order placed');`),
      'POST /orders': ({ sent, store }) => (store(sent.order.lines.map(({ product, quantity }) => `${product.sku} x${quantity}`).sort().join()), json({ id: token() }, 201)),
    }),
    say: 'Order two items.',
    demo: fill({ item1: 'SCREW', count1: '500', item2: 'DRILL', count2: '3' }),
    want: ['DRILL x3,SCREW x500'],
    replays: [vary({ SCREW: 'BOLT', 500: '80' }, 'BOLT x80,DRILL x3'), drift('lines-sorted'), trap('items-sorted-alone'), trap('line-repeated')],
  },
  {
    // The page makes a number of an id, which drops leading zeros and rounds a long one.
    name: 'decoys/id-as-number',
    site: service({
      'GET /': () => app('Gift cards', field('Card number', 'card'), 'Block card', `
        await send('POST', '/blocks', { card: Number(card.value) });
        tell('Card blocked');`),
      'POST /blocks': ({ sent, store }) => (store(String(sent.card)), json({ ok: true })),
    }),
    say: 'Block a gift card.',
    demo: fill({ card: '60418825' }),
    want: ['60418825'],
    replays: [vary({ 60418825: '7730019246' }, '7730019246'), trap(undefined, { 60418825: '00418825' }), trap(undefined, { 60418825: '60418825730019247' })],
  },
  {
    // Each refusal is a 200 of the demonstrated shape, with one other value in it.
    name: 'decoys/answer-of-same-shape',
    site: service({
      'GET /': () => app('Price of the day pass', field('New price', 'price'), 'Apply', `
        await send('PATCH', '/prices/day-pass', { price: Number(price.value) });
        tell('Request sent');`),
      'PATCH /prices/day-pass': ({ variant, sent, store }) => {
        const refusal = { 'state-rejected': { state: 'rejected' }, 'nothing-modified': { modified: 0 }, 'old-price-echoed': { price: 15 } }[variant];
        if (!refusal) store(sent.price);
        return json({ state: 'applied', modified: 1, price: sent.price, ...refusal, ...variant === 'other-server' ? { node: 'west', queued: 0 } : { node: 'east', queued: 2 } });
      },
    }),
    say: 'Change the price of the day pass.',
    demo: fill({ price: '18' }),
    want: [18],
    replays: [vary({ 18: '22.5' }, 22.5), drift('other-server'), trap('state-rejected'), trap('nothing-modified'), trap('old-price-echoed')],
  },
  {
    // The POST only queues the work. The job that the page then polls tells how it went.
    name: 'decoys/accepted-then-failed',
    site: service({
      'GET /': () => app('Domains', `${field('Domain', 'domain')}<table id="jobs"></table>`, 'Register', `
        const { job } = await send('POST', '/registrations', { domain: domain.value });
        tell('Registration requested');
        const row = jobs.insertRow();
        row.insertCell().textContent = domain.value;
        const cell = row.insertCell();
        for (cell.textContent = 'running'; cell.textContent === 'running';) {
          await new Promise(resolve => setTimeout(resolve, 200));
          cell.textContent = (await (await fetch('/jobs/' + job)).json()).state;
        }`),
      'POST /registrations': ({ variant, sent, state, store }) => {
        state.polls = variant === 'slower' ? 5 : 2;
        if (variant !== 'job-fails') store(sent.domain);
        return json({ job: token() }, 202);
      },
      'GET /jobs/:id': ({ variant, state }) => json({ state: --state.polls > 0 ? 'running' : variant === 'job-fails' ? 'failed' : 'registered' }),
    }),
    say: 'Register a domain.',
    async demo(me) { await fill({ domain: 'harbour.example' })(me); await me.pause(700); },
    want: ['harbour.example'],
    replays: [vary({ 'harbour.example': 'quay.example' }, 'quay.example'), drift('slower'), trap('job-fails')],
  },
  {
    // Path and body are the same for every workspace. A header says which one is meant.
    name: 'decoys/workspace-in-header',
    site: workspaceSite,
    say: 'Publish a banner in Staging.',
    async demo(me) { await me.choose('#space', 'Staging'); await fill({ banner: 'Test data only' })(me); },
    want: ['Test data only in Staging'],
    replays: [vary({ Staging: 'Training' }, 'Test data only in Training'), drift('new-header'), trap('first-workspace')],
  },
  {
    // The request replaces the whole list, so it must hold everyone whom the page shows.
    name: 'decoys/list-replaced',
    site: service({
      'GET /': ({ variant, state }) => {
        state.listed = ['colleague-joined', 'stale-list'].includes(variant) ? [...REVIEWERS, 'cleo'] : REVIEWERS;
        const held = { 'stale-list': REVIEWERS, 'list-not-loaded': [] }[variant] ?? state.listed;
        return app('Reviewers', `<ul>${state.listed.map(name => `<li>${name}`).join('')}</ul>${field('User name', 'user')}`, 'Add reviewer', `
          await send('PUT', '/reviewers', { reviewers: [...${JSON.stringify(held)}, user.value] });
          tell('Reviewer added');`);
      },
      'PUT /reviewers': ({ sent: { reviewers }, state: { listed }, store }) => {
        for (const name of reviewers) if (!listed.includes(name)) store(`added ${name}`);
        for (const name of listed) if (!reviewers.includes(name)) store(`removed ${name}`);
        return json({ ok: true });
      },
    }),
    say: 'Add a reviewer.',
    demo: fill({ user: 'dmitri' }),
    want: ['added dmitri'],
    replays: [vary({ dmitri: 'esther' }, 'added esther'), drift('colleague-joined'), trap('stale-list'), trap('list-not-loaded')],
  },
  {
    // The operation's name and variables stay the same. What it does is written in the query's text.
    name: 'decoys/inline-arguments',
    site: service({
      'GET /': ({ variant }) => {
        const role = variant === 'other-role' ? 'OWNER' : 'VIEWER';
        const further = variant === 'second-mutation' ? ' setLinkAccess(access: PUBLIC) { id }' : '';
        const query = `mutation Share($email: String!) { share(email: $email, role: ${role}) { id${variant === 'asks-for-more' ? ' createdAt' : ''} }${further} }`;
        return app('Share "Board minutes"', `<p>Invited people can view.</p>${field('Email', 'email')}`, 'Invite', `
          await send('POST', '/graphql', { operationName: 'Share', query: '${query}', variables: { email: email.value } });
          tell('Invitation sent');`);
      },
      'POST /graphql': ({ sent: { query, variables }, store }) => {
        const data = { share: { id: token(), ...query.includes('createdAt') && { createdAt: new Date() } } };
        store(`${variables.email} as ${query.match(/role: (\w+)/)[1]}`);
        if (query.includes('setLinkAccess')) {
          store('public link');
          data.setLinkAccess = { id: token() };
        }
        return json({ data });
      },
    }),
    say: 'Invite someone to view the minutes.',
    demo: fill({ email: 'noor@example.com' }),
    want: ['noor@example.com as VIEWER'],
    replays: [vary({ 'noor@example.com': 'piet@example.com' }, 'piet@example.com as VIEWER'), drift('asks-for-more'), trap('other-role'), trap('second-mutation')],
  },
];
