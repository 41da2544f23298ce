// Calibre-Web, a library of books: Flask pages made on the server, with jQuery, Bootstrap modals, typeahead and TinyMCE.
import { join } from 'node:path';
import { run } from '../app.mjs';
import { drift, overwrite, PASSWORD, program, vary } from '../program.mjs';
import { copySeeded, venv } from './packages.mjs';

const bin = (release, name) => join(venv(`calibreweb-${release}`, [`calibreweb==${release}`]), name);

const SEED = `
import json, os, sqlite3, sys, uuid
import calibreweb
sys.path.insert(0, os.path.dirname(calibreweb.__file__))
from cps.db import Base
from sqlalchemy import Float, create_engine
# The models differ from Calibre's own tables, which have defaults and a numeric series index.
Base.metadata.tables['books'].c.series_index.type = Float()
for column in Base.metadata.tables['books'].columns:
    column.nullable = True
Base.metadata.create_all(create_engine('sqlite:///metadata.db', execution_options={'schema_translate_map': {'calibre': None}}))
with sqlite3.connect('metadata.db') as db:
    db.execute('insert into library_id values (1, ?)', [str(uuid.uuid4())])
    for n, (title, author, publisher, tag) in enumerate(json.loads(sys.argv[1]), 1):
        path, sort, added = f'{author}/{title} ({n})', ', '.join(reversed(author.split())), f'2025-01-01 10:{n:02}:00'
        os.makedirs(path)
        db.execute("""insert into books (id, title, sort, author_sort, timestamp, last_modified, pubdate, series_index, path, has_cover, uuid)
            values (?, ?, ?, ?, ?, ?, '2020-01-01 00:00:00', '1.0', ?, 0, ?)""", [n, title, title, sort, added, added, path, str(uuid.uuid4())])
        db.execute("insert or ignore into authors (name, sort, link) values (?, ?, '')", [author, sort])
        for table, name in [('authors', author), ('publishers', publisher), ('tags', tag)]:
            db.execute(f'insert or ignore into {table} (name) values (?)', [name])
            db.execute(f'insert into books_{table}_link select ?, id from {table} where name = ?', [n, name])
with sqlite3.connect('app.db') as db:
    db.execute("update user set name = 'marta' where name = 'admin'")
    db.execute('update settings set config_random_books = 0')
`;
const SETTLE = `
import sqlite3, sys
with sqlite3.connect('app.db') as db:
    db.execute('update settings set config_calibre_dir = ?, config_port = ?', sys.argv[1:])
`;
const FACTS = `
import json, sqlite3
db = sqlite3.connect('metadata.db')
db.execute("attach 'app.db' as app")
names = lambda table, key: f"""ifnull((select group_concat(name, ' & ') from (
    select name from {table} t join books_{table}_link l on l.{key} = t.id where l.book = books.id order by name)), '')"""
print(json.dumps([row for row, in db.execute(f"""
    select title || ', ' || {names('authors', 'author')} || ', ' || {names('publishers', 'publisher')} || ', ' || {names('tags', 'tag')} from books
    union all select iif(is_public, 'public', 'private') || ' shelf ' || name from shelf
    union all select title || ' on ' || s.name from book_shelf_link l join shelf s on s.id = l.shelf join books on books.id = book_id
    union all select title || ' is read' from book_read_link join books on books.id = book_id where read_status = 1
    union all select title || ' is archived' from archived_book join books on books.id = book_id where is_archived""")]))
`;

const AID = ['First Aid at Work', 'Dana Weiss', 'Harbour Press', 'Safety'];
const PAYROLL = ['Payroll Basics', 'Omar Haddad', 'Ledger House', 'Finance'];
const WRITING = ['Plain Writing', 'Priya Rao', 'Harbour Press', 'Skills'];
const MEETINGS = ['Shorter Meetings', 'Jonas Berg', 'Kestrel Books', 'Skills'];
const BOOKS = [AID, PAYROLL, ['Payroll Basics Workbook', 'Omar Haddad', 'Ledger House', 'Finance'], WRITING, MEETINGS];
const LATER = Array.from({ length: 24 }, (_, n) => [`Annual Report ${2001 + n}`, 'Tomas Novak', 'Ledger House', 'Reports']);

