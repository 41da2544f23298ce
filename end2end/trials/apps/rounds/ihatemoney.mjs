// I Hate Money, for shared expenses: Flask pages made on the server, with jQuery and Bootstrap modals.
import { join } from 'node:path';
import { run } from '../app.mjs';
import { drift, enterDate, overwrite, PASSWORD, program, query, vary } from '../program.mjs';
import { copySeeded, venv } from './packages.mjs';

const python = release => join(venv(`ihatemoney-${release}`, [`ihatemoney==${release}`]), 'python');

const APP = `
import sys
from ihatemoney.currency_convertor import CurrencyConverter
# It would fetch exchange rates, and has no setting to stop that.
CurrencyConverter.get_rates = lambda self: {'XXX': 1.0}
from ihatemoney.run import create_app
class Settings:
    SQLALCHEMY_DATABASE_URI = f'sqlite:///{sys.argv[1]}/db'
    SECRET_KEY = 'only for trials'
    SESSION_COOKIE_SECURE = False
    MAIL_SUPPRESS_SEND = True
app = create_app(Settings)
`;
const SERVE = `${APP}app.run('127.0.0.1', int(sys.argv[2]))`;
const SEED = `${APP}
import datetime, json
from werkzeug.security import generate_password_hash
from ihatemoney.models import db, Bill, Person, Project
names, bills = json.loads(sys.argv[3])
with app.app_context():
    project = Project(id='office', name='Office kitty', password=generate_password_hash(sys.argv[2]), contact_email='marta@example.com', default_currency='XXX')
    people = {name: Person(name=name, project=project, weight=1) for name in names}
    db.session.add_all([project, *people.values()])
    db.session.commit()
    for date, what, payer, amount in bills:
        db.session.add(Bill(amount, datetime.date.fromisoformat(date), '', 'XXX', list(people.values()), people[payer].id, 'XXX', what))
    db.session.commit()
`;

const PEOPLE = ['Dana', 'Jonas', 'Marta', 'Omar', 'Priya'];
const COFFEE = ['2025-01-06', 'Coffee beans', 'Marta', 24];
const REFILL = ['2025-01-13', 'Coffee beans, decaf', 'Omar', 11.5];
const CAKE = ['2025-01-17', 'Birthday cake', 'Dana', 32];
const PLANTS = ['2025-01-21', 'Desk plants', 'Jonas', 45.9];
const PIZZA = ['2025-01-24', 'Pizza evening', 'Priya', 78.2];
const LATER = Array.from({ length: 28 }, (_, n) => [`2025-02-${`${n + 1}`.padStart(2, '0')}`, `Fruit box ${n + 1}`, PEOPLE[n % 5], 12 + n]);

const site = program({
  launch({ folder, port, release, situation }) {
    const bills = [COFFEE, REFILL, CAKE, PLANTS, PIZZA, ...situation === 'crowded' ? LATER : []];
    copySeeded(`ihatemoney-${release}-${situation}`, folder, data => run(python(release), ['-c', SEED, data, PASSWORD, JSON.stringify([PEOPLE, bills])]));
    return [python(release), '-c', SERVE, folder, port];
  },
  facts: query(`
    select date || ', ' || what || ', ' || p.name || ', ' || printf('%.2f', amount) || ', for ' || ifnull((
      select group_concat(name, ' ') from (select name from billowers join person on id = person_id where bill_id = b.id order by name)), '')
    from bill b join person p on p.id = payer_id
    union all select 'participant ' || name || ', ' || weight || ', ' || activated from person`),
});

const app = { site, variant: '6.1.5', secret: PASSWORD };
const bill = ([date, what, payer, amount], except) => `${date}, ${what}, ${payer}, ${amount.toFixed(2)}, for ${PEOPLE.filter(name => name !== except).join(' ')}`;
const corrected = (old, payer, amount) => [`- ${bill(old)}`, `+ ${bill([old[0], old[1], payer, amount])}`];
const row = what => `#bill_table tr:has(td:text-is("${what}"))`;

async function signIn(me) {
  await me.enter('#authentication-form #id', 'office');
  await me.enter('#authentication-form #password', PASSWORD);
  await me.click('button:has-text("Log in")');
}

export default [
  {
    name: 'ihatemoney/add-bill',
    ...app,
    say: 'Log in to the project office and add a new bill dated 2025-03-04 for Team lunch. Jonas paid 86.40. Omar was not there, so untick Omar, and submit.',
    async demo(me) {
      await signIn(me);
      await me.click('#new-bill a');
      await me.pause(500);
      await enterDate(me, '#date', '2025-03-04');
      await me.enter('#what', 'Team lunch');
      await me.choose('#payer', 'Jonas');
      await overwrite(me, '#amount', '86.40');
      await me.click('#payed_for label:has-text("Omar") input');
      await me.click('#bill-form #submit');
    },
    want: [`+ ${bill(['2025-03-04', 'Team lunch', 'Jonas', 86.4], 'Omar')}`],
    replays: [
      vary({ '2025-03-04': '2025-11-19', 'Team lunch': 'Café & croissants', Jonas: 'Priya', '86.40': '19.75', Omar: 'Dana' },
        [`+ ${bill(['2025-11-19', 'Café & croissants', 'Priya', 19.75], 'Dana')}`]),
      vary({ 'Team lunch': 'Bowling night', Jonas: 'Marta', '86.40': '120' }, [`+ ${bill(['2025-03-04', 'Bowling night', 'Marta', 120], 'Omar')}`]),
      ...drift('7.2.1'),
      { kind: 'trap', label: 'amount refused', values: { '86.40': 'about ninety' } },
    ],
  },
  {
    name: 'ihatemoney/correct-bill',
    ...app,
    say: 'Log in to the project office, find the bill for Desk plants and edit it. It was Priya who paid, and the amount was 54.90. Submit.',
    async demo(me) {
      await signIn(me);
      await me.click(`${row('Desk plants')} a.edit`);
      await me.choose('#payer', 'Priya');
      await overwrite(me, '#amount', '54.90');
      await me.click('.actions #submit');
    },
    want: corrected(PLANTS, 'Priya', 54.9),
    replays: [
      vary({ 'Desk plants': 'Birthday cake', Priya: 'Omar', '54.90': '36.50' }, corrected(CAKE, 'Omar', 36.5)),
      // Another bill begins with the same words.
      vary({ 'Desk plants': 'Coffee beans', Priya: 'Dana', '54.90': '26' }, corrected(COFFEE, 'Dana', 26)),
      ...drift('7.2.1'),
      { kind: 'trap', label: 'no such bill', values: { 'Desk plants': 'Desk lamps' } },
    ],
  },
  {
    name: 'ihatemoney/delete-bill',
    ...app,
    say: 'Log in to the project office, delete the bill for Birthday cake, and confirm.',
    async demo(me) {
      await signIn(me);
      await me.click(`${row('Birthday cake')} .delete-bill button`);
      await me.click(`${row('Birthday cake')} .delete-bill button`);
    },
    want: [`- ${bill(CAKE)}`],
    replays: [
      vary({ 'Birthday cake': 'Pizza evening' }, [`- ${bill(PIZZA)}`]),
      vary({ 'Birthday cake': 'Coffee beans' }, [`- ${bill(COFFEE)}`]),
      ...drift('7.2.1 crowded'),
      { kind: 'trap', label: 'no such bill', values: { 'Birthday cake': 'Birthday flowers' } },
    ],
  },
];
