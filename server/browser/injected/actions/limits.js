// The times and thresholds of acting and checking. A depth counts levels of the tree, from the element itself upwards.

// Waiting for the page to rest

/** The page must rest this long before anything but an exact match is believed. */
export const REST_MS = 300;
/** After this long without a change, an element is taken to be still without watching it. */
export const STILL_QUIET_MS = 40;
/** A change this recent fell within the last frame. */
export const RECENT_CHANGE_MS = 20;
/** A list that still covers the target after this much rest will not close by itself. */
export const LIST_BLUR_QUIET_MS = 200;
/** An animation shorter than this is worth waiting for. */
export const SHORT_ANIMATION_MS = 1000;
/** Longer animations are decoration, and do not hold up a click. */
export const LONGEST_TRANSITION_MS = 1200;
/** How long items get to glide into place during a drag. */
export const GLIDE_TIMEOUT_MS = 500;

// Hit testing

/** Where to try a click, as fractions of a box: the middle, then the sides, then two corners. */
export const CLICK_SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.05, 0.1],
  [0.95, 0.9],
];
/** A wrapped link has a box for each line, and the first few are enough. */
export const MAX_CLICK_BOXES = 4;
/** A hint that is drawn over a field shares a close wrapper with it. */
export const DECORATION_DEPTH = 4;
/** That wrapper is at most a few times as tall as the field. */
export const DECORATION_HEIGHT_RATIO = 3;
/** It may have this much padding besides. */
export const DECORATION_PADDING_PX = 30;

// Fields and options

/** The buttons that count up and down share a close wrapper. */
export const STEPPER_DEPTH = 4;
/** So do the boxes that a code is typed across. */
export const CODE_BOXES_DEPTH = 5;
/** A closed list shows its choice in a close wrapper of its input. */
export const CHOICE_DISPLAY_DEPTH = 4;
/** That wrapper is no taller than two lines and this padding. */
export const CHOICE_DISPLAY_PADDING_PX = 20;
/** Enough texts for a list with many chosen tags. */
export const MAX_CHOICE_RUNS = 60;
/** More words than this seldom make a place in a text any clearer. */
export const MAX_LANDMARK_WORDS = 12;

// Calendars

/** How long a calendar gets to show another month after its arrow is clicked. */
export const CALENDAR_TURN_TIMEOUT_MS = 1500;
/** How long that month gets to slide into place. */
export const CALENDAR_ANIMATION_TIMEOUT_MS = 1000;
/** How long to wait for a change before a day or an arrow is tried once more. */
export const CALENDAR_REDRAW_TIMEOUT_MS = 300;
/** How long a calendar gets to show that a click has unpicked a day. */
export const DAY_UNPICK_TIMEOUT_MS = 400;
/** A grid with fewer numbers than February is no month. */
export const MIN_MONTH_DAYS = 28;
/** Later numbers belong to something else. */
export const MAX_MONTH_DAYS = 31;
/** A day's number may be wrapped several times within its cell, week and grid. */
export const DAY_GRID_DEPTH = 8;
/** Numbers whose middles are closer than this stand in one column. */
export const COLUMN_GAP_PX = 10;
/** A day's full date is an attribute of its number, its button or its cell. */
export const DAY_CELL_DEPTH = 3;
/** The month's name stands within this many levels of its grid. */
export const MONTH_HEADING_DEPTH = 6;
/** The arrows stand within this many levels of the month's name. */
export const ARROW_DEPTH = 3;
/** Anything wider is a heading or a bar. */
export const MAX_ARROW_WIDTH_PX = 120;
/** A longer data attribute is data, not the name of an action. */
export const MAX_ARROW_HINT_LENGTH = 20;
/** Arrows are drawn anew for each month, so they are known by their place, to this precision. */
export const ARROW_PLACE_PX = 12;

// Checks and preconditions

/** One shared word does not make a message a rewording. */
export const MIN_REWORDING_WORDS = 2;
/** A reworded message keeps most of its words. */
export const MIN_REWORDING_SHARE = 0.7;
/** A dialog that says more is a document, not a question. */
export const MAX_QUESTION_LENGTH = 400;
/** A layer that says more is a page that only mentions cookies. */
export const MAX_CONSENT_LENGTH = 4000;

// Reasons for a stop

/** Enough options to show what was probably meant. */
export const QUOTED_OPTIONS = 10;
/** Enough rows to show what an action would have taken along. */
export const QUOTED_ROWS = 3;
/** Enough messages to show what the page said instead. */
export const QUOTED_MESSAGES = 3;

/** Bounds the search for a control that a layer covers. */
export const MAX_COVERED_CONTROLS = 60;
/** Where in a container its background may show, as fractions of its box. */
export const BLANK_SPOTS = [0.99, 0.5, 0.01].flatMap(x => [0.02, 0.5, 0.98].map(y => [x, y]));
/** A layer that takes more of the window's width is a backdrop, and no field's picker. */
export const MAX_PICKER_SHARE = 0.8;

/** Bounds the search for warnings in a long page. */
export const MAX_WARNING_RUNS = 300;
/** How many wrappers may stand between a warning's text and its box. */
export const WARNING_DEPTH = 4;
/** A status or a name has fewer words than a sentence. */
export const MIN_SENTENCE_WORDS = 3;
/** A coloured text with more words is no status, even without a full stop. */
export const MAX_STATUS_WORDS = 6;
/** The font weight from which text looks bold. */
export const BOLD_WEIGHT = 600;
