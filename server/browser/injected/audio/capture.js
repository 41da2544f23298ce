// Reading a sound file with the browser's own decoders, and passing on what a tab plays.
import { send } from './events.js';
import { streamSamples } from './samples.js';

/**
 * @param {string} file in base64
 * @param {number} rate
 * @returns {Promise<string | null>} mono 16-bit samples in base64, or null if it is not sound
 */
export async function decodeSound(file, rate) {
  const bytes = Uint8Array.from(atob(file), character => character.charCodeAt(0));
  const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(bytes.buffer).catch(() => null);
  if (!sound) return null;
  const channels = Array.from({ length: sound.numberOfChannels }, (_, index) => sound.getChannelData(index));
  const mixed = channels[0].map((_, at) => channels.reduce((sum, channel) => sum + channel[at], 0) / channels.length);
  const samples = new Int16Array(mixed.map(sample => 32767 * Math.max(-1, Math.min(1, sample))));
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([samples]));
  await new Promise(resolve => { reader.onload = resolve; });
  return String(reader.result).split(',')[1] ?? '';
}

/** @type {MediaStreamTrack[]} */
let tracks = [];

/** In a tab of Mynah's own: listens to the tab that the browser was told to pick, in place of any before it. */
export async function captureTab() {
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, suppressLocalAudioPlayback: true };
  const stream = await navigator.mediaDevices.getDisplayMedia({ audio, video: { frameRate: 1, width: 16, height: 16 } });
  for (const track of tracks) track.stop();
  tracks = stream.getTracks();
  for (const track of stream.getAudioTracks()) streamSamples(track, chunk => send({ type: 'sound', ...chunk }));
  return stream.getAudioTracks().length > 0;
}

/** Passes on what `tap.js` hears in the page's own world. */
export function relayTap() {
  addEventListener('mynah-sound', event => send({ ...JSON.parse(/** @type {CustomEvent} */ (event).detail), type: 'sound', isTapped: true }));
}

/** Gives the old title. @param {string} title */
export function swapTitle(title) {
  const old = document.title;
  document.title = title;
  return old;
}
