// Component libraries for React and Vue.
import { bundled, DATA, trial } from './site.mjs';

/** A page with the state `v`, set by `set`, which Save reports as `saved`. */
const react = (imports, jsx, initial = "''", saved = 'v') => bundled(`${imports}; ${DATA}
  import { useState } from 'react'; import { createRoot } from 'react-dom/client';
  function Page() { const [v, set] = useState(${initial}); return <>${jsx}<p><button onClick={() => report(${saved})}>Save</button></p></> }
  createRoot(root).render(<Page />)`);
const vue = (template, initial = "''") => bundled(`${DATA}
  import { createApp, ref } from 'vue/dist/vue.esm-bundler.js'; import Element from 'element-plus'; import 'element-plus/dist/index.css';
  createApp({ template: ${JSON.stringify(`<el-form label-width="120px">${template}</el-form><el-button @click="report(v)">Save</el-button>`)},
    setup: () => ({ v: ref(${initial}), COUNTRIES, ORDERS, report }) }).use(Element).mount('#root')`);

const MUI = "import * as M from '@mui/material'";
const ANT = "import * as A from 'antd'; import dayjs from 'dayjs'";
const item = (label, jsx) => `<A.Form><A.Form.Item label="${label}">${jsx}</A.Form.Item></A.Form>`;
const OPTIONS = 'options={COUNTRIES.map(c => ({ value: c, label: c }))}';
const country = (site, demo) => ({ site, demo, say: 'The country is Portugal.', want: 'Portugal', others: [[{ Portugal: 'Sweden' }, 'Sweden']] });
const countries = (site, demo) => ({
  site, demo, say: 'Ship to Brazil and Poland.', want: ['Brazil', 'Poland'], others: [[{ Brazil: 'Sweden', Poland: 'Austria' }, ['Sweden', 'Austria']]],
});
const approval = (site, demo) => ({ site, demo, saves: false, say: 'Approve order SO-1003.', want: 'SO-1003', others: [[{ 'SO-1003': 'SO-1027' }, 'SO-1027']] });
const clicks = (...targets) => async me => {
  for (const target of targets) await me.click(target).then(() => me.pause(250));
};
const option = label => `[role=option]:has-text("${label}")`;
const search = (field, choice) => async me => {
  await me.enter(field, 'por');
  await me.pause(300);
  await me.click(choice);
};

