// WAV files: made for the fake microphone, and read back.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function writeWav(path, samples, rate, channels = 1) {
  const header = Buffer.alloc(44);
  header.write('RIFF....WAVEfmt ');
  header.writeUInt32LE(36 + samples.byteLength, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(channels, 22);
  header.writeUInt32LE(rate, 24);
  header.writeUInt32LE(rate * 2 * channels, 28);
  header.writeUInt16LE(2 * channels, 32);
  header.writeUInt16LE(16, 34);
  header.write('data', 36);
  header.writeUInt32LE(samples.byteLength, 40);
  writeFileSync(path, Buffer.concat([header, Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength)]));
}

/** Of a 16-bit mono file. */
export function readWav(bytes) {
  const data = bytes.subarray(bytes.indexOf('data') + 8);
  return { rate: bytes.readUInt32LE(24), samples: Int16Array.from({ length: data.length >> 1 }, (_, i) => data.readInt16LE(2 * i)) };
}

/** Short beeps with pauses between them. */
export const beeps = (hertz, seconds, rate) => Int16Array.from({ length: seconds * rate }, (_, i) =>
  (i / rate % 0.6 < 0.3 ? 12_000 * Math.sin(2 * Math.PI * hertz * i / rate) : 0));

/** How strongly a frequency is present, summed over tenths of a second. */
export function strengthAt(hertz, { samples, rate }) {
  let total = 0;
  for (let start = 0; start + rate / 10 <= samples.length; start += rate / 10) {
    const part = wave => samples.subarray(start, start + rate / 10).reduce((sum, sample, i) => sum + sample * wave(2 * Math.PI * hertz * i / rate), 0);
    total += Math.hypot(part(Math.sin), part(Math.cos));
  }
  return total;
}

/** A sentence from `speech/`, at 22,050 samples a second. Piper made them, with its voice from the public-domain LJ Speech data. */
export const spoken = name => readWav(readFileSync(join(import.meta.dirname, 'speech', `${name}.wav`))).samples;

/** `sounds` are `[second, samples]`. */
export function mixed(seconds, rate, sounds) {
  const all = new Int16Array(Math.ceil(seconds * rate));
  for (const [second, samples] of sounds) all.set(samples, Math.round(second * rate));
  return all;
}

/** The pitch, by the median length of ten waves, and the time from the first loud sample to the last. */
export function toneIn({ samples, rate }) {
  const isLoud = sample => Math.abs(sample) > 2000;
  const tone = samples.subarray(samples.findIndex(isLoud), samples.findLastIndex(isLoud));
  const rises = [...tone.keys()].filter(i => tone[i] < 0 && tone[i + 1] >= 0);
  const lengths = rises.slice(10).map((at, i) => at - rises[i]).sort((a, b) => a - b);
  return { hertz: 10 * rate / lengths[lengths.length >> 1], seconds: tone.length / rate };
}
