// The page as a person sees it: one tree through shadow roots, of what is shown.

/** @type {Map<unknown, any>} */
let memo = new Map();

/** Forgets what was worked out about the page. Call it whenever the page may have changed. */
export function lookAgain() {
  memo = new Map();
}

/**
 * Remembers a function's results until `lookAgain`.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function remembered(compute) {
  return key => {
    let results = memo.get(compute);
    if (!results) memo.set(compute, results = new Map());
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}

/** @param {string | null | undefined} text */
export const tidy = text => (text ?? '').replace(/[\u200b\u00ad\ufeff\ue000-\uf8ff]/g, '').replace(/\s+/g, ' ').trim();

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const slot = /** @type {Element} */ (node).assignedSlot;
  return slot ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

/** @param {Element} element @returns {Iterable<Node>} */
export function childrenOf(element) {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element.localName === 'slot' ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : undefined;
  return assigned?.length ? assigned : element.childNodes;
}

/** The element, then its ancestors. @param {Element | null} element */
export function lineage(element) {
  const line = [];
  for (let at = element; at; at = parentOf(at)) line.push(at);
  return line;
}

/** @param {Element} element @param {string} selector */
export const closest = (element, selector) => lineage(element).find(at => at.matches(selector));

/** @param {Element} outer @param {Element | null} inner */
export const holds = (outer, inner) => outer.contains(inner) || lineage(inner).includes(outer);

let isFlat = false;

/** Spares the search for shadow roots, for one who has just walked the page and seen none. @param {boolean} flat */
export function assumeFlat(flat) {
  isFlat = flat;
}

/** `within`, then every shadow root below it. */
export const rootsOf = remembered((/** @type {Element | Document} */ within) => {
  /** @type {ParentNode[]} */
  const roots = within instanceof Element && within.shadowRoot ? [within, within.shadowRoot] : [within];
  for (const root of isFlat ? [] : roots) {
    const all = root.querySelectorAll('*');
    for (let i = 0, count = all.length; i < count; i++) if (all[i].shadowRoot) roots.push(/** @type {ShadowRoot} */ (all[i].shadowRoot));
  }
  return roots;
});

/** The matches in and below `within`. @param {string} selector @param {Element | Document} [within] */
export function queryAll(selector, within = document) {
  const found = rootsOf(within).flatMap(root => Array.from(root.querySelectorAll(selector)));
  return within instanceof Element && within.matches(selector) ? [within, ...found] : found;
}

/** @param {Element} element */
export const hasNoBox = element => getComputedStyle(element).display === 'contents';

const OFF_PAGE_PX = -2000;

/** Text for screen readers is kept in a one-pixel box, or far off the page. @param {Element} element */
function hasRoom(element) {
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && box.right + scrollX > OFF_PAGE_PX;
}

/** @type {(element: Element) => boolean} */
export const isShown = remembered(element => {
  const showsChild = () => Array.from(childrenOf(element)).some(node => node instanceof Element && isShown(node));
  if (!element.checkVisibility({ visibilityProperty: true })) {
    const boxed = hasNoBox(element) && lineage(element).find(at => !hasNoBox(at));
    return !!boxed && boxed.checkVisibility({ visibilityProperty: true }) && (hasRoom(boxed) && !!ownText(element) || showsChild());
  }
  return hasRoom(element) || element.getBoundingClientRect().right + scrollX > OFF_PAGE_PX && getComputedStyle(element).overflow === 'visible' && showsChild();
});

/** Shown, and not faded out. @param {Element} element */
export const isLegible = element => isShown(element) && (element.checkVisibility({ opacityProperty: true }) || hasNoBox(element));

/** In a box that has no room for it, as a copy of typed text that a widget measures. @param {Element} element */
export const isCutOff = element => !!element.parentElement && !hasRoom(element.parentElement) && getComputedStyle(element.parentElement).overflow === 'hidden';

export const WORDLESS = new Set(['script', 'style', 'noscript', 'template', 'select', 'textarea', 'title', 'desc']);

