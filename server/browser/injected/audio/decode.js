// Reads a sound file with the browser's own decoders, which also resample it, so that Mynah needs no codec.
import { INT16_MAX } from './limits.js';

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
  const samples = new Int16Array(mixed.map(sample => INT16_MAX * Math.max(-1, Math.min(1, sample))));
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([samples]));
  await new Promise(resolve => {
    reader.onload = resolve;
  });
  return String(reader.result).split(',')[1] ?? '';
}
