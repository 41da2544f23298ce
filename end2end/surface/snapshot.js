// Keeps the surface of a release, for specs/surface.spec.js: MYNAH=PATH/TO/mynah node end2end/surface/snapshot.js COMMIT
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { observe } from './observe.js';

function fail(...lines) {
  console.error(lines.join('\n'));
  process.exit(1);
}

const [release = ''] = process.argv.slice(2);
if (!/^[\w.-]+$/.test(release)) fail('Name the release, by its commit or its version.');
const path = join(import.meta.dirname, `${release}.json`);
if (existsSync(path)) fail(`${path} exists, and a release's surface never changes.`);
const { surface, faults } = await observe();
if (faults.length) fail('Nothing was written, since these uses failed:', ...faults);
writeFileSync(path, `${JSON.stringify(surface, null, 2)}\n`);
console.log(`${path}: ${Object.values(surface).flat().length} facts about ${Object.keys(surface).length} subjects`);
