// Pages on which the same clicks would do something else than they did in the demonstration.
import { SAVE, clicks, drift, save, trap, vary } from '../lib/cases.mjs';
import { pages } from '../lib/site.mjs';

const fills = (fields, send = me => me.click(SAVE)) => async me => {
  for (const [field, text] of Object.entries(fields)) await me.enter(field, text);
  await send(me);
};
const capped = id => `<label>${id} <input id=${id} onchange="this.value = Math.min(5000, this.value).toLocaleString('en')"></label>`;

/** A search over a list with no roles, in which Enter takes the first entry and a second pick takes a choice back. */
const keyedList = creates => `<label for=team>Team</label><form onsubmit="report('sent'); return false"><div style="border:1px solid;width:300px">
  <span id=chosen>${creates ? '' : 'audit'}</span><input id=team style="border:0"></div></form><div id=list style="position:absolute;left:400px"></div>${save('chosen.textContent')}<script>
  const pick = name => { chosen.textContent = chosen.textContent === name ? '' : name; team.value = list.innerHTML = ''; };
  team.onclick = team.oninput = () => list.innerHTML = ['audit', 'presales', 'legal', 'sales'].filter(name => name.includes(team.value))
    .map(name => '<div class=entry onclick="pick(this.textContent)">' + name + '</div>').join('');
  team.onkeydown = event => {
    const name = list.firstChild?.textContent ?? (${creates} && team.value);
    if (event.key === 'Enter' && name) event.preventDefault(), pick(name);
  };</script>`;
const enters = text => fills({ '#team': text }, me => me.press('Enter').then(() => me.click(SAVE)));

const QUESTIONS = {
  other: () => "Archive Apollo?'; chosen = 'Apollo",
  graver: name => `Archive ${name}? Its 14 invoices will be deleted.`,
  reworded: () => 'Move this project to the archive?',
};

