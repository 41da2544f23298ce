// A surface is `{ subject: [fact, …] }`, in plain lines. This module puts what was seen into such lines, and compares them.
// A later release must have every fact of an earlier one, except for a demand ("requires …"), which it may drop and not add.

const isDemand = fact => fact.startsWith('requires ');
/** The bare name of a field that was null is implied by the same field with a type. */
const implies = (fact, other) => fact === other || fact.startsWith(`${other}: `);

export class Surface {
  #facts = new Map();

  add(subject, ...facts) {
    this.#facts.set(subject, new Set([...this.#facts.get(subject) ?? [], ...facts]));
  }

  toJSON() {
    const pruned = facts => facts.filter(fact => !facts.some(other => other !== fact && implies(other, fact)));
    return Object.fromEntries([...this.#facts.keys()].sort().map(subject => [subject, pruned([...this.#facts.get(subject)]).sort()]));
  }
}

/** A demand on a variant that is itself new binds nobody, and one on some variants is within one on all. */
function isNewDemand(demand, released) {
  const [unconditional, variant] = demand.split(' when ');
  if (released.includes(demand) || released.includes(unconditional)) return false;
  return !variant || released.includes(variant.replace(' is ', ' may be '));
}

/** One line for each thing of `released` that `today` lacks or has changed. */
export function breaches(released, today) {
  return Object.entries(released).flatMap(([subject, facts]) => {
    const present = today[subject];
    if (!present) return [`${subject}: is gone`];
    const instead = fact => {
      const others = present.filter(other => fact.includes(': ') && implies(other, fact.split(': ')[0]) && !facts.includes(other));
      return others.length ? `, and has “${others.join('”, “')}”` : '';
    };
    const lost = facts.filter(fact => !isDemand(fact) && !present.some(other => implies(other, fact)));
    const demanded = present.filter(fact => isDemand(fact) && isNewDemand(fact, facts));
    return [...lost.map(fact => `${subject}: lacks “${fact}”${instead(fact)}`), ...demanded.map(fact => `${subject}: newly ${fact}`)];
  });
}

/** What a learned plan holds depends on the rules of learning, so the schema speaks for these. */
const isPlan = value => 'format' in value && Array.isArray(value.steps);
const isStep = value => 'id' in value && 'action' in value;

/** The fields of a JSON value, with their types. Run events are subjects of their own. */
export function factsOfJson(value, path = '$') {
  if (value === null) return [path];
  if (Array.isArray(value)) return [`${path}: array`, ...path.endsWith('.events') ? [] : value.flatMap(item => factsOfJson(item, `${path}[]`))];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  if (isPlan(value)) return [`${path}: plan`];
  if (isStep(value)) return [`${path}: step`];
  return [`${path}: object`, ...Object.entries(value).flatMap(([name, field]) => factsOfJson(field, `${path}.${name}`))];
}

/** The entries below a heading of `--help`, each on one line. */
function entriesOf(help, heading) {
  const section = help.split(/^(?=\S)/m).find(part => part.startsWith(`${heading}:\n`)) ?? '';
  return section.split(/^(?= {2}\S| {6}--)/m).slice(1).map(entry => entry.trim().replace(/\s*\n\s*/g, '  '));
}

export const subcommandsIn = help => entriesOf(help, 'Commands').map(entry => entry.split(' ')[0]).filter(name => name !== 'help');

function valuesIn(entry, name) {
  const fallback = /\[default: ([^\]]*)\]/.exec(entry)?.[1];
  const possible = /\[possible values: ([^\]]*)\]/.exec(entry)?.[1].split(', ') ?? [];
  // A default that is told in words may be reworded.
  const isLiteral = fallback && !fallback.includes(' ');
  return [...isLiteral ? [`${name} default: ${fallback}`] : [], ...possible.map(value => `${name} may be ${value}`)];
}

/** An argument is known by its place, since its name is only a label. */
export function factsOfHelp(help) {
  const positional = entriesOf(help, 'Arguments').flatMap((entry, index) => {
    const name = `argument ${index + 1}`;
    return [name, ...entry.startsWith('<') ? [`requires ${name}`] : [], ...valuesIn(entry, name)];
  });
  const flags = entriesOf(help, 'Options').flatMap(entry => {
    const [, short, name, value] = /^(?:(-\w), )?(--[\w-]+)(?: ([<[]))?/.exec(entry);
    const takes = { '<': ['with a value'], '[': ['with a value', 'alone'] }[value] ?? ['alone'];
    return [...takes.map(way => `${name} ${way}`), ...short ? [`${name} short: ${short}`] : [], ...valuesIn(entry, name)];
  });
  const demanded = /^Usage: .*/m.exec(help)[0].match(/(?<= )--[\w-]+/g) ?? [];
  return [...subcommandsIn(help).map(name => `command ${name}`), ...positional, ...flags, ...demanded.map(flag => `requires ${flag}`)];
}

/** Every form that a schema allows, with references followed and `allOf`, `anyOf` and `oneOf` multiplied out. */
function formsOf(schema, root) {
  if (typeof schema !== 'object') return [{}];
  const { $ref, allOf = [], anyOf, oneOf, ...own } = schema;
  const referred = $ref ? [$ref.split('/').slice(1).reduce((node, key) => node[key], root)] : [];
  const choices = [...[...referred, ...allOf].map(part => [part]), anyOf, oneOf].filter(Boolean);
  const merge = (a, b) => ({ ...a, ...b, properties: { ...a.properties, ...b.properties }, required: [...a.required ?? [], ...b.required ?? []] });
  return choices.reduce((forms, choice) => {
    const options = choice.flatMap(part => formsOf(part, root));
    return forms.flatMap(form => options.map(option => merge(option, form)));
  }, [own]);
}

const constantsOf = form => form.enum ?? ('const' in form ? [form.const] : []);

/** The types, constants and default of a value, and of its items. An object's properties are left to its own subject. */
function factsOfValue(schema, root, path) {
  return formsOf(schema, root).flatMap(form => [
    path,
    ...[form.type ?? []].flat().map(type => `${path}: ${type}`),
    ...constantsOf(form).map(constant => `${path} may be ${JSON.stringify(constant)}`),
    ...'default' in form ? [`${path} default: ${JSON.stringify(form.default)}`] : [],
    ...form.items ? factsOfValue(form.items, root, `${path}[]`) : [],
    ...(form.prefixItems ?? []).flatMap((item, index) => factsOfValue(item, root, `${path}[${index}]`)),
    ...typeof form.additionalProperties === 'object' ? factsOfValue(form.additionalProperties, root, `${path}.*`) : [],
  ]);
}

/** What a JSON Schema means, whatever its order, its descriptions and its way of composing. */
export function factsOfSchema(schema, root = schema) {
  const forms = formsOf(schema, root);
  const factsOfForm = ({ properties = {}, required = [], additionalProperties }) => {
    const tag = forms.length > 1 && Object.entries(properties).find(([, property]) => constantsOf(Object(property)).length);
    const conditions = tag ? constantsOf(tag[1]).map(constant => ` when $.${tag[0]} is ${JSON.stringify(constant)}`) : [''];
    const demand = name => (forms.every(form => form.required?.includes(name)) ? [''] : conditions).map(when => `requires $.${name}${when}`);
    return [
      ...Object.entries(properties).flatMap(([name, property]) => factsOfValue(property, root, `$.${name}`)),
      ...required.flatMap(demand),
      ...additionalProperties === false ? ['requires that there be no other property'] : [],
    ];
  };
  return [...factsOfValue(schema, root, '$'), ...forms.flatMap(factsOfForm)];
}
