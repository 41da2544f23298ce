// Finds an element whose label or place has changed. A candidate needs a reason to be the same one, and must score well
// above the others and above what the demonstration showed beside it.
import { isUsable } from '../dom/hit-target.js';
import { groupOf, iconOf, nameOf } from '../dom/names.js';
import { controlsIn, familyOf } from '../dom/roles.js';
import { foldText, matcher, quoteList } from '../dom/strings.js';
import { hasLostUnit, textAfter } from '../dom/units.js';
import { textOf } from '../dom/visibility.js';
import { cellsOf, rowsAround } from '../lists/rows.js';
import {
  GROUP_WEIGHT,
  HEAL_MARGIN,
  ICON_SIMILARITY,
  MAX_REPORTED_CANDIDATES,
  MAX_REPORTED_ROWS,
  QUOTED_HITS,
  REWORDED_SHARE,
  RIVAL_MARGIN,
  SIMILARITY_FLOOR,
  SURVEYED_PEERS,
} from './limits.js';
import { TWIN_TESTS, candidatesFor, distinct, knownAs, sharedMark, wordsFor } from './locate.js';
import { scopeOf } from './scope.js';
import {
  contradicts,
  hasOtherAmount,
  hasOtherUnit,
  isNegative,
  similarity,
  withoutNumbers,
  wordsOf,
} from './similarity.js';
import { matches } from './strategies.js';

/**
 * What became of the demonstrated element's neighbours.
 * @param {Fingerprint} print
 */
function survey({ peers = [], name, family, page }) {
  const controls = controlsIn(document);
  const names = controls.map(nameOf);
  const present = new Set(names.map(foldText));
  // A neighbour whose count has moved on has not been reworded.
  const counted = new Set([...new Set(names)].filter(name => /\d/.test(name)).map(withoutNumbers));
  const nearest = peers
    .filter(([other, , kind]) => other && kind !== 'plain' && foldText(other) !== foldText(name))
    .slice(0, SURVEYED_PEERS);
  const gone = nearest.filter(
    ([other]) => !present.has(foldText(other)) && !(/\d/.test(other) && counted.has(withoutNumbers(other))),
  );
  // On another page altogether, every neighbour is gone too.
  const families = controls.map(familyOf);
  const isSamePath = !page || matcher(page.split('{*}'), 'whole').test(location.pathname);
  /** @param {Family} kind */
  const hasAsMany = kind =>
    families.filter(other => other === kind).length >= nearest.filter(peer => peer[2] === kind).length;
  const isSamePage = isSamePath && nearest.every(([, , kind]) => hasAsMany(kind));
  return {
    reworded: isSamePage && gone.length > 0 && gone.length >= REWORDED_SHARE * nearest.length,
    summary: `${gone.length} of its ${nearest.length} neighbours changed too`,
    rivals: peers.filter(([, , kind]) => kind === family),
    /** @param {Element} element */
    hasSamePlace(element) {
      const shown = controls.filter(isUsable);
      const beside = [shown[shown.indexOf(element) - 1], shown[shown.indexOf(element) + 1]].filter(Boolean);
      return beside.some(other => nearest.slice(0, 2).some(([name]) => foldText(name) === foldText(nameOf(other))));
    },
  };
}

/**
 * Why a differently labelled element may be the demonstrated one, or nothing if it may not.
 * @param {Element} element
 * @param {Query & {print: Fingerprint}} query
 * @param {ReturnType<typeof survey>} page
 * @param {Element[]} kin
 */
