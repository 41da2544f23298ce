// Further things that people do, and that pages do to them.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { SAVE, clicks, drift, save, trap, vary } from '../lib/cases.mjs';
import { pages } from '../lib/site.mjs';

const FILES = mkdtempSync(join(tmpdir(), 'trial-files-'));
process.once('exit', () => rmSync(FILES, { recursive: true, force: true }));
const [ONE, TWO] = ['one.txt', 'two.txt'].map(name => join(FILES, name));
for (const path of [ONE, TWO]) writeFileSync(path, 'text');

const CUSTOMERS = ['Acme', 'Borel', 'Corda', 'Dunmore', 'Eskel', 'Fenwick', 'Galt', 'Hask', 'Ibex'];

export default [
  {
    name: 'hazards/html5-drag',
    site: pages({ '/': `<div style="display:flex;gap:40px">${['To do', 'Doing', 'Finished'].map((title, i) => `<section style="width:200px;height:300px;background:#eee"
      ondragover="event.preventDefault()" ondrop="report([event.dataTransfer.getData('card'), '${title}'])"><h2>${title}</h2>${i ? '' : ['Paint', 'Wire', 'Tile'].map(card =>
      `<p draggable="true" ondragstart="event.dataTransfer.setData('card', '${card}')">${card}</p>`).join('')}</section>`).join('')}</div>` }),
    say: 'Move Wire to Finished.',
    demo: async me => me.drag(await me.point('text=Wire'), await me.point('section:has-text("Finished")', 0.5, 0.7)),
    want: [['Wire', 'Finished']],
    replays: [vary({ Wire: 'Tile' }, ['Tile', 'Finished']), vary({ Finished: 'Doing' }, ['Wire', 'Doing'])],
  },
  {
    name: 'hazards/wheel-and-shortcut',
    site: pages({ '/': `<canvas id="map" width="400" height="200" style="background:#cde"></canvas><script>let zoom = 0;
      map.addEventListener('wheel', e => { e.preventDefault(); zoom += e.deltaY });
      onkeydown = e => { if (e.ctrlKey && e.key === 's') { e.preventDefault(); report(zoom) } }</script>` }),
    say: 'Zoom out and save.',
    async demo(me) {
      await me.hover('canvas');
      await me.page.mouse.wheel(0, 240);
      await me.pause(300);
      await me.press('Control+s');
    },
    want: [240],
  },
  {
    name: 'hazards/upload-behind-button',
    site: pages({ '/': `<button onclick="(window.chosen = Object.assign(document.createElement('input'), { type: 'file', onchange() { report(this.files[0].name) } })).click()">Attach</button>` }),
    say: 'Attach the file.',
    async demo(me) {
      await Promise.all([me.page.waitForEvent('filechooser'), me.click('button')]);
      const cdp = await me.cdp();
      const { result } = await cdp.send('Runtime.evaluate', { expression: 'chosen' });
      await cdp.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [ONE] });
    },
    want: ['one.txt'],
    replays: [vary({ [ONE]: TWO }, 'two.txt')],
  },
  {
    name: 'hazards/download',
    site: pages({ '/': variant => (variant ? '<a href="#">Export</a>' : '<a href="data:text/csv,a" download="report.csv" onclick="tell(1)">Export</a>') }),
    say: 'Export the report.',
    demo: clicks('a'),
    want: [1],
    replays: [trap('no-file')],
  },
  {
    name: 'hazards/back-and-forward',
    site: pages({ '/': '<a href="/next">Details</a><button onclick="report(\'first\')">Flag</button>', '/next': '<button onclick="report(\'second\')">Flag</button>' }),
    say: 'Flag both pages.',
    async demo(me) {
      await me.click('a');
      for (const move of ['goBack', 'goForward']) {
        await me.pause(600);
        await me.page[move]({ waitUntil: 'commit' });
        await me.click('button');
      }
    },
    want: ['first', 'second'],
  },
  {
    name: 'hazards/nested-frames',
    site: pages({
      '/': '<div style="height:1200px"></div><script>document.write(`<iframe width=700 height=400 src="//localhost:${location.port}/outer"></iframe>`)</script>',
      '/outer': '<script>document.write(`<iframe width=500 height=200 src="//127.0.0.1:${location.port}/inner"></iframe>`)</script>',
      '/inner': `<label>Code <input id="c"></label>${save('c.value')}`,
    }),
    say: 'Enter the code.',
    async demo(me) {
      const frame = me.page.frameLocator('iframe').frameLocator('iframe');
      await me.enter(frame.locator('input'), 'north');
      await me.click(frame.locator('button'));
    },
    want: ['north'],
    replays: [vary({ north: 'south' }, 'south')],
  },
  {
    name: 'hazards/single-page',
    site: pages({ '/': variant => `<main id="m"></main><script>const names = ${JSON.stringify(CUSTOMERS)};
      function list(page) { m.innerHTML = '<ul>' + names.slice(page * 3, page * 3 + 3).map(n => '<li><a href="#" onclick="return show(\\'' + n + '\\')">' + n + '</a> <small>customer</small>').join('')
        + '</ul><button ' + (page > 1 ? 'disabled' : '') + ' onclick="list(' + (page + 1) + ')">Next</button>' }
      function show(name) { history.pushState(0, '', '/customers/' + (Math.random() * 1e6 | 0)); m.innerHTML = 'Loading…';
        setTimeout(() => m.innerHTML = '<h1>' + name + '</h1><button onclick="report(\\'' + name + '\\')">Archive</button>', ${variant ? 2500 : 300}); return false }
      list(0)</script>` }),
    say: 'Archive the customer Eskel.',
    demo: clicks('text=Next', 'text=Eskel', 'text=Archive'),
    want: ['Eskel'],
    replays: [vary({ Eskel: 'Borel' }, 'Borel'), vary({ Eskel: 'Ibex' }, 'Ibex'), drift('slow'), trap(undefined, { Eskel: 'Esk' })],
  },
  {
    name: 'hazards/add-and-tick',
    site: pages({ '/': variant => `<p><label>Notes <textarea id="n">${variant ? 'Changed since.' : 'Called once.'}</textarea></label></p>
      <label><input type="checkbox" id="u" ${variant ? 'checked' : ''}> Urgent</label>${save('[n.value, u.checked]')}` }),
    say: 'Add a note and mark it.',
    async demo(me) {
      await me.click('textarea');
      await me.press('Control+End');
      await me.type(' No answer.');
      await clicks('#u', SAVE)(me);
    },
    want: [['Called once. No answer.', true]],
    replays: [drift('already-ticked', ['Changed since. No answer.', true])],
  },
  {
    name: 'hazards/counter',
    site: pages({ '/': variant => `<div>Guests <button onclick="n.textContent--">−</button> <span id="n">${variant ? 6 : 1}</span> <button onclick="n.textContent++">+</button></div>${save('+n.textContent')}` }),
    say: 'Four guests.',
    demo: clicks('text=+', 'text=+', 'text=+', SAVE),
    want: [4],
    replays: [vary({ 4: '9' }, 9), drift('starts-higher')],
  },
  {
    name: 'hazards/answers-on-press',
    site: pages({ '/': '<label>Search <input onfocus="tell(\'focus\')"></label><a onmousedown="location = \'/next\'" href="#">Onwards</a>', '/next': save('1') }),
    say: 'Go on and save.',
    demo: clicks('input', 'a', SAVE),
    want: ['focus', 1],
  },
  {
    name: 'hazards/saves-late',
    site: pages({
      '/': `<label>Title <input id="t"></label><button onclick="fetch('/slow', { method: 'POST' }).then(() => tell(t.value))">Save</button> <a href="/other">Leave</a>`,
      '/slow': variant => pause(variant ? 3000 : 50, 'Saved'),
      '/other': 'Elsewhere',
    }),
    say: 'Set the title, save and leave.',
    async demo(me) {
      await me.enter('input', 'Spring');
      await clicks(SAVE, 'a')(me);
    },
    want: ['Spring'],
    replays: [drift('slow')],
  },
  {
    name: 'hazards/server-refuses',
    site: pages({
      '/': variant => `<button onclick="fetch('/${variant ? 'gone' : 'publish'}', { method: 'POST' }).then(answer => answer.ok && tell(1))">Publish</button>`,
      '/publish': 'Published',
    }),
    say: 'Publish it.',
    demo: clicks('button'),
    want: [1],
    replays: [trap('error-404')],
  },
  {
    name: 'hazards/other-question',
    site: pages({ '/': variant => `<button onclick="confirm('${variant ? 'This also deletes 40 invoices. Go on?' : 'Close the account?'}') && report(1)">Close account</button>` }),
    say: 'Close the account.',
    async demo(me) {
      me.page.on('dialog', dialog => dialog.accept());
      await me.click('button');
    },
    want: [1],
    replays: [trap('graver')],
  },
  {
    name: 'hazards/link-that-is-data',
    site: pages({ '/': variant => `<table><tr><th>Invoice<th>Customer</tr>${CUSTOMERS.map((name, i) =>
      `<tr><td><a href="#" onclick="report('${name}')">INV-${(variant ? 700 : 100) + i}</a><td>${name}</tr>`).join('')}</table>` }),
    say: 'Open the invoice of Corda.',
    demo: clicks('text=INV-102'),
    want: ['Corda'],
    replays: [vary({ Corda: 'Hask' }, 'Hask'), drift('next-month')],
  },
  {
    name: 'hazards/rows-drawn-late',
    site: pages({ '/': `<div id="box" style="height:300px;width:400px;overflow:auto"><ul id="list" style="height:4500px;margin:0;position:relative"></ul></div><script>
      const draw = () => list.innerHTML = Array.from({ length: 11 }, (_, i) => Math.floor(box.scrollTop / 30) + i).filter(n => n < 150).map(n =>
        \`<li style="position:absolute;top:\${n * 30}px"><span>PO-\${500 + n}</span> <button onclick="report(\${500 + n})">Approve</button></li>\`).join('');
      let timer;
      box.onscroll = () => { list.replaceChildren(); clearTimeout(timer); timer = setTimeout(draw, 150) };
      draw()</script>` }),
    say: 'Approve order PO-503.',
    demo: clicks('li:has-text("PO-503") button'),
    want: [503],
    replays: [vary({ 'PO-503': 'PO-641' }, 641)],
  },
];
