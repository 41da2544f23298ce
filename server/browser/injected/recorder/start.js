// Starts the parts of the recorder.
import { forgetCopy, sendCopy } from './copy.js';
import { listen, offer, send } from './events.js';
import { beginGesture, observe, startObserving } from './observe.js';
import { setMode, watchPointing } from './pointing.js';
import { recordKeys, uploadedFile, watchFileInput } from './record-keys.js';
import { recordPointer } from './record-pointer.js';

/** Tells all that there is to tell of the page as it is. */
function report() {
  observe();
  forgetCopy();
  sendCopy();
}

/** @param {Record<string, Function>} more further functions to offer */
export function startRecording(more) {
  watchPointing(beginGesture);
  // Keys come first, so that typing is closed before the click that ends it.
  recordKeys();
  recordPointer();
  startObserving();
  // The next keyframe must show the page as it is scrolled now.
  listen('scrollend', () => send({ type: 'scrolled' }));
  offer({ observe, report, sendCopy, setMode, uploadedFile, watchFileInput, isInFront: () => document.visibilityState === 'visible', ...more });
}
