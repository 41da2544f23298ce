// How much an agent is shown, and how far it scrolls. What it is shown costs it tokens.

/** A longer name or value is cut. */
export const MAX_LINE_TEXT = 100;
/** A select's further options are left out. */
export const MAX_LISTED_OPTIONS = 30;
/** A scroll moves less than a screenful, so that no line is missed. */
export const SCROLL_SHARE = 0.9;
/** Chromium draws no canvas much taller. */
export const MAX_OVERLAY_HEIGHT_PX = 32_000;
