// Entry point for a browser in which a person acts.
import { startRecording } from './record.js';

startRecording({});
