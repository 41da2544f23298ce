// Entry point for the page's own world, where a tab cannot be captured. It wraps the ways to play sound, and sends a
// copy to the isolated world as DOM events.
import { streamPcm } from '../audio/pcm.js';

const passed = new Set();

/** @param {MediaStream} stream */
function pass(stream) {
  for (const track of stream.getAudioTracks().filter(({ id }) => !passed.has(id))) {
    passed.add(track.id);
    streamPcm(track, chunk => dispatchEvent(new CustomEvent('mynah-sound', { detail: JSON.stringify(chunk) })));
  }
}

/** @type {WeakMap<object, MediaStreamAudioDestinationNode>} */
const taps = new WeakMap();
const players = new WeakSet();
const { connect } = AudioNode.prototype;
const { play } = HTMLMediaElement.prototype;
const { createMediaElementSource } = AudioContext.prototype;

Object.assign(AudioNode.prototype, {
  /** @this {AudioNode} @param {unknown[]} args */
  connect(...args) {
    const { context } = this;
    if (args[0] === context.destination && context instanceof AudioContext) {
      const tap = taps.get(context) ?? context.createMediaStreamDestination();
      if (!taps.has(context)) pass(tap.stream);
      taps.set(context, tap);
      Reflect.apply(connect, this, [tap, args[1] ?? 0]);
    }
    return Reflect.apply(connect, this, args);
  },
});

/**
 * A player that goes through Web Audio is heard there.
 * @this {AudioContext}
 * @param {HTMLMediaElement} player
 */
AudioContext.prototype.createMediaElementSource = function (player) {
  players.add(player);
  return createMediaElementSource.call(this, player);
};

/** @param {unknown} player */
function tapPlayer(player) {
  if (!(player instanceof HTMLMediaElement) || players.has(player) || player.muted) return;
  players.add(player);
  try {
    const stream = player.captureStream();
    pass(stream);
    stream.onaddtrack = ({ track }) => pass(new MediaStream([track]));
  } catch {
    // Sound from another origin may be played and not read.
  }
}

HTMLMediaElement.prototype.play = function () {
  tapPlayer(this);
  return play.call(this);
};
addEventListener('play', event => tapPlayer(event.target), true);
