// Two sites with chores to do. Each element with the class `at` takes one line.

/** Senders below the fold. Each has a button, a question to confirm, and then goes. */
export function showSubscriptions(site, senders) {
  site.pages['/gone'] = ({ form }) => { senders.splice(senders.indexOf(form.sender), 1); return ''; };
  site.pages['/'] = () => `<h1 style="height:1200px;margin:0">Subscriptions</h1>
    <div id=senders style="min-height:900px">${senders.map((name, i) => `<div class="at sender"><button onclick="ask(parentNode)">Unsubscribe</button><b>${name}</b> <span>${i + 3} mails</span></div>`).join('')}</div>
    <dialog id=question style="inset:0;margin:0;padding:0;border:0"><p class=at id=words></p><p class=at><button id=yes>Confirm</button></p></dialog>
    <script>function ask(row) {
      const sender = row.querySelector('b').textContent;
      words.textContent = 'Stop mail from ' + sender + '?';
      question.showModal();
      yes.onclick = () => fetch('/gone', { method: 'POST', body: new URLSearchParams({ sender }) }).then(() => { question.close(); setTimeout(() => row.remove(), 80); });
    }</script>`;
}

export const day = offset => new Date(Date.now() + offset * 86_400_000).toLocaleDateString('en-US', { dateStyle: 'long' });

/** `launches` are `[name, days from today, founders]`, three to a page. `/sheet` adds a row for each entry. */
export function showLaunches(site, launches) {
  site.pages['/'] = ({ request }) => {
    const page = Number(new URL(request.url, site.url).searchParams.get('page') ?? 0);
    const cards = launches.slice(3 * page, 3 * page + 3).map(([name, offset]) => `<article class=at><a class=title href="/launch/${name}">${name}</a><time>${day(offset)}</time></article>`);
    return `<main>${cards.join('')}</main><nav>${3 * page + 3 < launches.length ? `<a href="?page=${page + 1}">Next</a>` : ''}</nav>`;
  };
  for (const [name, , founders] of launches) {
    const people = founders.map(founder => `<li class=at><a href="/people/${founder}">${founder}</a><span class=role>Founder</span></li>`);
    site.pages[`/launch/${name}`] = `<h1 class=at>${name}</h1><ul class=founders style="margin:0;padding:0">${people.join('')}</ul>`;
  }
  site.pages['/sheet'] = ({ request }) => `<form method=post><label class=at><input name=who>Founder</label><label class=at><input name=profile>Profile</label>
    <p class=at><button>Add row</button></p></form>${request.method === 'POST' ? '<p role=status>The row was added</p>' : ''}`;
}

/** A form that takes a name and a code, with its plan. The name "bad" is refused. */
export async function showForm(mynah, site, name = 'send', rest = {}) {
  site.pages['/'] = '<form method=post action=/sent><label>Name <input name=name></label><label>Code <input name=code></label><button>Send</button></form>';
  site.pages['/sent'] = ({ form }) => (form.name === 'bad' ? '<p role=alert>Error: that name is invalid</p>' : `<p>Thanks</p><b id=receipt>=R-${form.code}</b>`);
  const fill = (label, value) => ({ action: 'fill', target: { strategy: 'label', value: label }, value });
  await mynah.save(name, [
    { action: 'navigate', value: site.url }, fill('Name', '{name}'), fill('Code', '{post_code}'),
    { action: 'click', target: { strategy: 'role', role: 'button', name: 'Send' }, assert: { kind: 'visibleText', expect: 'Thanks' } },
    { action: 'extract', target: { strategy: 'css', value: '#receipt' }, into: 'receipt' },
  ], { vars: { name: 'Acme', post_code: '1000' }, ...rest });
}
