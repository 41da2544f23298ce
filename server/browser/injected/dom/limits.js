// The thresholds of reading a page. A depth counts levels of the tree, from the element itself upwards.

// Waiting

/** A tab in the background draws no frames, so the wait for one ends after this. */
export const FRAME_TIMEOUT_MS = 80;
/** Values and styles change without a mutation, so a condition is also tried this often. */
export const POLL_INTERVAL_MS = 25;

// Boxes

/** Text for screen readers is put further left than this. */
export const OFF_PAGE_PX = -2000;
/** Rounding and borders overflow a box by a little without making it a scroller. */
export const SCROLL_SLACK_PX = 4;
/** A field this thin is not meant to be seen. */
export const MAX_KEY_INPUT_PX = 3;
/** A wider drawing is a chart or a map, whose parts matter. */
export const MAX_ICON_WIDTH_PX = 64;

// Widgets that are painted around a field

/** A taller wrapper is a part of the layout. */
export const MAX_WIDGET_HEIGHT_PX = 120;
/** So is one with more elements. */
export const MAX_WIDGET_ELEMENTS = 40;
/** A widget's box, value and list are within this many levels of its field. */
export const WIDGET_DEPTH = 6;
/** What is painted over a field shares a close wrapper with it. */
export const PAINTED_OVER_DEPTH = 4;
/** A one-pixel field is shown by its parent or grandparent. */
export const KEY_TAKER_DEPTH = 3;
/** A switch that says "On" has fewer parts than this. */
export const SWITCH_CHILDREN_LIMIT = 4;
/** Enough texts to get past the entries of an open list. */
export const MAX_WIDGET_RUNS = 200;
/** Enough texts for a widget with many chosen tags. */
export const MAX_WIDGET_TEXTS = 30;

// Names and labels

/** A longer text is content, not a name. */
export const MAX_NAME_LENGTH = 100;
/** A label stands within this many levels of its field. */
export const LABEL_DEPTH = 7;
/** A text further along than this many nodes is not beside the field. */
export const MAX_LABEL_SIBLINGS = 8;
/** A block with more texts is a section, not a label. */
export const MAX_LABEL_RUNS = 3;
/** A plain element with this many children is a container, whose text is no name. */
export const NAMED_CHILDREN_LIMIT = 12;
/** A section's header holds its heading and little else. */
export const MAX_HEADER_CHILDREN = 4;
/** Bounds the search for a heading in a long list. */
export const MAX_HEADING_SIBLINGS = 40;
/** An icon is among the first parts of its button. */
export const MAX_ICON_PARTS = 4;
/** The start of a drawing's path is enough to tell icons apart. */
export const ICON_PATH_LENGTH = 24;

// Selectors

/** A name that changes between cases and digits this often is a hash. */
export const GENERATED_NAME_SEGMENTS = 4;
/** More classes make a selector brittle, and no clearer. */
export const MAX_CLASSES = 5;
/** A longer attribute is data, not a mark. */
export const MAX_ATTRIBUTE_LENGTH = 200;

// Messages

/** A box that says this much is a part of the page, whatever its class. */
export const MESSAGE_BOX_LENGTH_LIMIT = 600;
/** A message is read at a glance. */
export const MESSAGE_LENGTH_LIMIT = 300;
/** A shorter text is a sign, such as the star of a required field. */
export const MIN_ERROR_LENGTH = 4;
/** A longer text is prose that happens to hold such a word. */
export const MAX_ERROR_LENGTH = 400;
/** A box with this many children is a form that has an error, not the error. */
export const ERROR_CHILDREN_LIMIT = 12;
/** Bounds the work on a page that styles many things as errors. */
export const MAX_ERROR_BOXES = 30;
/** An error is a title and a few lines. */
export const MAX_RUNS_PER_ERROR = 4;
/** Bounds the reply on a page that lists errors as its data. */
export const MAX_ERRORS = 200;

// Quoting

/** A reason for a stop names this many texts, and counts the rest. */
export const QUOTED_TEXTS = 6;
/** A longer text is cut. */
export const MAX_QUOTE_LENGTH = 90;

// Facts for the check on changes

/** A page with more controls is a grid, whose rows have marks of their own. */
export const MAX_FORM_CONTROLS = 400;
/** A row, and the group that it is in. */
export const MARKED_ROWS = 2;
/** How many elements and texts of a row are looked at for its id. */
export const MAX_MARKED_PARTS = 40;
/** A longer attribute is a picture or a document. */
export const MAX_MARK_LENGTH = 400;
/** Enough for a list of the world's airports. */
export const MAX_OPTION_MARKS = 10000;

/** Of 255: how far from grey the palest background of a notice is. */
export const PAPER_TINT = 10;
/** Of 255: how far from grey a text is that looks coloured, and not merely brownish. */
export const INK_TINT = 80;
