// Passes on what a tab plays: from tab capture, for which Chromium picks the tab by its title, or else from the tap in
// the page's own world.
import { send } from '../dom/binding.js';
import { streamPcm } from './pcm.js';

/** @type {MediaStreamTrack[]} */
let tracks = [];

/** In a tab of Mynah's own: listens to the tab that the browser was told to pick, in place of any before it. */
export async function captureTab() {
  const audio = {
    echoCancellation: false,
    noiseSuppression: false,
    autoGainControl: false,
    suppressLocalAudioPlayback: true,
  };
  const stream = await navigator.mediaDevices.getDisplayMedia({
    audio,
    video: { frameRate: 1, width: 16, height: 16 },
  });
  for (const track of tracks) track.stop();
  tracks = stream.getTracks();
  for (const track of stream.getAudioTracks()) streamPcm(track, chunk => send({ type: 'sound', ...chunk }));
  return stream.getAudioTracks().length > 0;
}

/** Passes on what `entries/tap.js` hears in the page's own world. */
export function relayTap() {
  addEventListener('mynah-sound', event =>
    send({ ...JSON.parse(/** @type {CustomEvent} */ (event).detail), type: 'sound', isTapped: true }),
  );
}

/**
 * Gives the old title.
 * @param {string} title
 */
export function swapTitle(title) {
  const old = document.title;
  document.title = title;
  return old;
}
