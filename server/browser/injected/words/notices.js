// The words of notices that cover a page, and of the buttons that send them away.
import { anyOf } from './languages.js';

/** What a notice about cookies or tracking says. */
export const ABOUT_CONSENT = new RegExp(anyOf({ en: /cookie|consent|tracking/, de: /datenschutz|einwillig/ }), 'i');

/** Verbs that refuse. */
const REFUSING = anyOf({
  en: /reject|decline|deny|refuse|disagree/,
  de: /(alle |alles )?ablehnen/,
  fr: /(tout )?refuser/,
  es: /rechazar/,
  it: /rifiuta/,
  nl: /weigeren/,
});

/** What the cookies are called that cannot be refused. */
const NECESSARY = anyOf({ en: /necessary|essential|required/, de: /notwendige/ });

/** A button that gives no consent. */
export const REFUSE = new RegExp(`^(${REFUSING})|(${NECESSARY})( cookies)?( only)?$|without accepting`, 'i');

/** Words that put a notice away. */
const CLOSING = anyOf({
  en: /close|dismiss|no,? thanks?( you)?|not now|(maybe |remind me )?later|skip( tour)?|got it/,
  de: /schlie(ß|ss)en/,
  fr: /fermer/,
  es: /cerrar/,
});

/** A button that closes a notice without answering it. */
export const LEAVE = new RegExp(`^(${CLOSING}|[×✕✖x])\\b[\\w ]{0,16}$|^[×✕✖]$`, 'i');

/** A button that agrees. */
export const ACKNOWLEDGE = /^(ok(ay)?|i understand|understood|(i )?(accept|agree)|allow)\b/i;

/** The icon of a button that closes. */
export const CLOSE_ICON = /close/i;
