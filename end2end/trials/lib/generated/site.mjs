// A generated site, as plain data. Its pages and routes are made from this, and a mutation edits a copy of it.
import { controlsFor, idsFor, valueFor } from './controls.mjs';
/** @import { Control, Value } from './controls.mjs' */
/** @import { Random } from './random.mjs' */

/**
 * @typedef {{id: string, name: string, values: Record<string, Value>}} Row `values` is by label.
 * @typedef {object} Site
 * @property {typeof TASKS[number]} task
 * @property {typeof ENCODINGS[number]} encoding
 * @property {'redirect' | 'json' | '204'} answer With `redirect` the browser submits the form, and otherwise a script does.
 * @property {string} noun
 * @property {string} verb
 * @property {string} method
 * @property {string} prefix Of the path that takes the change.
 * @property {Control[]} controls
 * @property {Row[]} rows
 * @property {boolean} idInPath
 * @property {boolean} showsRecord Whether a redirect leads to the record or to the list.
 * @property {'hex' | 'base64' | false} token
 * @property {'iso' | 'epoch' | false} time
 * @property {string | false} mode A hidden constant that the site stores.
 * @property {Record<string, string>} ignored Hidden constants that it does not.
 * @property {string | false} tracker The path that is told of each click.
 * @property {number | false} pollMs
 * @property {boolean} [banner]
 * @property {boolean} [richerAnswer]
 * @property {boolean} [opensNeighbour]
 * @property {string} [refusal]
 * @property {{kind: string, names?: string[], id?: string}} [fault] What the page's script gets wrong.
 */

const TASKS = /** @type {const} */ (['create', 'edit', 'action']);
const ENCODINGS = /** @type {const} */ (['form', 'json', 'graphql', 'multipart', 'nested', 'rpc']);
const NAMES = ['Ada Lind', 'Bo Chen', 'Cy Rao', 'Di Moss', 'Eli Novak', 'Fay Ortiz', 'Gus Berg'];

/** Whether all calls share one address. @type {(site: Pick<Site, 'encoding'>) => boolean} */
export const isCall = ({ encoding }) => encoding === 'graphql' || encoding === 'rpc';

/** @type {(site: Site) => string} */
export function endpointOf({ encoding, prefix, noun, task, verb }) {
  if (isCall({ encoding })) return `${prefix}/${encoding}`;
  return `${prefix}/${noun}s${task === 'action' ? `/${verb.toLowerCase()}` : ''}`;
}

/**
 * Tasks and encodings take turns, so that 3 sites have every task and 18 every pair.
 * @type {(random: Random, turn: number) => Site}
 */
export function siteFor(random, turn) {
  const task = TASKS[turn % TASKS.length];
  const encoding = ENCODINGS[(turn + Math.floor(turn / ENCODINGS.length)) % ENCODINGS.length];
  const [call, form] = [isCall({ encoding }), encoding === 'form' || encoding === 'multipart'];
  const answer = call ? 'json' : form && random.chance(0.7) ? 'redirect' : random.pick(['json', '204']);
  const controls = controlsFor(random);
  const names = random.shuffle(NAMES);
  const rows = idsFor(random, random.between(3, 5)).map((id, i) => ({
    id, name: names[i], values: Object.fromEntries(controls.map(control => [control.label, valueFor(random, control)])),
  }));
  return {
    task, encoding, answer, controls, rows,
    noun: random.pick(['order', 'booking', 'claim', 'contract']),
    verb: { create: 'Create', edit: 'Update', action: random.pick(['Approve', 'Refund', 'Archive']) }[task],
    method: task === 'edit' && !call && answer !== 'redirect' ? random.pick(['PUT', 'PATCH', 'POST']) : 'POST',
    prefix: random.pick(['', '/api']),
    idInPath: task !== 'create' && !call && random.chance(),
    showsRecord: random.chance(),
    token: random.chance(0.7) && 'hex',
    time: random.chance() && random.pick(['iso', 'epoch']),
    mode: random.chance(0.6) && random.pick(['draft', 'internal', 'test']),
    ignored: {},
    tracker: random.chance(0.4) && '/events',
    pollMs: random.chance(0.3) && 600,
  };
}
