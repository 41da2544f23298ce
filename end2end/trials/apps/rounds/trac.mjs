// Trac, the ticket tracker: Python pages made on the server, with jQuery, live previews and folding sections.
import { join } from 'node:path';
import { run } from '../app.mjs';
import { drift, program, query, vary } from '../program.mjs';
import { copySeeded, venv } from './packages.mjs';

const bin = (release, name) => join(venv(`trac-${release}`, [`Trac==${release}`, 'Jinja2==3.1.6', 'setuptools==80.9.0']), name);

const SEED = `
import json, sys
from trac.env import Environment
from trac.ticket.model import Component, Ticket
env = Environment(sys.argv[1], create=True, options=[
    ('project', 'name', 'Office helpdesk'), ('trac', 'database', 'sqlite:../db'), ('header_logo', 'src', 'common/trac_banner.png')])
with env.db_transaction as db:
    for table in ['component', 'milestone', 'version']:
        db(f'delete from {table}')
for name in ['Building', 'Computers', 'Phones', 'Printers']:
    component = Component(env)
    component.name = name
    component.insert()
for summary, component in json.loads(sys.argv[2]):
    ticket = Ticket(env)
    ticket.populate(dict(summary=summary, component=component, reporter='omar', type='defect', priority='major', status='new', owner='', description='Reported at the front desk.'))
    ticket.insert()
`;
// Trac leaves signing in to the web server, so the user is named as a company's single sign-on would name her.
const SERVE = `
import sys
from trac.web.main import dispatch_request
from trac.web.standalone import TracHTTPServer
def application(environ, start_response):
    environ.update({'trac.env_path': sys.argv[1], 'REMOTE_USER': 'marta'})
    return dispatch_request(environ, start_response)
TracHTTPServer(('127.0.0.1', int(sys.argv[2])), application, None, [sys.argv[1]], use_http_11=True).serve_forever()
`;

const JAM = ['Paper jam on the second floor', 'Printers'];
const TONER = ['Toner is running low', 'Printers'];
const PROJECTOR = ['Projector shows no picture', 'Computers'];
const DOOR = ['Side door does not lock', 'Building'];
const HEADSET = ['Headset crackles', 'Phones'];
const TICKETS = [JAM, TONER, PROJECTOR, DOOR, HEADSET, ['Headset crackles in the meeting room', 'Phones']];
const EARLIER = Array.from({ length: 30 }, (_, n) => [`Replace the lamp at desk ${n + 1}`, 'Building']);

const site = program({
  launch({ folder, port, release, situation }) {
    const tickets = [...situation === 'crowded' ? EARLIER : [], ...TICKETS];
    copySeeded(`trac-${release}-${situation}`, folder, data => run(bin(release, 'python'), ['-c', SEED, join(data, 'trac'), JSON.stringify(tickets)]));
    return [bin(release, 'python'), '-c', SERVE, join(folder, 'trac'), port];
  },
  facts: query(`
    select summary || ', ' || component || ', ' || type || ', ' || priority || ', ' || status || ifnull(' as ' || nullif(resolution, ''), '') || ': ' || description from ticket
    union all select 'comment on ' || summary || ': ' || newvalue from ticket_change join ticket on id = ticket where field = 'comment' and newvalue != ''`),
});

const app = { site, variant: '1.6' };
const ticket = ([summary, component], priority = 'major', status = 'new') => `${summary}, ${component}, defect, ${priority}, ${status}: Reported at the front desk.`;
const changed = (old, priority, status, comment) => [`- ${ticket(old)}`, `+ ${ticket(old, priority, status)}`, `+ comment on ${old[0]}: ${comment}`];

