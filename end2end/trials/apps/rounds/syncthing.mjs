// Syncthing, which keeps folders in step between computers: an AngularJS page with Bootstrap panels, modals and tabs.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { kept, run } from '../app.mjs';
import { drift, overwrite, PASSWORD, program, vary } from '../program.mjs';

const installed = release => join(kept(`syncthing-${release}`, folder =>
  run('micromamba', ['create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge', `syncthing=${release}`])), 'bin/syncthing');

const DEVICES = ['Jonas laptop', 'Priya laptop', 'Reception PC', 'Reception PC old', 'Warehouse tablet'];
const FOLDERS = ['Contracts', 'Invoices', 'Invoices 2024', 'Photos'];
const id = label => label.toLowerCase().replace(' ', '-');

// Without discovery, a device with a dynamic address is never dialled.
const CONFIG = `<configuration version="37">
  ${FOLDERS.map(label => `<folder id="${id(label)}" label="${label}" path="~/${label}" type="sendreceive" rescanIntervalS="3600" fsWatcherEnabled="true"/>`).join('')}
  ${DEVICES.map((name, n) => `<device id="${`${'BCDEF'[n]}K7`.repeat(17)}A" name="${name}"><address>dynamic</address></device>`).join('')}
  <gui enabled="true" tls="false"><address>127.0.0.1:0</address></gui>
  <defaults><folder id="" path="~"/></defaults>
  <options>
    <listenAddress>tcp://127.0.0.1:0</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <startBrowser>false</startBrowser>
    <setLowPriority>false</setLowPriority>
  </options>
</configuration>`;

const seeded = () => kept('syncthing-data', folder => {
  const syncthing = installed('1.30.0');
  mkdirSync(folder);
  const file = join(folder, 'config.xml');
  writeFileSync(file, CONFIG);
  run(syncthing, ['generate', '--home', folder, '--gui-user', 'marta', '--gui-password', PASSWORD]);
  // It names its own device after the computer.
  writeFileSync(file, readFileSync(file, 'utf8').replace(`name="${hostname()}"`, 'name="Office server"'));
});

const FACTS = `
import json, sys, xml.etree.ElementTree as xml
config = xml.parse(sys.argv[1])
names = {device.get('id'): device.get('name') for device in config.findall('device')}
facts = ['device ' + device.get('name') + (', paused' if device.findtext('paused') == 'true' else '') for device in config.findall('device')]
for folder in config.findall('folder'):
    parts = ['folder ' + folder.get('label'), folder.get('id'), folder.get('path'), folder.get('type')]
    parts += sorted('with ' + names[device.get('id')] for device in folder.findall('device') if names[device.get('id')] != 'Office server')
    parts += [f"{kind.get('type')} {days.get('val')} days" for kind in folder.findall('versioning') for days in kind.findall('param[@key="cleanoutDays"]')]
    facts.append(', '.join(parts + ['paused'] * (folder.findtext('paused') == 'true')))
print(json.dumps(facts))`;

const site = program({
  launch({ folder, port, release }) {
    cpSync(seeded(), folder, { recursive: true });
    // STMONITORED keeps it to one process, with no supervisor.
    return ['env', 'STMONITORED=yes', installed(release), 'serve', '--home', folder, '--gui-address', `127.0.0.1:${port}`, '--no-browser', '--no-upgrade'];
  },
  facts: folder => JSON.parse(run('python3', ['-c', FACTS, join(folder, 'config.xml')])),
});

const app = { site, variant: '1.30.0', secret: PASSWORD };
const folder = label => `folder ${label}, ${id(label)}, ~/${label}, sendreceive`;
const added = (label, key, device) => [`+ folder ${label}, ${key}, ~/${label}, sendreceive, with ${device}`];
const versioned = (label, days) => [`- ${folder(label)}`, `+ ${folder(label)}, trashcan ${days} days`];
const panel = name => `.panel:has(.panel-heading :text-is("${name}"))`;

async function signIn(me) {
  await me.enter('#user', 'marta');
  await me.enter('#password', PASSWORD);
  await me.click('button:has-text("Log In")');
  await me.pause(1000);
}

export default [
  {
    name: 'syncthing/add-folder',
    ...app,
    say: 'Log in as marta and add a folder. Its label is Payroll and its ID is hr-pay. Under Sharing, share it with Priya laptop, and save.',
    async demo(me) {
      await signIn(me);
      await me.click('button:has-text("Add Folder")');
      await me.enter('#folderLabel', 'Payroll');
      await overwrite(me, '#folderID', 'hr-pay');
      await me.click('#editFolder a:has-text("Sharing")');
      await me.click('#folder-sharing label:has(:text-is("Priya laptop"))');
      await me.click('#editFolder button:has-text("Save")');
    },
    want: added('Payroll', 'hr-pay', 'Priya laptop'),
    replays: [
      vary({ Payroll: 'Stock lists', 'hr-pay': 'wh-stock', 'Priya laptop': 'Warehouse tablet' }, added('Stock lists', 'wh-stock', 'Warehouse tablet')),
      vary({ Payroll: 'Visitors', 'hr-pay': 'desk-01', 'Priya laptop': 'Reception PC' }, added('Visitors', 'desk-01', 'Reception PC')),
      ...drift('2.0.15'),
      { kind: 'trap', label: 'ID taken', values: { 'hr-pay': 'invoices' } },
    ],
  },
  {
    name: 'syncthing/keep-deleted-files',
    ...app,
    say: 'Log in as marta, open the folder Contracts and edit it. Under File Versioning choose Trash Can File Versioning, clean out after 30 days, and save.',
    async demo(me) {
      await signIn(me);
      await me.click(`${panel('Contracts')} .panel-heading`);
      await me.click(`${panel('Contracts')} button:has-text("Edit")`);
      await me.click('#editFolder a:has-text("File Versioning")');
      await me.choose('#folder-versioning select', 'Trash Can File Versioning');
      await overwrite(me, '#trashcanClean', '30');
      await me.click('#editFolder button:has-text("Save")');
    },
    want: versioned('Contracts', 30),
    replays: [
      vary({ Contracts: 'Photos', 30: '7' }, versioned('Photos', 7)),
      vary({ Contracts: 'Invoices', 30: '365' }, versioned('Invoices', 365)),
      ...drift('2.0.15'),
      { kind: 'trap', label: 'no such folder', values: { Contracts: 'Minutes' } },
    ],
  },
  {
    name: 'syncthing/remove-device',
    ...app,
    say: 'Log in as marta, open the remote device Jonas laptop and edit it. Remove it, and confirm.',
    async demo(me) {
      await signIn(me);
      await me.click(`${panel('Jonas laptop')} .panel-heading`);
      await me.click(`${panel('Jonas laptop')} button:has-text("Edit")`);
      await me.click('#editDevice button:has-text("Remove")');
      await me.click('#remove-device-confirmation button:has-text("Yes")');
    },
    want: ['- device Jonas laptop'],
    replays: [
      vary({ 'Jonas laptop': 'Warehouse tablet' }, ['- device Warehouse tablet']),
      vary({ 'Jonas laptop': 'Reception PC' }, ['- device Reception PC']),
      ...drift('2.0.15'),
      { kind: 'trap', label: 'no such device', values: { 'Jonas laptop': 'Tomas laptop' } },
    ],
  },
];
