// Starlette-Admin, over a small register of equipment: Tabler pages with DataTables, Select2 and flatpickr, on SQLAlchemy.
import { join } from 'node:path';
import { drift, overwrite, program, query, vary } from '../program.mjs';
import { venv } from './packages.mjs';

const REQUIRES = ['starlette==0.47.2', 'sqlalchemy==2.0.41', 'uvicorn==0.35.0'];
const python = release => join(venv(`starlette-admin-${release}`, [`starlette-admin==${release}`, ...REQUIRES]), 'python');

const SERVE = `
import datetime, json, sys, uvicorn
from sqlalchemy import Boolean, Column, Date, ForeignKey, Integer, Numeric, String, Text, create_engine
from sqlalchemy.orm import Session, declarative_base, relationship
from starlette.applications import Starlette
from starlette_admin import DateField, EnumField, action
from starlette_admin.contrib.sqla import Admin, ModelView
from starlette_admin.exceptions import FormValidationError
offices, people, assets = json.loads(sys.argv[2])
Base = declarative_base()

class Employee(Base):
    __tablename__ = 'employee'
    id = Column(Integer, primary_key=True)
    name = Column(String(80), nullable=False)
    def __admin_repr__(self, request): return self.name
    def __admin_select2_repr__(self, request): return f'<span>{self.name}</span>'

class Asset(Base):
    __tablename__ = 'asset'
    id = Column(Integer, primary_key=True)
    name = Column(String(80), nullable=False)
    office = Column(String(20), nullable=False)
    holder_id = Column(ForeignKey('employee.id'))
    holder = relationship(Employee)
    bought = Column(Date)
    price = Column(Numeric(10, 2))
    insured = Column(Boolean, default=False)
    notes = Column(Text)

OPTIONS = ''.join(f'<option>{office}</option>' for office in offices)

class Assets(ModelView):
    fields = ['name', EnumField('office', choices=offices, required=True), 'holder', DateField('bought', form_alt_format='Y-m-d'),
              'price', 'insured', 'notes']
    fields_default_sort = ['name']
    actions = ['move', 'delete']
    async def validate(self, request, data):
        if (data['price'] or 0) > 10000: raise FormValidationError({'price': 'Purchases over 10000 are entered by Finance.'})
    @action(name='move', text='Move to office', confirmation='Where do the selected assets go?', submit_btn_text='Move',
            form=f'<form><label class="form-label" for="to">Office</label><select class="form-select" id="to" name="to">{OPTIONS}</select></form>')
    async def move(self, request, pks):
        office = (await request.form())['to']
        for asset in await self.find_by_pks(request, pks): asset.office = office
        request.state.session.commit()
        return f'{len(pks)} moved to {office}'

engine = create_engine('sqlite:///db', connect_args={'check_same_thread': False})
Base.metadata.create_all(engine)
with Session(engine) as session:
    staff = {name: Employee(name=name) for name in people}
    session.add_all(staff.values())
    for name, office, holder, bought, price, insured, notes in assets:
        bought = datetime.date.fromisoformat(bought)
        session.add(Asset(name=name, office=office, holder=staff[holder], bought=bought, price=price, insured=insured, notes=notes))
    session.commit()
admin = Admin(engine, title='Equipment')
admin.add_view(Assets(Asset))
admin.add_view(ModelView(Employee))
app = Starlette()
admin.mount_to(app)
# Its style sheet would fetch a font from another site.
uvicorn.run(app, host='127.0.0.1', port=int(sys.argv[1]), log_level='warning', headers=[('Content-Security-Policy', "style-src 'self' 'unsafe-inline'")])
`;

const OFFICES = ['Bristol', 'Glasgow', 'Leeds', 'Norwich'];
const PEOPLE = ['Dana Whitfield', 'Jonas Berg', 'Jonas Keller', 'Marta Silva', 'Omar Haddad', 'Priya Nair'];
const PHONE = ['Conference phone', 'Bristol', 'Marta Silva', '2023-02-14', 310, false, 'Board room'];
const PRINTER = ['Label printer', 'Leeds', 'Omar Haddad', '2023-06-05', 129.5, false, 'Post room'];
const PROJECTOR = ['Projector', 'Bristol', 'Dana Whitfield', '2022-09-19', 840, true, 'Lamp changed in May'];
const SCREEN = ['Projector screen', 'Bristol', 'Dana Whitfield', '2022-09-19', 165, false, 'Folds flat'];
const SHREDDER = ['Shredder', 'Glasgow', 'Jonas Berg', '2024-01-08', 215.9, false, 'Cross cut'];
const DESK = ['Standing desk', 'Leeds', 'Marta Silva', '2024-04-22', 560, true, 'Oak top'];
// These sort first, and push the others off the first page.
const LATER = Array.from({ length: 24 }, (_, n) => [`Chair ${n + 1}`, OFFICES[n % 4], PEOPLE[n % 6], '2025-01-13', 95, false, 'Mesh back']);

