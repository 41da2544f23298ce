// What each kind of locator matches: a role, label, placeholder, test id, text, column, XPath or CSS. Hidden elements
// are included, and nothing is ranked.
import { withId } from '../agent/element-ids.js';
import { targetOf } from '../dom/hit-target.js';
import { labelOf, nameOf } from '../dom/names.js';
import { CONTROLS, FIELDS, roleOf } from '../dom/roles.js';
import { TEST_IDS, classesOf } from '../dom/selectors.js';
import { foldText, matcher, normalizeText } from '../dom/strings.js';
import { CELLS, columnOf } from '../dom/tables.js';
import { ownText, runsNear } from '../dom/text-runs.js';
import { lineage, queryAll, withCss } from '../dom/tree.js';
import { textOf } from '../dom/visibility.js';
import { BRIEF_ELEMENTS_LIMIT, SPLIT_TEXT_DEPTH, TITLED_DEPTH } from './limits.js';

/** @type {Record<string, string>} */
const TAGS_OF_ROLE = { button: 'button, summary, input, [role=button]', link: 'a, area, [role=link]' };

/** In a name, it stands for any text. No page or value can hold it. */
const ANY = '\0';

/** @param {Element[]} elements @param {(element: Element) => string} read @param {string} wanted */
function withName(elements, read, wanted) {
  if (wanted.includes(ANY)) {
    const pattern = matcher(wanted.split(ANY), 'words');
    return elements.filter(element => pattern.test(read(element)));
  }
  const [exact, lower] = [normalizeText(wanted), normalizeText(wanted).toLowerCase()];
  return elements.filter(element => {
    const text = read(element);
    return text === exact || (text.length <= exact.length + 2 && text.toLowerCase() === lower.replace(/\s*[:*]$/, ''));
  });
}

/**
 * Reading a whole page to compare it with a label would be slow.
 * @param {Element} element
 */
const isBrief = element => element.getElementsByTagName('*').length < BRIEF_ELEMENTS_LIMIT;

/** @param {string} text @param {Element | Document} area @param {Query['print']} print */
function withText(text, area, print) {
  const lower = normalizeText(text).toLowerCase();
  const inner = runsNear(normalizeText(text), area).flatMap(run =>
    ownText(run).toLowerCase() === lower
      ? run
      : (lineage(run)
          .slice(0, SPLIT_TEXT_DEPTH)
          .find(at => isBrief(at) && textOf(at).toLowerCase() === lower) ?? []),
  );
  const valued = withName(queryAll('input[type=submit], input[type=button]', area), nameOf, text);
  /** @param {Element} run */
  const titled = run =>
    print?.family === 'plain'
      ? lineage(run)
          .slice(0, TITLED_DEPTH)
          .find(at => isSameKind(at, print) && nameOf(at).toLowerCase() === lower)
      : null;
  return [...inner.map(run => targetOf(titled(run) ?? run)), ...valued];
}

/** @param {string} path @param {Element | Document} area */
function withXpath(path, area) {
  try {
    const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).flatMap(node =>
      node instanceof Element && area.contains(node) ? node : [],
    );
  } catch {
    return [];
  }
}

/**
 * Everything that a locator matches, shown or not.
 * @param {Locator} locator
 * @param {Element | Document} area
 * @param {Query['print']} print
 */
export function matches({ strategy, role = '', name, value = '' }, area, print) {
  switch (strategy) {
    case 'xpath':
      return withXpath(value, area);
    case 'role': {
      if (role === '*') {
        return withName(queryAll(`${CONTROLS}, h1, h2, h3, h4, img, [role], [aria-label]`, area), nameOf, name ?? '');
      }
      const all = queryAll(
        TAGS_OF_ROLE[role] ?? (/box$|^radio$|^slider$|^spinbutton$/.test(role) ? `${FIELDS}, [role]` : '*'),
        area,
      ).filter(element => roleOf(element) === role);
      if (print?.respelled) {
        return all.filter(element => !!foldText(name) && foldText(nameOf(element)) === foldText(name));
      }
      return typeof name === 'string' ? withName(all, nameOf, name) : all;
    }
    case 'label': {
      const like =
        print && ['press', 'plain'].includes(print.family)
          ? queryAll(CSS.escape(print.tag), area).filter(element => isSameKind(element, print))
          : queryAll(FIELDS, area);
      return withName(like, labelOf, value);
    }
    case 'placeholder':
      return withName(
        queryAll('[placeholder]', area),
        element => normalizeText(element.getAttribute('placeholder')),
        value,
      );
    case 'testid':
      return queryAll(TEST_IDS.map(id => `[${id}]`).join(), area).filter(element =>
        TEST_IDS.some(id => element.getAttribute(id) === value),
      );
    case 'text':
      return withText(value, area, print);
    case 'column':
      return withName(queryAll(CELLS, area), columnOf, value).flatMap(cell =>
        print && !cell.matches(CSS.escape(print.tag))
          ? queryAll(CSS.escape(print.tag), cell).filter(inner => isSameKind(inner, print))
          : cell,
      );
    default:
      return value.startsWith('@') ? withId(value.slice(1)) : withCss(value, area);
  }
}

/** @param {Element} element @param {Fingerprint} print */
export function isSameKind(element, { tag, classes = [] }) {
  return (
    element.localName === tag &&
    (classes.length ? classes.some(name => element.classList.contains(name)) : !classesOf(element).length)
  );
}
