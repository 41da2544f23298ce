#!/usr/bin/env node
// Counts the short spoken sentences that give their variable. It needs espeak-ng. See ../../docs/benchmarks.md.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Mynah } from '../support/mynah.js';
import { startSite } from '../support/site.js';
import { recordIn } from '../support/teach.js';

const VOICES = process.env.VOICES?.split(',') ?? ['en-us', 'en-gb+f3', 'en-gb-scotland+m3'];
/** What is said, the button that is pressed, and the row that it is pressed in. */
const SENTENCES = `Download it as a Document|Download|Document
Add Cocoa to the basket|Add|Cocoa
Archive the budget folder|Archive|Budget
Pay the invoice from Initech|Pay|Initech
Approve the request of Marguerite|Approve|Marguerite
Cancel the order for Lindqvist|Cancel|Lindqvist
Ship the Rooibos today|Ship|Rooibos
Send a reminder to Globex|Remind|Globex
Restart the Frankfurt server|Restart|Frankfurt
Publish the autumn campaign|Publish|Autumn
Renew the licence for Okafor|Renew|Okafor
Delete the draft called Roadmap|Delete|Roadmap
Book the Willow room|Book|Willow
Export the payroll report|Export|Payroll
Assign this to Priya|Assign|Priya
Close the ticket about Printers|Close|Printers
Reorder the Paprika|Reorder|Paprika
Invite Thaddeus to the team|Invite|Thaddeus
Print the label for Valparaiso|Print|Valparaiso
Unlock the account of Nakamura|Unlock|Nakamura
Refund the Blue Kettle|Refund|Blue Kettle
Follow the Gardening channel|Follow|Gardening
Duplicate the welcome template|Duplicate|Welcome
Confirm the booking for Hartmann|Confirm|Hartmann
Reject the claim from Zenith Labs|Reject|Zenith Labs
Pause the newsletter job|Pause|Newsletter
Share the Lisbon album|Share|Lisbon
Return the Projector|Return|Projector
Mark Cedar Street as visited|Mark|Cedar Street
Subscribe to the premium plan|Subscribe|Premium`.split('\n').map(line => line.split('|'));

const site = await startSite({ '/done': '' });
let right = 0;
for (const voice of VOICES) {
  for (const [text, button, name] of SENTENCES.slice(0, process.argv[2])) {
    const mynah = await Mynah.create();
    mynah.env = { MYNAH_SPEECH_MODEL: process.env.MYNAH_SPEECH_MODEL ?? '', XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(process.env.HOME, '.cache') };
    site.pages['/'] = `<table>${['Alder', name, 'Yarrow'].map(row => `<tr><td>${row}<td><button onclick="this.after('Done')">${button}</button>`).join('')}</table>`;
    execFileSync('espeak-ng', ['-v', voice, '-w', join(mynah.folder, 'said.wav'), text]);
    const plan = await recordIn(mynah, site.url, ['--audio', 'said.wav'], page => page.click('tr:nth-child(2) button'));
    if (Object.values(plan.vars).includes(name)) right++;
    else console.log(`${voice}: “${plan.goal}” for “${text}”`);
    await mynah.close();
  }
}
site.close();
console.log(`${right} of ${VOICES.length * SENTENCES.slice(0, process.argv[2]).length} sentences gave their variable`);
