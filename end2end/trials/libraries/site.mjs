// Serves a page that esbuild has bundled from the libraries in this folder.
import { join } from 'node:path';
import { build } from 'esbuild';
import { file, startSite, TELL } from '../lib/site.mjs';

const SAID = "function report(x) { tell(x); document.getElementById('status').textContent = 'Done. Your change was saved.' }";

/** `source` is JSX that runs after `body` has been parsed. */
export const bundled = (source, body = '') => async () => {
  const { outputFiles } = await build({
    stdin: { contents: source, loader: 'jsx', resolveDir: import.meta.dirname },
    bundle: true, minify: true, write: false, outfile: 'page.js', jsx: 'automatic', logLevel: 'error',
    loader: { '.png': 'dataurl', '.svg': 'dataurl' },
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  const made = type => outputFiles.find(({ path }) => path.endsWith(type))?.text ?? '';
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Back office</title><link rel="stylesheet" href="/page.css">${TELL}<script>${SAID}</script>
    <body style="font:15px sans-serif;margin:24px;max-width:800px"><h1>Order</h1><div id="root">${body}</div><p id="status" role="status"></p><script src="/page.js"></script>`;
  const replies = {
    '/': { type: 'text/html; charset=utf-8', body: html },
    '/page.js': { type: 'text/javascript; charset=utf-8', body: made('.js') },
    '/page.css': { type: 'text/css', body: made('.css') },
  };
  return startSite(async path => replies[path] ?? file(join(import.meta.dirname, 'node_modules'), path));
};

export const COUNTRIES = ['Austria', 'Brazil', 'Poland', 'Portugal', 'Sweden', 'Switzerland'];
export const ORDERS = Array.from({ length: 45 }, (_, i) => ({ id: i, order: `SO-${1000 + i}`, total: i * 7 % 90 }));
export const DATA = `const COUNTRIES = ${JSON.stringify(COUNTRIES)}, ORDERS = ${JSON.stringify(ORDERS)};`;
export const SAVE = 'button:has-text("Save")';

/**
 * A case that is shown once, ends with Save unless `saves` is false, and is replayed as shown and with other values.
 * Each of `others` is `[values, what the site gets]`.
 */
export const trial = (name, { site, say, demo, want, others = [], saves = true }) => ({
  name: `libraries/${name}`, site, say, want: [want],
  async demo(me) {
    await demo(me);
    await me.pause(400);
    if (saves) await me.click(SAVE);
  },
  replays: others.map(([values, got]) => ({ kind: 'vary', values, want: [got] })),
});
