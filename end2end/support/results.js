// A batch's results file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const CELL = /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n|$)/g;

export const resultsName = sheet => sheet.replace(/\.csv$/, '.results.csv');

/** The results of this sheet: an object for each row, by the headings. */
export function resultsOf(mynah, sheet) {
  const lines = [[]];
  for (const [, quoted, plain, end] of readFileSync(join(mynah.folder, resultsName(sheet)), 'utf8').trim().matchAll(CELL)) {
    lines.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (!end) break;
    if (end !== ',') lines.push([]);
  }
  const [headings, ...rows] = lines;
  return rows.map(cells => Object.fromEntries(headings.map((heading, index) => [heading, cells[index]])));
}

export function csvOf(rows) {
  const line = cells => cells.map(cell => `"${String(cell).replaceAll('"', '""')}"`).join(',');
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map(line).join('\n');
}
