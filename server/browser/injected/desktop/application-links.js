// Addresses such as `tel:` and `mailto:`, which a desktop hands to another application.
import { tell, wrap } from './ask.js';

const WEB = /^(https?|about|blob|data|file|filesystem|javascript):$/;

/**
 * Tells of an address that is for an application, and says whether it is one.
 * @param {unknown} address
 */
function takeOver(address) {
  const url = URL.parse(String(address ?? ''), document.baseURI);
  if (!url || WEB.test(url.protocol)) return false;
  tell({ type: 'application', address: url.href });
  return true;
}

export function watchApplicationLinks() {
  wrap(window, 'open', (open, [address]) => (takeOver(address) ? null : open()));
  // A link to a new tab is no navigation of this one.
  addEventListener('click', event => {
    const link = event.composedPath().find(node => node instanceof HTMLAnchorElement);
    if (link && !event.defaultPrevented && takeOver(link.href)) event.preventDefault();
  });
  Reflect.get(window, 'navigation')?.addEventListener(
    'navigate',
    (/** @type {Event & {destination: {url: string}}} */ event) => {
      if (takeOver(event.destination.url)) event.preventDefault();
    },
  );
}
