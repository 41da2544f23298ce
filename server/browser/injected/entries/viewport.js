// Entry point for a browser in which a person acts through the app's viewport, and Mynah may act too.
import { startActing } from './acting.js';
import { answerPicker, handOverPickers } from './pickers.js';
import { valueChanged } from './record-keys.js';
import { startRecording } from './record.js';

startActing();
startRecording({
  /** @param {string} value */
  answerPicker(value) {
    const field = answerPicker(value);
    if (field) valueChanged(field);
  },
});
handOverPickers();
