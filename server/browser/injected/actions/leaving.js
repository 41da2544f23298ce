// Leaving a page for good once its run is over, without its scripts hearing of that: nothing would judge what they sent.
import { listen } from '../dom/events.js';

let isLeaving = false;

/** @param {string} type */
const hush = type => listen(/** @type {'pagehide'} */ (type), event => isLeaving && event.stopImmediatePropagation());

export const guardLeaving = () => ['visibilitychange', 'pagehide'].forEach(hush);

/** Also takes out what a page keeps in its tab. */
export function prepareToLeave() {
  isLeaving = true;
  // A listener for these changes how the browser leaves any page, so they get none sooner.
  ['beforeunload', 'unload'].forEach(hush);
  sessionStorage.clear();
  window.name = '';
}
