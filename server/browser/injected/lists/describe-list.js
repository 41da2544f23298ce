// While teaching: from one row to its whole list. The row's texts, inputs, links and times become fields, each with a
// selector that works in the other rows.
import { isField } from '../dom/roles.js';
import { classesOf, cssPath } from '../dom/selectors.js';
import { CELLS, TABLES, columnOf } from '../dom/tables.js';
import { runsIn } from '../dom/text-runs.js';
import { closest, lineage } from '../dom/tree.js';
import { isShown, textOf } from '../dom/visibility.js';
import { attributeOf, holderOf, rowsIn, valuesIn } from './items.js';
import {
  LONG_LIST,
  MAX_FIELDS,
  MAX_FIELD_LENGTH,
  MAX_PREVIEW_LENGTH,
  OUTER_ROW_DEPTH,
  PREVIEW_ROWS,
  QUICK_PREVIEW_ROWS,
} from './limits.js';
import { SLICE_TITLE } from '../words/lists.js';
import { countNear } from './counts.js';
import { partsWith, widerList } from './groups.js';
import { highestNumberBeside } from './page-numbers.js';
import { findPager, nextPager } from './pagers.js';
import { ROWS, neighboursOf, rowsAround } from './rows.js';

/**
 * The first row under a heading of a table or of a section, if `element` is in one.
 * @param {Element} element
 */
function rowUnder(element) {
  const isOfColumns = element.closest('thead, caption, [role=columnheader]') ?? element.closest('tr:not(:has(td))');
  if (isOfColumns) {
    return Array.from(element.closest(TABLES)?.querySelectorAll('tr, [role=row]') ?? []).find(
      row =>
        !row.closest('thead') &&
        row.querySelector('td, [role=cell], [role=gridcell]') &&
        !row.querySelector(':scope > [colspan]:only-child'),
    );
  }
  const below = rowsAround(element).length ? null : element.closest('h1, h2, h3, h4')?.nextElementSibling;
  return Array.from(below?.querySelectorAll('*') ?? []).find(
    part => !part.closest('thead') && rowsAround(part)[0] === part,
  );
}

/**
 * The row that a person means by pointing at `element`.
 * @param {Element} element
 */
export function rowAt(element) {
  const under = rowUnder(element);
  if (under) return under;
  const line = lineage(element).filter(at => !at.matches(`${CELLS}, body, html`));
  const candidates = [...rowsAround(element).slice(0, 1), ...line.filter(at => at.matches(ROWS)).slice(0, 1)];
  return (
    line.find(at => candidates.includes(at)) ??
    line.find(at => neighboursOf(at).length) ??
    element.parentElement ??
    element
  );
}

/** @param {string} tag @param {string[]} classes */
const asCss = (tag, classes) => [tag, ...classes].map(part => CSS.escape(part)).join('.');

/**
 * CSS from `start` to an element inside it, by a class where one will do.
 * @param {Element} start
 * @param {Element} element
 */
function pathFrom(start, element) {
  const steps = [];
  for (let at = element; at !== start && at.parentElement; at = at.parentElement) {
    const named = classesOf(at)
      .map(name => asCss(at.localName, [name]))
      .find(css => start.querySelectorAll(css).length === 1);
    if (named) return [named, ...steps].join(' > ');
    const likes = Array.from(at.parentElement.children).filter(other => other.localName === at.localName);
    steps.unshift(`${CSS.escape(at.localName)}:nth-of-type(${likes.indexOf(at) + 1})`);
  }
  return steps.length ? [':scope', ...steps].join(' > ') : '';
}

/** @param {Element} row @param {Element} element @param {string} [attribute] @returns {Field} */
function fieldAt(row, element, attribute = '') {
  const cell = Array.from(row.children).find(child => child.matches(CELLS) && child.contains(element));
  const column = cell ? columnOf(cell) : '';
  const classed = lineage(element)
    .slice(0, lineage(element).indexOf(row))
    .flatMap(classesOf)
    .at(0)
    ?.replace(/.*(__|-)/, '');
  const label = column || (classed && classed.length > 2 ? classed : element.matches('time') ? 'date' : '');
  const name = attribute === 'href' ? `${column} link` : attribute ? `${label} time` : label;
  return { name: name.trim(), css: pathFrom(cell && column ? cell : row, element), column, attribute };
}

/** @param {Element} row @returns {Field[]} */
function fieldsOf(row) {
  const isData = (/** @type {Element} */ part) =>
    isShown(part) && row.contains(part) && (closest(part, 'button, [role=button]') ?? row) === row;
  const cells = Array.from(row.children).filter(cell => cell.matches(CELLS));
  const hasData = (/** @type {Element} */ cell) =>
    (!textOf(cell) && !cell.querySelector('button, input, a')) || runsIn(cell).some(isData);
  const runs = runsIn(row, undefined, MAX_FIELDS).filter(isData);
  const texts = cells.length ? cells.filter(hasData) : runs;
  const inputs = Array.from(row.querySelectorAll('input:not([type=password], [type=hidden]), select')).filter(
    input => isField(input) && isShown(input),
  );
  const links = [row, ...row.querySelectorAll('a')].filter(
    link => link.matches('a[href]:not([href="#"], [href^=javascript])') && isShown(link),
  );
  const times = Array.from(row.querySelectorAll('time[datetime]')).filter(
    time => attributeOf(time, 'datetime') !== textOf(time),
  );
  return [
    ...[...texts, ...inputs].map(part => fieldAt(row, part)),
    ...links.map(link => fieldAt(row, link, 'href')),
    ...times.map(time => fieldAt(row, time, 'datetime')),
  ].slice(0, MAX_FIELDS);
}

