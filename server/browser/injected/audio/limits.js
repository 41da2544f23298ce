// The sizes and times of passing sound on.

/** A busy page must not lose sound, so many frames may wait. */
export const MAX_BUFFERED_FRAMES = 3000;
/** Often enough to hear a word's end promptly, without a message for each frame. */
export const CHUNKS_PER_SECOND = 10;
/** A little longer than a chunk: after this, no more is coming. */
export const FLUSH_DELAY_MS = 120;
/** The loudest 16-bit sample. */
export const INT16_MAX = 32767;