export default [
  trial('mui-select', country(react(MUI, `<M.TextField select label="Country" sx={{ width: 300 }} value={v} onChange={e => set(e.target.value)}>
    {COUNTRIES.map(c => <M.MenuItem key={c} value={c}>{c}</M.MenuItem>)}</M.TextField>`), clicks('[role=combobox]', option('Portugal')))),
  trial('mui-autocomplete', country(react(MUI, `<M.Autocomplete options={COUNTRIES} onChange={(_, c) => set(c)}
    renderInput={p => <M.TextField {...p} label="Country" />} />`), search('input', option('Portugal')))),
  trial('mui-date', {
    site: react(`import { DatePicker, LocalizationProvider } from '@mui/x-date-pickers'; import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs'; import dayjs from 'dayjs'`,
      '<LocalizationProvider dateAdapter={AdapterDayjs}><DatePicker label="Due" value={v} onChange={set} /></LocalizationProvider>', "dayjs('2030-01-10')", "v.format('YYYY-MM-DD')"),
    say: 'Set the due date.', want: '2030-02-15', others: [[{ '02/15/2030': '05/03/2030' }, '2030-05-03']],
    demo: clicks('[aria-label^="Choose date"]', '[aria-label="Next month"]', '[role=gridcell]:text-is("15") >> nth=-1', 'button:text-is("OK")'),
  }),
  trial('mui-controls', {
    site: react(MUI, `<M.FormControlLabel label="Urgent" control={<M.Switch onChange={(_, on) => set([on, v[1], v[2]])} />} />
      <M.RadioGroup onChange={(_, way) => set([v[0], way, v[2]])}>{['Road', 'Rail', 'Sea'].map(way => <M.FormControlLabel key={way} value={way} label={way} control={<M.Radio />} />)}</M.RadioGroup>
      <M.Slider aria-label="Pallets" max={10} value={v[2]} onChange={(_, n) => set([v[0], v[1], n])} />`, "[false, '', 2]"),
    say: 'It is urgent, goes by Rail, and has 7 pallets.', want: [true, 'Rail', 7], others: [[{ Rail: 'Sea', 7: '1' }, [true, 'Sea', 1]]],
    async demo(me) {
      await clicks('text=Urgent', '[value=Rail]')(me);
      await me.drag(await me.point('.MuiSlider-thumb'), await me.point('.MuiSlider-root', 0.7));
    },
  }),
  trial('mui-grid', approval(react("import { DataGrid } from '@mui/x-data-grid'", `<div style={{ height: 400 }}><DataGrid rows={ORDERS} initialState={{ pagination: { paginationModel: { pageSize: 25 } } }}
    columns={[{ field: 'order', headerName: 'Order' }, { field: 'total' }, { field: 'id', headerName: 'Action', renderCell: ({ row }) => <button onClick={() => report(row.order)}>Approve</button> }]} /></div>`),
  clicks('[role=row]:has-text("SO-1003") button'))),
  trial('antd-select', country(react(ANT, item('Country', `<A.Select showSearch ${OPTIONS} onChange={set} />`)), search('.ant-select', '.ant-select-item[title=Portugal]'))),
  trial('antd-multiple', countries(react(ANT, `<div style={{ height: 300 }}>${item('Countries', `<A.Select mode="multiple" ${OPTIONS} onChange={set} />`)}</div>`),
    clicks('.ant-select', '.ant-select-item[title=Brazil]', '.ant-select-item[title=Poland]', 'h1'))),
  trial('antd-date', {
    site: react(ANT, item('Due', '<A.DatePicker value={v} onChange={set} />'), "dayjs('2030-01-10')", "v.format('YYYY-MM-DD')"),
    say: 'Set the due date.', want: '2030-02-15', others: [[{ '2030-02-15': '2029-11-03' }, '2029-11-03']],
    demo: clicks('input', '.ant-picker-header-next-btn', 'td[title="2030-02-15"]'),
  }),
  trial('antd-cascader', {
    site: react(ANT, item('Depot', `<A.Cascader onChange={set} options={[['North', 'Oslo', 'Bergen'], ['South', 'Faro', 'Porto']].map(([value, ...towns]) =>
      ({ value, label: value, children: towns.map(town => ({ value: town, label: town })) }))} />`)),
    say: 'The depot is South, Porto.', want: ['South', 'Porto'], others: [[{ South: 'North', Porto: 'Oslo' }, ['North', 'Oslo']]],
    demo: clicks('.ant-select', 'li[title=South]', 'li[title=Porto]'),
  }),
  trial('antd-table', approval(react(ANT, `<A.Table rowKey="id" dataSource={ORDERS} columns={[{ title: 'Order', dataIndex: 'order' }, { title: 'Total', dataIndex: 'total' },
    { title: 'Action', render: row => <A.Popconfirm title="Approve it?" onConfirm={() => report(row.order)}><a>Approve</a></A.Popconfirm> }]} />`),
  clicks('tr:has-text("SO-1003") a', 'button:has-text("OK")'))),
  trial('react-select', country(react("import Select from 'react-select'", `<label>Country<Select ${OPTIONS} onChange={c => set(c.value)} /></label>`), async me => {
    await me.enter('[class*=control]', 'por');
    await me.press('Enter');
  })),
  trial('react-select-multiple', countries(react("import Select from 'react-select'", `<h3>Countries</h3><Select isMulti ${OPTIONS} onChange={all => set(all.map(c => c.value))} />`),
    clicks('[class*=control]', option('Brazil'), '[class*=control]', option('Poland')))),
  trial('react-datepicker', {
    site: react("import Picker from 'react-datepicker'; import 'react-datepicker/dist/react-datepicker.css'", '<span>Due</span> <Picker selected={v} onChange={set} />',
      'new Date(2030, 0, 10)', "v.toLocaleDateString('sv')"),
    say: 'Set the due date.', want: '2030-02-15', others: [[{ '02/15/2030': '05/03/2030' }, '2030-05-03']],
    demo: clicks('input', '[aria-label="Next Month"]', '[aria-label*="February 15"]'),
  }),
  trial('radix-select', country(react("import { Select as S } from 'radix-ui'", `<S.Root onValueChange={set}><S.Trigger aria-label="Country"><S.Value placeholder="Pick one" /></S.Trigger>
    <S.Portal><S.Content position="popper" style={{ background: 'white' }}><S.Viewport>{COUNTRIES.map(c => <S.Item key={c} value={c}><S.ItemText>{c}</S.ItemText></S.Item>)}</S.Viewport></S.Content></S.Portal></S.Root>`),
  clicks('[role=combobox]', option('Portugal')))),
  trial('radix-menu', approval(react("import { DropdownMenu as D } from 'radix-ui'", `<table><tbody>{ORDERS.map(({ order }) => <tr key={order}><td>{order}</td><td><D.Root><D.Trigger>⋯</D.Trigger>
    <D.Portal><D.Content style={{ background: 'white' }}><D.Item onSelect={() => report('gone')}>Delete</D.Item><D.Item onSelect={() => report(order)}>Approve</D.Item></D.Content></D.Portal></D.Root></td></tr>)}</tbody></table>`),
  clicks('tr:has-text("SO-1003") button', '[role=menuitem]:text-is("Approve")'))),
  trial('element-select', country(vue('<el-form-item label="Country"><el-select v-model="v"><el-option v-for="c in COUNTRIES" :value="c" /></el-select></el-form-item>'),
    clicks('.el-select', option('Portugal')))),
  trial('element-date', {
    site: vue('<el-form-item label="Due"><el-date-picker v-model="v" value-format="YYYY-MM-DD" /></el-form-item>', "'2030-01-10'"),
    say: 'Set the due date.', want: '2030-02-15', others: [[{ '2030-02-15': '2030-05-03' }, '2030-05-03']],
    demo: clicks('input', '.arrow-right', 'td.available:has(:text-is("15"))'),
  }),
  trial('element-controls', {
    site: vue(`<el-form-item label="Pallets"><el-input-number v-model="v[0]" /></el-form-item><el-form-item label="Urgent"><el-switch v-model="v[1]" /></el-form-item>
      <el-form-item label="Way"><el-radio-group v-model="v[2]"><el-radio-button v-for="w in ['Road', 'Rail', 'Sea']" :value="w">{{ w }}</el-radio-button></el-radio-group></el-form-item>`, "[1, false, '']"),
    say: 'Three pallets, urgent, by Rail.', want: [3, true, 'Rail'], others: [[{ 3: '6', Rail: 'Sea' }, [6, true, 'Sea']]],
    demo: clicks('.el-input-number__increase', '.el-input-number__increase', '.el-switch__core', 'span:text-is("Rail")'),
  }),
];
