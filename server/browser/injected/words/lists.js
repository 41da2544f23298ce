// The words of lists, tables and their pagers.
import { anyOf } from './languages.js';

/** Words that lead to more of a list. */
const ONWARDS = anyOf({
  en: /(go to )?next( page| results| \d+)?|older( \w+)?|(load|show|view|see) more( \w+)?|more results/,
  de: /weiter|nächste( seite)?/,
  fr: /suivante?/,
  es: /siguiente/,
});

/** The whole name of a control that shows the next part. */
export const NEXT_PAGE = new RegExp(`^(${ONWARDS})?\\s*[›»→>❯]?$`, 'i');

/** The icon of such a control. */
export const NEXT_PAGE_ICON = /next|right/i;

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
