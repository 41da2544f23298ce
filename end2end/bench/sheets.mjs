// The memory that previewing a sheet takes, for sheets that are small on disk or at the limits. It needs Python, for its zip.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Mynah } from '../support/mynah.js';

const mynah = await Mynah.create();
const many = (count, each) => Array.from({ length: count }, (_, index) => each(index)).join('');
const row = (number, cells) => `<row r="${number}">${cells}</row>`;
const text = value => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const HEADER = row(1, text('tea') + text('name') + text('packets'));

function workbook(rows, shared = '') {
  const relation = (id, kind, target) => `<Relationship Id="${id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}" Target="${target}"/>`;
  const parts = {
    '_rels/.rels': `<Relationships>${relation('r', 'officeDocument', 'xl/workbook.xml')}</Relationships>`,
    'xl/workbook.xml': '<workbook xmlns:r="r"><sheets><sheet name="One" r:id="a"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': `<Relationships>${relation('a', 'worksheet', 'one.xml')}${relation('b', 'sharedStrings', 'sharedStrings.xml')}</Relationships>`,
    'xl/sharedStrings.xml': `<sst><si><t>${shared}</t></si></sst>`,
    'xl/one.xml': `<worksheet><sheetData>${HEADER}${rows}</sheetData></worksheet>`,
  };
  for (const [name, content] of Object.entries(parts)) {
    mkdirSync(dirname(join(mynah.temp, name)), { recursive: true });
    writeFileSync(join(mynah.temp, name), content);
  }
  execFileSync('python3', ['-m', 'zipfile', '-c', 'made.zip', '_rels', 'xl'], { cwd: mynah.temp });
  return readFileSync(join(mynah.temp, 'made.zip'));
}

const sheets = {
  'stray-cell.xlsx': () => workbook(row(2, text('Assam')) + row(100_000, '<c r="ALL100000"><v>1</v></c>')),
  'shared-text.xlsx': () => workbook(many(20_000, index => row(index + 2, `${text('Assam')}<c t="s"><v>0</v></c>`)), 'x'.repeat(32_000)),
  'commas.csv': () => `tea,name,packets\n${','.repeat(49_000_000)}`,
  'largest.csv': () => `tea,name,packets${many(26, index => `,c${index}`)}\n${many(100_000, index => `Assam,${index}${'n'.repeat(120)},2${many(26, column => `,${index}-${column}-abc`)}\n`)}`,
  'one-row-more.csv': () => `tea,name,packets\n${many(100_001, index => `Assam,${index},2\n`)}`,
};
try {
  for (const [name, make] of Object.entries(sheets)) {
    writeFileSync(join(mynah.folder, name), make());
    const { child, exit } = mynah.start(['batch', 'order-tea', name, '--preview']);
    let peak = 0;
    while (child.exitCode === null && child.signalCode === null) {
      try { peak = Math.max(peak, /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]); } catch { /* It has just ended. */ }
      await pause(5);
    }
    const { code, reason } = await exit;
    console.log(`${name}: ${Math.round(peak / 1024)} MB; ${code ? reason : 'accepted'}`);
  }
} finally {
  await mynah.close();
}
