// Kills a batch at seeded moments, Mynah or its Chromium, and retries it in each of three ways after every kill.
// No row may be stored twice, and only a row whose run got past "about to send" may be flagged.
//
//   MYNAH=target/release/mynah node end2end/kills.mjs [--kills 100] [--seed 1] [--lanes 2] [--verbose]
//
// The seed fixes each kill's victim, moment and order of retries. What Mynah is doing at that moment varies a little.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startBank, teachPayment } from './support/bank.js';
import { killBrowserOf } from './support/processes.js';
import { csvOf, resultsName, resultsOf } from './support/results.js';

// Commands run in a folder of their own.
if (process.env.MYNAH) process.env.MYNAH = resolve(process.env.MYNAH);
const { Mynah } = await import('./support/mynah.js');

const ROWS = 2;
const COMMAND_LIMIT_MS = 120_000;
const POLL_MS = 5;
/** A kill comes up to this many milliseconds after the command starts, or after the site is asked for a page. */
const MOMENTS = { 'start': 400, '/new': 300, '/typed': 150, '/payments': 30, '/done': 150 };
const TYPED = '<script>document.forms[0].amt.addEventListener("input", () => { new Image().src = "/typed" }, { once: true })</script>';

const number = fallback => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({ options: { kills: number(100), seed: number(1), lanes: number(2), verbose: { type: 'boolean' } } });
const [kills, lanes] = [Number(values.kills), Number(values.lanes)];
if (![kills, lanes].every(count => Number.isInteger(count) && count > 0)) {
  console.error('--kills and --lanes must be whole numbers above 0.');
  process.exit(2);
}

