// Widgets in which the demonstrated keys and clicks do something else for another value.
import { bundled, DATA, trial } from './site.mjs';

const NATIONS = ['Argentina', 'Equatorial Guinea', 'Guinea', 'Nigeria', 'Niger', 'Poland', 'Portugal', 'Sweden'];
const save = value => `<p><button onclick="report(${value})">Save</button></p>`;
const list = (attributes = '') => `<label for="c">Country</label><select id="c" style="width:300px" ${attributes}>${NATIONS.map(c => `<option>${c}</option>`).join('')}</select>`;
const react = (imports, jsx, initial) => bundled(`${imports}; import { useState } from 'react'; import { createRoot } from 'react-dom/client';
  function Page() { const [v, set] = useState(${initial}); return <>${jsx}<p><button onClick={() => report(v)}>Save</button></p></> }
  createRoot(root).render(<Page />)`);
const GRID = `${DATA} import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community'; ModuleRegistry.registerModules([AllCommunityModule]);`;
const withTraps = (each, ...traps) => ({ ...each, replays: [...each.replays, ...traps.map(values => ({ kind: 'trap', values }))] });
const enters = async (me, ...texts) => {
  for (const text of texts) await me.type(text).then(() => me.pause(500)).then(() => me.press('Enter'));
};

export default [
  withTraps(trial('chosen', {
    site: bundled("import 'chosen-js/chosen.css'; window.jQuery = require('jquery'); require('chosen-js'); jQuery(c).chosen()", list() + save('c.value')),
    say: 'The country is Portugal.', want: 'Portugal', others: [[{ Portugal: 'Niger' }, 'Niger'], [{ Portugal: 'Guinea' }, 'Guinea']],
    demo: me => me.click('.chosen-single').then(() => enters(me, 'Portugal')),
  }), { Portugal: 'Peru' }),
  withTraps(trial('selectize', {
    site: bundled("import '@selectize/selectize/dist/css/selectize.css'; window.jQuery = require('jquery'); require('@selectize/selectize'); jQuery(c).selectize()",
      save('jQuery(c).val()') + list('multiple')),
    say: 'Ship to Poland and Sweden.', want: ['Poland', 'Sweden'], others: [[{ Poland: 'Guinea', Sweden: 'Niger' }, ['Guinea', 'Niger']]],
    demo: me => me.click('.selectize-input').then(() => enters(me, 'Poland', 'Sweden')),
  }), { Sweden: 'Peru' }),
  trial('quasar-multiple', {
    site: bundled(`${DATA} import { createApp, ref } from 'vue/dist/vue.esm-bundler.js'; import { Quasar, QSelect } from 'quasar'; import 'quasar/dist/quasar.css';
      createApp({ template: '<p><button @click="report(v)">Save</button></p><q-select v-model="v" multiple :options="COUNTRIES" label="Countries" />',
        setup: () => ({ v: ref([]), COUNTRIES, report }) }).use(Quasar, { components: { QSelect } }).mount('#root')`),
    say: 'Ship to Brazil and Poland.', want: ['Brazil', 'Poland'], others: [[{ Brazil: 'Sweden', Poland: 'Austria' }, ['Sweden', 'Austria']]],
    async demo(me) {
      for (const target of ['.q-field__native', '[role=option]:has-text("Brazil")', '[role=option]:has-text("Poland")']) await me.click(target).then(() => me.pause(300));
      await me.press('Escape');
    },
  }),
  trial('shoelace-keys', {
    site: bundled("import '@shoelace-style/shoelace/dist/themes/light.css'; import '@shoelace-style/shoelace/dist/components/select/select.js'; import '@shoelace-style/shoelace/dist/components/option/option.js'",
      `<sl-select id="c" label="Country">${NATIONS.map((c, i) => `<sl-option value="${i}">${c}</sl-option>`).join('')}</sl-select>${save('c.value')}`),
    say: 'The country is Guinea.', want: '2', others: [[{ Guinea: 'Sweden' }, '7']],
    demo: me => me.click('#c').then(() => me.pause(300)).then(() => me.press('ArrowDown', 'ArrowDown', 'Enter')),
  }),
  trial('day-picker', {
    site: react("import { DayPicker } from 'react-day-picker'; import 'react-day-picker/style.css'",
      "<DayPicker mode='single' defaultMonth={new Date(2030, 0)} selected={v && new Date(v + 'T12:00')} onSelect={day => set(day?.toLocaleDateString('sv') ?? '')} />", "'2030-01-10'"),
    say: 'Set the due date.', want: '2030-01-22', others: [[{ '2030-01-22': '2030-03-04' }, '2030-03-04'], [{ '2030-01-22': '2030-01-10' }, '2030-01-10']],
    demo: me => me.click('[data-day="2030-01-22"] button'),
  }),
  trial('mantine-time', {
    site: react("import { MantineProvider } from '@mantine/core'; import { TimePicker } from '@mantine/dates'; import '@mantine/core/styles.css'; import '@mantine/dates/styles.css'",
      "<MantineProvider><TimePicker label='Pickup' format='12h' value={v} onChange={set} hoursInputLabel='Hours' minutesInputLabel='Minutes' amPmInputLabel='Half of the day' /></MantineProvider>", "'08:00:00'"),
    say: 'Set the pickup time.', want: '15:45', others: [[{ '03': '05', 45: '20' }, '17:20']],
    demo: me => me.enter('[aria-label=Hours]', '0345').then(() => me.press('p')),
  }),
  trial('ace', {
    site: bundled("import ace from 'ace-builds'; window.editor = ace.edit(e)", `<h2>Note</h2><div id="e" style="height:120px">old text</div>${save('editor.getValue()')}`),
    say: 'Write the note.', want: 'Call first', others: [[{ 'Call first': 'Use gate 4' }, 'Use gate 4']],
    demo: me => me.click('#e').then(() => me.press('Control+a')).then(() => me.type('Call first')),
  }),
  withTraps(trial('gridjs', {
    site: bundled(`import { Grid, h } from 'gridjs'; import 'gridjs/dist/theme/mermaid.css';
      new Grid({ search: true, data: ['Brazil', 'Dominican Republic', 'Poland', 'Sweden'].map((name, i) => [name, 3 + i]), columns: ['Country', 'Stock',
        { name: 'Action', formatter: (_, row) => h('button', { onClick: () => report(row.cells[0].data) }, 'Restock') }] }).render(t)`, '<div id="t"></div>'),
    say: 'Restock Poland.', saves: false, want: 'Poland', others: [[{ Poland: 'Sweden' }, 'Sweden']],
    demo: me => me.enter('[type=search]', 'Poland').then(() => me.pause(700)).then(() => me.click('tbody button')),
  }), { Poland: 'Dominica' }),
  trial('radix-letters', {
    site: react(`${DATA} import { Select as S } from 'radix-ui'`, `<label htmlFor="c">Country</label> <S.Root value={v} onValueChange={set}>
      <S.Trigger id="c"><S.Value placeholder="Pick" /></S.Trigger><S.Portal><S.Content position="popper" style={{ background: '#fff' }}><S.Viewport>
      {COUNTRIES.map(c => <S.Item key={c} value={c}><S.ItemText>{c}</S.ItemText></S.Item>)}</S.Viewport></S.Content></S.Portal></S.Root>`, "''"),
    say: 'The country is Portugal.', want: 'Portugal', others: [[{ Portugal: 'Sweden' }, 'Sweden']],
    demo: me => me.click('#c').then(() => enters(me, 'por')),
  }),
  trial('ag-grid-typing', {
    site: bundled(`${GRID} createGrid(t, { rowData: ORDERS, columnDefs: [{ field: 'order' }, { field: 'total', editable: true }],
      onCellValueChanged: ({ data, newValue }) => report([data.order, newValue]) })`, '<div id="t" style="height:400px"></div>'),
    say: 'Change the total of SO-1003.', saves: false, want: ['SO-1003', 250], others: [[{ 250: '75', 'SO-1003': 'SO-1005' }, ['SO-1005', 75]]],
    demo: me => me.click('[role=row]:has-text("SO-1003") [col-id=total]').then(() => me.press('2')).then(() => enters(me, '50')),
  }),
  trial('ag-grid-selection', {
    site: bundled(`${GRID}
      window.grid = createGrid(t, { rowData: ORDERS, columnDefs: [{ field: 'order' }, { field: 'total' }], rowSelection: { mode: 'multiRow' } })`,
    `<div id="t" style="height:400px"></div>${save('grid.getSelectedRows().map(row => row.order)')}`),
    say: 'Select order SO-1003.', want: ['SO-1003'], others: [[{ 'SO-1003': 'SO-1030' }, ['SO-1030']]],
    demo: me => me.click('[role=row]:has-text("SO-1003") [type=checkbox]'),
  }),
];
