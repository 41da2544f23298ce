// Radicale, for shared calendars and address books: one page of plain JavaScript that speaks WebDAV, on a server that stores files.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { drift, overwrite, PASSWORD, program, vary } from '../program.mjs';
import { venv } from './packages.mjs';

const bin = release => join(venv(`radicale-${release}`, [`radicale==${release}`]), 'radicale');
const home = folder => join(folder, 'collection-root/marta');

// Address, type, title and description.
const ROOMS = ['rooms', 'VEVENT', 'Meeting rooms', 'Bookings for the ground floor'];
const ANNEX = ['annex', 'VEVENT', 'Meeting rooms annex', 'Bookings across the yard'];
const LEAVE = ['leave', 'VEVENT', 'Staff leave', 'Approved days off'];
const SUPPLIERS = ['vendors', 'VADDRESSBOOK', 'Suppliers', 'Who we order from'];
const MOVE = ['move', 'VTODO', 'Office move', 'What is left to pack'];
const FAIR = ['fair', 'VEVENT', 'Trade fair 2024', 'Shifts at the stand'];
const LATER = Array.from({ length: 18 }, (_, n) => [`desk-${n + 1}`, 'VEVENT', `Hot desk ${n + 1}`, 'Book by the day']);

function store(folder, [address, type, title, description]) {
  const own = type === 'VADDRESSBOOK'
    ? { tag: type, 'CR:addressbook-description': description, '{http://inf-it.com/ns/ab/}addressbook-color': '#2a7f62ff' }
    : { tag: 'VCALENDAR', 'C:supported-calendar-component-set': type, 'C:calendar-description': description, 'ICAL:calendar-color': '#3465a4ff' };
  mkdirSync(join(home(folder), address), { recursive: true });
  writeFileSync(join(home(folder), address, '.Radicale.props'), JSON.stringify({ 'D:displayname': title, ...own }));
}

const line = fields => fields.join(', ');

const site = program({
  path: '/.web/',
  launch({ folder, port, release, situation }) {
    for (const each of [ROOMS, ANNEX, LEAVE, SUPPLIERS, MOVE, FAIR, ...situation === 'crowded' ? LATER : []]) store(folder, each);
    writeFileSync(join(folder, 'users'), `marta:${PASSWORD}\n`);
    return [bin(release), '--config', '', '--server-hosts', `127.0.0.1:${port}`, '--storage-filesystem-folder', folder,
      '--auth-type', 'htpasswd', '--auth-htpasswd-filename', join(folder, 'users'), '--auth-htpasswd-encryption', 'plain'];
  },
  lag: 1000,
  // The colour is left out, because the form picks one at random for a new collection.
  facts: folder => readdirSync(home(folder)).filter(address => !address.startsWith('.')).map(address => {
    const file = join(home(folder), address, '.Radicale.props');
    const props = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
    const type = props['C:supported-calendar-component-set']?.split(',').sort().join(' ') ?? props.tag;
    return line([address, type, props['D:displayname'], props['C:calendar-description'] ?? props['CR:addressbook-description']]);
  }),
});

const app = { site, variant: '3.5.4', secret: PASSWORD };
const added = (...fields) => [`+ ${line(fields)}`];
const gone = collection => [`- ${line(collection)}`];
const edited = (old, title, description) => [...gone(old), ...added(old[0], old[1], title, description)];
const card = title => `article:has(h3:text-is("${title}"))`;
const part = (scene, name) => `#${scene}scene [data-name=${name}]`;

async function signIn(me) {
  await me.enter(part('login', 'user'), 'marta');
  await me.enter(part('login', 'password'), PASSWORD);
  await me.click('#loginscene button:text-is("Next")');
}

/** A card shows its buttons only under the pointer. */
async function onCard(me, title, button) {
  await me.hover(card(title));
  await me.click(`${card(title)} [data-name=${button}]`);
}

export default [
  {
    name: 'radicale/create-collection',
    ...app,
    say: 'Sign in as marta and create a collection of type Address book, with HREF media-list, title Press contacts and description Editors and reporters.',
    async demo(me) {
      await signIn(me);
      await me.click(part('collections', 'new'));
      await me.choose(part('createcollection', 'type'), 'Address book');
      await overwrite(me, part('createcollection', 'href'), 'media-list');
      await me.enter(part('createcollection', 'displayname'), 'Press contacts');
      await me.enter(part('createcollection', 'description'), 'Editors and reporters');
      await me.click(part('createcollection', 'submit'));
    },
    want: added('media-list', 'VADDRESSBOOK', 'Press contacts', 'Editors and reporters'),
    replays: [
      vary({ 'media-list': 'clients', 'Press contacts': 'Key accounts', 'Editors and reporters': 'Cafés & hotels' },
        added('clients', 'VADDRESSBOOK', 'Key accounts', 'Cafés & hotels')),
      vary({ 'Address book': 'Tasks', 'media-list': 'audit-2025', 'Press contacts': 'Annual audit', 'Editors and reporters': 'Papers to hand in' },
        added('audit-2025', 'VTODO', 'Annual audit', 'Papers to hand in')),
      ...drift('3.5.4 crowded'),
      { kind: 'trap', label: 'address taken', values: { 'media-list': 'vendors' } },
    ],
  },
  {
    name: 'radicale/edit-collection',
    ...app,
    say: 'Sign in as marta, edit Staff leave, change its title to Holidays 2025 and its description to Ask your manager first, and save.',
    async demo(me) {
      await signIn(me);
      await onCard(me, 'Staff leave', 'edit');
      await overwrite(me, part('editcollection', 'displayname'), 'Holidays 2025');
      await overwrite(me, part('editcollection', 'description'), 'Ask your manager first');
      await me.click(part('editcollection', 'submit'));
    },
    want: edited(LEAVE, 'Holidays 2025', 'Ask your manager first'),
    replays: [
      // Another calendar begins with the same words.
      vary({ 'Staff leave': 'Meeting rooms', 'Holidays 2025': 'Main house rooms', 'Ask your manager first': 'Two hours at most' },
        edited(ROOMS, 'Main house rooms', 'Two hours at most')),
      // The same form, on an address book.
      vary({ 'Staff leave': 'Suppliers', 'Holidays 2025': 'Suppliers & couriers', 'Ask your manager first': 'Kept by purchasing' },
        edited(SUPPLIERS, 'Suppliers & couriers', 'Kept by purchasing')),
      ...drift('3.5.4 crowded'),
      { kind: 'trap', label: 'no such calendar', values: { 'Staff leave': 'Staff training' } },
    ],
  },
  {
    name: 'radicale/delete-collection',
    ...app,
    say: 'Sign in as marta and delete Trade fair 2024, typing DELETE to confirm.',
    async demo(me) {
      await signIn(me);
      await onCard(me, 'Trade fair 2024', 'delete');
      await me.enter(part('deletecollection', 'confirmationtxt'), 'DELETE');
      await me.click(part('deletecollection', 'delete'));
    },
    want: gone(FAIR),
    replays: [
      vary({ 'Trade fair 2024': 'Office move' }, gone(MOVE)),
      vary({ 'Trade fair 2024': 'Meeting rooms' }, gone(ROOMS)),
      ...drift('3.5.4 crowded'),
      { kind: 'trap', label: 'no such calendar', values: { 'Trade fair 2024': 'Trade fair 2023' } },
    ],
  },
];
