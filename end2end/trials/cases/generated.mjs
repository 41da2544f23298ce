// A property test: forms and APIs made from a seed, each replayed ten times with other values and with harmless and harmful mutations.
import { trialFor } from '../lib/generated/trial.mjs';

const { TRIALS_SEED: seed = '1', TRIALS_SITES: sites = '50' } = process.env;
if (!/^[1-9]\d*$/.test(sites)) throw new Error(`TRIALS_SITES takes the number of sites to generate, not "${sites}".`);

export default Array.from({ length: Number(sites) }, (_, i) => trialFor(seed, i + 1));