function reasonFor(element, query, page, kin) {
  const { print } = query;
  const [before, after] = [knownAs(print), wordsFor(element, print)];
  if (hasLostUnit(element, print)) return false;
  const mark = sharedMark(element, print);
  const looksTheSame =
    !!print.classes &&
    TWIN_TESTS.class(element, print) &&
    kin.filter(other => TWIN_TESTS.class(other, print)).length === 1;
  const isPressed = print.family === 'press' || (print.family === 'plain' && !print.content);
  const [old, now] = [wordsOf(before), wordsOf(after)];

  if (!before) {
    if (isPressed && (after || iconOf(element) !== (print.icon ?? ''))) {
      const isItsName =
        after && similarity(print.icon, after) >= SIMILARITY_FLOOR && !contradicts(print.icon ?? '', after);
      return isItsName
        ? 'its name is that of the old icon'
        : mark && !contradicts(print.icon ?? '', after || iconOf(element)) && `it has the same ${mark}`;
    }
    return mark
      ? `it has the same ${mark}`
      : kin.length === 1 && !page.rivals.length && 'it is the only one of its kind';
  }
  if (!after) {
    return mark
      ? `it has the same ${mark}`
      : isPressed && similarity(before, iconOf(element)) >= ICON_SIMILARITY && 'its icon has the old name';
  }
  if (!isPressed && hasOtherUnit(before, after)) return false;
  if (['toggle', 'radio'].includes(print.family) && isNegative(before) !== isNegative(after)) return false;
  if (isPressed && hasOtherAmount(before, after)) return false;
  if (foldText(before) === foldText(after)) return 'it has the same name';
  if (withoutNumbers(before) === withoutNumbers(after)) {
    const numbered = page.rivals.some(
      ([other]) => withoutNumbers(other) === withoutNumbers(before) && foldText(other) !== foldText(before),
    );
    return !numbered && withoutNumbers(before).length > 2 && 'only a number in its name differs';
  }
  if (isPressed && contradicts(before, after)) return false;
  if (isPressed && print.attrs?.title && [element.getAttribute('title'), after].includes(print.attrs.title)) {
    return 'it has the same tooltip';
  }
  const withoutHint = (/** @type {string} */ label) => foldText(label.split(/[;.] ?(?=\p{Lu})/u)[0]);
  if (!isPressed && withoutHint(before) === withoutHint(after)) return 'only a hint after its label differs';
  if (old.length && old.join() === now.join()) return 'its name means the same';

  const context = wordsOf(`${print.group ?? ''} ${groupOf(element)}`);
  const differing = [...old, ...now].filter(word => !old.includes(word) || !now.includes(word));
  const isAlike = similarity(before, after) >= SIMILARITY_FLOOR;
  if (isAlike && differing.every(word => context.includes(word))) {
    return 'its name differs only by the title of its section';
  }
  if (isAlike && mark) return `its name is alike and it has the same ${mark}`;
  if (!isPressed && mark && similarity(print.attrs?.[mark], after) > 0) {
    return `it has the same ${mark}, which fits the new label`;
  }
  // The site gets the value under the same name, and the neighbours show that it is the same form.
  if (!isPressed && mark && element.getAttribute('name') === print.attrs?.name && page.hasSamePlace(element)) {
    return 'it has the same place, and the same name in the request';
  }
  if (!page.reworded) return false;
  if (isAlike) return `its name is alike, and ${page.summary}`;
  if (mark) return `it has the same ${mark}, and ${page.summary}`;
  const noneMissing = kin.length > page.rivals.length;
  return looksTheSame && noneMissing && `it alone has the same look, and ${page.summary}`;
}

/**
 * Another value is another record, so "#4 {title}" has another number too.
 * @param {Query} query
 * @returns {Located}
 */
function renumbered(query) {
  const [before, wanted] = [query.print?.name ?? '', query.locators[0]?.name ?? query.locators[0]?.value ?? ''];
  const serial = /#\d+|\b[A-Z]{2,}-\d+/;
  /** @param {string} name */
  const unnumbered = name => name.replace(serial, id => id.replace(/\d+/, ''));
  const isOpen =
    wanted !== before &&
    serial.test(wanted) &&
    !query.values?.some(value => (/\d/.test(value) && serial.exec(wanted)?.[0].includes(value)) || serial.test(value));
  const scope = scopeOf(query);
  const hits = isOpen
    ? distinct(
        scope.areas
          .flatMap(area => candidatesFor(query, area))
          .filter(element => scope.allows(element) && unnumbered(nameOf(element)) === unnumbered(wanted)),
      )
    : [];
  if (hits.length === 1) return { element: hits[0], by: 'similarity' };
  return {
    ambiguous: hits.length > 1,
    seen: hits.length ? `${hits.length} that are equally good: ${quoteList(hits.map(nameOf), QUOTED_HITS)}` : '',
  };
}

