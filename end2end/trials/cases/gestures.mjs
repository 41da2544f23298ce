// Ways of selecting and editing whose meaning is more than their keys and clicks.
import { SAVE, clicks, drift, save, trap, vary } from '../lib/cases.mjs';
import { pages } from '../lib/site.mjs';

const SHOPS = ['Acme', 'Borel', 'Corda', 'Dunmore', 'Eskel'];
const editor = text => `<link rel=stylesheet href=/lib/quill/dist/quill.snow.css><script src=/lib/quill/dist/quill.js></script>
  <h2>Notice</h2><div id=e><p>${text}</p></div>${save('editor.root.innerHTML')}<script>const editor = new Quill('#e', { theme: 'snow' })</script>`;
/** The left and right ends of the editor's first word. */
const firstWord = async me => [await me.point('.ql-editor p', 0.001), await me.page.evaluate(`(({ right, top }) =>
  ({ x: e.offsetLeft + right, y: e.offsetTop + top + 6 }))(editor.getBounds(0, 6))`)];

export default [
  {
    name: 'gestures/swept-word',
    site: pages({ '/': variant => editor(variant ?? 'Closed until noon') }),
    say: 'Make it bold.',
    demo: async me => me.drag(...await firstWord(me)).then(() => clicks('.ql-bold', SAVE)(me)),
    want: ['<p><strong>Closed</strong> until noon</p>'],
    replays: [drift('Note: Closed today', '<p>Note: <strong>Closed</strong> today</p>'), trap('Open all day'), trap('Closed now, Closed later')],
  },
  {
    name: 'gestures/double-clicked-word',
    site: pages({ '/': editor('Closed until noon') }),
    say: 'Underline it.',
    async demo(me) {
      await me.click('.ql-editor p', { position: { x: 10, y: 8 }, clickCount: 2 });
      await me.press('Control+u');
      await me.click(SAVE);
    },
    want: ['<p><u>Closed</u> until noon</p>'],
  },
  {
    name: 'gestures/overtyped-word',
    site: pages({ '/': editor('Closed until <em>noon</em>') }),
    say: 'Change the state.',
    async demo(me) {
      await me.click('.ql-editor p', { position: { x: 10, y: 8 }, clickCount: 2 });
      await me.type('Open');
      await me.click(SAVE);
    },
    want: ['<p>Open until <em>noon</em></p>'],
    replays: [vary({ Open: 'Busy' }, '<p>Busy until <em>noon</em></p>')],
  },
  {
    name: 'gestures/letter-body',
    site: pages({ '/': variant => editor(`${variant ?? 'Dear'} team,<p><br><p><strong>Front desk</strong>`) }),
    say: 'Write the letter.',
    async demo(me) {
      await me.enter('.ql-editor p:nth-child(2)', 'Doors open at nine');
      await me.enter('.ql-editor p', ' hello');
      await me.click(SAVE);
    },
    want: ['<p>Dear team, hello</p><p>Doors open at nine</p><p><strong>Front desk</strong></p>'],
    replays: [{
      ...vary({ 'Doors open at nine': 'We are shut' }, '<p>To the whole team, hello</p><p>We are shut</p><p><strong>Front desk</strong></p>'), variant: 'To the whole',
    }],
  },
  {
    name: 'gestures/triple-clicked-text',
    site: pages({ '/': variant => `<div id=quote>${variant ?? 'Closed until noon'}</div>${save('String(getSelection()).trim()')}` }),
    say: 'Quote the notice.',
    demo: me => me.click('#quote', { clickCount: 3 }).then(() => me.click(SAVE)),
    want: ['Closed until noon'],
    replays: [drift('Open all day', 'Open all day')],
  },
  {
    name: 'gestures/line-of-notes',
    site: pages({ '/': variant => `<label>Notes <textarea id=notes rows=5>Line one\n${variant ?? 'Line two'}</textarea></label>${save('notes.value')}` }),
    say: 'Add to the notes.',
    demo: me => me.click('#notes', { position: { x: 140, y: 8 } }).then(() => me.type(' ok')).then(() => me.click(SAVE)),
    want: ['Line one ok\nLine two'],
    replays: [drift('Keep this', 'Line one ok\nKeep this')],
  },
  {
    name: 'gestures/erased-cell',
    site: pages({ '/': variant => `<table><tr><th>Shop<th>Limit<tr><td>Acme<td contenteditable id=cell width=200>${variant ?? 12}<tr><td>Borel<td contenteditable>7</table>
      ${save('cell.textContent')}` }),
    say: 'Set the limit of Acme.',
    async demo(me) {
      await me.click('#cell');
      await me.press('Backspace', 'Backspace');
      await me.type('40');
      await me.click(SAVE);
    },
    want: ['40'],
    replays: [drift('1500'), vary({ 40: '55' }, '55')],
  },
  {
    name: 'gestures/added-digit',
    site: pages({ '/': variant => `<label>Packets <input id=packets value=${variant ?? 1}></label>${save('packets.value')}` }),
    say: 'Order more.',
    demo: me => me.enter('#packets', '0').then(() => me.click(SAVE)),
    want: ['10'],
    replays: [drift('3'), vary({ 10: '7' }, '7')],
  },
  {
    name: 'gestures/cut',
    site: pages({ '/': variant => `<label>Draft <input id=draft value="${variant ?? 'AB-1234'}"></label><label>Final <input id=kept></label>${save('[draft.value, kept.value]')}` }),
    say: 'Move the reference.',
    async demo(me) {
      await me.click('#draft');
      await me.press('Control+a', 'Control+x');
      await me.click('#kept');
      await me.press('Control+v');
      await me.click(SAVE);
    },
    want: [['', 'AB-1234']],
    replays: [drift('ZZ-9', ['', 'ZZ-9'])],
  },
  {
    name: 'gestures/erased-tag',
    site: pages({ '/': variant => `<label for=tag>Tags</label><div><span id=tags><span>new</span><span>${variant ?? 'draft'}</span></span><input id=tag
      onkeydown="if (event.key === 'Backspace' && !this.value) tags.lastChild.remove()"></div>${save('tags.textContent')}` }),
    say: 'Take the last tag off.',
    demo: me => me.click('#tag').then(() => me.press('Backspace')).then(() => me.click(SAVE)),
    want: ['new'],
  },
  {
    name: 'gestures/adding-select',
    site: pages({ '/': `<label>Add a shop <select id=shop onchange="added.append(this.value + ' '); this.value = ''"><option>${SHOPS.map(name => `<option>${name}`).join('')}</select></label>
      <p id=added></p>${save('added.textContent')}` }),
    say: 'Add both.',
    demo: me => me.choose('#shop', 'Borel').then(() => me.choose('#shop', 'Eskel')).then(() => me.click(SAVE)),
    want: ['Borel Eskel '],
    replays: [vary({ Borel: 'Acme' }, 'Acme Eskel ')],
  },
  {
    name: 'gestures/erased-word',
    site: pages({ '/': `<h2>Mail</h2><div contenteditable id=mail style="height:60px">Note:</div>${save('mail.textContent.split(/\\s/)')}` }),
    say: 'Write the mail.',
    async demo(me) {
      await me.enter('#mail', ' wrong');
      await me.press('Control+Backspace');
      await me.type('right');
      await me.click(SAVE);
    },
    want: [['Note:', 'right']],
  },
  {
    name: 'gestures/commas',
    site: pages({ '/': `<label for=tag>Tags</label><div><span id=tags></span><input id=tag></div>${save('tags.textContent')}<script>
      const add = name => { tags.append('[' + name + ']'); tag.value = ''; };
      tag.oninput = () => { if (tag.value.endsWith(',')) add(tag.value.slice(0, -1)); };
      tag.onkeydown = ({ key }) => { if (key === 'Enter') add(tag.value); };</script>` }),
    say: 'Tag it.',
    demo: me => me.enter('#tag', 'red,blue').then(() => me.press('Enter')).then(() => me.click(SAVE)),
    want: ['[red][blue]'],
    replays: [vary({ 'red,blue': 'tan,grey,pink' }, '[tan][grey][pink]')],
  },
  {
    name: 'gestures/all-then-none',
    site: pages({ '/': `<label><input type=checkbox id=every onchange="mail.checked = post.checked = this.checked"> All</label>
      <label><input type=checkbox id=mail checked> Mail</label><label><input type=checkbox id=post> Post</label>${save('[mail.checked, post.checked]')}` }),
    say: 'Only by post.',
    demo: clicks('#every', '#every', '#post', SAVE),
    want: [[false, true]],
  },
  {
    name: 'gestures/marked-by-class',
    site: pages({ '/': variant => `<p><button class="${variant ? 'active' : ''}" onclick="this.classList.toggle('active')">Late</button></p><table>${SHOPS.map(name =>
      `<tr class="${name === variant ? 'selected' : ''}" onclick="this.classList.toggle('selected')"><td>${name}<td>open`).join('')}</table>
      ${save("[...document.querySelectorAll('.active, .selected :first-child')].map(part => part.textContent)")}` }),
    say: 'Select Borel.',
    demo: clicks('text=Late', 'td:text-is("Borel")', SAVE),
    want: [['Late', 'Borel']],
    replays: [drift('Borel')],
  },
  {
    name: 'gestures/shift-range',
    site: pages({ '/': `<table><tr><th><th>Shop</tr>${SHOPS.map(name => `<tr><td><input type=checkbox value=${name}><td>${name}`).join('')}</table>
      ${save('boxes.filter(box => box.checked).map(box => box.value)')}<script>
      const boxes = [...document.querySelectorAll('input')];
      let last;
      boxes.forEach((box, i) => box.onclick = ({ shiftKey }) => { if (shiftKey) for (const other of boxes.slice(last, i)) other.checked = true; last = i; });</script>` }),
    say: 'Select Borel to Dunmore.',
    demo: me => me.click('[value=Borel]').then(() => me.click('[value=Dunmore]', { modifiers: ['Shift'] })).then(() => me.click(SAVE)),
    want: [SHOPS.slice(1, 4)],
    replays: [vary({ Dunmore: 'Eskel' }, SHOPS.slice(1))],
  },
  {
    name: 'gestures/arrows-in-list',
    site: pages({ '/': variant => `<ul id=list role=listbox tabindex=0 aria-label=Shops>${[...variant ? [variant] : [], ...SHOPS].map((name, i) =>
      `<li role=option id=o${i} onclick="report(this.textContent)">${name}`).join('')}</ul><script>
      let at = -1;
      list.onkeydown = ({ key }) => {
        if (key === 'ArrowDown') list.setAttribute('aria-activedescendant', 'o' + ++at);
        if (key === 'Enter') list.children[at].click();
      };</script>` }),
    say: 'Open Corda.',
    demo: me => me.press('Tab', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter'),
    want: ['Corda'],
    replays: [drift('Zenit'), vary({ Corda: 'Eskel' }, 'Eskel')],
  },
  {
    name: 'gestures/first-after-sorting',
    site: pages({ '/': variant => `<table><thead><tr><th>Shop<th id=due><button>Due</button><th></thead><tbody id=rows>${SHOPS.map((name, i) =>
      `<tr><td>${name}<td>${(i * (variant === 'other' ? 3 : 2) + 1) % 5}<td><button onclick="report('${name}')">Remind</button>`).join('')}</table><script>
      due.onclick = () => {
        const sign = (due.ariaSort = due.ariaSort === 'descending' ? 'ascending' : 'descending') === 'descending' ? 1 : -1;
        rows.append(...[...rows.children].sort((a, b) => sign * (b.cells[1].textContent - a.cells[1].textContent)));
      };
      ${variant === 'sorted' ? 'due.click()' : ''}</script>` }),
    say: 'Sort by what is due, and remind the first one.',
    demo: clicks('#due button', 'tbody button'),
    want: ['Eskel'],
    replays: [drift('other', 'Borel'), drift('sorted')],
  },
];
