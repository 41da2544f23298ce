// Joins the modules into one script for each file in entries/, with esbuild. `scripts/bundle` runs this to write or
// check dist/, and the tests import it to bundle the sources as they are.
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const ENTRIES = ['teach', 'viewport', 'replay', 'agent', 'tap', 'desktop'];
const IN_PAGE_WORLD = ['tap.js', 'desktop.js'];
const LIBRARY = 'dom-accessibility-api';
const LICENCE = `LICENSE-${LIBRARY}.md`;
const NOTICE = '// Made by scripts/bundle. Do not edit.';

/**
 * A popup or a frame keeps the window of the blank document that it starts with, and then no script is injected into
 * its real one. So the script starts itself again, with fresh state in every module, when the document has changed.
 * @param {string} code
 */
const restarting = code => `${NOTICE} Includes ${LIBRARY}, under the MIT licence: see ${LICENCE}.
globalThis.mynahStart ??= () => {
'use strict';
if (globalThis.mynahDocument === document) return;
globalThis.mynahDocument = document;
${code}};
mynahStart();
addEventListener('readystatechange', mynahStart, true);
`;

/**
 * A script that runs in the page's own world leaves no names there.
 * @param {string} code
 */
const nameless = code => `${NOTICE}
(() => {
'use strict';
${code}})();
`;

/**
 * Throws if our modules import each other in a circle.
 * @param {import('esbuild').Metafile['inputs']} modules
 */
function refuseCircles(modules) {
  const cleared = new Set();
  /** @param {string} path @param {string[]} importers */
  function visit(path, importers) {
    if (importers.includes(path)) {
      throw new Error(`Import circle: ${[...importers.slice(importers.indexOf(path)), path].join(' → ')}`);
    }
    if (cleared.has(path) || path.includes('node_modules')) return;
    for (const imported of modules[path]?.imports ?? []) visit(imported.path, [...importers, path]);
    cleared.add(path);
  }
  for (const path of Object.keys(modules)) visit(path, []);
}

/** @returns {Promise<Record<string, string>>} each script by its file name */
export async function bundle() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: HERE,
    entryPoints: ENTRIES.map(entry => `entries/${entry}.js`),
    outdir: 'dist',
    write: false,
    bundle: true,
    format: 'iife',
    // Names are kept, since the stack of an exception is shown in the reason for a stop.
    minifySyntax: true,
    minifyWhitespace: true,
    tsconfigRaw: {},
    metafile: true,
  });
  refuseCircles(metafile.inputs);
  return Object.fromEntries(
    outputFiles.map(({ path, text }) => [
      basename(path),
      IN_PAGE_WORLD.includes(basename(path)) ? nameless(text) : restarting(text),
    ]),
  );
}

/** @param {string[]} args */
async function main(args) {
  const onlyChecks = args.join() === '--check';
  if (args.length && !onlyChecks) throw new Error('Usage: scripts/bundle [--check]');
  const licence = readFileSync(join(HERE, '../../../node_modules', LIBRARY, 'LICENSE.md'), 'utf8');
  for (const [name, text] of Object.entries({ ...(await bundle()), [LICENCE]: licence })) {
    const path = join(HERE, 'dist', name);
    // A file that is written again makes cargo rebuild.
    if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
    if (onlyChecks) throw new Error(`server/browser/injected/dist/${name} is stale. Run scripts/bundle.`);
    writeFileSync(path, text);
  }
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  await main(process.argv.slice(2)).catch(error => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
