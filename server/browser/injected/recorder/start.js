// Starts the parts of the recorder, in the order in which they must hear events, and offers its functions to Rust.
import { offer, send } from '../dom/binding.js';
import { adoptRoot, closedHost } from '../dom/closed-roots.js';
import { listen } from '../dom/events.js';
import { frameBox, secretBoxes } from '../dom/secret-boxes.js';
import { browserSettings } from './browser-settings.js';
import { beginGesture, observe, startObserving } from './effects.js';
import { setMode, watchPointing } from './element-picker.js';
import { recordKeys, uploadedFile, watchFileInput } from './keyboard.js';
import { forgetCopy, sendCopy } from './page-copy.js';
import { recordPointer } from './pointer.js';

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
  offer({
    adoptRoot,
    browserSettings,
    closedHost,
    frameBox,
    observe,
    report,
    secretBoxes,
    sendCopy,
    setMode,
    uploadedFile,
    watchFileInput,
    isInFront: () => document.visibilityState === 'visible',
    ...more,
  });
}
