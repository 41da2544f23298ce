// Compares labels by what they mean. They are cut into words, fillers are dropped and synonyms made equal, and the
// words that name a command decide whether two contradict.
import { foldText } from '../dom/strings.js';

const DATE_WORDS =
  /\b((Jan|Feb)(r?uary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|(Sept?|Oct|Nov|Dec)([eo]m?ber)?|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b/g;

/**
 * A date counts as a number.
 * @param {string} text
 */
export const withoutNumbers = text =>
  foldText(/\d/.test(text) ? text.replace(DATE_WORDS, '') : text).replace(/\d+/g, '');

/** Each entry is one command, in the words that sites use for it. Two deeds are never the same button. */
const DEEDS = [
  'save update apply speichern enregistrer sauvegarder guardar salvar salva opslaan',
  'submit send senden absenden envoyer soumettre enviar invia verzenden',
  'delete remove erase trash destroy loschen entfernen supprimer eliminar borrar excluir elimina verwijderen',
  'cancel discard abort abbrechen verwerfen annuler cancelar annulla annuleren',
  'pay bezahlen zahlen payer pagar paga betalen',
  'refund erstatten rembourser reembolsar',
  'approve accept agree genehmigen akzeptieren approuver accepter aprobar aceptar',
  'reject decline deny ablehnen refuser rejeter rechazar',
  'next continue proceed weiter suivant continuer siguiente continuar avanti volgende',
  'back previous prev zuruck retour precedent atras anterior indietro vorige',
  'login signin anmelden connexion',
  'logout signout abmelden deconnexion',
  'signup register registrieren',
  'add create new hinzufugen erstellen ajouter creer anadir crear',
  'edit modify bearbeiten modifier editar',
  'search find suchen rechercher buscar',
  'close dismiss schliessen fermer cerrar',
  'reset clear zurucksetzen reinitialiser',
  'confirm ok okay yes bestatigen confirmer confirmar',
  'buy purchase checkout kaufen acheter comprar',
  'copy duplicate clone',
  'open view show',
  'done finish',
  ...(
    'archive restore publish preview export import download upload print share reply forward rename move enable disable ' +
    'subscribe follow block lock start stop undo filter go attach browse choose select'
  ).split(' '),
];
const SYNONYMS = [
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
const FILLERS = new Set(
  'a an the my your our this it or and to of for now please here changes required optional'.split(' '),
);
/** Words that turn a command into another one. */
const MODIFIERS = new Set(
  'all every not no dont never without later draft another permanently alle tout todos nicht'.split(' '),
);

/** @param {string[]} groups */
const byFirstWord = groups =>
  new Map(groups.flatMap(group => group.split(' ').map(word => [word, group.split(' ')[0]])));
const COMMAND_OF = byFirstWord(DEEDS);
const SYNONYM_OF = byFirstWord(SYNONYMS);

/**
 * The meaningful words of a label, with synonyms made equal.
 * @param {string} [text]
 */
export function wordsOf(text = '') {
  const plain = text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '')
    .replace(/\b(e|log|sign|check|last|first|user)[- ](mail|in|out|up|name)\b/g, '$1$2');
  const words = plain.split(/[^\p{L}\p{N}]+/u).filter(word => word && !FILLERS.has(word));
  return [
    ...new Set(words.map(word => COMMAND_OF.get(word) ?? SYNONYM_OF.get(word) ?? word.replace(/(?<=...)s$/, ''))),
  ];
}

/**
 * From 0 to 1; high when one label's words are among the other's.
 * @param {string} [a]
 * @param {string} [b]
 */
export function similarity(a, b) {
  if (foldText(a) === foldText(b)) return a ? 1 : 0;
  const [left, right] = [wordsOf(a), wordsOf(b)];
  const shared = left.filter(word => right.includes(word)).length;
  return shared && (0.6 * shared) / Math.min(left.length, right.length) + (0.8 * shared) / (left.length + right.length);
}

/** @param {string} text */
const commandsIn = text =>
  wordsOf(text).filter(word => COMMAND_OF.has(word) || (word.startsWith('un') && COMMAND_OF.has(word.slice(2))));

/**
 * Whether a label is an order to the site, as opposed to the name of something.
 * @param {string} text
 */
export function isCommand(text) {
  const words = wordsOf(text);
  return words.length <= 4 && commandsIn(text).includes(words[0]);
}

/**
 * Whether two labels ask for different things, however alike they look.
 * @param {string} before
 * @param {string} after
 */
export function contradicts(before, after) {
  const modifiers = (/** @type {string} */ text) =>
    wordsOf(text)
      .filter(word => MODIFIERS.has(word))
      .sort()
      .join();
  const known = commandsIn(before);
  return (
    modifiers(before) !== modifiers(after) ||
    commandsIn(after).some(command => !known.includes(command) && (known.length > 0 || command === 'delete'))
  );
}

/**
 * Whether a question now asks for more than it did, or for another command.
 * @param {string} before
 * @param {string} after
 */
export function asksForMore(before, after) {
  /** @param {string} text */
  const threats = text =>
    wordsOf(text.replace(/\b(delet|remov|eras)(ed|ing)\b/gi, 'delete')).filter(word =>
      /^(delete|all|every|permanently)$/.test(word),
    );
  const [old, now] = [before, after].map(text =>
    commandsIn(text).filter(command => !/^(confirm|next|undo|go)$/.test(command)),
  );
  return (
    threats(after).some(word => !threats(before).includes(word)) ||
    (old.length > 0 && now.length > 0 && !now.some(command => old.includes(command)))
  );
}

/**
 * The unit that ends a field's label, as in "Weight (kg)" and "Price in €".
 * @param {string} label
 */
const unitOf = label =>
  (/[([]([^\d\s*?()[\]]{1,5})[)\]]$|(\p{Sc}|\b[A-Z]{3})$/u.exec(label)?.slice(1).join('') ?? '').toLowerCase();

/** @param {string} before @param {string} after */
export const hasOtherUnit = (before, after) => !!unitOf(before) && !!unitOf(after) && unitOf(before) !== unitOf(after);
