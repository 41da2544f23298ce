// What a person picks and enters, in the demonstration and in a replay.
import { valueFor } from './controls.mjs';
/** @import { Control, Value } from './controls.mjs' */
/** @import { Random } from './random.mjs' */
/** @import { Site } from './site.mjs' */

/** @typedef {{row?: string, entered: Record<string, Value>}} Inputs A row's name, and values by label. Other controls are left alone. */

/** What a control holds when its form opens. @type {(site: Site, control: Control, row?: string) => Value} */
export function startOf({ task, rows }, { label, initial }, row) {
  return (task === 'edit' ? rows.find(({ name }) => name === row).values[label] : undefined) ?? initial;
}

/** @type {(site: Site, inputs: Inputs, control: Control) => Value} */
export const endOf = (site, { row, entered }, control) => entered[control.label] ?? startOf(site, control, row);

/** @type {(random: Random, site: Site) => Inputs} */
export function shownInputs(random, site) {
  const row = site.task === 'create' ? undefined : random.pick(site.rows).name;
  // An action may be confirmed just as it stands.
  const count = random.between(site.task === 'action' ? 0 : 1, Math.min(site.controls.length - 1, 4));
  const touched = random.shuffle(site.controls).slice(0, count);
  return { row, entered: Object.fromEntries(touched.map(control => [control.label, valueFor(random, control, startOf(site, control, row))])) };
}

/** Another row and other values. A box is no variable, so it stays as shown. @type {(random: Random, site: Site, shown: Inputs) => Inputs} */
export function otherInputs(random, site, shown) {
  const varied = site.controls.filter(({ label }) => typeof shown.entered[label] === 'string');
  return {
    row: shown.row && random.pick(site.rows.filter(({ name }) => name !== shown.row)).name,
    entered: { ...shown.entered, ...Object.fromEntries(varied.map(control => [control.label, valueFor(random, control, shown.entered[control.label])])) },
  };
}

/** A replay's `values`: each new one under the demonstrated one. @type {(shown: Inputs, inputs: Inputs) => Record<string, string>} */
export function replacements(shown, inputs) {
  const pairs = [[shown.row, inputs.row], ...Object.entries(shown.entered).map(([label, value]) => [value, inputs.entered[label]])];
  return Object.fromEntries(pairs.filter(([before, after]) => before !== after));
}
