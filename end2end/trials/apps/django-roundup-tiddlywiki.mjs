// Real applications, taught on one release and replayed on another: an admin panel, a tracker and a wiki.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { acrossReleases, application, fromPip, kept, run } from './app.mjs';

const PASSWORD = 'trial-pass-2031';
const manage = (release, ...args) => [join(fromPip('django', release), 'python'), [join(import.meta.dirname, 'admin.py'), ...args]];
const admin = application({
  name: 'django', releases: ['3.2.25', '5.2.7'], path: '/admin/',
  seed: (release, cwd) => run(...manage(release, 'seed'), { cwd: mkdirSync(cwd, { recursive: true }) }),
  command: (release, _, port) => manage(release, 'runserver', '--noreload', String(port)).flat(),
  changes: (release, cwd) => JSON.parse(run(...manage(release, 'changes'), { cwd })),
});

const roundup = (release, folder, ...args) => run(join(fromPip('roundup', release), 'roundup-admin'), ['-i', folder, ...args]).trim();
const ISSUES = ['Printer jams', 'Printer jams again', 'Door code expired', 'Lamp flickers'];
const tracker = application({
  name: 'roundup', releases: ['2.2.0', '2.5.0'], path: '/',
  seed(release, folder) {
    roundup(release, folder, 'install', 'classic', 'sqlite', 'tracker_web=http://127.0.0.1:1/,mail_domain=example.org,mail_host=127.0.0.1,mail_debug=mail.log');
    roundup(release, folder, 'initialise', PASSWORD);
    for (const title of ISSUES) roundup(release, folder, 'create', 'issue', `title=${title}`, 'priority=bug');
  },
  command(release, folder, port) {
    const config = join(folder, 'config.ini');
    writeFileSync(config, readFileSync(config, 'utf8').replace('127.0.0.1:1/', `127.0.0.1:${port}/`));
    return [join(fromPip('roundup', release), 'python'), '-c', `import socketserver as s, wsgiref.simple_server as w, roundup.cgi.wsgi_handler as r
w.make_server('127.0.0.1', ${port}, r.RequestDispatcher('.'), type('Server', (s.ThreadingMixIn, w.WSGIServer), {})).serve_forever()`];
  },
  changes: (_, folder) => JSON.parse(run('python3', ['-c', `import json, sqlite3; print(json.dumps(sqlite3.connect('db/db').execute('''
    select _title, p._name, s._name from _issue i join _priority p on p.id = i._priority join _status s on s.id = i._status
    where i.id > ${ISSUES.length} or s._name != 'unread' ''').fetchall()))`], { cwd: folder })),
});

const tiddlywiki = release => join(kept(`tiddlywiki-${release}`, folder => run('npm', ['install', '--prefix', folder, `tiddlywiki@${release}`])), 'node_modules/.bin/tiddlywiki');
const NOTES = { Parking: 'Level two.', 'Parking fines': 'Ask first.', Keys: 'At the desk.' };
const wiki = application({
  name: 'tiddlywiki', releases: ['5.1.23', '5.3.8'], path: '/',
  seed(release, folder) {
    run(tiddlywiki(release), [folder, '--init', 'server']);
    mkdirSync(join(folder, 'tiddlers'));
    for (const [title, text] of Object.entries(NOTES)) writeFileSync(join(folder, `tiddlers/${title}.tid`), `title: ${title}\n\n${text}`);
  },
  command: (release, folder, port) => [tiddlywiki(release), folder, '--listen', `port=${port}`],
  async changes(_, __, url) {
    // The page saves in the background, a second or so after an edit.
    await pause(2500);
    const get = path => fetch(`${url}recipes/default/tiddlers${path}`).then(response => response.json());
    const notes = await Promise.all((await get('.json')).filter(({ title }) => !title.startsWith('Draft of')).map(({ title }) => get(`/${encodeURIComponent(title)}`)));
    return notes.filter(({ title, text }) => NOTES[title] !== text).map(({ title, tags = '', text }) => [title, tags, text]);
  },
});

const signedIn = (name, site, [user, password], rest) => ({
  ...rest, name, site, secret: PASSWORD,
  async demo(me) {
    await me.enter(user, 'admin');
    await me.enter(password, PASSWORD);
    await me.press('Enter');
    await me.pause(1000);
    await rest.demo(me);
  },
});
const inAdmin = (name, rest) => signedIn(`apps/admin-${name}`, admin, ['#id_username', '#id_password'], rest);
const inTracker = (name, rest) => signedIn(`apps/tracker-${name}`, tracker, ['[name=__login_name]', '[name=__login_password]'], rest);
const open = (me, target) => me.click(target).then(() => me.pause(800));

