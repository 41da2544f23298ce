// The words of lists, tables and their pagers.
import { anyOf } from './languages.js';

/** Words that lead to more of a list. */
const ONWARDS = anyOf({
  en: /(go to )?next( page| results| \d+)?|older( \w+)?|(load|show|view|see) more( \w+)?|more results/,
  de: /weiter|nächste( seite)?|(mehr|weitere) (laden|anzeigen)/,
  fr: /(page )?suivante?|(charger|afficher|voir) plus/,
  es: /(página )?siguiente|(cargar|mostrar|ver) más/,
});

/** The whole name of a control that shows the next part. */
export const NEXT_PAGE = new RegExp(`^(${ONWARDS})\\s*(\\(\\d+\\w* ?\\w*\\))?[\\s›»→>❯▶►.…]*$`, 'i');

/** The icon of such a control. */
export const NEXT_PAGE_ICON = /next|right|forward/i;

/** The icon, or the name, of the one that goes the other way. */
export const PREVIOUS_PAGE = /prev|left|before|^[‹«←<❮◀◄]/i;

/** The icon, or the name, of the one that goes to the end. */
export const LAST_PAGE = /last|double|chevrons|\bend\b/i;

/** What a page says of the step of a wizard that it is at. */
export const WIZARD_STEP = new RegExp(`^(${anyOf({ en: /step/, de: /schritt/, fr: /étape/, es: /paso/ })}) \\d`, 'i');

/** The whole name of the button beside a wizard's Next. A pager's goes to the previous page. */
export const WIZARD_EXIT = /^\W*(back|cancel)$/i;

/** What a number counts if it counts the rows of any list. */
export const ROW_NOUNS = /^(results?|rows?|items?|records?|entries|total)$/i;

/** The title of a group that is one day or one letter of a longer list. */
export const SLICE_TITLE =
  /^\p{L}$|^(today|yesterday|tomorrow)$|\b(19|20)\d\d\b|^\p{L}*,? ?\d\d?\.? \p{L}{3,}$|^(\p{L}+, )?\p{L}{3,} \d\d?$/iu;

/** The name of a control that goes to one page. */
export const PAGE_NUMBER = /^(page )?\d+$/i;

/** Such a text changes while the row stays the same. */
export const RELATIVE_TIME = /\bago\b|^just now$|^\d+\s?[smh]$/i;

/** What a row says that stands in for one that is yet to come. */
export const LOADING = /^\s*loading( \p{L}+)?\s*(…|\.{3})\s*$/iu;

/** The heading, if any, of a column whose boxes select their rows. */
export const SELECTION_HEADING = /^(select( all.*)?)?$/i;

/** An entry that offers to add what was typed. */
export const CREATE_OPTION = /^(add|create|new) /i;
