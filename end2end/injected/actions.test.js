import { byRole, css, expect, invoices, query, rowKey, test } from './harness.js';

const CLICK = { use: 'click' };
const LOG_CLICKS = `<script>clicks = []; onclick = event => clicks.push(event.target.id)</script>`;
const cover = content => `<div id="cover" style="position: fixed; inset: 0; background: white">${content}</div>`;

test.describe('hit testing', () => {
  test('an element is scrolled into view and clicked', async ({ tab }) => {
    await tab.open(`<button id="far" style="margin-top: 2000px">Go</button>${LOG_CLICKS}`);
    await tab.click((await tab.seek(css('#far'), CLICK)).point);
    expect(await tab.call('inputOutcome')).toBe('landed');
    expect(await tab.read('clicks')).toEqual(['far']);
  });

  test('a disabled or covered element is blocked', async ({ tab }) => {
    await tab.open(`<button id="off" disabled>Go</button> <button id="on">Go</button>${cover('Please wait')}`);
    expect(await tab.seek(css('#off'), CLICK)).toMatchObject({ state: 'blocked', seen: 'it is there, but disabled' });
    expect(await tab.seek(css('#on'), CLICK)).toMatchObject({
      state: 'blocked',
      seen: 'it is covered by “Please wait”',
    });
  });

  test('a hidden checkbox is clicked by its label', async ({ tab }) => {
    await tab.open('<input id="box" type="checkbox" hidden><label for="box">Agree</label>');
    await tab.click((await tab.seek(css('#box'), CLICK)).point);
    expect(await tab.read('box.checked')).toBe(true);
  });
});

test.describe('guards', () => {
  test('a click that would land on something else never reaches the page', async ({ tab }) => {
    await tab.open(`<button id="save">Save</button><button id="wipe">Delete</button>${LOG_CLICKS}`);
    const { point } = await tab.seek(css('#save'), CLICK);
    await tab.read('save.before(wipe)');
    await tab.click(point);
    expect(await tab.call('inputOutcome')).toBe('blocked');
    expect(await tab.read('clicks')).toEqual([]);
  });

  test('keys never reach a field that has stolen the focus', async ({ tab }) => {
    await tab.open('<input id="mine"><input id="thief">');
    await tab.seek(css('#mine'), { use: 'keys', caret: 'replace' });
    await tab.read('thief.focus()');
    await tab.page.keyboard.type('x');
    expect(await tab.call('inputOutcome')).toBe('blocked');
    expect(await tab.read('thief.value')).toBe('');
  });

  test('nothing is sent once the page has rewritten or wiped a field', async ({ tab }) => {
    await tab.open('<label>Amount <input id="amount"></label><button>Send</button>');
    await tab.seek(css('#amount'), { use: 'keys', caret: 'replace' });
    await tab.page.keyboard.type('15');
    await tab.check({ kind: 'value', pattern: ['15'] }, { step: 'fill' });
    const send = () => tab.seek(css('button'), { ...CLICK, commits: true });
    await tab.read("amount.value = '150'");
    expect(await send()).toMatchObject({ state: 'refused', seen: '“Amount” was changed from “15” to “150”' });
    await tab.read("amount.value = ''");
    expect(await send()).toEqual({ state: 'wiped', steps: ['fill'] });
  });

  test('a dialog that asks about something else, or for more, is not confirmed', async ({ tab }) => {
    await tab.open('<div role="dialog"><p id="asks"></p><button>Yes</button></div>');
    const question = { text: 'Delete Acme?', shape: ['Delete ', '?'] };
    const states = {
      'Delete Acme?': 'ready',
      'Remove this customer?': 'ready',
      'Delete Globex?': 'refused',
      'Remove all customers?': 'refused',
    };
    for (const [text, state] of Object.entries(states)) {
      await tab.read(`asks.textContent = ${JSON.stringify(text)}`);
      expect((await tab.seek(css('button'), { question })).state, text).toBe(state);
    }
  });

  test('a change is not sent from a page that warns of more than was shown', async ({ tab }) => {
    const [title, form] = ['<h1>Pay</h1>', '<form><input><button id="send">Send</button></form>'];
    const says = (marks, text = 'They were paid last week.') => `<p ${marks}>${text}</p>`;
    const warning = says('class="text-warning"');
    for (const [html, state, shown = 0, leftOver = []] of [
      [title + warning + form, 'refused'],
      [title + warning + form, 'ready', 1],
      [title + warning + form, 'ready', 0, ['They were paid last week.']],
      [`${title}<div role="alert">${warning}</div>${form}`, 'ready', 1],
      [title + says('role="alert"', 'They were paid last week. Ask them first.') + form, 'refused', 1],
      [title + says('style="background: oklch(98.7% 0.022 95.277)"') + form, 'refused'],
      [title + says('style="color: red"') + form, 'refused'],
      [title + form.replace('</form>', `${warning}</form>`), 'refused'],
      [title + says('style="font-weight: bold"') + form, 'refused'],
      [`${title}<ul><li><button>Send</button><li>${warning}<button id="send">Send</button></ul>`, 'refused'],
      [warning + title + form, 'ready'],
      [title + says('style="color: red"', 'Overdue by 12 days') + form, 'ready'],
      [title + says('role="alert" style="background: #d9f0e0"') + form, 'ready'],
      [`${title}<ul><li>${warning}<button>Send</button><li><button id="send">Send</button></ul>`, 'ready'],
    ]) {
      await tab.open(html);
      expect((await tab.seek(css('#send'), { warnings: { shown, leftOver } })).state, html).toBe(state);
    }
  });

  test('a choice is not made under a question that has turned round', async ({ tab }) => {
    await tab.open('<fieldset><legend id="asks"></legend><label><input type="radio">Yes</label></fieldset>');
    for (const [text, now, state] of [
      ['Keep your files?', 'Delete your files?', 'refused'],
      ['Delete your files?', 'Keep your files?', 'refused'],
      ['Send reminders?', 'Do not send reminders?', 'refused'],
      ['Wurde die Prüfung bestanden?', 'Wurde die Prüfung verfehlt?', 'refused'],
      ['Did it pass the test?', 'Did it fail the test?', 'refused'],
      ['Delete your files?', 'Should your files be removed?', 'ready'],
      ['Did it pass the test?', 'Has it passed the test?', 'ready'],
      ['Shipping method', 'Delivery options', 'ready'],
      ['Should Acme Ltd get a copy?', 'Should Borel & Sons get a copy?', 'ready'],
    ]) {
      await tab.read(`asks.textContent = ${JSON.stringify(now)}`);
      expect((await tab.seek(css('input'), { question: { text, shape: [text] } })).state, now).toBe(state);
    }
  });

  test('a plain question belongs to the choices that follow it', async ({ tab }) => {
    const question = { text: 'Who pays the freight?', shape: ['Who pays the freight?'] };
    for (const [between, state] of Object.entries({ '': 'refused', '<input>': 'ready' })) {
      await tab.open(`<p>Who bears the loss?</p>${between}<label><input type="radio" id="sender">Sender</label>`);
      expect((await tab.seek(css('#sender'), { question })).state, between).toBe(state);
    }
  });

  test('other ticked rows are named', async ({ tab }) => {
    await tab.open(`<table>
      <tr><td><input type="checkbox" checked></td><td>Acme</td></tr>
      <tr><td><input type="checkbox" id="mine"></td><td>Globex</td></tr></table>`);
    await tab.seek(css('#mine'));
    expect(await tab.call('selectedRows')).toBe('“Acme”');
  });

  test("a model's click in another row is refused", async ({ tab }) => {
    await tab.open(invoices() + LOG_CLICKS);
    await tab.call('watchPresses', query(byRole('button', 'Pay'), { keys: [rowKey('Globex')] }));
    await tab.click('#pay-0');
    expect((await tab.call('takePress')).refusal).toBe('“Pay” was not clicked: it is in another row.');
    await tab.click('#pay-1');
    expect((await tab.call('takePress')).isTarget).toBe(true);
    expect(await tab.read('clicks')).toEqual(['pay-1']);
  });
});

