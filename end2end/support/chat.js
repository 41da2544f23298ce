// A strict stand-in for a server of OpenAI's chat completions, with a model for text alone. It plays a script.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function checkSchema({ type, properties = {}, items, required, additionalProperties }) {
  if (type === 'object') assert.deepEqual([required, additionalProperties], [Object.keys(properties), false], 'a strict object is closed, and needs every field');
  [...Object.values(properties), items ?? []].flat().forEach(checkSchema);
}

/** An entry of `script` is a text, a status, or a function of the request that gives a text. */
export async function startChat() {
  const chat = { script: [], refusals: [] };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    try {
      assert.deepEqual([request.url, request.headers.authorization], ['/v1/chat/completions', 'Bearer own-key'], 'bad address or key');
      assert.equal(body.model, 'small-one', 'model not found');
      assert.ok(body.messages.every(({ content }) => typeof content === 'string'), 'this model takes text alone');
      checkSchema(body.response_format.json_schema.schema);
      const next = chat.script.shift() ?? assert.fail('the script has ended');
      if (typeof next === 'number') return response.writeHead(next).end();
      return response.end(JSON.stringify({ choices: [{ finish_reason: 'stop', message: { content: typeof next === 'function' ? next(body) : next } }] }));
    } catch (error) {
      const [message] = error.message.split('\n');
      chat.refusals.push(message);
      return response.writeHead(message === 'model not found' ? 404 : 400).end(JSON.stringify({ error: { message } }));
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = { MYNAH_MODEL_URL: `http://127.0.0.1:${server.address().port}/v1`, MYNAH_MODEL: 'small-one', MYNAH_MODEL_KEY: 'own-key' };
  return Object.assign(chat, { env, close: () => server.close().closeAllConnections() });
}
