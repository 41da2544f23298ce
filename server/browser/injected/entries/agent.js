// Entry point for a browser in which an agent acts. What it does is recorded as a person's gestures are.
import { startActing } from './acting.js';
import { withId } from './ids.js';
import { valueChanged } from './record-keys.js';
import { startRecording } from './record.js';
import { inspect, scrollPage, showIds, snapshot } from './snapshot.js';

startActing(valueChanged);
startRecording({ inspect, scrollPage, showIds, snapshot, title: () => document.title, hasId: (/** @type {string} */ id) => withId(id).length > 0 });
