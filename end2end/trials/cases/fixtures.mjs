// Gestures that no other suite shows. They are recorded by fixture.mjs, and are no trials.
import { SAVE, clicks, save } from '../lib/cases.mjs';
import { pages } from '../lib/site.mjs';

const ORDERS = [['Acme', 'PO-11'], ['Borel', 'PO-12'], ['Corda', 'PO-13'], ['Dunmore', 'PO-14']];

/** Rows of 40 pixels below a heading row, with columns of 150, so that the viewport's mouse can find a cell. */
const orders = pages({ '/': `<style>table{position:absolute;top:0;left:0;border-spacing:0} #status{margin-top:240px}
  td,th{box-sizing:border-box;width:150px;height:40px} button{width:100%}</style>
  <table><tr><th>Shop<th>Order<th>Status<th></tr>${ORDERS.map(([shop, order]) => `<tr><td>${shop}
    <td><a href="/orders/${order}">${order}</a><td>Open
    <td><button onclick="report('${shop}'); this.parentNode.previousSibling.textContent = 'Shipped'">Ship</button>`).join('')}
  </table>` });
const clickCell = (row, column) => ['move', 'down', 'up'].map(phase => ({
  type: 'mouse', phase, x: 150 * column + 25, y: 40 * row + 20, clicks: 1, modifiers: 0,
  button: phase === 'move' ? null : 'left',
}));
const pointAtCell = (pointing, row, column) => [{ type: 'point', pointing }, ...clickCell(row, column)];
const remark = remark => ({ type: 'remark', remark: { remark } });

export default [
  {
    name: 'fixtures/clear',
    site: pages({ '/': `<label>Discount code <input id=code value=SPRING></label>${save('code.value')}` }),
    say: 'Remove the discount code.',
    async demo(me) {
      await me.click('input');
      await me.press('Control+a', 'Backspace');
      await me.click(SAVE);
    },
    want: [''],
  },
  {
    name: 'fixtures/draw',
    site: pages({ '/': `<canvas aria-label=Signature width=300 height=150 style="border:1px solid"
      onpointermove="if (event.buttons) { this.getContext('2d').fillRect(event.offsetX, event.offsetY, 3, 3); window.signed = true }"></canvas>
      ${save('window.signed')}` }),
    say: 'Sign and save.',
    async demo(me) {
      const [start, ...stroke] = await Promise.all([[0.1, 0.8], [0.3, 0.2], [0.5, 0.8], [0.8, 0.3]].map(at => me.point('canvas', ...at)));
      await me.page.mouse.move(start.x, start.y);
      await me.page.mouse.down();
      for (const { x, y } of stroke) await me.page.mouse.move(x, y, { steps: 4 });
      await me.page.mouse.up();
      await me.click(SAVE);
    },
    want: [true],
  },
  {
    name: 'fixtures/scroll',
    site: pages({ '/': `<textarea aria-label=Terms readonly rows=4 onscroll="agree.disabled = false">${'A clause.\n'.repeat(20)}</textarea>
      <p><button id=agree disabled onclick="report('agreed')">Agree</button>` }),
    say: 'Read to the end and agree.',
    async demo(me) {
      await me.hover('textarea');
      await me.page.mouse.wheel(0, 5000);
      await me.pause(800);
      await me.click('button');
    },
    want: ['agreed'],
  },
  {
    name: 'fixtures/reload',
    site: pages({ '/': save("'saved'") }),
    say: 'Reload and save.',
    async demo(me) {
      await me.page.reload();
      await me.pause(400);
      await me.click(SAVE);
    },
    want: ['saved'],
  },
  {
    name: 'fixtures/tree',
    site: pages({ '/': `<ul>${[['Finance', 'Budget', 'Payroll'], ['Legal', 'Leases', 'Patents']].map(([branch, ...leaves]) =>
      `<li><div class=handle style="display:inline-block;width:14px;height:14px;background:gray;cursor:pointer"
        onclick="this.parentNode.lastChild.hidden = false"></div> <span>${branch}</span><ul hidden>${leaves.map(leaf =>
        `<li><span style="cursor:pointer" onclick="report('${leaf}')">${leaf}</span>`).join('')}</ul></li>`).join('')}</ul>` }),
    say: 'Open the file Patents.',
    demo: clicks('.handle >> nth=0', '.handle >> nth=1', 'text=Patents'),
    want: ['Patents'],
  },
  {
    name: 'fixtures/pager',
    site: pages({ '/': `<table id=list></table><button onclick="draw(3)">Next</button><script>
      const draw = from => list.innerHTML = '<tr><th>Shop<th></tr>' + ['Acme', 'Borel', 'Corda', 'Dunmore', 'Eskel', 'Fenwick']
        .slice(from, from + 3).map(shop => \`<tr><td>\${shop}<td><button onclick="report('\${shop}')">Pay</button>\`).join('');
      draw(0)</script>` }),
    say: 'Pay Eskel.',
    demo: clicks('text=Next', 'tr:has-text("Eskel") button'),
    want: ['Eskel'],
  },
  {
    name: 'fixtures/spoken-loop',
    site: orders,
    say: 'Ship the order. Do this for each one.',
    demo: clicks('tr:has-text("Acme") button'),
    want: ['Acme'],
  },
  {
    name: 'fixtures/repeated-rows',
    site: orders,
    say: 'Ship the orders.',
    demo: clicks('tr:has-text("Acme") button', 'tr:has-text("Borel") button'),
    want: ['Acme', 'Borel'],
  },
  {
    name: 'fixtures/directives',
    site: orders,
    say: 'I am going to send out an order. Ship Borel, call this the customer. Make sure it says Shipped.',
    demo: clicks('tr:has-text("Borel") button'),
    want: ['Borel'],
  },
  {
    name: 'fixtures/pointed-check',
    site: orders,
    say: 'Ship Borel.',
    viewport: [...clickCell(2, 3), ...pointAtCell({ purpose: 'check' }, 2, 2)],
    want: ['Borel'],
  },
  {
    name: 'fixtures/pointed-values',
    site: orders,
    say: 'Read the status and the link of Corda.',
    viewport: [...pointAtCell({ purpose: 'text' }, 3, 2), ...pointAtCell({ purpose: 'attribute', name: 'href' }, 3, 1)],
    want: [],
  },
  {
    name: 'fixtures/pointed-loop',
    site: orders,
    say: 'Ship the orders.',
    viewport: [...pointAtCell({ purpose: 'each' }, 1, 0), ...clickCell(1, 3), remark('endLoop')],
    want: ['Acme'],
  },
  {
    name: 'fixtures/listen',
    site: orders,
    say: 'Capture the sound.',
    viewport: [remark('listen'), ...clickCell(1, 3), remark('stopListening')],
    want: ['Acme'],
  },
];
