import { expect, test } from './harness.js';

/** A second of 8-bit mono sound at 8 kHz, at half of the loudest level. */
function wav() {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(36 + 8000, 4);
  [16, 0x10001, 8000, 8000, 0x80001].forEach((field, i) => header.writeUInt32LE(field, 16 + 4 * i));
  header.writeUInt32LE(8000, 40);
  return Buffer.concat([header, Buffer.alloc(8000, 192)]);
}

test('a sound file is decoded and resampled, and anything else is refused', async ({ tab }) => {
  await tab.open('');
  const samples = Buffer.from(await tab.call('decodeSound', wav().toString('base64'), 16_000), 'base64');
  expect(samples.length).toBe(2 * 16_000);
  expect(samples.readInt16LE(16_000) / 32767).toBeCloseTo(0.5, 1);
  expect(await tab.call('decodeSound', btoa('not sound'), 16_000)).toBe(null);
});

test('the tap passes on what a page plays, and leaves no names there', async ({ tab }) => {
  await tab.open(`<button onclick="const sound = new AudioContext(), tone = sound.createOscillator();
    tone.connect(sound.destination); tone.start()">Play</button>`);
  const names = await tab.read('Object.getOwnPropertyNames(window)');
  await tab.read(tab.scripts['tap.js']);
  expect(await tab.read('Object.getOwnPropertyNames(window)')).toEqual(names);
  await tab.click('button');
  expect((await tab.message('sound', { isTapped: true })).samples).not.toBe('');
});
