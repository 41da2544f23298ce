// Entry point for a browser in which an agent acts. What it does is recorded as a person's gestures are.
import { startActing } from '../actions/api.js';
import { withId } from '../agent/element-ids.js';
import { showIds } from '../agent/id-overlay.js';
import { scrollPage } from '../agent/scroll.js';
import { inspect, snapshot } from '../agent/snapshot.js';
import { valueChanged } from '../recorder/keyboard.js';
import { startRecording } from '../recorder/start.js';

startActing(valueChanged);
startRecording({
  inspect,
  scrollPage,
  showIds,
  snapshot,
  title: () => document.title,
  hasId: (/** @type {string} */ id) => withId(id).length > 0,
});
