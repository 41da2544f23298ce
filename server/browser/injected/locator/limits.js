// The thresholds of locating, healing and revealing. Similarity runs from 0 to 1. A depth counts levels of the tree,
// from the element itself upwards.

// Similarity and healing

/** The part of similarity for one label's words being among the other's. */
export const CONTAINMENT_WEIGHT = 0.6;
/** The rest, for the share of all their words, which is at most a half. */
export const OVERLAP_WEIGHT = 0.8;
/** A longer label is a title that happens to begin with a verb. */
export const MAX_COMMAND_WORDS = 4;
/** Labels that are less similar are not alike. */
export const SIMILARITY_FLOOR = 0.5;
/** The winner must be this far above the runner-up. */
export const HEAL_MARGIN = 0.2;
/** A candidate that fits another demonstrated element almost as well may be that one. */
export const RIVAL_MARGIN = 0.05;
/** The title of a section counts for less than the element's own name. */
export const GROUP_WEIGHT = 0.5;
/** An icon's name is weak evidence, so it must be nearly the old label. */
export const ICON_SIMILARITY = 0.8;
/** A closed section is opened only if it has nearly the demonstrated title. */
export const SECTION_SIMILARITY = 0.8;
/** The share of its neighbours that must have changed for a new label to be a rewording. */
export const REWORDED_SHARE = 0.4;
/** Only the nearest neighbours tell what became of an element's surroundings. */
export const SURVEYED_PEERS = 6;

// Locating

/** An element with this many parts is too slow to read, and is no label. */
export const BRIEF_ELEMENTS_LIMIT = 60;
/** A label that is split over several elements is whole within this many levels. */
export const SPLIT_TEXT_DEPTH = 3;
/** A card or a column is within this many levels of its title. */
export const TITLED_DEPTH = 4;
/** A row's key may be split over fewer elements than this. */
export const KEY_PARTS_LIMIT = 4;
/** More hits than this are too slow to compare, and plainly ambiguous. */
export const MANY_HITS = 200;

// Fingerprints

/** Enough neighbours to tell a rewording from a removal. */
export const MAX_PEERS = 16;
/** A control further along than this is no neighbour. */
export const MAX_PEER_DISTANCE = 30;
/** Keeps a plan small. */
export const MAX_PEER_NAME_LENGTH = 80;
/** A few twins are kept as neighbours, however far away they are. */
export const MAX_TWIN_PEERS = 4;
/** In a long list, the rows beside an element's own stand for the page. */
export const COMPARED_ROWS_PER_SIDE = 15;

// Revealing

/** Bounds how many elements are asked whether they are shown. */
export const MAX_ENTRY_CANDIDATES = 300;
/** Bounds how many of those are asked whether they are in a row. */
export const MAX_ROW_CANDIDATES = 60;
/** With nothing like the element on the page, this many rows show where its list is. */
export const MAX_FALLBACK_ROWS = 50;
/** Entries share their scrolling box, so only one in this many is asked for it. */
export const SCROLLER_SAMPLE_STEP = 10;
/** A search scrolls by less than a screenful, so that no entry is passed over. */
export const SEARCH_SCROLL_SHARE = 0.9;
/** An entry further down than this was not drawn for the part that is in view. */
export const DRAWN_SCREENFULS = 1.5;

// Reasons for a stop

/** Enough hits to show why none could be chosen. */
export const QUOTED_HITS = 3;
/** More are read, since some may say the same. */
export const READ_HITS = 6;
/** Bounds the search for rows to name in place of the missing one. */
export const MAX_REPORTED_ROWS = 200;
/** Bounds the search for elements to name in place of the missing one. */
export const MAX_REPORTED_CANDIDATES = 300;

/** A shorter text above some choices is their title, unless it ends in a question mark. */
export const MIN_QUESTION_WORDS = 5;
/** Shorter words hold a sentence together, and say little of what it asks. Forms of one word share this many letters. */
export const STEM_LETTERS = 4;
