// Entry point for a browser in which a person acts through the app's viewport.
import { answerPicker, handOverPickers } from './pickers.js';
import { valueChanged } from './record-keys.js';
import { startRecording } from './record.js';

startRecording({
  /** @param {string} value */
  answerPicker(value) {
    const field = answerPicker(value);
    if (field) valueChanged(field);
  },
});
handOverPickers();
