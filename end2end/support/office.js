// A site with a password and a one-time code, which takes each code once.
import { createHmac } from 'node:crypto';

/** Its codes change every few seconds, so that a test sees several. */
const PERIOD = 6;
export const SEED = `otpauth://totp/Office:ada?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&period=${PERIOD}`;
export const PASSWORD = 'fig-Harbour-41';

/** RFC 6238, with its own test key. */
export function codeAt(ms = Date.now()) {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(ms / 1000 / PERIOD)));
  const digest = createHmac('sha1', '12345678901234567890').update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

const form = (action, fields, button) => `<form method=post action=${action}>${fields}<p class=at><button>${button}</button></form>`;
export const field = (name, label, more = '') => `<p class=at><label><input name=${name} ${more}>${label}</label>`;

/** Gives the notes that it has stored, and its sessions. `codeFields` is null for a site that asks for no code. */
export function showOffice(site, codeFields = field('code', 'Code', 'autocomplete=one-time-code')) {
  const [notes, sessions, used] = [[], new Set(), new Set()];
  const goTo = (response, place) => response.setHeader('location', place).writeHead(303) && '';
  const admit = response => {
    const id = `s${Math.random()}`;
    sessions.add(id);
    return goTo(response.setHeader('set-cookie', `id=${id}`), '/');
  };
  const signedIn = page => request => (sessions.has(request.request.headers.cookie?.slice(3)) ? page(request) : goTo(request.response, '/login'));
  const signIn = form('/password', field('user', 'User') + field('password', 'Password', 'type=password'), 'Sign in');
  Object.assign(site.pages, {
    '/': signedIn(() => form('/notes', field('note', 'Note'), 'Save')),
    '/notes': signedIn(({ form: { note } }) => notes.push(note) && 'The note is stored'),
    '/login': signIn,
    '/password': ({ form: { password }, response }) => {
      if (password !== PASSWORD) return `<p role=alert class=error>Wrong password</p>${signIn}`;
      return codeFields ? goTo(response, '/second') : admit(response);
    },
    '/second': form('/code', codeFields, 'Verify'),
    '/code': ({ form: { code }, response }) => {
      // A slow machine may send a code some periods late.
      const isRight = [0, 1, 2, 3, 4].some(ago => codeAt(Date.now() - ago * PERIOD * 1000) === code) && !used.has(code);
      return isRight && used.add(code) ? admit(response) : '<p role=alert class=error>Wrong code</p>';
    },
  });
  return { notes, sessions };
}

/** Waits until the site takes a code that nobody has typed yet. */
export async function freshCode() {
  await new Promise(resolve => { setTimeout(resolve, PERIOD * 1000 - Date.now() % (PERIOD * 1000) + 20); });
  return codeAt();
}
