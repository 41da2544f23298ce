// How Playwright starts the Chromium that a test looks through.

// The address bar's popups cost each new window over a second of work. This flag replaces Playwright's, so the rest are from its list.
const UNWANTED = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'HttpsUpgrades', 'MediaRouter', 'OptimizationHints', 'PaintHolding', 'Translate'];

export const launchWith = (...args) => ({ executablePath: process.env.CHROME_PATH, args: [`--disable-features=${UNWANTED}`, ...args] });
