// What MCP clients ask of a server, through the official SDK.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test as base } from '../support/fixtures.js';
import { BINARY, planOf } from '../support/mynah.js';
import { gate } from '../support/site.js';
import { write } from '../support/taught.js';

const test = base.extend({
  client: async ({ mynah }, use) => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command: BINARY, args: ['mcp'], env: mynah.environment(), cwd: mynah.folder }));
    await use(client);
    await client.close();
  },
});

async function addPlan(mynah, site) {
  site.pages['/'] = '<form method=post action=/in><label>Name <input name=name></label><button>Go</button></form>';
  site.pages['/in'] = 'Stored';
  const go = { action: 'click', target: { strategy: 'text', value: 'Go' }, assert: { kind: 'visibleText', expect: 'Stored' } };
  const steps = [{ action: 'navigate', value: site.url }, { action: 'fill', target: { strategy: 'label', value: 'Name' }, value: '{größe} {名前}' }, go];
  await mynah.cli(['plans', 'import', await write(mynah, 'enter.json', planOf(steps, { vars: { größe: 'M', 名前: '太郎' } }))]);
}

const listsIn = schema => (schema && typeof schema === 'object' ? [...schema.type === 'array' ? [schema] : [], ...Object.values(schema).flatMap(listsIn)] : []);

test('a new plan is announced, and every schema, hint and result is as clients want it', async ({ mynah, site, client }) => {
  const announced = new Promise(resolve => { client.setNotificationHandler(ToolListChangedNotificationSchema, resolve); });
  await client.listTools();
  await addPlan(mynah, site);
  await announced;
  const { tools } = await client.listTools();
  const tool = name => tools.find(own => own.name === name);
  expect(tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties)).filter(key => !/^[\w.-]{1,64}$/.test(key))).toEqual([]);
  expect(new Set(tools.flatMap(({ inputSchema }) => listsIn(inputSchema)).map(({ items }) => typeof items))).toEqual(new Set(['object']));
  expect(['plan_enter', 'browser_snapshot'].map(name => tool(name).annotations)).toEqual([{ readOnlyHint: false, destructiveHint: true }, { readOnlyHint: true, destructiveHint: false }]);
  const [size, name] = tool('plan_enter').inputSchema.required;
  expect((await client.callTool({ name: 'plan_enter', arguments: { [size]: 'L', [name]: '花子' } })).structuredContent).toMatchObject({ runId: expect.any(String) });
  await client.callTool({ name: 'plan_enter', arguments: { größe: 'S', 名前: '一郎' } });
  expect(site.received).toEqual([{ name: 'L 花子' }, { name: 'S 一郎' }]);
});

test('a long run tells of its progress, or goes on in the background and is asked about', async ({ mynah, site, client }) => {
  await addPlan(mynah, site);
  const [values, told] = [{ größe: 'L', 名前: '花子' }, []];
  let answer = gate();
  site.pages['/in'] = () => answer.promise;
  // The site answers only once the last step has been told of twice, the second time with nothing new.
  const onprogress = ({ message }) => told.push(message) && told.filter(text => text.includes('step 3 of 3')).length > 1 && answer.resolve('Stored');
  expect((await client.callTool({ name: 'plan_enter', arguments: values }, undefined, { onprogress })).isError).toBe(false);

  answer = gate();
  const call = async (name, own) => (await client.callTool({ name, arguments: own })).structuredContent;
  const { runId } = await call('plan_enter', { ...values, background: true });
  expect(await call('run_status', { runId, waitSeconds: 0 })).toMatchObject({ status: 'running' });
  answer.resolve('Stored');
  expect([await call('run_status', { runId }), site.received.length]).toMatchObject([{ runId, status: 'passed' }, 2]);
});