/**
 * The text in an element. Hidden parts are left out, unless the whole is hidden.
 * @param {Element} element
 * @param {(inner: Element) => boolean} [skip]
 */
export function textOf(element, skip) {
  if (!element.firstElementChild && !element.shadowRoot && element.localName !== 'slot') return tidy(element.textContent);
  const hidden = !isShown(element);
  /** @param {Element} at @returns {string} */
  function gather(at) {
    let text = '';
    for (const node of childrenOf(at)) {
      if (node instanceof Text) text += node.data;
      if (!(node instanceof Element) || WORDLESS.has(node.localName) || skip?.(node)) continue;
      if (node.localName === 'br') text += ' ';
      else if (hidden || isLegible(node)) text += /^(inline|contents)$/.test(getComputedStyle(node).display) ? gather(node) : ` ${gather(node)} `;
    }
    return text;
  }
  return tidy(gather(element));
}

/** Emphasis inside a run of text, such as the matched part of a search result. @param {Element} element */
const isEmphasis = element => /^(b|strong|em|i|mark|u)$/.test(element.localName)
  || element.localName === 'span' && /highlight|match/i.test(element.className);

/** An element's own run of text, without that of the elements in it. @param {Element} element */
export function ownText(element) {
  let text = '';
  let hasWords = false;
  for (const node of childrenOf(element)) {
    if (node instanceof Text) {
      text += node.data;
      hasWords ||= /\S/.test(node.data);
    } else if (node instanceof Element) {
      text += isEmphasis(node) ? node.textContent : ' ';
    }
  }
  return hasWords ? tidy(text) : '';
}

/** The element whose `ownText` this node is a part of. @param {Text} node */
function runOf(node) {
  const parent = parentOf(node);
  const outer = parent && isEmphasis(parent) ? parentOf(parent) : null;
  return outer && ownText(outer) ? outer : parent;
}

/**
 * The elements in `within` that have text of their own, shown or not.
 * @param {Element | Document} within
 * @param {(text: string) => boolean} [wanted] a cheap test of each text node
 * @param {number} [limit]
 */
export function runsIn(within, wanted = text => /\S/.test(text), limit = Infinity) {
  /** @type {Set<Element>} */
  const runs = new Set();
  /** @param {Node} node */
  const consider = node => {
    const run = node instanceof Text && wanted(node.data) ? runOf(node) : null;
    if (run && !WORDLESS.has(run.localName) && run.localName !== 'option') runs.add(run);
  };
  for (const root of rootsOf(within)) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (runs.size < limit && walker.nextNode()) consider(walker.currentNode);
  }
  return [...runs];
}

/** The runs that may be a part of `text`, or hold it. @param {string} text @param {Element | Document} [within] */
export function runsNear(text, within = document) {
  const whole = text.toLowerCase();
  const word = whole.split(' ').reduce((a, b) => (b.length > a.length ? b : a));
  return runsIn(within, data => {
    const piece = data.trim().toLowerCase();
    return piece !== '' && (piece.includes(word) || whole.startsWith(piece));
  });
}

/** The innermost element at a point. @param {Point} point */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit?.shadowRoot && (inner = hit.shadowRoot.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

export function focused() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** The innermost element that an event is about. @param {Event} event */
export const originOf = event => event.composedPath().find(node => node instanceof Element) ?? document.documentElement;

/** The element of this id, seen from `from`. @param {Element} from @param {string | null} id */
export const byId = (from, id) => (id ? /** @type {Document} */ (from.getRootNode()).getElementById?.(id) : null);

/** @param {Element} element */
export const scrolls = element => element.scrollHeight > element.clientHeight + 4
  && (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element).overflowY));

/** Where the part that a scrolling box shows begins. @param {Element | undefined} box */
export const viewTopOf = box => (box && box !== document.scrollingElement ? box.getBoundingClientRect().top : 0);

export const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';

/** The outermost layer around an element that floats above the page. @param {Element} element */
export const layerOf = element => lineage(element).findLast(at =>
  at !== document.body && at.matches(`${DIALOG}, [popover]`) || at !== document.body && /fixed|absolute/.test(getComputedStyle(at).position));
