// Turns a sound track into chunks of mono 16-bit PCM. Frames are read as they come, mixed down, and sent on several
// times a second.
import { CHUNKS_PER_SECOND, FLUSH_DELAY_MS, INT16_MAX, MAX_BUFFERED_FRAMES } from './limits.js';

/**
 * Returns when the track ends.
 * @param {MediaStreamTrack} track
 * @param {(chunk: {source: string, rate: number, samples: string}) => void} emit gets mono 16-bit samples in base64
 */
export async function streamPcm(track, emit) {
  const reader = new MediaStreamTrackProcessor({ track, maxBufferSize: MAX_BUFFERED_FRAMES }).readable.getReader();
  /** @type {number[]} */
  let gathered = [];
  let [rate, timer] = [0, 0];
  function flush() {
    const bytes = new Uint8Array(Int16Array.from(gathered).buffer);
    if (bytes.length) {
      emit({ source: track.id, rate, samples: btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join('')) });
    }
    gathered = [];
  }
  for (let data; (data = (await reader.read()).value); data.close()) {
    const [mixed, plane] = [new Float32Array(data.numberOfFrames), new Float32Array(data.numberOfFrames)];
    for (let planeIndex = 0; planeIndex < data.numberOfChannels; planeIndex++) {
      data.copyTo(plane, { planeIndex, format: 'f32-planar' });
      for (let at = 0; at < plane.length; at++) mixed[at] += plane[at] / data.numberOfChannels;
    }
    for (const sample of mixed) gathered.push(INT16_MAX * Math.max(-1, Math.min(1, sample)));
    rate = data.sampleRate;
    if (gathered.length >= rate / CHUNKS_PER_SECOND) flush();
    // A player that has ended sends nothing more.
    clearTimeout(timer);
    timer = setTimeout(flush, FLUSH_DELAY_MS);
  }
  flush();
}
