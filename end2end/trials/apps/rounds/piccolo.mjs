// Piccolo Admin, here over customers and orders: a Vue single-page app on a FastAPI back end.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../app.mjs';
import { drift, overwrite, PASSWORD, program, query, vary } from '../program.mjs';
import { copySeeded, venv } from './packages.mjs';

const REQUIREMENTS = {
  '1.3.3': ['piccolo[sqlite]==1.5.1', 'piccolo-api==1.3.1', 'fastapi==0.110.3', 'pydantic==2.7.4', 'uvicorn==0.29.0'],
  '1.14.0': ['piccolo[sqlite]==1.40.0', 'piccolo-api==1.11.0', 'fastapi==0.170.1', 'pydantic==2.14.4', 'uvicorn==0.58.0'],
};
const python = release => join(venv(`piccolo-admin-${release}`, [`piccolo-admin==${release}`, ...REQUIREMENTS[release]]), 'python');

const TABLES = `
import enum, json, sys
from piccolo.apps.user.tables import BaseUser
from piccolo.columns import Boolean, Email, ForeignKey, Integer, Varchar
from piccolo.columns.readable import Readable
from piccolo.table import Table, create_db_tables_sync
from piccolo_api.session_auth.tables import SessionsBase

class Customer(Table):
    name = Varchar(unique=True, required=True)
    email = Email()
    city = Varchar()
    @classmethod
    def get_readable(cls):
        return Readable(template='%s', columns=[cls.name])

class SalesOrder(Table):
    reference = Varchar(unique=True, required=True)
    customer = ForeignKey(Customer, null=False, required=True)
    item = Varchar()
    quantity = Integer()
    delivery = Varchar(choices=enum.Enum('Delivery', {way: way for way in ['standard', 'express', 'pickup']}, type=str), default='standard')
    paid = Boolean()
`;
const SERVE = `${TABLES}
import uvicorn
from piccolo_admin.endpoints import create_admin
uvicorn.run(create_admin([Customer, SalesOrder], site_name='Sales desk'), host='127.0.0.1', port=int(sys.argv[1]))
`;
const SEED = `${TABLES}
create_db_tables_sync(BaseUser, SessionsBase, Customer, SalesOrder)
BaseUser.create_user_sync('marta', sys.argv[1], email='marta@example.com', admin=True, active=True)
customers, orders = json.loads(sys.argv[2])
Customer.insert(*[Customer(name=name, email=email, city=city) for name, email, city in customers]).run_sync()
ids = {row['name']: row['id'] for row in Customer.select().run_sync()}
SalesOrder.insert(*[SalesOrder(reference=reference, customer=ids[name], item=item, quantity=quantity) for reference, name, item, quantity in orders]).run_sync()
`;

const customer = (name, city) => [name, `office@${name.toLowerCase().replaceAll(' ', '-')}.example.com`, city];
const ALDER = customer('Alder Books', 'Leeds');
const BIRCH = customer('Birch Dental', 'York');
const HARBOUR = customer('Harbour Foods', 'Hull');
const CUSTOMERS = [ALDER, BIRCH, HARBOUR, customer('Harbour Foods North', 'Whitby'), customer('Kestrel Travel', 'Bath'), customer('Linden School', 'Derby')];
const ORDERS = [
  ['SO-1001', 'Alder Books', 'Shelf labels', 200], ['SO-1002', 'Harbour Foods', 'Till rolls', 40], ['SO-1003', 'Kestrel Travel', 'Brochure stands', 3],
  ['SO-1004', 'Alder Books', 'Paper bags', 500], ['SO-1005', 'Linden School', 'Whiteboards', 6],
];
const MORE_CUSTOMERS = Array.from({ length: 20 }, (_, n) => customer(`Parkside Clinic ${n + 1}`, 'Luton'));
const EARLIER_ORDERS = Array.from({ length: 8 }, (_, n) => [`SO-099${n}`, 'Birch Dental', 'Gloves', 10 + n]);

const site = program({
  launch({ folder, port, release, situation }) {
    const rows = situation === 'crowded' ? [[...MORE_CUSTOMERS, ...CUSTOMERS], [...EARLIER_ORDERS, ...ORDERS]] : [CUSTOMERS, ORDERS];
    copySeeded(`piccolo-admin-${release}-${situation}`, folder, data => {
      writeFileSync(join(data, 'piccolo_conf.py'), "from piccolo.engine.sqlite import SQLiteEngine\nDB = SQLiteEngine(path='db')\n");
      run(python(release), ['-c', SEED, PASSWORD, JSON.stringify(rows)], { cwd: data });
    });
    return [python(release), '-c', SERVE, port];
  },
  facts: query(`
    select name || ', ' || email || ', ' || city from customer
    union all select reference || ', ' || ifnull(name, '') || ', ' || item || ', ' || quantity || ', ' || delivery || iif(paid, ', paid', '')
    from sales_order o left join customer c on c.id = o.customer`),
});

