// The words that authors put in classes and ids. They are English on sites of any language.

/** A class that tells a passing state, and so cannot identify an element. */
export const STATE_CLASS =
  /(^|[-_:])(is|has|active|hover(ed)?|focus(ed|sed)?|selected|checked|open(ed)?|closed|expanded|collapsed|disabled|enabled|visible|hidden|show(n|ing)?|current|highlight(ed)?|dirty|pristine|touched|untouched|valid|invalid|loading|empty|blank|filled|odd|even|first|last|chosen|dragging|ghost|pending|pressed|clicked|today|on|off)($|[-_:])/i;

/** The class of a painted switch. */
export const SWITCH_CLASS = /switch|toggle/i;

/** The class of such a switch when it is on. */
export const SWITCH_ON_CLASS = /(^|[\s_-])(on|checked|active|enabled)(\s|$)/i;

/** The class of anything else that is on. */
export const CHECKED_CLASS = /(^|[\s_-])(on|checked)(\s|$)/i;

/** The class of a picked day. */
export const SELECTED_CLASS = /(^|[\s_-])selected(\s|$)/i;

/** A selector for a chip or a row that is marked as chosen. */
export const CHOSEN = '.selected, .active, .is-selected, .is-active, [class$="--selected"], [class$="--active"]';

/** The class of the matched part of a search result. */
export const HIGHLIGHT_CLASS = /highlight|match/i;

/** The name or id of a password field. */
export const PASSWORD_NAME = /pass|pwd/i;

/** The name, id or label of a field for a one-time code. */
export const CODE_NAME =
  /(^|[^a-z])(t?otp|[2m]fa)([^a-z]|$)|one.?time|two.?(factor|step)|authenticator|(authentication|verification).?code/i;

/** A selector for the box of a message. */
export const STYLED_AS_MESSAGE = ['toast', 'snack', 'notif', 'notice', 'flash', 'alert', 'success', 'messagelist']
  .map(word => `[class*=${word} i]`)
  .join();

/** A selector for the box of an error. */
export const STYLED_AS_ERROR = ['error', 'danger', 'invalid'].map(word => `[class*=${word} i]`).join();

/** A selector for the box of a warning. */
export const STYLED_AS_WARNING = ['warn', 'caution'].map(word => `[class*=${word} i]`).join();

/** A selector for a box that only informs. */
export const STYLED_AS_NEWS = ['success', 'info'].map(word => `[class*=${word} i]`).join();

/** A selector for the box of a pager. */
export const PAGINATION = '[class*=pagin i], [class*=pager i], [class*=paging i], [aria-label*=pagin i]';

/** The name of a parameter that says where in a list a page begins. */
export const PAGE_PARAMETER =
  /^p$|^pg$|pagina|page(?!.?(size|len))|offset|^start(.?(at|index|row))?$|^skip$|cursor|after$|^next|continu/i;

/** The name of one that says how long a page is, or that leads to another period or another step. */
export const OTHER_PARAMETER = /per.?page|step|stage|date|day|week|month|year/i;

/** The class, id or `rel` of a control that shows the next part. */
export const NEXT_MARK = /(^|[\s_-])next($|[\s_-])|(load|show).?more/i;

/** A selector for the steps of a wizard. */
export const WIZARD = '[aria-current=step], [class*=wizard i], [class*=stepper i], .steps';

/** The name of a field or a parameter whose value is new on each visit. */
export const TOKEN_NAME = /token|csrf|xsrf|nonce|viewstate/i;
