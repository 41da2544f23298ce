// What the person does and says.
import { startOf } from './inputs.mjs';
/** @import { Control, Value } from './controls.mjs' */
/** @import { Inputs } from './inputs.mjs' */
/** @import { Site } from './site.mjs' */

/** @typedef {ReturnType<typeof import('../person.mjs').person>} Person */

/** @type {(me: Person, control: Control, value: Value, held: Value) => Promise<void>} */
async function enter(me, { kind, name, format, options }, value, held) {
  const field = `form [name="${name}"]`;
  if (kind === 'checkbox') return me.click(field);
  if (kind === 'radio') return me.click(`${field}[value="${options[value]}"]`);
  if (kind === 'select') return me.choose(field, value);
  if (format === 'native') {
    // The month comes first in the trials' browser, which is en-US.
    const [year, month, day] = value.split('-');
    await me.click(field, { position: { x: 10, y: 10 } });
    return me.type(month + day + year);
  }
  await me.click(field);
  if (held) await me.press('Control+a');
  return me.type(value);
}

/** @type {(site: Site, inputs: Inputs) => (me: Person) => Promise<void>} */
export const demonstration = (site, { row, entered }) => async me => {
  if (row) await me.click(`tr:has-text("${row}") :is(a, button)`);
  for (const control of site.controls.filter(({ label }) => label in entered)) {
    await enter(me, control, entered[control.label], startOf(site, control, row));
  }
  await me.click('form button');
};

/** @type {(site: Site, inputs: Inputs) => string} */
export const narration = ({ task, noun, verb }, { row }) =>
  ({ create: `Create a new ${noun}.`, edit: `Edit the ${noun} of ${row}.`, action: `${verb} the ${noun} of ${row}.` })[task];
