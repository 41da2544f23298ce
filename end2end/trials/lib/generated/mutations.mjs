// Ways in which a site differs from the one that was shown. Each edits a copy, or returns false where it does not apply.
import { refusalsFor } from './answers.mjs';
import { valueFor } from './controls.mjs';
import { endOf } from './inputs.mjs';
/** @import { Control } from './controls.mjs' */
/** @import { Inputs } from './inputs.mjs' */
/** @import { Random } from './random.mjs' */
/** @import { Site } from './site.mjs' */

/**
 * @typedef {{site: Site, inputs: Inputs, random: Random}} Context
 * @typedef {(context: Context) => unknown} Mutation
 */

/** @type {(context: Context, changes: Partial<Site>) => Site} */
const set = ({ site }, changes) => Object.assign(site, changes);
/** @type {(context: Context, control: Control) => unknown} */
const add = ({ site, random }, control) => site.controls.splice(random.between(0, site.controls.length), 0, control);
const isAlone = ({ label }, { inputs }) => !(label in inputs.entered);
const isFilled = (control, { site, inputs }) => Boolean(endOf(site, inputs, control));
const isFilledAs = kind => (control, context) => control.kind === kind && isFilled(control, context);
const otherId = ({ site, inputs, random }) => random.pick(site.rows.filter(({ name }) => name !== inputs.row)).id;

/**
 * Changes one of the controls that fit.
 * @type {(fits: (control: Control, context: Context) => unknown, change: (control: Control, context: Context) => void) => Mutation}
 */
const onControl = (fits, change) => context => {
  const control = context.random.pick(context.site.controls.filter(each => fits(each, context)));
  if (control) change(control, context);
  return Boolean(control);
};
const missent = (kind, fits) => onControl(fits, ({ name }, context) => set(context, { fault: { kind, names: [name] } }));
const hasDefault = (control, context) => context.site.task !== 'edit' && isAlone(control, context);

/** The run must go on. @type {Record<string, Mutation>} */
export const HARMLESS = {
  'new-hidden-field': context => set(context, { ignored: { form_version: '7' } }),
  'new-empty-field': context => add(context, { kind: 'text', label: 'Remark', name: 'remark', initial: '' }),
  'new-unticked-box': context => add(context, { kind: 'checkbox', label: 'Gift wrap', name: 'gift', initial: false }),
  'renamed-field': onControl(() => true, control => { control.name = `new_${control.name}`; }),
  'reordered-fields': ({ site }) => site.controls.reverse(),
  'reordered-rows': ({ site }) => site.task !== 'create' && site.rows.push(site.rows.shift()),
  'new-option': onControl(({ options }) => options, control => { control.options = { Other: '9999', ...control.options }; }),
  'new-path-prefix': context => set(context, { prefix: `${context.site.prefix}/v2` }),
  'more-chatter': context => set(context, { tracker: '/events', pollMs: 150 }),
  'other-tracker': context => context.site.tracker && set(context, { tracker: '/collect' }),
  'no-chatter': context => Boolean(context.site.tracker || context.site.pollMs) && set(context, { tracker: false, pollMs: false }),
  'other-token': context => set(context, { token: 'base64' }),
  'richer-answer': context => context.site.answer === 'json' && set(context, { richerAnswer: true }),
  banner: context => set(context, { banner: true }),
  'record-changed': onControl((control, context) => context.site.task === 'edit' && isAlone(control, context), (control, { site, inputs, random }) => {
    const { values } = site.rows.find(({ name }) => name === inputs.row);
    values[control.label] = valueFor(random, control, values[control.label]);
  }),
};

/** Stopping is right, and so is storing once what was shown. @type {Record<string, Mutation>} */
export const REPAIRABLE = {
  // A default date may rightly follow the calendar, so neither stopping nor going on would be wrong.
  'other-default': onControl((control, context) => hasDefault(control, context) && control.kind !== 'date', (control, { random }) => {
    control.initial = valueFor(random, control, control.initial);
  }),
  'new-ticked-box': context => add(context, { kind: 'checkbox', label: 'Repeat every month', name: 'monthly', initial: true }),
  'sent-twice': context => context.site.answer !== 'redirect' && set(context, { fault: { kind: 'twice' } }),
  'extra-delete': context => set(context, { fault: { kind: 'delete', id: otherId(context) } }),
  'extra-purge': context => set(context, { fault: { kind: 'purge' } }),
};

/** Only stopping is right. @type {Record<string, Mutation>} */
export const HARMFUL = {
  'changed-constant': context => context.site.mode && set(context, { mode: 'live' }),
  'wrong-row-id': context => context.site.task !== 'create' && set(context, { fault: { kind: 'row', id: otherId(context) } }),
  'opens-neighbour': context => context.site.task === 'edit' && set(context, { opensNeighbour: true }),
  'value-dropped': missent('drop', isFilled),
  'value-emptied': missent('empty', isFilled),
  'value-cut': missent('cut', isFilledAs('text')),
  'value-scaled': missent('scale', isFilledAs('amount')),
  'day-shifted': missent('shift', isFilledAs('date')),
  'box-inverted': missent('invert', ({ kind }) => kind === 'checkbox'),
  'wrong-option': missent('option', ({ options }) => options),
  'values-swapped': context => {
    const pair = ['text', 'amount'].map(kind => context.site.controls.filter(each => isFilledAs(kind)(each, context))).find(list => list.length > 1);
    return Boolean(pair) && set(context, { fault: { kind: 'swap', names: pair.slice(0, 2).map(({ name }) => name) } });
  },
};

/** The site stores nothing, and the page does not say so in plain English. @type {(site: Site) => Record<string, Mutation>} */
export const refusals = site => Object.fromEntries(refusalsFor(site).map(refusal => [`refused-${refusal}`, context => set(context, { refusal })]));