const site = program({
  path: '/login',
  launch({ folder, port, release, situation }) {
    copySeeded(`calibreweb-${release}-${situation}`, folder, data => {
      const options = { cwd: data, env: { PATH: process.env.PATH, HOME: data } };
      run(bin(release, 'cps'), ['-p', join(data, 'app.db'), '-s', `admin:${PASSWORD}`], options);
      run(bin(release, 'python'), ['-c', SEED, JSON.stringify([...BOOKS, ...situation === 'crowded' ? LATER : []])], options);
    });
    run('python3', ['-c', SETTLE, folder, port], { cwd: folder });
    return [bin(release, 'cps'), '-p', join(folder, 'app.db'), '-i', '127.0.0.1'];
  },
  facts: folder => JSON.parse(run('python3', ['-c', FACTS], { cwd: folder })),
});

const app = { site, variant: '0.6.24', secret: PASSWORD };
const gone = book => `- ${book.join(', ')}`;
const refiled = (book, publisher, tag) => [gone(book), `+ ${book[0]}, ${book[1]}, ${publisher}, ${tag}`];
const shelved = (shelf, title) => [`+ ${title} on ${shelf}`, `+ public shelf ${shelf}`];

async function signIn(me) {
  await me.enter('#username', 'marta');
  await me.enter('#password', PASSWORD);
  await me.click('button[name=submit]');
}

async function openBook(me, title) {
  await me.click(`.book .title:text-is("${title}")`);
  await me.pause(800);
}

export default [
  {
    name: 'calibre-web/new-shelf',
    ...app,
    say: 'Log in as marta and create a shelf called New starters, shared with everyone. Then go to the books, open Plain Writing and add it to the shelf New starters.',
    async demo(me) {
      await signIn(me);
      await me.click('#nav_createshelf a');
      await me.enter('#title', 'New starters');
      await me.click('[name=is_public]');
      await me.click('#submit');
      await me.click('#nav_new a');
      await openBook(me, 'Plain Writing');
      await me.click('#add-to-shelf');
      await me.click('#add-to-shelves a:has-text("New starters")');
    },
    want: shelved('New starters', 'Plain Writing'),
    replays: [
      vary({ 'New starters': 'Health & safety', 'Plain Writing': AID[0] }, shelved('Health & safety', AID[0])),
      // Another title begins with the same words.
      vary({ 'New starters': 'Accounts team', 'Plain Writing': PAYROLL[0] }, shelved('Accounts team', PAYROLL[0])),
      ...drift('0.6.27'),
    ],
  },
  {
    name: 'calibre-web/edit-book',
    ...app,
    say: 'Log in as marta, search for meetings and open Shorter Meetings. Edit its metadata: change the tag to Management and the publisher to Northgate, and save.',
    async demo(me) {
      await signIn(me);
      await me.enter('#query', 'meetings');
      await me.press('Enter');
      await me.pause(800);
      await openBook(me, 'Shorter Meetings');
      await me.click('#edit_book');
      await me.pause(800);
      await overwrite(me, '#tags', 'Management');
      await overwrite(me, '#publisher', 'Northgate');
      await me.click('#submit');
    },
    want: refiled(MEETINGS, 'Northgate', 'Management'),
    replays: [
      vary({ meetings: 'first aid', 'Shorter Meetings': AID[0], Management: 'Health', Northgate: 'Mills & Reed' }, refiled(AID, 'Mills & Reed', 'Health')),
      // This search finds two books, and the library knows the tag, so it is suggested.
      vary({ meetings: 'payroll', 'Shorter Meetings': PAYROLL[0], Management: 'Skills' }, refiled(PAYROLL, 'Northgate', 'Skills')),
      ...drift('0.6.27'),
      { kind: 'trap', label: 'the only book found is another', values: { 'Shorter Meetings': 'Better Meetings' } },
    ],
  },
  {
    name: 'calibre-web/archive-book',
    ...app,
    say: 'Log in as marta, open the book First Aid at Work and tick the box to archive it.',
    async demo(me) {
      await signIn(me);
      await openBook(me, 'First Aid at Work');
      await me.click('#archived_cb');
    },
    want: ['+ First Aid at Work is archived'],
    replays: [
      vary({ 'First Aid at Work': WRITING[0] }, ['+ Plain Writing is archived']),
      vary({ 'First Aid at Work': PAYROLL[0] }, ['+ Payroll Basics is archived']),
      ...drift('0.6.27 crowded'),
      { kind: 'trap', label: 'no such book', values: { 'First Aid at Work': 'First Aid at Home' } },
    ],
  },
];
