// The sites of the whole chores: a shop's orders, a ledger, an inbox with its senders, reports, and invoices with lines.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

const query = request => new URL(request.url, 'http://site').searchParams;
const field = (label, name, value = '') => `<p><label>${label} <input name="${name}" value="${value}"></label>`;

/** An order is `[number, customer, total]`. The newest comes first, four to a page, and only its own page has its total. */
export function showOrders(site, orders) {
  site.pages['/'] = ({ request }) => {
    const [page, all] = [Number(query(request).get('page') ?? 1), orders.toReversed()];
    const rows = all.slice(4 * page - 4, 4 * page).map(([number, customer]) => `<tr><td><a href="/orders/${number}">${number}</a><td>${customer}`);
    const numbers = Array.from({ length: Math.ceil(all.length / 4) }, (_, i) => (i + 1 === page ? `<b>${page}</b>` : `<a href="/?page=${i + 1}">${i + 1}</a>`));
    return `<h1>Orders</h1><table><thead><tr><th>Order<th>Customer<tbody>${rows.join('')}</table><p>${numbers.join(' ')}</p>`;
  };
  for (const [number, , total] of orders) site.pages[`/orders/${number}`] = `<h1>Order ${number}</h1><dl><dt>Total<dd>${total}</dl>`;
}

export function showLedger(site) {
  site.pages['/'] = `<h1>New entry</h1><form method=post action=/entries>${field('Reference', 'reference')}${field('Client', 'client')}${field('Amount', 'amount')}<button>Book</button></form>`;
  site.pages['/entries'] = '<h1>The entry was saved</h1>';
}

const SENDER_PAGES = {
  button: list => `<h1>Leave this mailing list</h1><form method=post action=/leave><input type=hidden name=list value=${list}><button>Confirm</button></form>`,
  reason: list => `<h1>We are sorry to see you go</h1><form method=post action=/reasons><input type=hidden name=list value=${list}>
    <p><label><input type=radio name=why value=often>Too many mails</label><p><label><input type=radio name=why value=other>Something else</label><p><button>Send feedback</button></form>`,
  switch: list => `<h1>Your mail preferences</h1><form method=post action=/preferences><input type=hidden name=list value=${list}>
    <p><label><input type=checkbox name=none>No mail at all</label><p><button>Store preferences</button></form>`,
  login: () => '<h1>Members only</h1><p>Call us to manage your account.',
};

/** A mail is `[sender, kind]`, where a personal one has no kind. `senders` has a site for each kind. */
export function showInbox(site, senders, mails) {
  site.pages['/'] = `<h1>Inbox</h1><ul>${mails.map(([from], id) => `<li class=mail><a href="/mail/${id + 11}">${from}</a> <span>News for you</span></li>`).join('')}</ul>`;
  mails.forEach(([from, kind], id) => {
    const list = from.replace(' ', '');
    site.pages[`/mail/${id + 11}`] = `<h1>${from}</h1><p>Hello again.</p>${kind ? `<p><a target=_blank href="${senders[kind].url}/u/${list}">Unsubscribe</a></p>` : ''}`;
    if (kind) Object.assign(senders[kind].pages, { [`/u/${list}`]: SENDER_PAGES[kind](list) }, ...['/leave', '/reasons', '/preferences'].map(path => ({ [path]: '<h1>You have been removed</h1>' })));
  });
}

/** `refunds(day)` gives that day's figure. */
export function showReports(site, refunds) {
  site.pages['/'] = `<h1>Reports</h1><form action=/report>${field('Day', 'day')}<button>Show</button></form>`;
  site.pages['/report'] = ({ request }) => {
    const day = query(request).get('day');
    return `<h1>Daily report</h1><dl><dt>Sales<dd>€9,100.00<dt>Refunds<dd id=refunds>${refunds(day)}</dl><a href="/export?day=${day}">Download</a>`;
  };
  site.pages['/export'] = ({ request, response }) => {
    response.setHeader('content-disposition', 'attachment; filename=export.csv');
    return `Report of ${query(request).get('day')}`;
  };
}

export function showInvoiceForm(site) {
  site.pages['/'] = `<h1>New invoice</h1><form method=post action=/invoices>${field('Customer', 'customer')}
    <table><thead><tr><th>Description<th>Quantity<th>Price<tbody id=lines></table><p><button type=button id=add>Add line</button><p><button>Save</button></form>
    <script>(add.onclick = () => {
      const cell = (name, value = '') => '<td><input name="lines[' + lines.rows.length + '][' + name + ']" value="' + value + '">';
      lines.insertAdjacentHTML('beforeend', '<tr>' + cell('text') + cell('count', '1') + cell('price') + '<input type=hidden name="lines[' + lines.rows.length + '][unit]" value=piece>');
    })()</script>`;
  site.pages['/invoices'] = '<h1>The invoice was saved</h1>';
}

/** A mail server that keeps the text of each mail, with its envelope. */
export async function startMailServer() {
  const mails = [];
  const server = createServer(async link => {
    let [mail, isText] = ['', false];
    link.on('error', () => {}).write('220 ready\r\n');
    for await (const line of createInterface({ input: link })) {
      const [wasText, isEnd] = [isText, isText && line === '.'];
      mail += `${line}\n`;
      isText = wasText ? !isEnd : line === 'DATA';
      if (isEnd) mails.push(mail);
      if (!wasText || isEnd) link.write(isText ? '354 go on\r\n' : line === 'QUIT' ? '221 bye\r\n' : '250 ok\r\n');
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `smtp://127.0.0.1:${server.address().port}`, mails, close: () => server.close() };
}
