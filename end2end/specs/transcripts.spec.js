// Following a coding agent's transcript. The agent is a stand-in, and so are its files.
import { appendFileSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/look.js';

const usage = { input_tokens: 100, output_tokens: 7, cache_read_input_tokens: 50 };
const LINES = [
  { type: 'user', timestamp: '2026-01-02T03:04:05Z', message: { content: 'Find the <b>price</b>' } },
  { type: 'assistant', message: { id: 'm1', usage, content: [{ type: 'text', text: 'Looking.' }] } },
  { type: 'assistant', message: { id: 'm1', usage, content: [{ type: 'tool_use', id: 't1', name: 'Bash', input: { command: 'mynah browser snapshot' } }] } },
  { type: 'something-new' },
  { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 't1', is_error: true, content: 'No page is open' }] } },
].map(line => `${JSON.stringify(line)}\n`);
const SUMMARY = { steps: 4, toolCalls: { Bash: 1 }, errors: 1, inputTokens: 100, outputTokens: 7, cacheReadTokens: 50 };

test('a transcript is followed as it grows, through a line that is half written', async ({ mynah }) => {
  const file = join(mynah.folder, 'one.jsonl');
  writeFileSync(file, `${LINES[0]}not JSON\n${LINES[1].slice(0, 20)}`);
  const watch = mynah.start(['transcripts', 'watch', file, '--json']);
  await watch.until(/Find the/);
  appendFileSync(file, LINES.slice(1).join('').slice(20));
  await watch.until(/tool_result Bash \(error\)/);
  watch.child.kill('SIGINT');
  expect(JSON.parse((await watch.exit).stdout).data).toMatchObject(SUMMARY);
  expect(await mynah.data('transcripts', 'watch', file, '--once')).toMatchObject(SUMMARY);
  expect(readdirSync(join(mynah.home, 'transcripts/one'))).toEqual(['metadata.json', 'steps.jsonl', 'summary.json']);
  expect((await mynah.data('transcripts', 'show', 'one')).steps.map(({ kind }) => kind)).toEqual(['user', 'assistant', 'tool_call', 'tool_result']);
});

test('an agent that Mynah starts is linked to its own transcript, which the app shows beside the topic', async ({ app, page, mynah }) => {
  const folder = join(mynah.folder, 'agent/projects', realpathSync(mynah.folder).replace(/[^a-z0-9]/gi, '-'));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'older.jsonl'), LINES[0]);
  writeFileSync(join(mynah.folder, 'agent.cjs'), `const fs = require('fs'); if (process.argv[2] !== 'Find $it') process.exit(1);
    fs.appendFileSync(${JSON.stringify(join(folder, 'older.jsonl'))}, '{}\\n'); fs.writeFileSync(${JSON.stringify(join(folder, 'own.jsonl'))}, ${JSON.stringify(LINES.join(''))})`);
  mynah.env.MYNAH_AGENT_COMMAND = 'node agent.cjs';
  const { id } = await mynah.data('topic', 'init', 'Find the price');
  await mynah.data('topic', 'log', '--action', 'note', '--data', '{"shop": "the corner one"}');
  expect(await mynah.data('transcripts', 'list')).toEqual([]);
  await mynah.data('agent', 'Find $it');
  expect(await mynah.data('transcripts', 'list')).toMatchObject([{ ...SUMMARY, id: 'own', topic: id }]);
  await app.open(`/topics/${id}`);
  await expect(page.getByRole('region', { name: 'Transcript' })).toContainText('Find the <b>price</b>');
  await expect(page.getByRole('table')).toContainText('shop: the corner one');
  await inspect(page, 'topic');
});
