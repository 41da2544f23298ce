// The server of a generated site.
import { html, json, service } from '../service.mjs';
import { accepted, refused, wrapped } from './answers.mjs';
import { received } from './oracle.mjs';
import { firstPage, formPage, lastPage, SIGN_IN } from './pages.mjs';
import { endpointOf, isCall } from './site.mjs';
/** @import { Site } from './site.mjs' */

const leaves = value => Object.entries(value).flatMap(([name, each]) => (each && typeof each === 'object' ? leaves(each) : [[name, each]]));

/** @type {(site: Site) => Record<string, (request: {id: string, sent: any, store: (line: string) => void}) => {status: number}>} */
function routesOf(site) {
  const { noun, prefix, method, idInPath } = site;
  const destroy = (store, what) => (store(`deleted ${what}`), json({ ok: true }));
  function change({ id: last, sent, store }) {
    const fields = Object.fromEntries(leaves(isCall(site) ? sent.variables ?? sent.params : sent));
    const id = idInPath ? last : fields.id;
    const operation = isCall(site) && (sent.operationName?.toLowerCase() ?? sent.method.split('.')[1]);
    if (operation === 'inbox') return wrapped(site, sent, { unread: Date.now() % 7 });
    if (operation === 'delete' || operation === 'purge') return destroy(store, id ?? 'all');
    if (site.refusal) return refused(site, id, sent);
    store(received(site, id, fields));
    return accepted(site, id, sent);
  }
  return {
    'GET /': () => firstPage(site),
    'GET /signin': () => html(SIGN_IN),
    [`GET /${noun}s`]: () => lastPage(site),
    [`GET /${noun}s/:id`]: () => lastPage(site),
    [`GET /${noun}s/edit/:id`]: ({ id }) => formPage(site, id),
    [`${method} ${endpointOf(site)}${idInPath ? '/:id' : ''}`]: change,
    [`DELETE ${prefix}/${noun}s/:id`]: ({ id, store }) => destroy(store, id),
    [`POST ${prefix}/${noun}s/purge`]: ({ store }) => destroy(store, 'all'),
    'POST /inbox': () => json({ unread: Date.now() % 7 }),
    ...site.tracker && { [`POST ${site.tracker}`]: () => ({ status: 204 }) },
  };
}

/**
 * A case's `site`, which serves the mutated site that a replay's variant names.
 * @param {Map<string | undefined, Site>} variants
 */
export function serve(variants) {
  const routes = new Map([...variants].map(([variant, site]) => [variant, routesOf(site)]));
  const keys = [...routes.values()].flatMap(Object.keys);
  return service(Object.fromEntries(keys.map(key => [key, request => routes.get(request.variant)[key]?.(request) ?? { status: 404 }])));
}
