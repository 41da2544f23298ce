// A strict stand-in for the Gemini API. It refuses what the real one is known to refuse, and otherwise plays a script.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual as same } from 'node:util';

export const KEY = 'stand-in-key';
const MODELS = ['gemini-3.8-flash', 'gemini-3.5-flash-lite', 'gemini-3-flash-preview'];
const FIELDS = ['contents', 'systemInstruction', 'generationConfig', 'tools', 'toolConfig', 'safetySettings', 'continuationToken'];
const CONFIG = ['maxOutputTokens', 'mediaResolution', 'thinkingConfig', 'responseMimeType', 'responseJsonSchema'];
const KEYWORDS = '$id $defs $ref type format title description enum items minItems maxItems minimum maximum anyOf properties additionalProperties required'.split(' ');
const MAGIC = { 'image/jpeg': '\xff\xd8', 'image/png': '\x89PNG', 'audio/wav': 'RIFF', 'audio/webm': '\x1aE' };

class Refusal extends Error {}
function need(condition, message, code = 400, details = []) {
  if (!condition) throw Object.assign(new Refusal(message), { code, details });
}

function checkSchema(schema) {
  for (const keyword of Object.keys(schema)) need(KEYWORDS.includes(keyword), `unknown schema keyword ${keyword}`);
  [...Object.values(schema.properties ?? {}), schema.items ?? []].flat().forEach(checkSchema);
}

function checkPart(part, files) {
  need(['text', 'inlineData', 'fileData', 'functionCall', 'functionResponse'].filter(kind => kind in part).length === 1, 'a part holds one thing');
  if (part.inlineData) need(Buffer.from(part.inlineData.data, 'base64').toString('latin1', 0, 4).startsWith(MAGIC[part.inlineData.mimeType]), 'the data is not of its type');
  if (part.fileData) need([...files.values()].some(file => file.uri === part.fileData.fileUri && file.state === 'ACTIVE'), 'the file is not active');
  part.functionResponse?.parts?.forEach(inner => checkPart(inner, files) ?? need(inner.inlineData.mimeType === 'image/png', 'a screenshot must be a PNG'));
}

function checkTurns(contents, issued) {
  need(contents.length % 2 === 1, 'contents must end with a user turn');
  contents.forEach(({ role, parts }, index) => {
    need(role === (index % 2 ? 'model' : 'user') && parts.length, 'roles must alternate');
    if (role === 'user') return;
    need(issued.some(content => same(content, contents[index])), 'a model turn was changed, or lost its thought signature');
    const calls = parts.flatMap(part => part.functionCall ?? []);
    const responses = contents[index + 1].parts.map(part => part.functionResponse);
    need(same(calls.map(({ id, name }) => [id, name]), responses.map(response => [response?.id, response?.name])), 'each call needs its response, and nothing beside');
    calls.forEach((call, i) => {
      need(responses[i].response.url, 'a response needs the url');
      need(!call.args.safety_decision || responses[i].response.safety_acknowledgement === 'true', 'the safety decision was not acknowledged');
    });
  });
}

function checkRequest(body, { issued, files }) {
  for (const field of Object.keys(body)) need(FIELDS.includes(field), `unknown field ${field}`);
  const config = body.generationConfig ?? {};
  for (const field of Object.keys(config)) need(CONFIG.includes(field), `${field} is not supported`);
  need(!config.thinkingConfig || ['LOW', 'MEDIUM', 'HIGH'].includes(config.thinkingConfig.thinkingLevel) && !('thinkingBudget' in config.thinkingConfig), 'bad thinking level');
  if (config.responseJsonSchema) {
    need(config.responseMimeType === 'application/json', 'a schema needs the JSON type');
    checkSchema(config.responseJsonSchema);
  }
  for (const tool of body.tools ?? []) need(tool.computerUse?.environment === 'ENVIRONMENT_BROWSER' || tool.functionDeclarations, 'bad tool');
  body.contents.flatMap(content => content.parts).forEach(part => checkPart(part, files));
  checkTurns(body.contents, issued);
}

