// A site on a second origin. It forbids framing, and keeps what it is sent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Each element with the class `at` gets the next line, so that a test knows where to click in the picture. */
const STYLE = `<style>body{margin:0;font:18px sans-serif}
  .at{display:block;box-sizing:border-box;height:60px;margin:0}
  .at :is(input,select,button,a,textarea){float:left;box-sizing:border-box;width:400px;height:50px;margin:0 12px 0 0;font:inherit}</style>`;

/** A page that keeps sending pictures. An animation would too, but takes both cores of a small machine. */
export const TICKING = '<p id=ticks>0</p><script>setInterval(() => ticks.textContent++, 250)</script>';

/** Runs `script` once the page is on screen. Until then Chromium drops input, though the address and the title are known. */
export const whenPainted = script => `<script>new PerformanceObserver(list => {
  if (list.getEntriesByName('first-contentful-paint').length) { ${script} }
}).observe({ type: 'paint', buffered: true })</script>`;

/** Adds `scriptFor(signal)` to a page, where `signal` is a statement. Resolves once the page has run that, and takes the script away again. */
export function signalFrom(site, path, scriptFor) {
  const [page, address] = [site.pages[path], `/signal${path}`];
  site.pages[path] = async request => (typeof page === 'function' ? await page(request) : page) + scriptFor(`fetch('${address}')`);
  return new Promise(resolve => {
    site.pages[address] = () => {
      Object.assign(site.pages, { [path]: page, [address]: '' });
      resolve();
      return '';
    };
  });
}

/** A promise, with the function that resolves it. */
export function gate() {
  const made = {};
  return Object.assign(made, { promise: new Promise(resolve => { made.resolve = resolve; }) });
}

export const line = (index, x = 100) => ({ x, y: index * 60 + 25 });

/** `pages` maps a path to HTML, or to a function of the request that gives it. */
export async function startSite(pages) {
  const received = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://site');
    const body = await text(request);
    const form = Object.fromEntries(new URLSearchParams(body));
    if (request.method === 'POST') received.push(request.headers['content-type']?.startsWith('application/x-www-form') ? form : body);
    response.setHeader('content-type', 'text/html; charset=utf-8').setHeader('x-frame-options', 'DENY');
    const page = pages[pathname];
    const html = typeof page === 'function' ? await page({ request, response, form }) : page;
    if (html === undefined) response.statusCode = 404;
    response.end(`<!doctype html><title>${pathname}</title>${STYLE}${html ?? 'Not found'}`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://localhost:${server.address().port}`, received, pages, close };
}
