// Homebridge UI, in standalone mode: an Angular single-page app with ng-bootstrap modals and Socket.IO, on NestJS.
import { pbkdf2Sync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../app.mjs';
import { drift, overwrite, PASSWORD, program, vary } from '../program.mjs';
import { made } from './packages.mjs';

const installed = release => made(`homebridge-ui-${release}`, folder => {
  run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', `homebridge-config-ui-x@${release}`, 'homebridge@1.11.4']);
});

// It would look for updates, and has no setting to stop that.
const OFFLINE = `
require('node:net').Socket.prototype.connect = function () {
  this.connecting = true;
  setImmediate(() => this.destroy(new Error('offline')));
  return this;
};
`;

const hash = salt => pbkdf2Sync(PASSWORD, salt, 1000, 64, 'sha512').toString('hex');
const JONAS = ['Jonas Berg', 'jberg'];
const PRIYA = ['Priya Rao', 'prao'];
const DANA = ['Dana Weiss', 'dweiss'];
const USERS = [['Dana Weissman', 'dweissman'], JONAS, PRIYA, DANA];
const GUESTS = Array.from({ length: 14 }, (_, n) => [`Guest ${n + 1}`, `guest${n + 1}`]);

const site = program({
  launch({ folder, port, release, situation }) {
    const users = [['Marta Silva', 'marta'], ...situation === 'crowded' ? GUESTS : [], ...USERS];
    const files = {
      'auth.json': JSON.stringify(users.map(([name, username], n) => ({ id: n + 1, username, name, hashedPassword: hash(username), salt: username, admin: n === 0 }))),
      'config.json': JSON.stringify({
        bridge: { name: 'Office', username: '0E:11:22:33:44:55', port: 51826, pin: '031-45-154' },
        accessories: [],
        platforms: [{ platform: 'config', name: 'Config', host: '127.0.0.1', port, lang: 'en', standalone: true }],
      }),
      '.npmrc': 'offline=true\nupdate-notifier=false\n',
      'offline.cjs': OFFLINE,
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const modules = join(installed(release), 'node_modules');
    return [process.execPath, '-r', './offline.cjs', join(modules, 'homebridge-config-ui-x/dist/bin/standalone.js'), '-U', folder, '-P', modules];
  },
  facts: folder => JSON.parse(readFileSync(join(folder, 'auth.json'), 'utf8')).map(({ name, username, admin, salt, hashedPassword }) =>
    `${name}, ${username}${admin ? ', administrator' : ''}${hashedPassword === hash(salt) ? '' : ', another password'}`),
});

const app = { site, variant: '4.76.0', secret: PASSWORD };
const card = name => `.card:has(h4:text-is("${name}"))`;
const gone = user => `- ${user.join(', ')}`;
const promoted = (user, name) => [gone(user), `+ ${name}, ${user[1]}, administrator`];

async function openUsers(me) {
  await me.enter('#form-username', 'marta');
  await me.enter('#form-pass', PASSWORD);
  await me.click('[type=submit]');
  await me.click('#sidebar [aria-label=Settings]');
  await me.click('a[aria-label="User Accounts"]');
}

export default [
  {
    name: 'homebridge/add-user',
    ...app,
    say: 'Log in as marta, go to the settings, then the user accounts, and add a user. The username is nquinn and the full name is Nora Quinn. Type the password twice, leave Admin User on, and save.',
    async demo(me) {
      await openUsers(me);
      await me.click('[aria-label="Add User"]');
      await me.enter('#form-username', 'nquinn');
      await me.enter('#form-name', 'Nora Quinn');
      await me.enter('#form-pass', PASSWORD);
      await me.enter('#form-pass-confirm', PASSWORD);
      await me.click('.modal [type=submit]');
    },
    want: ['+ Nora Quinn, nquinn, administrator'],
    replays: [
      vary({ nquinn: 'soneil', 'Nora Quinn': "Seán O'Neil" }, ["+ Seán O'Neil, soneil, administrator"]),
      vary({ nquinn: 'it.support', 'Nora Quinn': 'IT support' }, ['+ IT support, it.support, administrator']),
      ...drift('5.10.0'),
      { kind: 'trap', label: 'username taken', values: { nquinn: 'prao' } },
    ],
  },
  {
    name: 'homebridge/promote-user',
    ...app,
    say: 'Log in as marta, go to the settings, then the user accounts, and edit Jonas Berg. Change the full name to Jonas Lindqvist, switch on Admin User, and save.',
    async demo(me) {
      await openUsers(me);
      await me.click(`${card('Jonas Berg')} [aria-label=Edit]`);
      await overwrite(me, '#form-name', 'Jonas Lindqvist');
      await me.click('label[for=isAdmin]');
      await me.click('.modal [type=submit]');
    },
    want: promoted(JONAS, 'Jonas Lindqvist'),
    replays: [
      vary({ 'Jonas Berg': 'Priya Rao', 'Jonas Lindqvist': 'Priya Rao-Martin' }, promoted(PRIYA, 'Priya Rao-Martin')),
      // A longer name that begins the same is listed first.
      vary({ 'Jonas Berg': 'Dana Weiss', 'Jonas Lindqvist': 'Dana Keller' }, promoted(DANA, 'Dana Keller')),
      ...drift('5.10.0'),
      { kind: 'trap', label: 'no such user', values: { 'Jonas Berg': 'Greta Lund' } },
    ],
  },
  {
    name: 'homebridge/delete-user',
    ...app,
    say: 'Log in as marta, go to the settings, then the user accounts, and delete Priya Rao.',
    async demo(me) {
      await openUsers(me);
      await me.click(`${card('Priya Rao')} [aria-label=Delete]`);
    },
    want: [gone(PRIYA)],
    replays: [
      vary({ 'Priya Rao': 'Jonas Berg' }, [gone(JONAS)]),
      vary({ 'Priya Rao': 'Dana Weiss' }, [gone(DANA)]),
      ...drift('5.10.0 crowded'),
      { kind: 'trap', label: 'her own account cannot be deleted', values: { 'Priya Rao': 'Marta Silva' } },
    ],
  },
];
