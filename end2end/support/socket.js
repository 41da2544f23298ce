// A small WebSocket client, since Node.js 20 has none. It reads whole frames, which is all that Mynah sends.
import { EventEmitter, once } from 'node:events';
import { request } from 'node:http';

const HANDSHAKE = { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-version': '13', 'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==' };
const [TEXT, BINARY, CLOSE, FINAL, MASKED] = [1, 2, 8, 0x80, 0x80];
const [TWO_BYTE_LENGTH, EIGHT_BYTE_LENGTH] = [126, 127];

/** The first frame in `bytes`, if all of it has come. */
function firstFrame(bytes) {
  const start = { [TWO_BYTE_LENGTH]: 4, [EIGHT_BYTE_LENGTH]: 10 }[bytes[1]] ?? 2;
  if (bytes.length < start) return undefined;
  const end = start + (start === 2 ? bytes[1] : start === 4 ? bytes.readUInt16BE(2) : Number(bytes.readBigUInt64BE(2)));
  return end <= bytes.length ? { kind: bytes[0] & 0x0f, payload: bytes.subarray(start, end), end } : undefined;
}

/** `messages` are the JSON ones so far, unless `onMessage` takes them, and `pictures` the binary ones. */
export async function openSocket(url, onMessage) {
  const [link, head] = await new Promise((resolve, reject) => {
    request(url, { headers: HANDSHAKE })
      .on('upgrade', (_, ...upgraded) => resolve(upgraded))
      .on('response', response => reject(new Error(`${url} is no socket: ${response.resume().statusCode}`)))
      .on('error', reject)
      .end();
  });
  const [messages, pictures, changes] = [[], [], new EventEmitter()];
  let unread = Buffer.alloc(0);
  const read = bytes => {
    unread = Buffer.concat([unread, bytes]);
    for (let frame; (frame = firstFrame(unread)); unread = unread.subarray(frame.end)) {
      if (frame.kind === TEXT) (onMessage ?? (message => messages.push(message)))(JSON.parse(frame.payload));
      if (frame.kind === BINARY) pictures.push(frame.payload);
      if (frame.kind === CLOSE) link.destroy();
    }
    changes.emit('change');
  };
  read(head);
  link.setNoDelay();
  link.on('data', read).on('error', () => {}).on('close', () => changes.emit('change'));
  return {
    messages,
    pictures,
    close: () => link.destroy(),
    /** The mask is all zeros, so the payload goes as it is. */
    send(message) {
      const payload = Buffer.from(JSON.stringify(message));
      const [size, low] = [payload.length, [payload.length >> 8, payload.length]];
      const long = size < 0x10000 ? [MASKED | TWO_BYTE_LENGTH, ...low] : [MASKED | EIGHT_BYTE_LENGTH, 0, 0, 0, 0, size >> 24, size >> 16, ...low];
      const length = size < TWO_BYTE_LENGTH ? [MASKED | size] : long;
      link.write(Buffer.concat([Buffer.from([FINAL | TEXT, ...length, 0, 0, 0, 0]), payload]));
    },
    /** Waits until `holds` gives something, and gives that. */
    async until(holds) {
      const signal = AbortSignal.timeout(120_000);
      while (!holds()) {
        if (link.destroyed || signal.aborted) throw new Error(`${url} never met ${holds}. Its last message: ${JSON.stringify(messages.at(-1))}`);
        await once(changes, 'change', { signal }).catch(() => {});
      }
      return holds();
    },
  };
}
