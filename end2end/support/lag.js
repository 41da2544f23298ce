// A slow link between the app and its server. It shows a test that acts before the app has caught up, which otherwise fails only on a busy machine.

/** Runs in the page: each answer and each socket message arrives `ms` late, in order. */
export function arriveLate(ms) {
  const { addEventListener, removeEventListener } = EventTarget.prototype;
  const delayed = new Map();
  WebSocket.prototype.addEventListener = function (type, listener, options) {
    const deliver = event => {
      if (delayed.has(listener)) listener(event);
      if (options?.once) delayed.delete(listener);
    };
    // The app sends itself a "close" as it drops a socket, and has no listener left after that.
    delayed.set(listener, event => (event.isTrusted ? setTimeout(deliver, ms, event) : deliver(event)));
    addEventListener.call(this, type, delayed.get(listener));
  };
  WebSocket.prototype.removeEventListener = function (type, listener) {
    removeEventListener.call(this, type, delayed.get(listener));
    delayed.delete(listener);
  };
  const promptly = window.fetch;
  window.fetch = (...args) => promptly(...args).finally(() => new Promise(resolve => setTimeout(resolve, ms)));
}
