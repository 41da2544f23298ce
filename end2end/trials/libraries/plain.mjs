// Widgets that need no framework.
import { bundled, COUNTRIES, DATA, trial } from './site.mjs';

const save = value => `<p><button onclick="report(${value})">Save</button></p>`;
const list = (attributes = '') => `<label for="c">Country</label><select id="c" ${attributes}><option value=""></option>${COUNTRIES.map(c => `<option>${c}</option>`).join('')}</select>`;
const field = label => `<label for="f">${label}</label> <input id="f">${save('f.value')}`;
const country = (site, demo) => ({ site, demo, say: 'The country is Portugal.', want: 'Portugal', others: [[{ Portugal: 'Sweden' }, 'Sweden']] });
const approval = (site, demo) => ({ site, demo, saves: false, say: 'Approve order SO-1003.', want: 'SO-1003', others: [[{ 'SO-1003': 'SO-1027' }, 'SO-1027']] });
const note = (site, demo, wrap = text => text) => ({ site, demo, say: 'Write the note.', want: wrap('Call first'), others: [[{ 'Call first': 'Use gate 4' }, wrap('Use gate 4')]] });
const clicks = (...targets) => async me => {
  for (const target of targets) await me.click(target).then(() => me.pause(250));
};

export default [
  trial('choices', country(bundled("import Choices from 'choices.js'; import 'choices.js/public/assets/styles/choices.css'; new Choices(c)", list() + save('c.value')), async me => {
    await me.enter('.choices', 'port');
    await me.click('.choices__list--dropdown [data-value=Portugal]');
  })),
  trial('tom-select', country(bundled("import Tom from 'tom-select'; import 'tom-select/dist/css/tom-select.css'; new Tom(c)", list() + save('c.value')), async me => {
    await me.enter('.ts-control', 'por');
    await me.pause(500);
    await me.press('Enter');
  })),
  trial('material-web', country(bundled("import '@material/web/select/outlined-select.js'; import '@material/web/select/select-option.js'",
    `<md-outlined-select id="c" label="Country">${COUNTRIES.map(c => `<md-select-option value="${c}"><div slot="headline">${c}</div></md-select-option>`).join('')}</md-outlined-select>${save('c.value')}`),
  clicks('#c', 'md-select-option[value=Portugal]'))),
  trial('jquery-ui-autocomplete', country(bundled(`${DATA} import 'jquery-ui-dist/jquery-ui.css'; window.jQuery = require('jquery'); require('jquery-ui-dist/jquery-ui.js');
    jQuery(f).autocomplete({ source: COUNTRIES })`, field('Country')), async me => {
    await me.enter('#f', 'po');
    await me.pause(500);
    await me.press('ArrowDown', 'ArrowDown', 'Enter');
  })),
  trial('bootstrap-modal', note(bundled("import 'bootstrap'; import 'bootstrap/dist/css/bootstrap.css'", `<div class="dropdown"><button class="btn dropdown-toggle" data-bs-toggle="dropdown">More</button>
      <ul class="dropdown-menu"><li><a class="dropdown-item" href="#">Print</a><li><a class="dropdown-item" href="#" data-bs-toggle="modal" data-bs-target="#m">Add note</a></ul></div>
      <div class="modal fade" id="m" tabindex="-1"><div class="modal-dialog"><div class="modal-content p-3"><div class="form-floating"><input id="f" class="form-control" placeholder="x"><label for="f">Note</label></div>
      <button class="btn" data-bs-dismiss="modal" onclick="report(f.value)">Save</button></div></div></div>`), async me => {
    await clicks('text=More', 'text=Add note')(me);
    await me.enter('#f', 'Call first');
  })),
  trial('sweetalert', { ...note(bundled("import Swal from 'sweetalert2'; b.onclick = () => Swal.fire({ title: 'Note', input: 'text', showCancelButton: true }).then(({ value }) => value && report(value))",
    '<button id="b">Add note</button>'), async me => {
    await clicks('#b')(me);
    await me.type('Call first');
    await me.click('.swal2-confirm');
  }), saves: false }),
  trial('tiptap', note(bundled("import { Editor } from '@tiptap/core'; import Kit from '@tiptap/starter-kit'; window.editor = new Editor({ element: e, extensions: [Kit] })",
    `<h2>Note</h2><div id="e"></div>${save('editor.getHTML()')}`), me => me.enter('.tiptap', 'Call first'), text => `<p>${text}</p>`)),
  trial('tinymce', note(bundled('', `<script src="/tinymce/tinymce.min.js"></script><label for="t">Note</label><textarea id="t"></textarea>
    <script>tinymce.init({ selector: '#t', promotion: false })</script>${save('tinymce.activeEditor.getContent()')}`),
  me => me.enter(me.page.frameLocator('iframe').locator('body'), 'Call first'), text => `<p>${text}</p>`)),
  trial('codemirror', note(bundled("import Mirror from 'codemirror'; import 'codemirror/lib/codemirror.css'; window.editor = Mirror(e, { value: 'old text' })",
    `<h2>Note</h2><div id="e"></div>${save('editor.getValue()')}`), async me => {
    await me.click('.CodeMirror');
    await me.press('Control+a');
    await me.type('Call first');
  })),
  trial('datatables', approval(bundled(`${DATA} import Table from 'datatables.net'; new Table(t, { data: ORDERS, columns: [{ title: 'Order', data: 'order' }, { title: 'Total', data: 'total' },
    { title: 'Action', data: 'order', render: order => '<button onclick="report(\\'' + order + '\\')">Approve</button>' }] })`, '<table id="t"></table>'), async me => {
    await me.enter('[type=search]', 'SO-1003');
    await me.pause(600);
    await me.click('tbody button');
  })),
  trial('tabulator', {
    site: bundled(`${DATA} import { TabulatorFull } from 'tabulator-tables'; import 'tabulator-tables/dist/css/tabulator.css';
      new TabulatorFull(t, { height: 300, data: ORDERS, columns: [{ title: 'Order', field: 'order' },
        { title: 'Total', field: 'total', editor: 'input', cellEdited: cell => report([cell.getData().order, cell.getValue()]) }] })`, '<div id="t"></div>'),
    say: 'Change the total of SO-1003.', saves: false, want: ['SO-1003', '250'], others: [[{ 'SO-1003': 'SO-1040', 250: '75' }, ['SO-1040', '75']]],
    async demo(me) {
      await me.click('[role=row]:has-text("SO-1003") [tabulator-field=total]');
      await me.press('Control+a');
      await me.type('250');
      await me.press('Enter');
    },
  }),
  trial('pikaday', {
    site: bundled("import Pikaday from 'pikaday'; import 'pikaday/css/pikaday.css'; new Pikaday({ field: f, defaultDate: new Date(2030, 0, 10) })", field('Due')),
    say: 'Set the due date.', want: 'Fri Feb 15 2030', others: [[{ 'Fri Feb 15 2030': 'Fri May 03 2030' }, 'Fri May 03 2030']],
    demo: clicks('#f', '.pika-next', '[data-pika-day="15"]'),
  }),
  trial('nouislider', {
    site: bundled("import Slider from 'nouislider'; import 'nouislider/dist/nouislider.css'; Slider.create(s, { start: 2, step: 1, range: { min: 0, max: 10 } })",
      `<p>Pallets</p><div id="s"></div>${save('Number(s.noUiSlider.get())')}`),
    say: 'Seven pallets.', want: 7, others: [[{ '7.0': '4' }, 4]],
    demo: async me => me.drag(await me.point('.noUi-handle'), await me.point('#s', 0.7)),
  }),
  trial('tagify', {
    site: bundled("import Tagify from '@yaireo/tagify'; import '@yaireo/tagify/dist/tagify.css'; new Tagify(f, { originalInputValueFormat: all => all.map(tag => tag.value).join() })", field('Tags')),
    say: 'Tag it fragile and heavy.', want: 'fragile,heavy', others: [[{ fragile: 'cold', heavy: 'light' }, 'cold,light']],
    async demo(me) {
      await me.enter('.tagify__input', 'fragile');
      await me.press('Enter');
      await me.type('heavy');
      await me.press('Enter');
    },
  }),
  trial('inputmask', {
    site: bundled("import Mask from 'inputmask'; (Mask.default ?? Mask)('99/99/9999').mask(f)", field('Born')),
    say: 'Enter the date of birth.', want: '15/02/1990', others: [[{ '15/02/1990': '03/11/1985' }, '03/11/1985']],
    demo: me => me.enter('#f', '15021990'),
  }),
];
