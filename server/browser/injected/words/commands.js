// The words of labels, by which `locator/similarity.js` compares them.
// Those that are compared with the result of `wordsOf` are in lower case and without accents.
import { wordsIn } from './languages.js';

/**
 * Each entry is one command, in the words that sites use for it.
 * @type {Record<string, string>[]}
 */
const WORDED_COMMANDS = [
  {
    en: 'save update apply',
    de: 'speichern',
    fr: 'enregistrer sauvegarder',
    es: 'guardar',
    pt: 'salvar',
    it: 'salva',
    nl: 'opslaan',
  },
  { en: 'submit send', de: 'senden absenden', fr: 'envoyer soumettre', es: 'enviar', it: 'invia', nl: 'verzenden' },
  {
    en: 'delete remove erase trash destroy',
    de: 'loschen entfernen',
    fr: 'supprimer',
    es: 'eliminar borrar',
    pt: 'excluir',
    it: 'elimina',
    nl: 'verwijderen',
  },
  {
    en: 'cancel discard abort',
    de: 'abbrechen verwerfen',
    fr: 'annuler',
    es: 'cancelar',
    it: 'annulla',
    nl: 'annuleren',
  },
  { en: 'pay', de: 'bezahlen zahlen', fr: 'payer', es: 'pagar', it: 'paga', nl: 'betalen' },
  { en: 'refund', de: 'erstatten', fr: 'rembourser', es: 'reembolsar' },
  { en: 'approve accept agree', de: 'genehmigen akzeptieren', fr: 'approuver accepter', es: 'aprobar aceptar' },
  { en: 'reject decline deny', de: 'ablehnen', fr: 'refuser rejeter', es: 'rechazar' },
  {
    en: 'next continue proceed',
    de: 'weiter',
    fr: 'suivant continuer',
    es: 'siguiente continuar',
    it: 'avanti',
    nl: 'volgende',
  },
  {
    en: 'back previous prev',
    de: 'zuruck',
    fr: 'retour precedent',
    es: 'atras anterior',
    it: 'indietro',
    nl: 'vorige',
  },
  { en: 'login signin', de: 'anmelden', fr: 'connexion' },
  { en: 'logout signout', de: 'abmelden', fr: 'deconnexion' },
  { en: 'signup register', de: 'registrieren' },
  { en: 'add create new', de: 'hinzufugen erstellen', fr: 'ajouter creer', es: 'anadir crear' },
  { en: 'edit modify', de: 'bearbeiten', fr: 'modifier', es: 'editar' },
  { en: 'search find', de: 'suchen', fr: 'rechercher', es: 'buscar' },
  { en: 'close dismiss', de: 'schliessen', fr: 'fermer', es: 'cerrar' },
  { en: 'reset clear', de: 'zurucksetzen', fr: 'reinitialiser' },
  { en: 'confirm ok okay yes', de: 'bestatigen', fr: 'confirmer', es: 'confirmar' },
  { en: 'buy purchase checkout', de: 'kaufen', fr: 'acheter', es: 'comprar' },
  { en: 'copy duplicate clone' },
  { en: 'open view show' },
  { en: 'done finish' },
];

/** Each of these words is a command of its own. */
const SINGLE_COMMANDS = wordsIn({
  en:
    'archive restore publish preview export import download upload print share reply forward rename move enable ' +
    'disable subscribe follow block lock start stop undo filter go attach browse choose select',
});

/** The words of each command, which is known by its first. Two commands are never the same button. */
export const COMMANDS = [...WORDED_COMMANDS.map(languages => wordsIn(languages).join(' ')), ...SINGLE_COMMANDS];

/** Words that turn a command into another one. */
export const MODIFIERS = new Set(
  wordsIn({
    en: 'all every not no dont never without later draft another permanently',
    de: 'alle nicht',
    fr: 'tout',
    es: 'todos',
  }),
);

/** Words that turn the meaning of a box round. */
export const NEGATIONS = new Set(
  wordsIn({ en: 'not no dont never without', de: 'nicht kein keine ohne', fr: 'pas sans', es: 'sin' }),
);

/** Each entry is a period that an amount can be for, which is a unit as a currency is. */
export const PERIODS = [
  { en: 'hour hourly', de: 'stunde', fr: 'heure', es: 'hora' },
  { en: 'day daily', fr: 'jour', es: 'dia' },
  { en: 'week weekly', de: 'woche', fr: 'semaine', es: 'semana' },
  { en: 'month monthly', de: 'monat', fr: 'moi mensuel', es: 'mes mensual' },
  { en: 'year yearly annual annum', de: 'jahr', fr: 'annee annuel', es: 'ano anual' },
].map(languages => wordsIn(/** @type {Record<string, string>} */ (languages)));

/** Each entry holds words that mean the same in a label. */
export const SYNONYMS = [
  'city town',
  'zip postcode postal',
  'phone telephone tel',
  'surname lastname',
  'quantity qty',
  'shipping delivery',
  'company organisation organization',
  'is are',
  'was were',
  'has have',
];

/** Words that add nothing to a label. */
export const FILLERS = new Set(
  'a an the my your our this it or and to of for now please here changes required optional'.split(' '),
);

/** Written as one word or as two, such as "log in" and "e-mail". */
export const COMPOUNDS = /\b(e|log|sign|check|last|first|user)[- ](mail|in|out|up|name)\b/g;

/** Months and weekdays, which change in a label as its numbers do. */
export const DATE_WORDS =
  /\b((Jan|Feb)(r?uary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|(Sept?|Oct|Nov|Dec)([eo]m?ber)?|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b/g;

/** Other forms of "delete", as a question uses them. */
export const DELETING_FORMS = /\b(delet|remov|eras)(ed|ing)\b/gi;

/** Words by which a question asks for more. */
export const GRAVE_WORDS = /^(delete|all|every|permanently)$/;

/** Commands that any question may hold, whatever it is about. */
export const NEUTRAL_COMMANDS = /^(confirm|next|undo|go)$/;

/** Words by which a question points at its subject without naming it. */
export const DEMONSTRATIVES = /\b(this|these|it|selected)\b/i;
