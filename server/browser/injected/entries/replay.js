// Entry point for a browser in which Mynah acts, and which a person may take over.
import { startActing } from './acting.js';
import { offer } from './events.js';
import { answerPicker, handOverPickers } from './pickers.js';
import { setMode, watchPointing } from './pointing.js';

startActing();
watchPointing();
handOverPickers();
offer({ setMode, answerPicker: (/** @type {string} */ value) => void answerPicker(value) });