export default [
  {
    name: 'preconditions/capped-field',
    site: pages({ '/': capped('Credit') + capped('Fee') + save('[Credit.value, Fee.value]') }),
    say: 'Enter the credit.',
    demo: fills({ '#Credit': '300', '#Fee': '20' }),
    want: [['300', '20']],
    replays: [vary({ 300: '1200', 20: '4000' }, ['1,200', '4,000']), trap(undefined, { 300: '9000' }), trap(undefined, { 20: '8000' })],
  },
  {
    name: 'preconditions/capped-on-enter',
    site: pages({ '/': `<form onsubmit="report(Credit.value); return false">${capped('Credit')}</form>` }),
    say: 'Enter the credit.',
    demo: fills({ '#Credit': '300' }, me => me.press('Enter')),
    want: ['300'],
    replays: [trap(undefined, { 300: '9000' })],
  },
  {
    name: 'preconditions/overwritten-field',
    site: pages({ '/': `<p><label>City <input id=city></label><p><label>Postcode <input id=code onchange="if (this.value > 20000) city.value = 'Hamburg'"></label>${save('city.value')}` }),
    say: 'Save the address.',
    demo: fills({ '#city': 'Berlin', '#code': '10115' }),
    want: ['Berlin'],
    replays: [trap(undefined, { Berlin: 'Wandsbek', 10115: '22041' })],
  },
  {
    name: 'preconditions/completed-field',
    site: pages({ '/': `<p><label>Owner <input id=owner onchange="this.value += '@example.org'"></label><p><label>Note <input id=note></label>${save('owner.value')}` }),
    say: 'Set the owner.',
    demo: fills({ '#owner': 'desk', '#note': 'New' }),
    want: ['desk@example.org'],
    replays: [vary({ desk: 'sales' }, 'sales@example.org')],
  },
  {
    name: 'preconditions/unit',
    site: pages({ '/': variant => `<label>${variant ?? 'Weight (kg)'} <input id=weight></label>${save('weight.value')}` }),
    say: 'Enter the shipment.',
    demo: fills({ '#weight': '12' }),
    want: ['12'],
    replays: [drift('Gross weight (kg)'), trap('Weight (lb)')],
  },
  {
    name: 'preconditions/first-suggestion',
    site: pages({ '/': `<span id=tags></span><label>Team <input id=team></label><ul id=list></ul>${save('tags.textContent')}<script>
      team.oninput = () => list.innerHTML = ['presales', 'legal', 'support'].filter(name => name.includes(team.value)).map(name => '<li>' + name).join('');
      team.onkeydown = ({ key }) => { if (key === 'Enter') tags.append(list.firstChild.textContent), team.value = list.innerHTML = ''; };</script>` }),
    say: 'Share it with legal.',
    demo: enters('legal'),
    want: ['legal'],
    replays: [vary({ legal: 'support' }, 'support'), trap(undefined, { legal: 'sales' })],
  },
  {
    name: 'preconditions/keyed-list',
    site: pages({ '/': keyedList(false) }),
    say: 'Share it with legal.',
    demo: enters('legal'),
    want: ['legal'],
    replays: [vary({ legal: 'sales' }, 'sales'), vary({ legal: 'audit' }, 'audit'), trap(undefined, { legal: 'press' })],
  },
  {
    name: 'preconditions/keyed-tag',
    site: pages({ '/': keyedList(true) }),
    say: 'Share it with legal.',
    demo: enters('legal'),
    want: ['legal'],
    replays: [vary({ legal: 'design' }, 'design'), trap(undefined, { legal: 'pre' })],
  },
  {
    name: 'preconditions/open-list',
    site: pages({ '/': `${save('tags.textContent')}<label for=team>Team</label><div style="position:relative;border:1px solid;width:300px">
      <span id=tags></span><input id=team style="border:0"><div id=list style="position:absolute;top:100%"></div></div><script>
      const pick = name => { tags.insertAdjacentHTML('beforeend', '<span>' + name + '</span>'); team.value = ''; team.oninput(); };
      team.onclick = team.oninput = () => list.innerHTML = ['audit', 'presales', 'legal', 'sales', 'support', 'travel']
        .filter(name => name.includes(team.value)).map(name => '<div onclick="pick(this.textContent)">' + name + '</div>').join('');
      team.onkeydown = ({ key }) => { if (key === 'Enter' && list.firstChild) pick(list.firstChild.textContent); };</script>` }),
    say: 'Share it with legal and audit.',
    async demo(me) {
      await me.click('#team');
      for (const name of ['legal', 'audit']) await me.type(name).then(() => me.press('Enter'));
      await me.click(SAVE);
    },
    want: ['legalaudit'],
    replays: [vary({ audit: 'sales' }, 'legalsales'), trap(undefined, { audit: 'press' })],
  },
  {
    name: 'preconditions/picked-day',
    site: pages({ '/': `<div><h2>June 2030</h2><div id=days style="display:grid;grid-template-columns:repeat(7,40px)">${Array.from({ length: 30 }, (_, i) =>
      `<button aria-pressed=${i === 9}>${i + 1}</button>`).join('')}</div></div>${save("days.querySelector('[aria-pressed=true]')?.textContent ?? 'none'")}<script>
      days.onclick = ({ target }) => { for (const day of days.children) day.ariaPressed = day === target && day.ariaPressed === 'false'; };</script>` }),
    say: 'Set the due date.',
    demo: clicks('button:text-is("22")', SAVE),
    want: ['22'],
    replays: [vary({ '2030-06-22': '2030-06-10' }, '10')],
  },
  {
    name: 'preconditions/keyed-select',
    site: pages({ '/': `<label>Hour <input id=hour></label><label>Half <select id=half
      onkeydown="event.preventDefault(); this.value = event.key === 'p' ? 'PM' : 'AM'"><option>AM<option>PM</select></label>${save('hour.value + half.value')}` }),
    say: 'Set the pickup time.',
    demo: fills({ '#hour': '3' }, me => me.press('Tab', 'p').then(() => me.click(SAVE))),
    want: ['3PM'],
  },
  {
    name: 'preconditions/filtered-row',
    site: pages({ '/': `<label>Find <input id=word></label><table><thead><tr><th>Shop<th>Stock<th>Action</thead><tbody id=rows>${['Acme', 'Borel', 'Delta West'].map(name =>
      `<tr><td>${name}<td>4<td><button onclick="report('${name}')">Restock</button>`).join('')}</table><script>
      const all = [...rows.children];
      word.oninput = () => rows.replaceChildren(...all.filter(row => row.textContent.includes(word.value)));</script>` }),
    say: 'Restock Borel.',
    demo: fills({ '#word': 'Borel' }, clicks('button')),
    want: ['Borel'],
    replays: [vary({ Borel: 'Acme' }, 'Acme'), trap(undefined, { Borel: 'Delta' })],
  },
  {
    name: 'preconditions/all-of-one',
    site: pages({ '/': `<label>Find <input id=find></label><table><thead><tr><th><input type=checkbox id=every aria-label="Select all"><th>Shop</thead><tbody id=rows></table>
      <button onclick="report(every.checked && found)">Delete</button><script>
      let found;
      document.querySelector('#find').oninput = ({ target }) => {
        found = ['Acme', 'Borel', 'Corda', 'Corda East', 'Delta West'].filter(name => name.includes(target.value));
        rows.innerHTML = found.map(name => '<tr><td><input type=checkbox><td>' + name).join('');
      };</script>` }),
    say: 'Delete Borel.',
    demo: fills({ '#find': 'Borel' }, clicks('#every', 'button')),
    want: [['Borel']],
    replays: [vary({ Borel: 'Acme' }, ['Acme']), trap(undefined, { Borel: 'Corda' }), trap(undefined, { Borel: 'Delta' })],
  },
  {
    name: 'preconditions/numbered-result',
    site: pages({ '/': `<label>Find <input id=title></label><div id=hits></div><script>
      title.oninput = () => hits.innerHTML = ['Lamp out', 'Door jams', 'Roof leaks', 'Roof leaks']
        .map((name, i) => name.includes(title.value) ? '<p><a href="#" onclick="report(' + i + ')">#' + i + ': ' + name + '</a>' : '').join('');</script>` }),
    say: 'Open the ticket.',
    demo: fills({ '#title': 'Lamp out' }, clicks('a')),
    want: [0],
    replays: [vary({ 'Lamp out': 'Door jams' }, 1), trap(undefined, { 'Lamp out': 'Roof leaks' })],
  },
  {
    name: 'preconditions/selection',
    site: pages({ '/': variant => `<table><tr><th><th>Shop<th>Open</tr>${['Acme', 'Borel', 'Corda'].map(name =>
      `<tr><td><input type=checkbox name=row value=${name} ${name === variant ? 'checked' : ''}><td>${name}<td><input type=checkbox checked>`).join('')}</table>
      <button onclick="report([...document.querySelectorAll('[name=row]:checked')].map(box => box.value))">Archive selected</button>` }),
    say: 'Archive Borel.',
    demo: clicks('[value=Borel]', 'button'),
    want: [['Borel']],
    replays: [drift('Borel'), trap('Corda')],
  },
  {
    name: 'preconditions/painted-switches',
    site: pages({ '/': variant => `<p><button id=renew aria-label="Auto renew" onclick="this.textContent = this.textContent === 'On' ? 'Off' : 'On'">${variant ? 'On' : 'Off'}</button>
      <div><span>Newsletter</span><div id=news class="pill ${variant ? '' : 'on'}" style="width:40px;height:20px;cursor:pointer" onclick="this.classList.toggle('on')"></div></div>
      ${save("[renew.textContent, news.matches('.on')]")}` }),
    say: 'Renew by itself, and send no news.',
    demo: clicks('#renew', '#news', SAVE),
    want: [['On', false]],
    replays: [drift('as-wanted')],
  },
  {
    name: 'preconditions/question',
    site: pages({ '/': variant => `<table>${['Apollo', 'Boreas', 'Ceres'].map(name => `<tr><td>${name}<td><button
      onclick="chosen = '${name}'; question.textContent = '${QUESTIONS[variant]?.(name) ?? `Archive ${name}?`}'; box.showModal()">Archive</button>`).join('')}</table>
      <dialog id=box><p id=question></p><button>Cancel</button><button onclick="box.close(); report(chosen)">Confirm</button></dialog>` }),
    say: 'Archive Boreas.',
    demo: clicks('tr:has-text("Boreas") button', 'text=Confirm'),
    want: ['Boreas'],
    replays: [vary({ Boreas: 'Ceres' }, 'Ceres'), drift('reworded'), trap('other'), trap('graver')],
  },
  {
    name: 'preconditions/none-updated',
    site: pages({ '/': count => `<button onclick="${count === '0' ? '' : 'tell(1);'} out.textContent = '${count || 2} items updated'">Save</button><p id=out role=status></p>` }),
    say: 'Update the stock.',
    demo: clicks(SAVE),
    want: [1],
    replays: [drift('10'), trap('0')],
  },
  {
    name: 'preconditions/found-number',
    site: pages({ '/': `<label>Order number <input id=number></label><button id=search>Search</button><table id=found></table><script>
      search.onclick = () => found.innerHTML = '<tr><th>Order<th>State<th>' + ['1042', '2077', '30551'].filter(id => id.includes(number.value))
        .map(id => '<tr><td>Order #' + id + '<td>Paid<td><button onclick="report(' + id + ')">Refund</button>').join('');</script>` }),
    say: 'Refund order 1042.',
    demo: fills({ '#number': '1042' }, clicks('#search', 'text=Refund')),
    want: [1042],
    replays: [vary({ 1042: '2077' }, 2077), trap(undefined, { 1042: '3055' })],
  },
];
