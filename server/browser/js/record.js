// Starts the parts of the recorder.
import { offer } from './events.js';
import { observe, startObserving } from './observe.js';
import { recordKeys, uploadedFile, watchFileInput } from './record-keys.js';
import { recordPointer } from './record-pointer.js';

/** @param {Record<string, Function>} more further functions to offer */
export function startRecording(more) {
  // Keys come first, so that typing is closed before the click that ends it.
  recordKeys();
  recordPointer();
  startObserving();
  offer({ observe, uploadedFile, watchFileInput, isInFront: () => document.visibilityState === 'visible', ...more });
}
