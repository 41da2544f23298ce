// Entry point for a browser in which Mynah acts, and which a person may take over.
import { startActing } from '../actions/api.js';
import { offer } from '../dom/binding.js';
import { setMode, watchPointing } from '../recorder/element-picker.js';
import { answerPicker, handOverPickers } from '../recorder/native-pickers.js';

startActing();
watchPointing();
handOverPickers();
offer({ setMode, answerPicker: (/** @type {string} */ value) => void answerPicker(value) });
