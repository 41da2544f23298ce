// The times and thresholds of recognising, reading and paging lists. A depth counts levels of the tree, from the
// element itself upwards.

// Rows

/** A list with more entries than this is too slow to look at whole. */
export const LONG_LIST = 500;
/** An element with more texts is a section, not a row. */
export const MAX_ROW_TEXTS = 60;
/** Enough siblings to see past a separator or an opened row. */
export const NEIGHBOURS_PER_SIDE = 3;
/** A row in a group in a column is as deep as lists go. */
export const MAX_ROW_NESTING = 3;

// Describing a list

/** As many columns as a sheet may have. */
export const MAX_FIELDS = 1000;
/** How many of its ancestors may be one of several groups of a list. */
export const GROUP_DEPTH = 4;
/** The rows that a person is shown, and that a filter is tried on. */
export const PREVIEW_ROWS = 200;
/** Fewer while a click is waiting. */
export const QUICK_PREVIEW_ROWS = 3;
/** Bounds a value of the row that was pointed at. */
export const MAX_FIELD_LENGTH = 2000;
/** Bounds a value of any other row. */
export const MAX_PREVIEW_LENGTH = 200;
/** A list in a row of another list is within this many levels of that row. */
export const OUTER_ROW_DEPTH = 8;

// Paging and scrolling

/** A pager stands within this many levels of its list. */
export const PAGER_DEPTH = 7;
/** The controls of one pager are within this many levels of each other. */
export const PAGER_BOX_DEPTH = 3;
/** A box with a longer text is more than a pager, or than a count of rows. */
export const MAX_PAGER_TEXT = 120;
/** With this many numbers, it is a month's days. */
export const CALENDAR_NUMBERS = 28;
/** How long a row gets to show a control that others have. */
export const ROW_CONTROL_TIMEOUT_MS = 600;
/** Bounds the search for a row near a pager. */
export const MAX_PAGER_CANDIDATES = 1500;
/** How long a virtual list gets to draw the rows that have come into view. */
export const LIST_DRAW_TIMEOUT_MS = 1200;
/** How long a list gets to grow once its end is in view. */
export const LIST_GROWTH_TIMEOUT_MS = 900;
/** How long a page's scroll handler gets to begin its changes. */
export const SCROLL_REACTION_TIMEOUT_MS = 40;
/** A loop scrolls by less than a screenful, so that no row is passed over. */
export const LOOP_SCROLL_SHARE = 0.8;
