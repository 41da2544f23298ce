// A proxy, a company's authority and a self-signed host, for the browser and for Mynah's own requests.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.js';
import { planOf } from '../support/mynah.js';

/** Opens an address, and sends a message to it. */
function visit(mynah, url, env, { sends = false } = {}) {
  const steps = [{ action: 'navigate', value: url, assert: { kind: 'visibleText', expect: 'Inside' } }];
  writeFileSync(join(mynah.folder, 'visit.json'), JSON.stringify(planOf([...steps, ...sends ? [{ action: 'message', to: `${url}/hook`, value: 'Hello' }] : []], { name: 'visit' })));
  return mynah.cli(['run', 'visit.json', '--allow'], env);
}

async function listening(server, use) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try { await use(server.address().port); } finally { server.close().closeAllConnections(); }
}

test('the system\'s proxy or a named one carries pages and messages, with its password', async ({ mynah, site }) => {
  Object.assign(site.pages, { '/': 'Inside', '/hook': '' });
  // Only the proxy knows this host, and it leads nowhere but to the test's site.
  const proxy = createServer((request, response) => {
    if (!request.url.startsWith('http://office.test/')) return response.writeHead(502).end();
    if (request.headers['proxy-authorization'] !== `Basic ${btoa('ada:p@ss')}`) return response.writeHead(407, { 'proxy-authenticate': 'Basic realm="Gate"' }).end();
    const { method, headers } = request;
    return request.pipe(forward(site.url + new URL(request.url).pathname, { method, headers }, answer => answer.pipe(response.writeHead(answer.statusCode, answer.headers))));
  });
  await listening(proxy, async port => {
    const address = `http://ada:p%40ss@127.0.0.1:${port}`;
    const system = Object.fromEntries(['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'].map(name => [name, address]));
    for (const env of [system, { MYNAH_PROXY: address }]) expect(await visit(mynah, 'http://office.test', env, { sends: true })).toMatchObject({ code: 0 });
    expect(site.received).toEqual([expect.stringContaining('Hello'), expect.stringContaining('Hello')]);
    expect((await visit(mynah, 'http://office.test', { MYNAH_PROXY: `127.0.0.1:${port}` })).reason).toContain('MYNAH_PROXY');
  });
});

test('a company\'s authority is trusted once it is named, and a self-signed certificate for its own host alone', async ({ mynah }) => {
  const [path, received] = [name => join(mynah.folder, name), []];
  const make = (name, ...more) => {
    execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', `/CN=${name}`, '-keyout', path(`${name}.key`), '-out', path(`${name}.pem`), ...more], { stdio: 'pipe' });
    return { key: readFileSync(path(`${name}.key`)), cert: readFileSync(path(`${name}.pem`)) };
  };
  const forHost = ['-addext', 'subjectAltName=DNS:localhost', '-addext', 'basicConstraints=critical,CA:FALSE'];
  const serving = (keys, use) => listening(createSecureServer(keys, (request, response) => received.push(request.url) && response.setHeader('content-type', 'text/html').end('Inside')), use);
  make('company');
  await serving(make('issued', ...forHost, '-CA', path('company.pem'), '-CAkey', path('company.key')), async port => {
    expect((await visit(mynah, `https://localhost:${port}`)).reason).toMatch(/certificate is not trusted.*MYNAH_CA_FILE/);
    expect(await visit(mynah, `https://localhost:${port}`, { MYNAH_CA_FILE: path('company.pem') }, { sends: true })).toMatchObject({ code: 0 });
    expect(received).toContain('/hook');
  });
  await serving(make('own', ...forHost), async port => {
    const env = { MYNAH_TRUSTED_HOST: `localhost:${port}` };
    expect(await visit(mynah, `https://localhost:${port}`, env)).toMatchObject({ code: 0 });
    received.length = 0;
    expect([(await visit(mynah, `https://127.0.0.1:${port}`, env)).code, received]).toEqual([1, []]);
  });
});

test('further flags reach the browser', async ({ mynah, site }) => {
  site.pages['/'] = ({ request }) => request.headers['user-agent'];
  expect(await visit(mynah, site.url, { MYNAH_CHROME_FLAGS: '--user-agent="Inside the office"' })).toMatchObject({ code: 0 });
});

test('the doctor explains a browser that cannot read the data folder, as a snap cannot', async ({ mynah }) => {
  test.skip(spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', mynah.temp]).status !== 0, 'This machine gives a process no view of its own on the files.');
  // As a snap does, this starts Chromium with a view of its own on the files, in which the data folder is empty.
  const confined = join(mynah.folder, 'confined');
  writeFileSync(confined, `#!/bin/sh\nexec unshare -rm sh -c 'mount -t tmpfs none "$MYNAH_HOME" && exec "$0" --no-sandbox "$@"' "${process.env.CHROME_PATH}" "$@"\n`);
  chmodSync(confined, 0o755);
  expect((await mynah.json(['doctor'], { CHROME_PATH: confined })).find(({ name }) => name === 'Browser')).toMatchObject({ ok: false, details: expect.stringMatching(/cannot read.*snap.*MYNAH_HOME/) });
});
