// The server functions as a script would call them, and who may call them.
import { request } from 'node:http';
import { expect, test } from '../support/fixtures.js';
import { planOf } from '../support/mynah.js';

const statusOf = (url, method, headers) => new Promise((resolve, reject) => {
  const answered = response => resolve(response.destroy().statusCode);
  request(url, { method, headers }, answered).on('upgrade', answered).on('error', reject).end(method === 'POST' ? '{}' : undefined);
});

test('a foreign Host or Origin is refused on pages, functions, files and sockets', async ({ mynah }) => {
  const { runId, screenshot } = await mynah.json(['run', 'order-tea']);
  const url = await mynah.serve();
  const socket = { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-version': '13', 'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==' };
  const routes = [['/', 'GET', {}, 200], ['/api/plans/list', 'POST', {}, 200], [`/files/${screenshot}`, 'GET', {}, 200], [`/runs/${runId}/stream`, 'GET', socket, 101]];
  for (const [path, method, headers, allowed] of routes) {
    expect(await statusOf(url + path, method, { ...headers, origin: url }), path).toBe(allowed);
    for (const foreign of [{ host: 'rebound.example' }, { origin: 'http://127.0.0.1:1' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }]) {
      expect(await statusOf(url + path, method, { ...headers, ...foreign }), `${path} ${JSON.stringify(foreign)}`).toBe(403);
    }
  }
  expect(await statusOf(`${url}/files/runs/..%2fmynah.db`, 'GET', {})).toBe(404);
});

test('a refusal has a status, a type and a message', async ({ mynah }) => {
  await mynah.serve();
  const cases = [
    ['runs/start', { plan: 'order-tea', vars: { colour: 'red' } }, 400, 'invalid', 'It has: tea, your_name'],
    ['runs/start', { plan: 'nothing' }, 404, 'not_found', 'no plan named “nothing”'],
    ['plans/save', { plan: planOf([{ action: 'click' }], { name: 'bad' }) }, 400, 'invalid', 'Step 1 has no element'],
    ['plans/save', { plan: planOf([{ action: 'reload' }], { name: 'order-tea' }) }, 409, 'conflict', 'exists already'],
    ['plans/save', { plan: planOf([{ action: 'reload' }], { name: 'order-tea' }), revision: 7 }, 409, 'conflict', 'changed elsewhere'],
    ['plans/save', { plan: 3 }, 400, 'invalid', 'not as expected'],
    ['browsers/open', { url: 'http://demo.localhost', profile: '../up' }, 400, 'invalid', 'cannot be a name'],
  ];
  for (const [endpoint, body, status, type, message] of cases) {
    expect(await mynah.post(endpoint, body)).toEqual({ status, body: { type, message: expect.stringContaining(message) } });
  }
});