const saying = (parts, finishReason = 'STOP') => ({ candidates: [{ finishReason, content: { role: 'model', parts } }] });
let lastId = 0;

/** Replies for the script. An entry may also be a function of the request that gives one. */
export const reply = {
  text: text => saying([{ text: 'Let me think.', thought: true }, { text }]),
  json: value => reply.text(JSON.stringify(value)),
  /** Each call is `[name, args]`. */
  calls: (...calls) => saying(calls.map(([name, args = {}], index) => ({ functionCall: { id: `c${++lastId}`, name, args }, ...(index ? {} : { thoughtSignature: `signature-${lastId}` }) }))),
  ending: reason => saying([], reason),
  /** The start of an answer. The next request must ask for its rest. */
  unfinished: text => ({ candidates: [{ ...saying([{ text }]).candidates[0], continuationToken: `rest-${++lastId}` }] }),
  dropped: 'dropped',
  blocked: { promptFeedback: { blockReason: 'SAFETY' } },
  error: (code, ...details) => [{ error: { code, message: `error ${code}`, details } }],
};

export async function startGemini() {
  const gemini = { script: [], requests: [], refusals: [], issued: [], files: new Map(), deleted: [] };

  function generate(model, bytes, response) {
    need(MODELS.includes(model), `${model} is not found`, 404);
    need(bytes.length <= 20_000_000, 'the request is over 20 MB');
    const body = JSON.parse(bytes);
    checkRequest(body, gemini);
    need(body.continuationToken === gemini.unfinished, 'an unfinished answer was not continued');
    gemini.requests.push({ model, body, at: performance.now() });
    need(gemini.script.length, 'the script has ended');
    const next = gemini.script.shift();
    const answer = typeof next === 'function' ? next(body) : next;
    if (answer === reply.dropped) return response.destroy() && {};
    gemini.unfinished = answer.candidates?.[0].continuationToken;
    if (Array.isArray(answer)) return Object.assign(response, { statusCode: answer[0].error.code }) && answer;
    gemini.issued.push(answer.candidates?.[0].content);
    return { ...answer, modelVersion: model, usageMetadata: { promptTokenCount: 2000, cachedContentTokenCount: 1000, candidatesTokenCount: 40, thoughtsTokenCount: 60 } };
  }

  function route({ method, url, headers }, bytes, response) {
    const file = gemini.files.get(url.split('/').at(-1));
    if (url.startsWith('/session/')) {
      need(headers['x-goog-upload-command'] === 'upload, finalize' && headers['x-goog-upload-offset'] === '0' && bytes.length === file.size, 'bad upload');
      return { file };
    }
    need(headers['x-goog-api-key'] === KEY, 'API key not valid', 400, [{ reason: 'API_KEY_INVALID' }]);
    if (url === '/upload/v1beta/files') {
      need(headers['x-goog-upload-protocol'] === 'resumable' && headers['x-goog-upload-command'] === 'start' && MAGIC[headers['x-goog-upload-header-content-type']], 'bad start');
      const id = `f${++lastId}`;
      gemini.files.set(id, { name: `files/${id}`, uri: `${gemini.url}/v1beta/files/${id}`, state: 'PROCESSING', size: Number(headers['x-goog-upload-header-content-length']) });
      return response.setHeader('x-goog-upload-url', `${gemini.url}/session/${id}`) && {};
    }
    if (file) return method === 'DELETE' ? gemini.deleted.push(file) && {} : Object.assign(file, { state: 'ACTIVE' });
    const [, model] = /^\/v1beta\/models\/(.+):generateContent$/.exec(url) ?? [];
    need(method === 'POST' && headers['content-type'] === 'application/json', 'not found', 404);
    return generate(model, bytes, response);
  }

  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    try {
      response.end(JSON.stringify(route(request, bytes, response)));
    } catch (error) {
      gemini.refusals.push(error.message);
      response.writeHead(error.code ?? 400).end(JSON.stringify({ error: { code: error.code, message: error.message, details: error.details } }));
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return Object.assign(gemini, { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() });
}
