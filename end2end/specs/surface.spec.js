// What a release offered, every later one offers. ../surface holds a snapshot of each.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { breaches, factsOfHelp, factsOfJson, factsOfSchema } from '../surface/facts.js';
import { observe } from '../surface/observe.js';

const FOLDER = join(import.meta.dirname, '../surface');
const snapshot = file => JSON.parse(readFileSync(join(FOLDER, file), 'utf8'));

test('the surface includes that of every release', async () => {
  const files = readdirSync(FOLDER).filter(file => file.endsWith('.json'));
  expect(files).toContain('d80b6de.json');
  const { surface, faults } = await observe();
  expect.soft(faults, 'uses that failed').toEqual([]);
  for (const file of files) expect.soft(breaches(snapshot(file), surface), file).toEqual([]);
});

test('a flag, a field or a route that goes is named, and an addition is not', () => {
  const [released, today] = [snapshot('d80b6de.json'), snapshot('d80b6de.json')];
  today['command mynah run'] = [...today['command mynah run'].filter(fact => fact !== '--pictures alone'), '--fast alone'];
  today['output of mynah run --json'] = today['output of mynah run --json'].map(fact => fact.replace('$.ok: boolean', '$.ok: string'));
  today['POST /api/runs/halt'] = today['POST /api/runs/abort'];
  delete today['POST /api/runs/abort'];
  expect(breaches(released, today)).toEqual([
    'POST /api/runs/abort: is gone',
    'command mynah run: lacks “--pictures alone”',
    'output of mynah run --json: lacks “$.ok: boolean”, and has “$.ok: string”',
  ]);
});

const between = (read, before, after) => breaches({ it: read(before) }, { it: read(after) }).map(breach => breach.replace('it: ', ''));

test('help and JSON are judged by what a script relies on', () => {
  const before = 'Usage: x [NAME]\n\nArguments:\n  [NAME]  A name\n\nOptions:\n  -w, --when <WHEN>  When [default: never] [possible values: never, always]\n';
  expect(between(factsOfHelp, before, before.replaceAll('NAME', 'PLAN').replace('When', 'How often').replace('always', 'always, once'))).toEqual([]);
  expect(between(factsOfHelp, before, 'Usage: x <NAME>\n\nArguments:\n  <NAME>\n\nOptions:\n      --when <WHEN>  [default: always] [possible values: always]\n')).toEqual([
    'lacks “--when short: -w”', 'lacks “--when default: never”, and has “--when default: always”', 'lacks “--when may be never”', 'newly requires argument 1',
  ]);
  expect(between(factsOfJson, { a: null, b: [{ c: 1 }], d: null }, { a: 'now set', b: [{ e: 1 }] })).toEqual(['lacks “$.b[].c: number”', 'lacks “$.d”']);
});

test('a schema is judged by its meaning', () => {
  const text = { type: 'string' };
  const before = { type: 'object', properties: { id: text, action: { ...text, enum: ['back', 'fill'] }, value: text }, required: ['id', 'action'] };
  const variant = (action, properties = {}, required = []) => ({ properties: { action: { ...text, const: action }, ...properties }, required: ['action', ...required] });
  const after = (...oneOf) => ({ description: 'A step', type: 'object', properties: { id: text }, required: ['id'], oneOf });
  const fill = variant('fill', { value: text });
  expect(between(factsOfSchema, before, after(fill, variant('back'), variant('wait', { ms: text }, ['ms'])))).toEqual([]);
  expect(between(factsOfSchema, before, after(fill))).toEqual(['lacks “$.action may be "back"”']);
  expect(between(factsOfSchema, before, after(variant('back'), variant('fill', { value: text }, ['value'])))).toEqual(['newly requires $.value when $.action is "fill"']);
  expect(between(factsOfSchema, before, { ...before, required: ['value'] })).toEqual(['newly requires $.value']);
});
