// While a model acts: what it presses is noted, and a press that cannot be the step never reaches the page.
import { familyOf, isSecret, targetOf, valueOf } from './controls.js';
import { focused, originOf, queryAll, textOf } from './dom.js';
import { listen } from './events.js';
import { POINTER_EVENTS, block } from './guard.js';
import { isSameFamily } from './locate.js';
import { nameOf } from './names.js';
import { wayOutOf } from './overlays.js';
import { identify } from './probe.js';
import { rowsAround, scopeOf } from './rows.js';
import { contradicts, isCommand, loose } from './words.js';

/** @typedef {{refusal?: string, element?: Element, isTarget?: boolean, healed?: object}} Press */
/** @type {{query: Query | null, press: Press, tried: Set<Element>} | null} */
let watch = null;

/** Whether pressing it only brings something else out, or sends a notice away. @param {Element} element */
const isOnTheWay = element => element.matches('[aria-expanded], [aria-haspopup], [role=tab], summary') && familyOf(element) === 'press' || wayOutOf(element) === element;

/** Why an element cannot be the step's. @param {Element} element @param {Query} query */
function objection(element, query) {
  const { print, locators: [{ name: wanted, value }] } = query;
  const [name, family, own] = [nameOf(element), familyOf(element), print?.name ?? wanted ?? value ?? ''];
  const isKin = !print || isSameFamily(element, print);
  if (isKin && (query.keys.length || query.item) && rowsAround(element, print?.rowShapes).length && !scopeOf(query).allows(element)) return 'it is in another row';
  if (isKin && query.named) return loose(name) === loose(wanted ?? value) ? '' : 'it is not the value that was asked for';
  if (loose(name) === loose(own)) return '';
  if (print?.peers?.some(([other, , kind]) => other && kind === family && loose(other) === loose(name))) return 'the demonstration showed it as a different element';
  return family === 'press' && (isKin ? contradicts(own, name) : isCommand(name)) ? 'it does something else' : '';
}

/** @param {Element} element @param {NonNullable<typeof watch>} watching @returns {Press} */
function judge(element, { query, tried }) {
  if (query && isOnTheWay(element) && loose(nameOf(element)) !== loose(query.print?.name)) return {};
  const refusal = query && (tried.has(element) && familyOf(element) === 'press' ? 'it has been pressed already' : objection(element, query));
  if (refusal) return { refusal: `“${nameOf(element)}” was not clicked: ${refusal}.` };
  tried.add(element);
  const { fingerprint, locators } = identify(element);
  const evidence = `Computer Use clicked “${nameOf(element) || element.localName}”.`;
  return { element, isTarget: !query || (query.print ? isSameFamily(element, query.print) : familyOf(element) !== 'plain'), healed: { evidence, fingerprint, locators } };
}

export function witnessPresses() {
  for (const type of POINTER_EVENTS) {
    listen(type, event => {
      // A key can click too.
      const begins = type === 'pointerdown' || type === 'click' && event.detail === 0;
      if (watch && begins && !watch.press.element && !watch.press.refusal) watch.press = judge(targetOf(originOf(event)), watch);
      if (watch?.press.refusal) block(event);
    });
  }
}

/** @param {Query | null} query `null` for a step in plain words, which may press anything */
export function watchPresses(query) {
  watch ??= { query, press: {}, tried: new Set() };
}

export function stopWatching() {
  watch = null;
}

/** What was pressed since the last call. */
export function takePress() {
  const press = watch?.press ?? {};
  if (watch) watch.press = {};
  return { ...press, query: watch?.query };
}

export const isInPassword = () => isSecret(focused() ?? document.documentElement);

/** Whether a picture of this frame could show one of these texts. @param {string[]} texts @param {string[]} distinctive */
export function showsAny(texts, distinctive) {
  const values = queryAll('input:not([type=password], [type=hidden]), textarea').map(valueOf);
  const page = [textOf(document.documentElement), ...values].join('\n');
  return texts.some(text => values.includes(text)) || distinctive.some(text => page.includes(text));
}