const site = program({
  path: '/admin/asset/list',
  launch({ port, release, situation }) {
    const assets = [...LATER.slice(0, { usual: 0, fuller: 4, crowded: 24 }[situation]), PHONE, PRINTER, PROJECTOR, SCREEN, SHREDDER, DESK];
    return [python(release), '-c', SERVE, port, JSON.stringify([OFFICES, PEOPLE, assets])];
  },
  lag: 1000,
  facts: query(`
    select printf('%s, %s, %s, %s, %.2f, insured %d, %s', a.name, office, e.name, bought, price, insured, notes)
    from asset a left join employee e on e.id = holder_id
    union all select 'employee ' || name from employee`),
});

const app = { site, variant: '0.15.1' };
const line = asset => asset.with(4, asset[4].toFixed(2)).with(5, `insured ${+asset[5]}`).join(', ');
const added = (...asset) => [`+ ${line(asset)}`];
const handed = (old, holder, notes) => [`- ${line(old)}`, ...added(...old.with(2, holder).with(6, notes))];
const moved = (old, office) => [`- ${line(old)}`, ...added(...old.with(1, office))];
/** By the cell's whole text, because a search wraps each word that it finds in an element. */
const row = name => `//table[@id="dt"]//tr[td[normalize-space()="${name}"]]`;

async function pick(me, field, label, search) {
  await me.click(`#${field} + .select2 .select2-selection`);
  if (search) await me.enter('.select2-dropdown .select2-search__field', label);
  await me.pause(1000);
  await me.click(`.select2-results :text-is("${label}")`);
}

export default [
  {
    name: 'starlette-admin/register-asset',
    ...app,
    say: 'Add a new asset named Colour scanner in the Leeds office, held by Priya Nair, bought on 2025-03-04 for 349.90. Mark it as insured, and save.',
    async demo(me) {
      await me.click('a:has-text("New Asset")');
      await me.enter('#name', 'Colour scanner');
      await pick(me, 'office', 'Leeds');
      await pick(me, 'holder', 'Priya Nair', true);
      await me.enter('#bought + input', '2025-03-04');
      await me.enter('#price', '349.90');
      await me.click('#insured');
      await me.click('button:text-is("Save")');
    },
    want: added('Colour scanner', 'Leeds', 'Priya Nair', '2025-03-04', 349.9, true, ''),
    replays: [
      vary({ 'Colour scanner': 'Tea & coffee trolley', Leeds: 'Norwich', 'Priya Nair': 'Jonas Keller', '2025-03-04': '2024-11-19', '349.90': '88.25' },
        added('Tea & coffee trolley', 'Norwich', 'Jonas Keller', '2024-11-19', 88.25, true, '')),
      vary({ 'Colour scanner': 'Franking machine', 'Priya Nair': 'Omar Haddad', '349.90': '1200' },
        added('Franking machine', 'Leeds', 'Omar Haddad', '2025-03-04', 1200, true, '')),
      ...drift('0.15.1 crowded'),
      { kind: 'trap', label: 'price refused', values: { '349.90': '12500' } },
    ],
  },
  {
    name: 'starlette-admin/hand-over-asset',
    ...app,
    say: 'Search for the Shredder and edit it: the holder is now Priya Nair, and the notes should read Handed over in March. Save.',
    async demo(me) {
      await me.enter('#searchInput', 'Shredder');
      await me.pause(1500);
      await me.click(`${row('Shredder')} >> a[href*="/edit/"]`);
      await me.pause(1000);
      await pick(me, 'holder', 'Priya Nair', true);
      await overwrite(me, '#notes', 'Handed over in March');
      await me.click('button:text-is("Save")');
    },
    want: handed(SHREDDER, 'Priya Nair', 'Handed over in March'),
    replays: [
      vary({ Shredder: 'Standing desk', 'Priya Nair': 'Omar Haddad', 'Handed over in March': 'Swapped for a smaller one' },
        handed(DESK, 'Omar Haddad', 'Swapped for a smaller one')),
      // This search finds two assets.
      vary({ Shredder: 'Projector', 'Priya Nair': 'Jonas Keller', 'Handed over in March': 'On loan until June' },
        handed(PROJECTOR, 'Jonas Keller', 'On loan until June')),
      ...drift('0.15.1 crowded'),
      { kind: 'trap', label: 'no such employee', values: { 'Priya Nair': 'Priya Shah' } },
    ],
  },
  {
    name: 'starlette-admin/move-asset',
    ...app,
    say: 'Tick the Label printer and use Move to office to send it to Glasgow.',
    async demo(me) {
      await me.click(`${row('Label printer')} >> input[type=checkbox]`);
      await me.click('#actions-dropdown .dropdown-toggle');
      await me.click('a:has-text("Move to office")');
      await me.pause(500);
      await me.choose('#to', 'Glasgow');
      await me.click('.modal.show button:text-is("Move")');
    },
    want: moved(PRINTER, 'Glasgow'),
    replays: [
      vary({ 'Label printer': 'Conference phone', Glasgow: 'Norwich' }, moved(PHONE, 'Norwich')),
      // Another asset begins with the same word.
      vary({ 'Label printer': 'Projector', Glasgow: 'Leeds' }, moved(PROJECTOR, 'Leeds')),
      // The row has moved down, but is still on the first page, since the demonstration shows no search.
      ...drift('0.15.1 fuller'),
      { kind: 'trap', label: 'no such asset', values: { 'Label printer': 'Laser printer' } },
    ],
  },
];
