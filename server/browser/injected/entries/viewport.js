// Entry point for a browser in which a person acts through the app's viewport, and Mynah may act too.
import { startActing } from '../actions/api.js';
import { valueChanged } from '../recorder/keyboard.js';
import { answerPicker, handOverPickers } from '../recorder/native-pickers.js';
import { startRecording } from '../recorder/start.js';

startActing();
startRecording({
  /** @param {string} value */
  answerPicker(value) {
    const field = answerPicker(value);
    if (field) valueChanged(field);
  },
});
handOverPickers();