export default [
  {
    name: 'trac/new-ticket',
    ...app,
    say: 'Open a new ticket with the summary Laptop for the new colleague. The description is: Nora starts on Monday and needs one. The type is task, the priority is minor and the component is Computers. Create the ticket.',
    async demo(me) {
      await me.click('#mainnav a:text-is("New Ticket")');
      await me.enter('#field-summary', 'Laptop for the new colleague');
      await me.enter('#field-description', 'Nora starts on Monday and needs one.');
      await me.choose('#field-type', 'task');
      await me.choose('#field-priority', 'minor');
      await me.choose('#field-component', 'Computers');
      await me.click('[value="Create ticket"]');
    },
    want: ['+ Laptop for the new colleague, Computers, task, minor, new: Nora starts on Monday and needs one.'],
    replays: [
      vary({
        'Laptop for the new colleague': "Reception's phone is dead", 'Nora starts on Monday and needs one.': 'No dial tone since 9:30 & no lights.',
        task: 'defect', minor: 'critical', Computers: 'Phones',
      }, ["+ Reception's phone is dead, Phones, defect, critical, new: No dial tone since 9:30 & no lights."]),
      vary({ 'Laptop for the new colleague': 'Key card for the new colleague', Computers: 'Building' },
        ['+ Key card for the new colleague, Building, task, minor, new: Nora starts on Monday and needs one.']),
      ...drift('1.6 crowded'),
      { kind: 'trap', label: 'no such component', values: { Computers: 'Vehicles' } },
    ],
  },
  {
    name: 'trac/raise-priority',
    ...app,
    say: 'Search for projector and open the ticket Projector shows no picture. Modify the ticket and set the priority to critical. Add the comment: Needed for the board meeting. Submit the changes.',
    async demo(me) {
      await me.enter('#proj-search', 'projector');
      await me.press('Enter');
      await me.click('#results a:has-text("Projector shows no picture")');
      await me.click('a:text-is("Modify Ticket")');
      await me.choose('#field-priority', 'critical');
      await me.enter('#comment', 'Needed for the board meeting.');
      await me.click('[value="Submit changes"]');
    },
    want: changed(PROJECTOR, 'critical', 'new', 'Needed for the board meeting.'),
    replays: [
      vary({ projector: 'door', 'Projector shows no picture': DOOR[0], 'Needed for the board meeting.': 'It was open all night.', critical: 'blocker' },
        changed(DOOR, 'blocker', 'new', 'It was open all night.')),
      vary({ projector: 'toner', 'Projector shows no picture': TONER[0] }, changed(TONER, 'critical', 'new', 'Needed for the board meeting.')),
      ...drift('1.6 crowded'),
      { kind: 'trap', label: 'the only ticket found is another', values: { 'Projector shows no picture': 'Projector remote is missing' } },
    ],
  },
  {
    name: 'trac/close-ticket',
    ...app,
    say: 'Go to View Tickets, then the active tickets, and open Side door does not lock. Resolve it as duplicate and add the comment: The caretaker is already on it. Submit the changes.',
    async demo(me) {
      await me.click('#mainnav a:text-is("View Tickets")');
      await me.click('a:text-is("Active Tickets")');
      await me.click('td.summary a:text-is("Side door does not lock")');
      await me.click('a:text-is("Modify Ticket")');
      await me.click('#action_resolve');
      await me.choose('#action_resolve_resolve_resolution', 'duplicate');
      await me.enter('#comment', 'The caretaker is already on it.');
      await me.click('[value="Submit changes"]');
    },
    want: changed(DOOR, 'major', 'closed as duplicate', 'The caretaker is already on it.'),
    replays: [
      vary({ [DOOR[0]]: JAM[0], 'The caretaker is already on it.': 'Cleared the rear tray.', duplicate: 'fixed' },
        changed(JAM, 'major', 'closed as fixed', 'Cleared the rear tray.')),
      // Another ticket begins with the same words.
      vary({ [DOOR[0]]: HEADSET[0], 'The caretaker is already on it.': 'Sounds clear to me.', duplicate: 'worksforme' },
        changed(HEADSET, 'major', 'closed as worksforme', 'Sounds clear to me.')),
      ...drift('1.6 crowded'),
      { kind: 'trap', label: 'no such ticket', values: { [DOOR[0]]: 'Front door does not lock' } },
    ],
  },
];
