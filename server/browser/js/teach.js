// Entry point for a browser in which a person acts.
import { offer } from './events.js';
import { observe, startObserving } from './observe.js';
import { answerPicker, handOverPickers } from './pickers.js';
import { recordKeys, uploadedFile, valueChanged, watchFileInput } from './record-keys.js';
import { recordPointer } from './record-pointer.js';

// Keys come first, so that typing is closed before the click that ends it.
recordKeys();
recordPointer();
startObserving();

offer({
  observe, handOverPickers, uploadedFile, watchFileInput,
  isInFront: () => document.visibilityState === 'visible',
  /** @param {string} value */
  answerPicker(value) {
    const field = answerPicker(value);
    if (field) valueChanged(field);
  },
});
