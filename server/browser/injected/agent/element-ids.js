// The short ids by which an agent names elements, held weakly. Mynah counts them across pages, so an old one never
// finds a new element.

/** @type {WeakMap<Element, string>} */
const ids = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const elements = new Map();

/** @param {Element} element @param {() => string} make */
export function idOf(element, make) {
  const id = ids.get(element) ?? make();
  ids.set(element, id);
  elements.set(id, new WeakRef(element));
  return id;
}

/** @param {string} id */
export const withId = id => [elements.get(id)?.deref()].flatMap(element => (element?.isConnected ? element : []));
