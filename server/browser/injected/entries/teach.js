// Entry point for a browser in which a person acts. It only records.
import { startRecording } from '../recorder/start.js';

startRecording({});
