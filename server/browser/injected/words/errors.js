// The words by which a page reports an error. They may stop a run, and never prove a success.

/** Each is the source of a regular expression for whole words. */
const ERROR_PHRASES = {
  en: [
    'errors?',
    'fail(ed|ure|s)?',
    'invalid',
    'incorrect',
    'denied',
    'declined',
    'refused',
    'forbidden',
    'unable',
    'unavailable',
    'unauthori[sz]ed',
    'wrong',
    'sorry',
    'oops',
    'expired',
    'exceeded',
    'insufficient',
    'conflict',
    'try again',
    'cannot',
    "(can|could|was|did)n?['’]t",
    'could not',
    'not (be )?(saved|sent|allowed|permitted|found|valid|possible)',
    'is required',
    'must (be|not)',
    'already (exists|taken|in use)',
    '(^0( \\w+){1,3}|nothing( \\w+){0,2}) (updated|saved|changed|deleted|added|created|sent|imported|posted|affected)(?=[.!]?$)',
  ],
  de: ['fehler', 'fehlgeschlagen', 'ungültig'],
  fr: ['erreur', 'échec', 'impossible'],
  it: ['errore'],
  pt: ['erro'],
  nl: ['fout'],
};

/** Any of them, anywhere in a text. */
export const ERROR_WORDS = new RegExp(
  Object.values(ERROR_PHRASES)
    .flat()
    .map(words => `\\b${words}\\b`)
    .join('|'),
  'i',
);
