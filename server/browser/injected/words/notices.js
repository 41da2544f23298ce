// The words of notices that cover a page, and of the buttons that send them away.
import { anyOf } from './languages.js';

/** What a notice about cookies or tracking says. */
export const ABOUT_CONSENT = new RegExp(
  anyOf({
    en: /cookie|consent|privacy (choices|settings|preferences)|tracking technolog|trackers/,
    de: /datenschutz|einwillig/,
  }),
  'i',
);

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

/** What may follow a verb that refuses. Any other word says that something else is refused. */
const CONSENT_OBJECTS = anyOf({
  en: /all|cookies|optional|non-?essential|additional|tracking|and|&|close|continue/,
  de: /alle/,
  fr: /tout|tous|les|et|fermer/,
  es: /tod[oa]s?|las/,
  it: /tutt[oi]|i/,
});

/** A button that gives no consent. */
export const REFUSE = new RegExp(
  `^(i )?(${REFUSING})( (${CONSENT_OBJECTS}))*[.!]?$|(${NECESSARY})( cookies)?( only)?$|without accepting`,
  'i',
);

/** Words that put a notice away. */
const CLOSING = anyOf({
  en: /close|dismiss|no,? thanks?( you)?|not now|(maybe |remind me )?later|skip( tour)?|got it/,
  de: /schlie(ß|ss)en/,
  fr: /fermer/,
  es: /cerrar/,
});

/** What a notice calls itself. “Close account” closes something else. */
const NOTICES = anyOf({
  en: /this|the|dialog|modal|window|pop-?up|banner|notice|notification|message|overlay|panel|alert|announcement|offer|tour|for now/,
});

/** A button that closes a notice without answering it. */
export const LEAVE = new RegExp(`^([×✕✖x] ?)?(${CLOSING})( (${NOTICES}))*( ?[×✕✖x.!])?$|^[×✕✖x]$`, 'i');

/** A button that agrees. */
export const ACKNOWLEDGE = /^(ok(ay)?|i understand|understood|(i )?(accept|agree)|allow)\b/i;

/** The icon of a button that closes. */
export const CLOSE_ICON = /close/i;