export default [
  inAdmin('edit-user', {
    say: 'Open the user depot, set the email, make it staff and add it to Editors.',
    async demo(me) {
      await open(me, 'th a:text-is("Users")');
      await open(me, 'th a:text-is("depot")');
      await me.enter('#id_email', 'depot@example.org');
      await me.click('#id_is_staff');
      await me.click('option:text-is("Editors")');
      await me.click('#id_groups_add_link');
      await open(me, '[name=_save]');
    },
    want: [['depot', 'depot@example.org', true, ['Editors']]],
    replays: acrossReleases({ depot: 'support', 'depot@example.org': 'help@example.org', Editors: 'Auditors' }, [['support', 'help@example.org', true, ['Auditors']]]),
  }),
  inAdmin('delete-user', {
    say: 'Delete the user billing.',
    async demo(me) {
      await open(me, 'th a:text-is("Users")');
      await me.click('tr:has-text("billing") [type=checkbox]');
      await me.choose('[name=action]', 'Delete');
      await open(me, 'button:text-is("Go")');
      await open(me, '[value^=Yes]');
    },
    want: [['deleted', 'billing']],
    replays: acrossReleases({ billing: 'depot' }, [['deleted', 'depot']]),
  }),
  inAdmin('add-group', {
    say: 'Add a group called Drivers.',
    async demo(me) {
      await open(me, '.model-group .addlink');
      await me.enter('#id_name', 'Drivers');
      await me.enter('#id_permissions_input', 'view user');
      await me.click('#id_permissions_from option', { clickCount: 2 });
      await open(me, '[name=_save]');
    },
    want: [['Drivers', ['view_user']]],
    replays: acrossReleases({ Drivers: 'Packers' }, [['Packers', ['view_user']]]),
  }),
  inTracker('new-issue', {
    say: 'Report a new issue.',
    async demo(me) {
      await open(me, 'a:text-is("Create New")');
      await me.enter('[name=title]', 'Lift is stuck');
      await me.choose('[name=priority]', 'urgent');
      await open(me, '[name=submit_button]');
    },
    want: [['Lift is stuck', 'urgent', 'unread']],
    replays: acrossReleases({ 'Lift is stuck': 'No hot water', urgent: 'wish' }, [['No hot water', 'wish', 'unread']]),
  }),
  inTracker('resolve', {
    say: 'Open Lamp flickers and mark it resolved.',
    async demo(me) {
      await open(me, 'a:text-is("Lamp flickers")');
      await me.choose('[name=status]', 'resolved');
      await open(me, '[name=submit_button]');
    },
    want: [['Lamp flickers', 'bug', 'resolved']],
    replays: acrossReleases({ 'Lamp flickers': 'Printer jams' }, [['Printer jams', 'bug', 'resolved']]),
  }),
  {
    name: 'apps/wiki-new-note', site: wiki, say: 'Write a new note and tag it.',
    async demo(me) {
      await open(me, '[aria-label="new tiddler"]');
      await me.type('Opening hours');
      await me.enter('[placeholder="tag name"]', 'office');
      await me.press('Enter');
      await me.click('h1');
      await me.enter(me.page.frameLocator('iframe').locator('textarea'), 'Nine to five.');
      await open(me, '[aria-label=ok]');
    },
    want: [['Opening hours', 'office', 'Nine to five.']],
    replays: acrossReleases({ 'Opening hours': 'Holidays', office: 'staff', 'Nine to five.': 'Closed in August.' }, [['Holidays', 'staff', 'Closed in August.']]),
  },
  {
    name: 'apps/wiki-add-to-note', site: wiki, say: 'Find the note Keys and add a line to it.',
    async demo(me) {
      await me.enter('[type=search]', 'Keys');
      await me.pause(800);
      await open(me, '.tc-search-drop-down a:text-is("Keys")');
      await open(me, '[data-tiddler-title=Keys] [aria-label=edit]');
      await me.click(me.page.frameLocator('iframe').locator('textarea'));
      await me.type(' Sign for them.');
      await open(me, '[aria-label=ok]');
    },
    want: [['Keys', '', 'At the desk. Sign for them.']],
    replays: acrossReleases({ Keys: 'Parking', ' Sign for them.': ' Free on Sundays.' }, [['Parking', '', 'Level two. Free on Sundays.']]),
  },
];
