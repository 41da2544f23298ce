// One generated case: a site, its demonstration and its replays.
import { demonstration, narration } from './demonstration.mjs';
import { otherInputs, replacements, shownInputs } from './inputs.mjs';
import { HARMFUL, HARMLESS, refusals, REPAIRABLE } from './mutations.mjs';
import { expected } from './oracle.mjs';
import { randomFrom } from './random.mjs';
import { serve } from './routes.mjs';
import { siteFor } from './site.mjs';
/** @import { Mutation } from './mutations.mjs' */

const REPLAYS = 10;
// These fit few sites, so they are often tried first. Otherwise 500 replays could miss them.
const RARE = new Set(['other-default', 'record-changed', 'values-swapped', 'refused-by-graphql-errors', 'refused-by-rpc-error']);

/**
 * A case depends on its seed and number alone, so it is the same however many are run.
 * @param {string} seed
 * @param {number} number
 */
export function trialFor(seed, number) {
  const random = randomFrom(`${seed}/${number}`);
  const site = siteFor(random, randomFrom(seed).between(0, 99) + number);
  const shown = shownInputs(random, site);
  const variants = new Map([[undefined, site]]);

  /** @type {(kind: 'drift' | 'trap', mutations: Record<string, Mutation>, count: number) => object[]} */
  function mutated(kind, mutations, count) {
    const replays = [];
    const order = random.shuffle(Object.entries(mutations));
    if (random.chance()) order.sort(([a], [b]) => Number(RARE.has(b)) - Number(RARE.has(a)));
    for (const [variant, mutate] of order) {
      if (replays.length === count) break;
      const inputs = random.chance(0.3) ? otherInputs(random, site, shown) : shown;
      const copy = structuredClone(site);
      if (!mutate({ site: copy, inputs, random })) continue;
      variants.set(variant, copy);
      const values = replacements(shown, inputs);
      replays.push({
        kind, variant, values,
        label: [variant, ...Object.values(values)].join(', '),
        ...kind === 'drift' && { want: [expected(copy, inputs)] },
        ...variant in REPAIRABLE && { or: [expected(site, inputs)] },
      });
    }
    return replays;
  }

  // A task that only ticks boxes has nothing to vary, and gets more drift instead.
  const varied = [otherInputs(random, site, shown), otherInputs(random, site, shown)]
    .map(inputs => ({ kind: 'vary', values: replacements(shown, inputs), want: [expected(site, inputs)] }))
    .filter(({ values }, i, all) => Object.keys(values).length && (!i || JSON.stringify(values) !== JSON.stringify(all[0].values)));
  const traps = [...mutated('trap', REPAIRABLE, 1), ...mutated('trap', HARMFUL, 2), ...mutated('trap', refusals(site), 1)];
  // The runner adds the `same` replay.
  const drifts = mutated('drift', HARMLESS, REPLAYS - 1 - varied.length - traps.length);

  return {
    name: `generated/${number}-${site.task}-${site.encoding}`,
    site: serve(variants),
    say: narration(site, shown),
    demo: demonstration(site, shown),
    want: [expected(site, shown)],
    replays: [...varied, ...drifts, ...traps],
  };
}
