// The way to Rust from the page's own world, and a way to step in before a function of the browser's.

/** @type {((json: string) => void) | undefined} */
let binding;
let lastId = 0;
const { stringify } = JSON;

/** Takes the binding's name away from the page. False if that was done before. */
export function takeBinding() {
  binding = Reflect.get(globalThis, 'mynahAsk');
  return Reflect.deleteProperty(globalThis, 'mynahAsk') && Boolean(binding);
}

/** @param {object} message */
export function tell(message) {
  binding?.(stringify(message, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
}

/**
 * Settles once Rust has seen to it.
 * @param {object} message
 */
export function ask(message) {
  const id = ++lastId;
  return new Promise(resolve => {
    addEventListener(`mynah-answer-${id}`, resolve, { once: true });
    tell({ ...message, id });
  });
}

/**
 * @param {object | undefined} owner absent where the page is not secure
 * @param {string} name
 * @param {(original: () => any, args: any[]) => unknown} instead
 */
export function wrap(owner, name, instead) {
  const own = owner && Reflect.get(owner, name);
  if (typeof own !== 'function') return;
  /** @type {ProxyHandler<Function>} */
  const handler = { apply: (target, self, args) => instead(() => Reflect.apply(target, self, args), args) };
  Reflect.set(/** @type {object} */ (owner), name, new Proxy(own, handler));
}