test.describe('checks', () => {
  test('text must be shown, and whole', async ({ tab }) => {
    await tab.open('<p>Order 12 was placed</p><p hidden>Paid</p><div contenteditable>Typed</div>');
    const says = async (...pattern) => (await tab.check({ kind: 'visibleText', pattern })).ok;
    expect(await says('Order ', ' was placed')).toBe(true);
    for (const text of ['Order 1', 'Paid', 'Typed']) expect(await says(text), text).toBe(false);
  });

  test('a reworded message passes once the page is at rest, and its denial does not', async ({ tab }) => {
    await tab.open('<p role="status">Your invoice was saved</p><p role="status">The order was not shipped</p>');
    const verdict = await tab.check({ kind: 'visibleText', pattern: ['The invoice was saved'] }, { ms: 3000 });
    expect(verdict.evidence).toBe('Took the message “Your invoice was saved” for “The invoice was saved”.');
    expect((await tab.check({ kind: 'visibleText', pattern: ['The order was shipped'] })).ok).toBe(false);
  });

  test('a mask may add punctuation, and may not change a number', async ({ tab }) => {
    await tab.open('<input id="phone" value="(555) 010-2000"><input id="price" value="15">');
    const holds = (selector, text) =>
      tab.check({ kind: 'value', fit: 'masked', pattern: [text], query: css(selector) });
    expect((await holds('#phone', '5550102000')).ok).toBe(true);
    expect(await holds('#price', '1.5')).toEqual({ ok: false, found: 'it shows “15”' });
  });

  test('a password is never quoted', async ({ tab }) => {
    await tab.open('<input type="password" value="hunter">');
    expect((await tab.seek(css('input'))).value).toBe('');
    expect(await tab.check({ kind: 'value', pattern: ['other'] })).toEqual({
      ok: false,
      found: 'it holds something else',
    });
  });
});

