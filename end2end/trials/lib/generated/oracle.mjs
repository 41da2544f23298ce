// What a site should store, and what it makes of a request. Both are one line of meanings, free of names and encodings.
import { endOf } from './inputs.mjs';
/** @import { Control, Value } from './controls.mjs' */
/** @import { Inputs } from './inputs.mjs' */
/** @import { Site } from './site.mjs' */

/** Leaves out what is empty or unticked, and sorts the rest, since neither changes the record. */
function line(row, mode, pairs) {
  const values = pairs.filter(([, value]) => value !== '' && value !== false).map(([label, value]) => `${label}=${value}`);
  return [row, mode, ...values.sort()].filter(Boolean).join('; ');
}

/** @type {(control: Control, value: Value) => Value | number} */
function meant({ kind, format }, value) {
  if (kind === 'amount' && value) return Number(value);
  return format === 'dotted' ? value.split('.').reverse().join('-') : value;
}

/** @type {(control: Control, sent: unknown) => unknown} */
function understood({ kind, format, options }, sent) {
  if (kind === 'checkbox') return sent === true || sent === 'on';
  if ((sent ?? '') === '') return '';
  if (kind === 'amount') return Number(sent) / (format === 'cents' ? 100 : 1);
  return options ? Object.keys(options).find(label => options[label] === sent) ?? `unknown ${sent}` : sent;
}

/** @type {(site: Site, inputs: Inputs) => string} */
export const expected = (site, inputs) =>
  line(inputs.row, site.mode, site.controls.map(control => [control.label, meant(control, endOf(site, inputs, control))]));

/** @type {(site: Site, id: string | undefined, fields: Record<string, any>) => string} */
export function received({ task, rows, controls }, id, fields) {
  const row = task === 'create' ? undefined : rows.find(each => each.id === id)?.name ?? `unknown ${id}`;
  return line(row, fields.mode, controls.map(control => [control.label, understood(control, fields[control.name])]));
}
