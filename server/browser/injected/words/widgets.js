// The words in the names, icons and texts of calendars and switches.

/** A calendar's arrow that goes forward. */
export const NEXT_ARROW = /next|forward|[›»→>▶]/i;

/** One that goes back. */
export const PREVIOUS_ARROW = /prev|back|[‹«←<◀]/i;

/** One that moves by a year. */
export const YEAR_ARROW = /year|super|double/i;

/** What a painted switch says of itself. */
export const SWITCH_TEXT = /^(on|off)$/i;