test.describe('options and widgets', () => {
  test('a native option is picked by its label, and a wrong one is explained', async ({ tab }) => {
    await tab.open(
      '<select onchange="changed = this.value"><option>Spain<option value="pt">Portugal<option disabled>Peru</select>',
    );
    await tab.seek(css('select'));
    expect(await tab.call('pickOptions', 'portugal')).toEqual({ picked: 'Portugal' });
    expect(await tab.read('changed')).toBe('pt');
    expect(await tab.call('pickOptions', 'Peru')).toEqual({ problem: 'its options are “Spain”, “Portugal”' });
  });

  test('a drawn list shows its choice, and Enter is refused if it would take another entry', async ({ tab }) => {
    await tab.open('<div role="combobox">Support</div><input><ul><li>presales</li><li>Add "ops"</li></ul>');
    await tab.seek(css('[role=combobox]'));
    expect([await tab.call('showsChoice', 'Support'), await tab.call('showsChoice', 'presales')]).toEqual([
      true,
      false,
    ]);
    await tab.seek(css('input'), { slot: 'search' });
    expect([await tab.call('expectEntry', 'sales'), await tab.call('expectEntry', 'ops')]).toEqual([false, true]);
  });

  test("a stepper's other button is found, and a command is not taken for it", async ({ tab }) => {
    await tab.open('<p><button id="less">−</button> 2 <button id="more">+</button> <button>Remove</button></p>');
    await tab.seek(css('#more'));
    expect(await tab.call('stepper', true)).toEqual(await tab.middleOf('#less'));
  });

  test('text is selected only where it is clear which is meant', async ({ tab }) => {
    await tab.open('<div contenteditable>one two one</div>');
    await tab.seek(css('div'));
    expect(await tab.call('highlight', 'one', 'replace')).toBe('it says that 2 times');
    expect(await tab.call('highlight', 'two', 'replace')).toBe(null);
    expect(await tab.read('String(getSelection())')).toBe('two');
  });
});

test.describe('overlays', () => {
  for (const [name, notice, buttons, exit] of [
    ['cookies are refused', 'We use cookies', ['Accept all', 'Alle ablehnen'], 'Alle ablehnen'],
    ['a notice with no choice is acknowledged', 'We use cookies', ['OK'], 'OK'],
    ['cookies are not accepted while there is a choice', 'We use cookies', ['Accept all', 'Settings'], null],
    ['an offer is put off', 'Join our newsletter', ['Subscribe', 'Not now'], 'Not now'],
    ['a question is not answered', 'Delete the account?', ['OK'], null],
  ]) {
    test(name, async ({ tab }) => {
      await tab.open(
        `<button id="go">Go</button>${cover(`<p>${notice}</p><button>${buttons.join('</button><button>')}</button>`)}`,
      );
      expect(await tab.seek(css('#go'), CLICK)).toMatchObject({ state: 'blocked', isCovered: true });
      expect((await tab.call('dismiss', css('#go'), []))?.name ?? null).toBe(exit);
    });
  }
});

test.describe('calendars', () => {
  const CALENDAR = `
    <div style="width: 280px">
      <button onclick="draw(--month)">‹</button> <span id="heading"></span> <button onclick="draw(++month)">›</button>
      <div id="days" style="display: grid; grid-template-columns: repeat(7, 1fr)"></div>
    </div>
    <script>
      let month = 10;
      function draw() {
        heading.textContent = new Date(2030, month).toLocaleString('en', { month: 'long', year: 'numeric' });
        days.replaceChildren();
        for (let day = -1; day < 34; day++) {
          const date = new Date(Date.UTC(2030, month, day));
          const onclick = () => (window.picked = date.toISOString().slice(0, 10));
          days.append(Object.assign(document.createElement('button'), { textContent: date.getUTCDate(), onclick }));
        }
      }
      draw();
    </script>`;

  test('a day is read as its date, also when it spills from another month', async ({ tab }) => {
    await tab.open(CALENDAR);
    expect((await tab.pointAt('#days > :nth-child(7)')).target.date).toBe('2030-11-05');
    expect((await tab.pointAt('#days > :first-child')).target.date).toBe('2030-10-30');
  });

  test('a date is reached across the end of a year', async ({ tab }) => {
    await tab.open(CALENDAR);
    for (const isDay of [false, false, true]) {
      const move = await tab.call('calendarMove', { year: 2031, month: 1, day: 30 });
      expect(move.isDay).toBe(isDay);
      await tab.click(move.point);
    }
    expect(await tab.read('picked')).toBe('2031-01-30');
  });

  test('a day that the month lacks is refused', async ({ tab }) => {
    await tab.open(CALENDAR);
    expect(await tab.call('calendarMove', { year: 2030, month: 11, day: 31 })).toEqual({
      problem: 'the calendar has no such day',
    });
  });
});