const app = { site, variant: '1.3.3', secret: PASSWORD };
const row = text => `tr:has(:text-is("${text}"))`;
const moved = (old, email, city) => [`- ${old.join(', ')}`, `+ ${old[0]}, ${email}, ${city}`];
const gone = reference => [`- ${ORDERS.find(order => order[0] === reference).join(', ')}, standard`];

async function openTable(me, name) {
  await me.enter('[name=username]', 'marta');
  await me.enter('[name=password]', PASSWORD);
  await me.click('button:has-text("Login")');
  await me.click(`.sidebar a:has-text("${name}")`);
  await me.pause(500);
}

export default [
  {
    name: 'piccolo/add-order',
    ...app,
    say: 'Log in as marta, open the sales orders and add a row. The reference is SO-1006, the customer is Birch Dental, the item is Appointment cards, the quantity is 250 and delivery is Express. Create it.',
    async demo(me) {
      await openTable(me, 'Sales Order');
      await me.click('a:has-text("Add Row")');
      await me.enter('[name=reference]', 'SO-1006');
      await me.click('.key_search > input[type=text]');
      await me.enter('.key_search [type=search]', 'Birch Dental');
      await me.pause(800);
      await me.click('.results_list a:text-is("Birch Dental")');
      await me.enter('[name=item]', 'Appointment cards');
      await overwrite(me, '[name=quantity]', '250');
      await me.choose('[name=delivery]', 'Express');
      await me.click('button:text-is("Create")');
    },
    want: ['+ SO-1006, Birch Dental, Appointment cards, 250, express'],
    replays: [
      // The picker lists this customer only once it is searched for.
      vary({ 'SO-1006': 'SO-1007', 'Birch Dental': 'Linden School', 'Appointment cards': "Teachers' diaries", 250: '18', Express: 'Pickup' },
        ["+ SO-1007, Linden School, Teachers' diaries, 18, pickup"]),
      vary({ 'Birch Dental': 'Harbour Foods', 'Appointment cards': 'Price tags', 250: '1200' }, ['+ SO-1006, Harbour Foods, Price tags, 1200, express']),
      ...drift('1.14.0'),
      { kind: 'trap', label: 'reference taken', values: { 'SO-1006': 'SO-1002' } },
    ],
  },
  {
    name: 'piccolo/edit-customer',
    ...app,
    say: 'Log in as marta, open the customers and filter by the name Birch Dental. Open Birch Dental, change the email to reception@birch.example.com and the city to Harrogate, and save.',
    async demo(me) {
      await openTable(me, 'Customer');
      await me.click('a:has-text("Show filters")');
      await me.enter('input[name=name]', 'Birch Dental');
      await me.click('button:has-text("Apply")');
      await me.pause(500);
      await me.click(`${row('Birch Dental')} td a`);
      await me.pause(800);
      await overwrite(me, 'input[name=email]', 'reception@birch.example.com');
      await overwrite(me, 'input[name=city]', 'Harrogate');
      await me.click('button:has-text("Save")');
    },
    want: moved(BIRCH, 'reception@birch.example.com', 'Harrogate'),
    replays: [
      vary({ 'Birch Dental': 'Alder Books', 'reception@birch.example.com': 'shop@alder.example.com', Harrogate: 'Newcastle upon Tyne' },
        moved(ALDER, 'shop@alder.example.com', 'Newcastle upon Tyne')),
      // This filter finds two customers.
      vary({ 'Birch Dental': 'Harbour Foods', 'reception@birch.example.com': 'buying@harbour.example.com', Harrogate: 'Grimsby' },
        moved(HARBOUR, 'buying@harbour.example.com', 'Grimsby')),
      ...drift('1.14.0 crowded'),
      { kind: 'trap', label: 'email refused', values: { 'reception@birch.example.com': 'reception at birch' } },
    ],
  },
  {
    name: 'piccolo/delete-order',
    ...app,
    say: 'Log in as marta, open the sales orders, tick the order SO-1003, delete it and confirm.',
    async demo(me) {
      await openTable(me, 'Sales Order');
      await me.click(`${row('SO-1003')} [type=checkbox]`);
      me.page.once('dialog', dialog => me.pause(500).then(() => dialog.accept()));
      await me.click('a.button:has-text("Delete")');
    },
    want: gone('SO-1003'),
    replays: [
      vary({ 'SO-1003': 'SO-1001' }, gone('SO-1001')),
      vary({ 'SO-1003': 'SO-1005' }, gone('SO-1005')),
      ...drift('1.14.0 crowded'),
      { kind: 'trap', label: 'no such order', values: { 'SO-1003': 'SO-1030' } },
    ],
  },
];