/**
 * The fields of the first row, and then those that only some of the others have.
 * @param {Element[]} rows
 */
function fieldsOfAll([row, ...others]) {
  const fields = fieldsOf(row);
  /** @param {Element} other @param {Field} field */
  const isNew = (other, field) =>
    fields.every(
      known => [known.css, known.column, known.attribute].join() !== [field.css, field.column, field.attribute].join(),
    ) && !valuesIn(other, fields).includes(valuesIn(other, [field])[0]);
  for (const other of others.filter(each => each !== row)) {
    fields.push(...fieldsOf(other).filter(field => isNew(other, field)));
  }
  return fields.slice(0, MAX_FIELDS);
}

/**
 * The field that tells rows apart goes first, and each gets a name of its own.
 * @param {Field[]} fields
 * @param {Element[]} rows
 */
function arranged(fields, rows) {
  const columns = fields.map(field => rows.map(row => valuesIn(row, [field])[0]));
  const isTelling = (/** @type {string[]} */ values) => values.every(Boolean) && new Set(values).size === values.length;
  const key =
    [/\p{L}{2}/u, /./]
      .map(shape =>
        columns.findIndex((values, i) => !fields[i].attribute && isTelling(values) && shape.test(values[0])),
      )
      .find(index => index >= 0) ?? 0;
  const seen = new Map();
  return [...fields.splice(key, 1), ...fields].map((field, i) => {
    const name = field.name || (i ? 'text' : 'name');
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { ...field, name: seen.get(name) > 1 ? `${name} ${seen.get(name)}` : name };
  });
}

/**
 * @param {Element} row
 * @param {(element: Element) => number} numberOf
 * @param {boolean} isPointedAt if not, it is only in case of a loop, and must be quick
 */
export function describeList(row, numberOf, isPointedAt) {
  const holder = row.parentElement;
  if (!holder) return null;
  const neighbours = neighboursOf(row);
  const selector = asCss(
    row.localName,
    classesOf(row).filter(name => neighbours.every(other => other.classList.contains(name))),
  );
  const isShort = isPointedAt || holder.childElementCount <= LONG_LIST;
  const parts = isShort ? partsWith(holder, selector) : [holder];
  const others = isShort ? widerList(row, parts, selector) : null;
  const wider = others && { holder: others.holder, row: others.row };
  const isSlice = !!others?.titles.every(title => SLICE_TITLE.test(title));
  const list = wider && isSlice ? wider : { holder: cssPath(parts[0]), row: selector, wider };
  const rows = isShort ? rowsIn(holderOf({ ...list, fields: [] }) ?? holder, list.row) : [row, ...neighbours];
  const sample = [row, ...neighbours].filter(
    other => !other.querySelector('th[scope=col]') && !other.matches('tr:not(:has(td))'),
  );
  const fields = arranged(fieldsOfAll([row, ...(isPointedAt ? rows.slice(0, PREVIEW_ROWS) : [])]), sample);
  if (!fields.length) return null;
  const count = isPointedAt ? countNear(rows) : null;
  const pager = isPointedAt ? findPager(rows, holder, {}) : null;
  const [title, otherTitle] = (others?.titles ?? []).map(text => text.split(' '));
  return {
    list: { ...list, fields },
    element: numberOf(row),
    values: valuesIn(row, fields).map(value => value.slice(0, MAX_FIELD_LENGTH)),
    preview: (isPointedAt ? rows.slice(0, PREVIEW_ROWS) : [row, ...neighbours].slice(0, QUICK_PREVIEW_ROWS)).map(
      other => valuesIn(other, fields).map(value => value.slice(0, MAX_PREVIEW_LENGTH)),
    ),
    count: isPointedAt ? rows.length : Math.max(rows.length, holder.childElementCount),
    isFirst: !isPointedAt && isShort && rows[0] === row,
    isLast:
      !isPointedAt &&
      !row.nextElementSibling?.matches(selector) &&
      (!isShort || rows.at(-1) === row) &&
      !nextPager(row),
    hasPager: !!pager,
    pages: count?.pages ?? (pager ? highestNumberBeside(pager.control) : undefined),
    total: count?.total,
    title: title?.filter(word => !otherTitle.includes(word)).join(' ') ?? '',
    within: lineage(holder)
      .slice(0, OUTER_ROW_DEPTH)
      .filter(outer => outer.matches(ROWS) || neighboursOf(outer).length)
      .map(outer => [numberOf(outer), pathFrom(outer, holder) || asCss(outer.localName, classesOf(outer))]),
  };
}
