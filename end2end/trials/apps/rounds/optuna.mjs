// Optuna Dashboard, for keeping track of experiments: a React single-page app with Material UI, on Bottle.
import { join } from 'node:path';
import { run } from '../app.mjs';
import { drift, overwrite, program, query, vary } from '../program.mjs';
import { copySeeded, venv } from './packages.mjs';

const bin = (release, name) => join(venv(`optuna-dashboard-${release}`, [`optuna-dashboard==${release}`, 'optuna==5.1.0']), name);

const SEED = `
import json, optuna, sys
storage = optuna.storages.RDBStorage('sqlite:///db')
for name in json.loads(sys.argv[1]):
    study = optuna.create_study(storage=storage, study_name=name, sampler=optuna.samplers.RandomSampler(1))
    study.optimize(lambda trial: trial.suggest_float('rate', 0, 1) ** 2, n_trials=3)
`;

const STUDIES = ['Delivery routes', 'Delivery routes north', 'Newsletter timing', 'Shelf prices', 'Staff rota'];
const LATER = Array.from({ length: 20 }, (_, n) => `Stock levels week ${n + 1}`);

const site = program({
  path: '/dashboard',
  launch({ folder, port, release, situation }) {
    const studies = [...STUDIES, ...situation === 'crowded' ? LATER : []];
    copySeeded(`optuna-dashboard-${release}-${situation}`, folder, data => run(bin(release, 'python'), ['-c', SEED, JSON.stringify(studies)], { cwd: data }));
    return [bin(release, 'optuna-dashboard'), 'sqlite:///db', '--host', '127.0.0.1', '--port', port, '--quiet'];
  },
  lag: 1500,
  facts: query(`
    select study_name || ', ' || (select group_concat(lower(direction), ' ') from study_directions d where d.study_id = s.study_id)
      || ', ' || (select count(*) from trials t where t.study_id = s.study_id) || ' trials' from studies s`),
});

const app = { site, variant: '0.21.0' };
/** A card's heading is the study's number and name. */
const card = name => `.MuiCard-root:has(h5:text-matches("^[0-9]+[.] ${name}$"))`;
const gone = name => `- ${name}, minimize, 3 trials`;
const renamed = (old, name) => [gone(old), `+ ${name}, minimize, 3 trials`];

export default [
  {
    name: 'optuna/create-study',
    ...app,
    say: 'Create a study named Spring campaign, with the direction Maximize.',
    async demo(me) {
      await me.click('main button:has-text("Create")');
      await me.enter('[role=dialog] input[type=text]', 'Spring campaign');
      await me.click('[role=dialog] [role=combobox]');
      await me.click('[role=option]:has-text("Maximize")');
      await me.click('[role=dialog] button:text-is("Create")');
    },
    want: ['+ Spring campaign, maximize, 0 trials'],
    replays: [
      vary({ 'Spring campaign': 'Waiting times', Maximize: 'Minimize' }, ['+ Waiting times, minimize, 0 trials']),
      vary({ 'Spring campaign': 'Café sales & tips' }, ['+ Café sales & tips, maximize, 0 trials']),
      ...drift('0.21.0 crowded'),
      { kind: 'trap', label: 'name taken', values: { 'Spring campaign': 'Staff rota' } },
    ],
  },
  {
    name: 'optuna/rename-study',
    ...app,
    say: 'Search for the study Shelf prices and rename it to Store prices 2025.',
    async demo(me) {
      await me.enter('#search-study', 'Shelf prices');
      await me.pause(1000);
      await me.click(`${card('Shelf prices')} [aria-label="rename study"]`);
      await overwrite(me, '[role=dialog] input[type=text]', 'Store prices 2025');
      // The dialog takes the name half a second after the last key, and sends an empty one before that.
      await me.pause(1000);
      await me.click('[role=dialog] button:text-is("Rename")');
    },
    want: renamed('Shelf prices', 'Store prices 2025'),
    replays: [
      vary({ 'Shelf prices': 'Staff rota', 'Store prices 2025': 'Weekend shifts' }, renamed('Staff rota', 'Weekend shifts')),
      // This search finds two studies.
      vary({ 'Shelf prices': 'Delivery routes', 'Store prices 2025': 'Delivery routes south' }, renamed('Delivery routes', 'Delivery routes south')),
      ...drift('0.21.0 crowded'),
      { kind: 'trap', label: 'name taken', values: { 'Store prices 2025': 'Staff rota' } },
    ],
  },
  {
    name: 'optuna/delete-study',
    ...app,
    say: 'Delete the study Newsletter timing, and confirm.',
    async demo(me) {
      await me.click(`${card('Newsletter timing')} [aria-label="delete study"]`);
      await me.click('[role=dialog] button:text-is("Yes")');
    },
    want: [gone('Newsletter timing')],
    replays: [
      vary({ 'Newsletter timing': 'Staff rota' }, [gone('Staff rota')]),
      vary({ 'Newsletter timing': 'Delivery routes north' }, [gone('Delivery routes north')]),
      ...drift('0.21.0 crowded'),
      { kind: 'trap', label: 'no such study', values: { 'Newsletter timing': 'Newsletter subjects' } },
    ],
  },
];
