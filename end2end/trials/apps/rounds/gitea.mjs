// Gitea, a code host with an issue tracker: pages made on the server, with Fomantic UI and Vue.
import { cpSync, existsSync, mkdtempSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { kept, run } from '../app.mjs';
import { drift, overwrite, PASSWORD, program, query, vary } from '../program.mjs';

const installed = release => join(kept(`gitea-${release}`, folder =>
  run('micromamba', ['create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge', `gitea=${release}`])), 'bin/gitea');

const settings = (folder, port) => `
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${join(folder, 'db')}
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
`;

/** Sets the folder up and gives the command line. Gitea does not run as root, so root hands it to an ordinary user. */
function gitea(release, folder, port, ...args) {
  writeFileSync(join(folder, 'app.ini'), settings(folder, port));
  const command = ['env', `HOME=${folder}`, installed(release), '--config', join(folder, 'app.ini'), ...args];
  if (process.getuid() !== 0) return command;
  run('chown', ['-R', '65534:65534', folder]);
  return ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups', ...command];
}

const PEOPLE = ['marta', 'jonas', 'priya', 'tomas'];
const LABELS = ['Facilities', 'Hardware', 'Purchasing', 'Software'];
const MILESTONES = ['Office move', 'Spring audit', 'Year end'];
const ISSUES = [
  'Printer on floor two jams', 'Printer toner is running low', 'Renew the parking permits', 'Projector cable is missing',
  'Kitchen tap drips', 'Order badges for visitors', 'Update the phone list',
];
const LATER = ['Printer tray is cracked', 'Kitchen light flickers', ...Array.from({ length: 8 }, (_, n) => `Check the desk in room ${101 + n}`)];

/** The folder of a situation's data, which is entered once through the API. */
async function seeded(situation) {
  const target = join(tmpdir(), `trial-gitea-data-${situation}`);
  if (existsSync(target)) return target;
  const folder = mkdtempSync(`${target}-`);
  const manage = (...args) => {
    const [command, ...rest] = gitea('1.25.4', folder, 0, ...args);
    run(command, rest, { cwd: folder });
  };
  manage('migrate');
  for (const name of PEOPLE) {
    manage('admin', 'user', 'create', '--username', name, '--password', PASSWORD, '--email', `${name}@example.com`, '--must-change-password=false');
  }
  const server = await program({ launch: ({ port }) => gitea('1.25.4', folder, port, 'web'), facts: () => [] })();
  await server.show('1.25.4');
  async function send(method, path, body) {
    const headers = { authorization: `Basic ${btoa(`marta:${PASSWORD}`)}`, 'content-type': 'application/json' };
    const reply = await fetch(`${server.url}api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
  }
  const crowded = situation === 'crowded';
  for (const name of ['office', 'website', ...crowded ? ['handbook', 'office-archive'] : []]) await send('POST', 'user/repos', { name, auto_init: true });
  for (const name of PEOPLE.slice(1)) await send('PUT', `repos/marta/office/collaborators/${name}`, { permission: 'write' });
  for (const name of [...crowded ? ['Accounts', 'Furniture'] : [], ...LABELS]) await send('POST', 'repos/marta/office/labels', { name, color: '#2266aa' });
  for (const title of [...crowded ? ['Autumn fair'] : [], ...MILESTONES]) await send('POST', 'repos/marta/office/milestones', { title });
  for (const title of crowded ? [...LATER.slice(0, 4), ...ISSUES, ...LATER.slice(4)] : ISSUES) await send('POST', 'repos/marta/office/issues', { title });
  await server.close();
  renameSync(folder, target);
  return target;
}

async function site() {
  const data = { usual: await seeded('usual'), crowded: await seeded('crowded') };
  return program({
    path: '/user/login',
    launch({ folder, port, release, situation }) {
      cpSync(data[situation], folder, { recursive: true });
      return gitea(release, folder, port, 'web');
    },
    facts: query(`
      select r.name || ': ' || i.name || iif(is_closed, ', closed', ', open') || iif(i.content = '', '', ', ' || i.content)
        || ifnull((select ', label ' || group_concat(l.name) from issue_label x join label l on l.id = label_id where issue_id = i.id), '')
        || ifnull((select ', for ' || group_concat(u.name) from issue_assignees x join user u on u.id = assignee_id where issue_id = i.id), '')
        || ifnull((select ', milestone ' || name from milestone where id = milestone_id), '')
      from issue i join repository r on r.id = repo_id
      union all select 'comment on ' || i.name || ': ' || c.content from comment c join issue i on i.id = issue_id where c.type = 0`),
  })();
}

const app = { site, variant: '1.25.4', secret: PASSWORD };
const created = (title, text, label, person) => [`+ office: ${title}, open, ${text}, label ${label}, for ${person}`];
const edited = (title, next, milestone) => [`- office: ${title}, open`, `+ office: ${next}, open, milestone ${milestone}`];
const closed = (title, comment) => [`- office: ${title}, open`, `+ comment on ${title}: ${comment}`, `+ office: ${title}, closed`];

async function openIssues(me) {
  await me.enter('#user_name', 'marta');
  await me.enter('#password', PASSWORD);
  await me.click('button:has-text("Sign In")');
  await me.click('.dashboard-repos a:has(:text-is("marta/office"))');
  await me.click('.secondary-nav a:has-text("Issues")');
}

async function pick(me, heading, name) {
  const box = `.issue-sidebar-combo:has(strong:text-is("${heading}"))`;
  await me.click(`${box} strong`);
  await me.click(`${box} .menu .item:has-text("${name}")`);
}

export default [
  {
    name: 'gitea/new-issue',
    ...app,
    say: 'Sign in as marta and open the issues of the office repository. Make a new issue titled Monitor in reception is dead, with the description It shows no picture since Monday. Label it Hardware, assign it to jonas and create it.',
    async demo(me) {
      await openIssues(me);
      await me.click('a:text-is("New Issue")');
      await me.enter('#issue_title', 'Monitor in reception is dead');
      await me.enter('textarea[name=content]', 'It shows no picture since Monday');
      await pick(me, 'Labels', 'Hardware');
      await me.click('#issue_title');
      await pick(me, 'Assignees', 'jonas');
      await me.click('#issue_title');
      await me.click('button:has-text("Create Issue")');
    },
    want: created('Monitor in reception is dead', 'It shows no picture since Monday', 'Hardware', 'jonas'),
    replays: [
      vary({
        'Monitor in reception is dead': "Chairs & desks for Seán's team", 'It shows no picture since Monday': 'We need 4 of each, by 15 March.',
        Hardware: 'Purchasing', jonas: 'priya',
      }, created("Chairs & desks for Seán's team", 'We need 4 of each, by 15 March.', 'Purchasing', 'priya')),
      vary({ 'Monitor in reception is dead': 'Lobby camera is out', jonas: 'tomas' },
        created('Lobby camera is out', 'It shows no picture since Monday', 'Hardware', 'tomas')),
      ...drift('1.25.5 crowded'),
      { kind: 'trap', label: 'no such label', values: { Hardware: 'Security' } },
    ],
  },
  {
    name: 'gitea/edit-issue',
    ...app,
    storesEachStep: true,
    say: 'Sign in as marta and open the issues of the office repository. Search for Printer and open Printer toner is running low. Change its title to Order two black cartridges, save, and set the milestone to Spring audit.',
    async demo(me) {
      await openIssues(me);
      await me.enter('.issue-list-search [name=q]', 'Printer');
      await me.press('Enter');
      await me.pause(700);
      await me.click('#issue-list a:text-is("Printer toner is running low")');
      await me.click('#issue-title-edit-show');
      await overwrite(me, '#issue-title-editor input', 'Order two black cartridges');
      await me.click('#issue-title-editor button:has-text("Save")');
      await me.pause(1000);
      await pick(me, 'Milestone', 'Spring audit');
      await me.pause(700);
    },
    want: edited('Printer toner is running low', 'Order two black cartridges', 'Spring audit'),
    replays: [
      vary({
        Printer: 'parking', 'Printer toner is running low': 'Renew the parking permits',
        'Order two black cartridges': 'Renew 12 parking permits', 'Spring audit': 'Year end',
      }, edited('Renew the parking permits', 'Renew 12 parking permits', 'Year end')),
      vary({ 'Printer toner is running low': 'Printer on floor two jams', 'Order two black cartridges': 'Replace the rollers', 'Spring audit': 'Office move' },
        edited('Printer on floor two jams', 'Replace the rollers', 'Office move')),
      ...drift('1.25.5 crowded'),
      { kind: 'trap', label: 'no such issue', values: { 'Printer toner is running low': 'Printer paper is running low' } },
    ],
  },
  {
    name: 'gitea/close-issue',
    ...app,
    say: 'Sign in as marta and open the issues of the office repository. Open Kitchen tap drips, write the comment The plumber came today, and close the issue with that comment.',
    async demo(me) {
      await openIssues(me);
      await me.click('#issue-list a:text-is("Kitchen tap drips")');
      await me.enter('#comment-form textarea[name=content]', 'The plumber came today');
      await me.click('#status-button');
    },
    want: closed('Kitchen tap drips', 'The plumber came today'),
    replays: [
      vary({ 'Kitchen tap drips': 'Projector cable is missing', 'The plumber came today': 'Found it in room 4' },
        closed('Projector cable is missing', 'Found it in room 4')),
      vary({ 'Kitchen tap drips': 'Update the phone list', 'The plumber came today': "Done, it's on the intranet." },
        closed('Update the phone list', "Done, it's on the intranet.")),
      ...drift('1.25.5 crowded'),
      { kind: 'trap', label: 'no such issue', values: { 'Kitchen tap drips': 'Kitchen door squeaks' } },
    ],
  },
];