/** @param {Query} query @returns {Located} */
export function heal(query) {
  const { print } = query;
  /** @type {Located} */
  const nothing = { ambiguous: false, seen: '' };
  // A value that the user named is never approximated, and twins told apart by order have nothing else to go by.
  if (!print || print.twins?.toldBy === 'order' || query.line) return nothing;
  if (query.named) return renumbered(query);
  const scope = scopeOf(query);
  const kin = distinct([...new Set(scope.areas.flatMap(area => candidatesFor(query, area)))].filter(scope.allows));
  const before = knownAs(print);
  // Other rows still say "Pay": this row's button is not a rewording of it.
  const isInRow = query.keys.length > 0 || !!query.item;
  if (isInRow && before && !print.content && matches(query.locators[0], document, print).some(isUsable)) return nothing;

  const page = survey(print);
  // The same button in other rows is no rival in this one.
  if (isInRow && !print.twins) page.rivals = page.rivals.filter(([name]) => foldText(name) !== foldText(print.name));
  const others = new Set(
    page.rivals.map(([name]) => foldText(name)).filter(name => name && name !== foldText(print.name)),
  );
  /** @param {Element} element @param {string} name @param {string} [group] */
  const fit = (element, name, group) =>
    similarity(name, wordsFor(element, print)) + (isInRow ? 0 : GROUP_WEIGHT * similarity(group, groupOf(element)));
  /** @type {Map<string, ReturnType<typeof reasonFor>>} */
  const refused = new Map();
  const ranked = kin
    .flatMap(element => {
      const words = wordsFor(element, print);
      const marked = sharedMark(element, print);
      if ((!print.content && others.has(foldText(words))) || (!marked && !print.classes && refused.has(words))) {
        return [];
      }
      const reason = reasonFor(element, { ...query, print }, page, kin);
      if (!reason) return refused.set(words, reason) && [];
      const own = fit(element, before || (print.group ?? ''), print.group);
      const isToldByGroup = () =>
        print.twins?.toldBy === 'group' && similarity(print.group, groupOf(element)) >= SIMILARITY_FLOOR;
      const mayBeTwin = print.twins && !marked && !isToldByGroup();
      if (mayBeTwin) return [];
      if (
        page.rivals.some(
          ([name, group]) =>
            fit(element, name, group) > own - (marked ? -HEAL_MARGIN : RIVAL_MARGIN) && similarity(name, words) > 0,
        )
      ) {
        return [];
      }
      return { element, reason, score: Math.max(own, SIMILARITY_FLOOR) + (marked ? 1 : 0) };
    })
    .sort((a, b) => b.score - a.score);

  const [best, second] = ranked;
  if (!best) return nothing;
  if (second && best.score - second.score < HEAL_MARGIN) {
    return {
      ambiguous: true,
      seen: `several that are equally like it: ${quoteList(ranked.map(({ element }) => wordsFor(element, print)))}`,
    };
  }
  const [from, to] = [before || print.icon || print.tag, wordsFor(best.element, print) || best.element.localName];
  return { element: best.element, by: 'similarity', evidence: `Took “${to}” for “${from}”: ${best.reason}.` };
}

/**
 * What the page has in place of the element, for the message of a stop.
 * @param {Query} query
 */
export function whatIsThere(query) {
  const wanted = query.locators[0]?.name ?? query.locators[0]?.value ?? '';
  /** @param {string[]} texts @param {string} like */
  const nearest = (texts, like) =>
    quoteList([...new Set(texts)].sort((a, b) => similarity(like, b) - similarity(like, a)));
  const scope = scopeOf(query);
  if (query.keys.length && !scope.areas.length) {
    const rows = candidatesFor(query, document)
      .slice(0, MAX_REPORTED_ROWS)
      .flatMap(element => rowsAround(element, query.print?.rowShapes).slice(0, 1));
    const names = nearest(
      rows.map(row => cellsOf(row)[0]?.text ?? ''),
      query.keys[0].pattern.join(' '),
    );
    return names ? `no such row; there are rows for ${names}` : 'no such row';
  }
  const kin = scope.areas.flatMap(area => candidatesFor(query, area)).slice(0, MAX_REPORTED_CANDIDATES);
  const withGroup = (/** @type {Element} */ element) =>
    query.print?.twins && familyOf(element) !== 'plain' ? `${nameOf(element)} (${groupOf(element)})` : nameOf(element);
  const withUnit = (/** @type {Element} */ element) =>
    query.print && hasLostUnit(element, query.print)
      ? `${withGroup(element)}, in ${textAfter(element)} and not in ${query.print.unit}`
      : withGroup(element);
  const names = nearest(kin.map(withUnit), wanted);
  if (names) return `${query.keys.length ? 'that row' : 'the page'} has only ${names}`;
  return `nothing like it on a page that says ${quoteList([textOf(document.documentElement)]) || 'nothing'}`;
}