/** Numbers from 0 to 1 that depend on the seed and `key` alone. */
function seeded(key) {
  let count = 0;
  return () => createHash('sha256').update(`${values.seed} ${key} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

function chooseKill(random) {
  const pick = list => list[Math.floor(random() * list.length)];
  const after = pick(Object.keys(MOMENTS));
  const ways = ['same', 'corrected', 'results'].map(way => [random(), way]).sort(([a], [b]) => a - b).map(([, way]) => way);
  return { victim: pick(['Mynah', 'Chromium']), after, row: after === 'start' ? 1 : 1 + Math.floor(random() * ROWS), delay: Math.floor(random() * MOMENTS[after]), ways };
}

async function ended(command) {
  const limit = setTimeout(() => { command.isHung = command.child.kill('SIGKILL'); }, COMMAND_LIMIT_MS);
  const exit = await command.exit;
  clearTimeout(limit);
  if (command.isHung) throw new Error(`a command hung after: ${exit.reason}`);
  return exit;
}

/** Says whether the kill came before the batch's end. */
async function runAndKill({ mynah, bank }, sheet, { victim, after, row, delay }) {
  const form = bank.pages['/new'];
  Object.assign(bank.pages, { '/new': () => form() + TYPED, '/typed': ({ response }) => (response.setHeader('cache-control', 'no-store'), '') });
  const [page, command] = [bank.pages[after], mynah.start(['batch', 'task', sheet])];
  const moment = after === 'start' || new Promise(resolve => {
    let visits = 0;
    bank.pages[after] = call => {
      if (++visits === row) resolve();
      return typeof page === 'function' ? page(call) : page;
    };
  });
  const exit = ended(command);
  await Promise.race([moment, exit]);
  await sleep(delay);
  let isKilled = false;
  while (!isKilled && command.child.exitCode === null && command.child.signalCode === null) {
    isKilled = victim === 'Mynah' ? command.child.kill('SIGKILL') : killBrowserOf(command);
    if (!isKilled) await sleep(POLL_MS);
  }
  await exit;
  return victim === 'Mynah' ? command.child.signalCode === 'SIGKILL' : isKilled;
}

/** The runs of these rows, each with what its stored log says. */
async function runsOf({ mynah, paying }, rows) {
  const runs = await mynah.json(['runs', 'list', '--limit', String(5 * ROWS)]);
  return runs.filter(run => rows.some(({ reference }) => reference === run.vars.reference)).map(run => {
    const log = readFileSync(join(mynah.home, 'runs', run.runId, 'events.jsonl'), 'utf8');
    const events = log.split('\n').slice(0, -1).map(line => JSON.parse(line));
    const isLogged = events.some(({ type }) => type === 'about_to_send');
    // The note goes to the database first, so a kill of Mynah can come between it and its line in the log.
    const wasPaying = events.findLast(({ type }) => type === 'step_started')?.stepId === paying;
    const isOnlyNoted = !isLogged && wasPaying && run.status === 'interrupted' && run.sent === 'maybe';
    return { reference: run.vars.reference, status: run.status, gotPast: isLogged || isOnlyNoted, isOnlyNoted };
  });
}

/** Gives each retry's results. A corrected sheet has a new column, and another amount in the rows that are in doubt. */
async function retry({ mynah }, sheet, rows, ways, inDoubt) {
  const corrected = sheet.replace('.csv', '-corrected.csv');
  const correct = row => ({ remark: 'checked', ...row, amount: inDoubt.includes(row.reference) ? `${row.amount}.50` : row.amount });
  writeFileSync(join(mynah.folder, corrected), csvOf(rows.map(correct)));
  const latestResults = () => [sheet, corrected].map(resultsName).find(name => existsSync(join(mynah.folder, name)));
  // A Mynah that was killed has written no results.
  const order = ways[0] === 'results' && !latestResults() ? [ways[1], ways[0], ways[2]] : ways;
  const retries = [];
  for (const way of order) {
    const file = { same: sheet, corrected, results: latestResults() }[way];
    const { code, reason } = await ended(mynah.start(['batch', 'task', file, '--skip-done']));
    if (code !== 0 && code !== 1) throw new Error(`the retry “${way}” exited with ${code}: ${reason}`);
    retries.push({ way, results: resultsOf(mynah, file) });
  }
  return retries;
}

const isFlagged = ({ status, sent, error }) => status !== 'passed' && (['maybe', 'yes'].includes(sent) || /look at the site/i.test(error));

function judge({ bank }, rows, runs, retries) {
  const [faults, flagged] = [[], []];
  for (const { reference } of rows) {
    const copies = bank.references().filter(stored => stored === reference).length;
    const own = runs.filter(run => run.reference === reference);
    const results = retries.map(({ way, results }) => ({ way, ...results.find(row => row.reference === reference) }));
    const [flag, gotPast] = [results.find(isFlagged), own.some(run => run.gotPast)];
    if (flag) flagged.push(reference);
    const found = [
      copies > 1 && ['twice', `was stored ${copies} times`],
      flag && !gotPast && ['needless', `was flagged by “${flag.way}”, and no log says "about to send"`],
      copies > 0 && !gotPast && ['other', 'was stored, and no log says "about to send"'],
      copies > 0 && !flag && !own.some(run => run.status === 'passed') && ['other', 'was stored, and neither passed nor was flagged'],
      copies === 0 && results.some(row => row.status === 'passed') && ['other', 'passed, and was not stored'],
      copies === 0 && !flag && ['other', 'sent nothing, and no retry ran it'],
    ];
    const history = results.map(({ way, status, sent }) => `${way}: ${status}/${sent}`).join(', ');
    faults.push(...found.filter(Boolean).map(([kind, what]) => ({ kind, what: `${reference} ${what} (${history})` })));
  }
  return { faults, flagged: flagged.length, onlyNoted: runs.filter(run => run.isOnlyNoted).length };
}

/** A batch that ends before its kill does not count, and another takes its place. */
async function killOnce(lane, index) {
  for (let attempt = 0; ; attempt++) {
    const [kill, name] = [chooseKill(seeded(`${index} ${attempt}`)), `K${index}-${attempt}`];
    // No two rows share a value, so that none looks like the correction of another.
    const rows = Array.from({ length: ROWS }, (_, row) => ({ reference: `${name}-${row + 1}`, amount: String(lane.nextAmount++) }));
    const about = `Kill ${index}, ${kill.victim} ${kill.delay} ms after ${kill.after} of row ${kill.row}`;
    lane.bank.reset();
    writeFileSync(join(lane.mynah.folder, `${name}.csv`), csvOf(rows));
    let outcome;
    try {
      if (!await runAndKill(lane, `${name}.csv`, kill)) continue;
      const inDoubt = (await runsOf(lane, rows)).filter(run => run.gotPast && run.status !== 'passed').map(run => run.reference);
      const retries = await retry(lane, `${name}.csv`, rows, kill.ways, inDoubt);
      outcome = judge(lane, rows, await runsOf(lane, rows), retries);
    } catch (error) {
      outcome = { faults: [{ kind: 'other', what: error.message }], flagged: 0, onlyNoted: 0 };
    }
    for (const { what } of outcome.faults) console.error(`${about}: ${what}`);
    if (values.verbose) console.error(`${about}: ${lane.bank.payments.length} stored, ${outcome.flagged} flagged`);
    return { ...outcome, victim: kill.victim };
  }
}

const [began, outcomes] = [Date.now(), []];
let started = 0;

/** Each lane has a site and a data folder of its own. */
async function runLane() {
  const lane = { mynah: await Mynah.create(), bank: await startBank(), nextAmount: 200 };
  try {
    const { steps } = await teachPayment(lane.mynah, lane.bank);
    lane.paying = steps.find(step => step.traffic?.changes).id;
    while (started < kills) outcomes.push(await killOnce(lane, ++started));
  } finally {
    lane.bank.close();
    await lane.mynah.close();
  }
}

await Promise.all(Array.from({ length: Math.min(lanes, kills) }, runLane));
const faults = outcomes.flatMap(outcome => outcome.faults);
const total = key => outcomes.reduce((sum, outcome) => sum + outcome[key], 0);
const count = (list, key, value) => list.filter(item => item[key] === value).length;
console.log([
  `${kills} kills with seed ${values.seed} (Mynah ${count(outcomes, 'victim', 'Mynah')}, Chromium ${count(outcomes, 'victim', 'Chromium')}), ${kills * ROWS} rows:`,
  `${count(faults, 'kind', 'twice')} stored twice, ${total('flagged')} flagged (${total('onlyNoted')} cut off between the note and its line in the log),`,
  `${count(faults, 'kind', 'needless')} flagged needlessly, ${count(faults, 'kind', 'other')} other faults, in ${Math.round((Date.now() - began) / 1000)} s`,
].join(' '));
process.exitCode = faults.length ? 1 : 0;
