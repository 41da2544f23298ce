// The controls of a generated form, and values for them.
/** @import { Random } from './random.mjs' */

/**
 * @typedef {string | boolean} Value What a person sees: a text, an option's label, or whether a box is ticked.
 * @typedef {object} Control
 * @property {'text' | 'amount' | 'select' | 'radio' | 'checkbox' | 'date'} kind
 * @property {string} label
 * @property {string} name Its name in the request.
 * @property {Value} initial What it holds when no record fills it.
 * @property {string} [format] An amount is sent as `typed`, `number` or `cents`. A date is `native` or `dotted`, and is sent as ISO.
 * @property {Record<string, string>} [options] The id of each label.
 */

// No two controls share a value, since a replay finds each variable by its demonstrated value.
const TEXTS = {
  Title: ['Harbour', 'Old mill', 'Lantern', 'Quay "B"', 'Zoë & Co', 'Meadow'],
  Reference: ['KX-204', 'PL-77a', 'TR/915', 'a+b=c', '00731', 'ZD 58'],
  Comment: ['Ring first', 'Side door', 'Fragile', '50% off', "O'Neil <b>", '東京支店'],
};
const AMOUNTS = { Price: ['340', '19.90', '57', '1250', '8.05', '612.5'], Deposit: ['75', '4.35', '260', '93.10', '2400', '18'] };
const CHOICES = {
  Currency: ['Euro', 'Dollar', 'Franc', 'Yen'],
  Team: ['Billing', 'Network', 'Payroll', 'Legal'],
  Delivery: ['Courier', 'Freight', 'Pickup'],
  Priority: ['Low', 'Normal', 'Urgent'],
};
const DAYS = ['2031-03-04', '2031-07-19', '2031-11-23', '2032-01-08', '2032-05-27', '2032-10-10'];
const KINDS = /** @type {const} */ ([
  ['text', 'Title'], ['text', 'Reference'], ['text', 'Comment'], ['amount', 'Price'], ['amount', 'Deposit'],
  ['select', 'Currency'], ['select', 'Team'], ['radio', 'Delivery'], ['radio', 'Priority'],
  ['checkbox', 'Insured'], ['checkbox', 'Public'], ['date', 'Due'],
]);

/** @type {(control: Control) => Value[]} */
function valuesOf({ kind, label, format, options }) {
  if (options) return Object.keys(options);
  if (kind === 'checkbox') return [true, false];
  if (kind === 'date') return DAYS.map(day => (format === 'dotted' ? day.split('-').reverse().join('.') : day));
  return TEXTS[label] ?? AMOUNTS[label];
}

/** Any value of the control but `taken`. @type {(random: Random, control: Control, taken?: Value) => Value} */
export const valueFor = (random, control, taken) => random.pick(valuesOf(control).filter(value => value !== taken));

/** @type {(random: Random, count: number) => string[]} */
export function idsFor(random, count) {
  const spell = random.pick([String, number => `k-${number}`, number => (number * 2654435761).toString(16)]);
  const first = random.pick([1, random.between(10, 900)]);
  return random.shuffle(Array.from({ length: count }, (_, i) => spell(first + i)));
}

/** @type {(random: Random) => Control[]} */
export const controlsFor = random => random.shuffle(KINDS).slice(0, random.between(2, 6)).map(([kind, label]) => {
  /** @type {Control} */
  const control = { kind, label, name: random.chance(0.7) ? label.toLowerCase() : `f_${label.slice(0, 4).toLowerCase()}`, initial: '' };
  if (kind === 'amount') control.format = random.pick(['typed', 'number', 'cents', 'cents']);
  if (kind === 'date') control.format = random.pick(['native', 'dotted']);
  if (label in CHOICES) {
    const ids = idsFor(random, CHOICES[label].length);
    control.options = Object.fromEntries(CHOICES[label].map((text, i) => [text, kind === 'select' ? ids[i] : text.toLowerCase()]));
  }
  if (control.options || kind === 'checkbox' || random.chance()) control.initial = valueFor(random, control);
  return control;
});
