// The times and thresholds of recording. Most of them keep a click from being held up, or a recording from growing
// large.

// Gestures

/** A press that moves further is a drag. */
export const DRAG_PX = 6;
/** On a button, a press that moves less is a click that slipped. */
export const SLIP_PX = 16;
/** A page that changes this long after the button went down has waited for it to be held. */
export const LONG_PRESS_MS = 350;
/** A pointer that leaves an element sooner was only passing over it. */
export const DWELL_MS = 50;
/** A scroll that ends later than this after the wheel is the page's own. */
export const WHEEL_SCROLL_MS = 2000;
/** A box this close to its end is at its end. */
export const SCROLL_EDGE_PX = 2;
/** An item of a sortable list is within this many levels of its handle. */
export const DRAGGED_ITEM_DEPTH = 4;
/** Bounds how many places are measured when a drag begins. */
export const MAX_DROP_SLOTS = 200;
/** Enough points for a signature. */
export const MAX_PATH_POINTS = 400;
/** A pause in typing after which the edit so far is sent. */
export const EDIT_FLUSH_DELAY_MS = 150;
/** The width at the end of a date field where its picker button sits. */
export const PICKER_BUTTON_PX = 30;

// Looking for effects

/** A look that takes longer than this is never made while the person waits. */
export const QUICK_LOOK_MS = 8;
/** Later changes are the page's own doing. */
export const EFFECT_WINDOW_MS = 15_000;
/** Changes come in bursts, and one look covers a burst. */
export const MIN_LOOK_DELAY_MS = 60;
/** A page gets this many times as long for itself as a look takes. */
export const LOOK_DELAY_FACTOR = 6;
/** On a larger page, it pays to skip the search for shadow roots. */
export const LARGE_PAGE_ELEMENTS = 5000;
/** A gesture may change what the last few were on, as an option does its list. */
export const EARLIER_WATCHED = 3;
/** Menus open no deeper by hovering. */
export const MAX_HOVER_CHAIN = 3;
/** Bounds the count of chosen chips or rows. */
export const MAX_MARKED_SIBLINGS = 200;
/** An element with about this many children is a container, with no value of its own. */
export const CONTAINER_CHILDREN = 50;

// Sizes of a report

/** The first controls are enough to tell one page from another. */
export const MAX_CONTROLS = 80;
/** So is the start of each one's name. */
export const MAX_CONTROL_NAME_LENGTH = 60;
/** Bounds how many new texts are examined. */
export const MAX_NEW_RUNS = 400;
/** Bounds how many are sent, the most telling first. */
export const MAX_APPEARED = 120;
/** Texts that went say less than those that came. */
export const MAX_VANISHED = 60;
/** Enough for a whole message. */
export const MAX_EFFECT_TEXT_LENGTH = 300;
/** A text with fewer elements in it than this is sent with theirs, as one sentence. */
export const INLINE_CHILDREN_LIMIT = 4;
/** A gesture that changes more fields has loaded a record. */
export const MAX_CHANGED_FIELDS = 3;
/** When this many numbers change, none is the readout of the control. */
export const CHANGED_NUMBERS_LIMIT = 3;
/** Enough for the whole text of an editor. */
export const MAX_DOCUMENT_LENGTH = 20_000;

// Element snapshots

/** Enough of an element's or a row's text to know it by. */
export const MAX_TEXT_LENGTH = 200;
/** Enough of a value to compare it with what was said or copied. */
export const MAX_VALUE_LENGTH = 2000;
/** Deeper than nearly any page. */
export const ANCESTOR_DEPTH = 60;
/** What names a row is among its first texts. */
export const MAX_CELLS = 16;
/** A longer text does not name a row. */
export const MAX_CELL_LENGTH = 120;
/** In a long list, only the first columns are tested for being unique. */
export const KEY_COLUMNS = 4;
/** Bounds the words that all rows share. */
export const MAX_COMMON_WORDS = 30;
/** With this many hits, it is too slow to follow each through shadow roots. */
export const SHADOW_HITS_LIMIT = 50;
/** Bounds the search for lists before a field is typed in. */
export const MAX_NOTED_LISTS = 1000;
/** It matters only whether there are none, a few or many. */
export const MAX_ALIKE = 50;

// Copies of the page

/** Copying more would hold up the person's click. */
export const MAX_COPIED_ELEMENTS = 6000;
/** A longer attribute is data that no locator uses. */
export const MAX_COPIED_ATTRIBUTE_LENGTH = 300;
